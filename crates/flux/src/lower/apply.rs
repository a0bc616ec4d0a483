//! Applying a set of objects in stages, and checking their health, as Kustomizations and
//! ResourceSets do.

use std::collections::BTreeMap;

use groundup_manifest::{Node, Object, ObjectId, Origin, ScalarKind, split_api_version};
use groundup_model::{Attempt, Defect, Fact, Need, Provision, Relation, Term};
use groundup_needs::{Judge, Owner, containers, runs_pods, template};

use super::{Lowering, Sequence, by_expression, is_suspended, unit_term};
use crate::kinds::{EXTENSIONS, HELM, OPERATOR, SOURCE, is_unit};
use crate::rules::Stage;

impl Lowering<'_> {
    pub(super) fn apply(
        &mut self,
        sequence: &mut Sequence,
        unit: &Object,
        objects: &[Object],
        owner: &Owner,
    ) {
        let inventory = self.inventory;
        let mut unhealthy_classes = Vec::new();
        let mut stages: BTreeMap<Stage, Vec<&Object>> = BTreeMap::new();
        objects.iter().for_each(|it| {
            stages.entry(self.loaded.installation.stage(unit, it)).or_default().push(it)
        });
        for (stage, members) in stages {
            let mut step = sequence.step().needing(std::mem::take(&mut unhealthy_classes));
            for object in &members {
                step.needs.extend(inventory.write_needs(object, owner));
                step.needs.extend(
                    self.without_namespace(unit, object).or_else(|| with_typed_data(unit, object)),
                );
                step.yields.extend(inventory.write_yields(object, owner));
            }
            self.push(step);
            if stage == Stage::Classes {
                let awaited = members.iter().map(|it| (inventory.id(it), it.place()));
                unhealthy_classes.extend(awaited.filter_map(|(id, at)| {
                    self.health(unit, &id, Judge::Kstatus, Relation::WaitsFor, at)
                }));
            }
        }
        for object in objects {
            self.graph.steps.extend(inventory.aftermath(object, owner, objects));
            self.source(object, owner);
        }
    }

    /// What `unit` waits for when it waits for all of `objects`.
    pub(super) fn wait_for_all(&self, unit: &Object, objects: &[Object], at: &Origin) -> Vec<Need> {
        let awaited = objects.iter().filter(|it| self.loaded.installation.awaits(unit, it));
        let ids = awaited.map(|it| self.inventory.id(it));
        ids.filter_map(|id| self.health(unit, &id, Judge::Kstatus, Relation::WaitsFor, at))
            .collect()
    }

    /// What `unit` waits for, beyond existence, when it checks the health of `id`.
    pub(super) fn health(
        &self,
        unit: &Object,
        id: &ObjectId,
        judge: Judge,
        relation: Relation,
        at: &Origin,
    ) -> Option<Need> {
        if *id == unit.id() {
            return None;
        }
        let statement = || relation.between(unit_term(unit), id);
        if judge != Judge::Helm3 && (is_unit(id) || id.group == SOURCE || id.group == EXTENSIONS) {
            // Neither of these is reconciled, yet each ends up with a status that passes.
            let passes = self.inventory.get(id).is_some_and(|it| match it.kind() {
                "HelmRepository" => it.at("spec.type").exposed_text() == "oci",
                _ => [HELM, OPERATOR].contains(&it.group()) && is_suspended(it),
            });
            return (!passes).then(|| Need::declared(Fact::Ready(id.clone()), statement(), at));
        }
        let paused = self.inventory.get(id).filter(|it| {
            it.is("apps", "Deployment")
                && it.at("spec.paused").is_true()
                && it.at("spec.replicas").as_int() != Some(0)
        });
        if let Some(paused) = paused.filter(|_| judge != Judge::Helm3) {
            let fault = Defect::Paused.of(id, &paused.at("spec.paused").origin);
            return Some(Need::failing(unit.id(), Attempt::TurnReady, fault));
        }
        let judges = |expression: &Node| {
            split_api_version(expression["apiVersion"].text()).0 == id.group
                && expression["kind"].non_empty().is_none_or(|kind| kind == id.kind)
        };
        let expressions = unit.at("spec.healthCheckExprs").items().iter();
        match expressions.filter(|_| judge != Judge::Helm3).find(|it| judges(it)) {
            Some(own) => by_expression(
                self.inventory.health_need(id, Judge::Expression, statement, at)?,
                Some(own["current"].text()),
            ),
            None => self.inventory.health_need(id, judge, statement, at),
        }
    }

    /// There is no default namespace.
    fn without_namespace(&self, unit: &Object, object: &Object) -> Option<Need> {
        let homeless = object.namespace().is_empty()
            && self.inventory.is_cluster_scoped(&object.group_kind()) == Some(false);
        homeless.then(|| {
            let statement = Relation::Fails(Attempt::Apply, Defect::NoNamespace)
                .between(unit_term(unit), object.id());
            Need::invalid(Provision::ExplicitNamespaces(unit.id()), statement, object.place())
        })
    }
}

/// The data of a ConfigMap or Secret is text, and so is a container's variable. YAML and
/// substitution make numbers and booleans of some.
pub(super) fn with_typed_data(unit: &Object, object: &Object) -> Option<Need> {
    let is_typed = |it: &Node| {
        it.as_scalar().is_some_and(|it| {
            matches!(it.kind, ScalarKind::Int | ScalarKind::Float | ScalarKind::Bool)
        })
    };
    let texts: Vec<(&str, &Node)> = match (object.group(), object.kind()) {
        ("", "ConfigMap") => object["data"].entries().collect(),
        ("", "Secret") => object["stringData"].entries().collect(),
        _ if runs_pods(&object.id()) || object.is("batch", "CronJob") => {
            let variables = containers(&template(object)["spec"]).flat_map(|it| it["env"].items());
            variables.map(|it| (it["name"].text(), &it["value"])).collect()
        }
        _ => return None,
    };
    let (key, value) = texts.into_iter().find(|(_, value)| is_typed(value))?;
    // Copies of one manifest in several namespaces share the fault.
    let holder = Term::Short(object.group_kind().named("", object.name()));
    let fault = Defect::NotAString(key.into()).of(holder, &value.origin);
    Some(Need::failing(unit.id(), Attempt::Apply, fault))
}
