//! The stand-ins that follow a scenario's rules: operators, sources, absent charts and placeholders.

use futures::future::join_all;
use groundup_model::{Api, Need};
use groundup_plan::rehearsal::{Form, Payload, Rule};
use groundup_report::wording;
use serde_json::Value;

use crate::world::World;
use crate::{reports, send};

pub(crate) async fn follow_rules(world: &mut World<'_>) {
    // One rule may enable another.
    while {
        let before = world.open.len();
        for rule in std::mem::take(&mut world.open) {
            if !follow(world, rule) {
                world.open.push(rule);
            }
        }
        world.open.len() < before
    } {}
    reports::write_reports(world).await;
    create_products(world).await;
}

/// Returns whether the rule has finished.
fn follow<'a>(world: &mut World<'a>, rule: &'a Rule) -> bool {
    if !rule.cues.iter().all(|fact| world.holds(fact)) {
        return false;
    }
    if let Some(need) = world.unmet(rule.needs.iter().filter(|need| need.unmet.blocks())) {
        if let Some(id) = rule.reports.as_ref().filter(|id| id.kind != "Service") {
            reports::report(world, id, Some(describe_need(need)));
        }
        return false;
    }
    let is_new = rule.yields.iter().any(|fact| !world.holds(fact));
    if let Some(id) = rule.reports.as_ref().filter(|_| is_new) {
        reports::report(world, id, None);
    }
    rule.yields.iter().for_each(|fact| world.establish(fact.clone()));
    let is_wanted = is_new || rule.makes.iter().any(|product| !world.exists(&product.target.id));
    rule.credit
        .iter()
        .filter(|_| is_wanted)
        .for_each(|stand_in| world.note_stand_in(stand_in.clone()));
    // An operator that carries on without a need reports success, but creates nothing until it is
    // met.
    let has_all_needs = world.unmet(&rule.needs).is_none();
    world
        .pending_products
        .extend(rule.makes.iter().filter(|_| has_all_needs).map(|product| (product, false)));
    has_all_needs
}

async fn create_products<'a>(world: &mut World<'a>) {
    let mut pending_products = std::mem::take(&mut world.pending_products);
    pending_products.retain(|(product, _)| !world.exists(&product.target.id));
    let is_defined = |payload: &Payload| {
        let defines = |crd: &Value| {
            crd["spec"]["group"] == payload.object.group()
                && crd["spec"]["names"]["kind"] == payload.object.kind()
        };
        world.mirror.view.all("CustomResourceDefinition").any(defines)
            || pending_products.iter().any(|(product, _)| {
                product.object.at("spec.names.kind").text() == payload.object.kind()
            })
    };
    let create = async |&(payload, sent): &(&'a Payload, bool)| {
        let is_served =
            payload.form == Form::Imagined || world.mirror.serves(&Api::of(&payload.object));
        // An operator that comes from outside brings kinds that nobody has seen.
        if !is_served && !is_defined(payload) {
            world.assume_exists(&payload.target.id);
        }
        (
            payload,
            sent || (is_served
                && world.namespace_exists(payload)
                && send::send(world, payload, false).await.is_ok()),
        )
    };
    let pending_products = join_all(pending_products.iter().map(create)).await;
    world.pending_products = pending_products;
}

pub(crate) fn describe_need(need: &Need) -> String {
    need.link
        .as_ref()
        .map_or_else(|| format!("it waits for {}", wording::fact(&need.fact)), wording::link)
}
