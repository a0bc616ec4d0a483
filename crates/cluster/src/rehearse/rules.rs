//! The stand-ins that follow a scenario's rules: operators, sources, absent charts and placeholders.

use futures::future::join_all;
use groundup_model::{Api, Need};
use groundup_needs::namespace_id;
use groundup_plan::rehearsal::{Form, Payload, Rule};
use groundup_report::wording;
use serde_json::Value;

use super::world::World;

impl<'a> World<'a> {
    pub(super) async fn follow_rules(&mut self) {
        // One rule may enable another.
        while {
            let before = self.open.len();
            for rule in std::mem::take(&mut self.open) {
                if !self.follow(rule) {
                    self.open.push(rule);
                }
            }
            self.open.len() < before
        } {}
        self.write_reports().await;
        self.pay_what_is_owed().await;
    }

    /// Returns whether the rule has done all that it ever will.
    fn follow(&mut self, rule: &'a Rule) -> bool {
        if !rule.cues.iter().all(|it| self.holds(it)) {
            return false;
        }
        if let Some(need) = self.unmet(rule.needs.iter().filter(|it| it.unmet.blocks())) {
            if let Some(id) = rule.reports.as_ref().filter(|id| id.kind != "Service") {
                self.report(id, Some(complaint(need)));
            }
            return false;
        }
        let is_news = rule.yields.iter().any(|it| !self.holds(it));
        if let Some(id) = rule.reports.as_ref().filter(|_| is_news) {
            self.report(id, None);
        }
        rule.yields.iter().for_each(|it| self.achieve(it.clone()));
        let is_wanted = is_news || rule.makes.iter().any(|it| !self.exists(&it.target.id));
        rule.credit.iter().filter(|_| is_wanted).for_each(|it| self.credit(it.clone()));
        // What carries on without a need reports success, and makes nothing until that is met.
        let is_whole = self.unmet(&rule.needs).is_none();
        self.owed.extend(rule.makes.iter().filter(|_| is_whole).map(|it| (it, false)));
        is_whole
    }

    async fn pay_what_is_owed(&mut self) {
        let mut owed = std::mem::take(&mut self.owed);
        owed.retain(|(it, _)| !self.exists(&it.target.id));
        let is_defined = |payload: &Payload| {
            let defines = |crd: &Value| {
                crd["spec"]["group"] == payload.object.group()
                    && crd["spec"]["names"]["kind"] == payload.object.kind()
            };
            self.mirror.view.all("CustomResourceDefinition").any(defines)
                || owed
                    .iter()
                    .any(|(it, _)| it.object.at("spec.names.kind").text() == payload.object.kind())
        };
        let pay = async |&(payload, sent): &(&'a Payload, bool)| {
            let is_served =
                payload.form == Form::Imagined || self.mirror.serves(&Api::of(&payload.object));
            // An operator that comes from outside brings kinds that nobody has seen.
            if !is_served && !is_defined(payload) {
                self.imagine(&payload.target.id);
            }
            (
                payload,
                sent || (is_served
                    && self.has_a_home(payload)
                    && self.send(payload, false).await.is_ok()),
            )
        };
        let owed = join_all(owed.iter().map(pay)).await;
        self.owed = owed;
    }

    pub(super) fn has_a_home(&self, payload: &Payload) -> bool {
        let namespace = &payload.target.id.namespace;
        namespace.is_empty() || self.exists(&namespace_id(namespace))
    }
}

pub(super) fn complaint(need: &Need) -> String {
    need.link
        .as_ref()
        .map_or_else(|| format!("it waits for {}", wording::fact(&need.fact)), wording::link)
}
