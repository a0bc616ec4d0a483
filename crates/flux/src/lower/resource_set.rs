//! One reconcile of a ResourceSet: dependencies on any object, then its steps in order.

use groundup_manifest::{Node, Object, ObjectId, split_api_version};
use groundup_model::{Absent, Fact, Need, Relation, UnitId};
use groundup_needs::{Judge, config_need};

use super::{Lowering, Sequence, applier, by_expression, unit_term};
use crate::kinds::{OPERATOR, is_unit};
use crate::load::LoadedUnit;

impl Lowering<'_> {
    pub(super) fn resource_set(&mut self, id: UnitId, unit: &LoadedUnit) {
        let (set, spec) = (&unit.object, &unit.object["spec"]);
        let mut sequence = Sequence::new(id, set.id());
        let providers = spec["inputsFrom"].items().iter().filter_map(|entry| {
            let provider = ObjectId::new(
                OPERATOR,
                "ResourceSetInputProvider",
                set.namespace(),
                entry["name"].non_empty()?,
            );
            let statement = Relation::TakesInputsFrom.between(unit_term(set), &provider);
            Some(Need::declared(Fact::Exists(provider), statement, &entry.origin))
        });
        let start = sequence
            .step()
            .needing(spec["dependsOn"].items().iter().flat_map(|entry| self.dependency(set, entry)))
            .needing(providers.chain(self.access(set)))
            .needing(unit.objects().filter_map(|object| copy_source(set, object)))
            .needing(self.faults(unit));
        self.push(start);

        let owner = applier(id, set);
        for (index, objects) in unit.sets.iter().enumerate() {
            self.apply(&mut sequence, set, objects, &owner);
            let is_last = index + 1 == unit.sets.len();
            if !is_last || spec["wait"].is_true() {
                let at = if is_last { &spec["wait"] } else { &spec["steps"].items()[index] };
                let wait = sequence.step().needing(self.wait_for_all(set, objects, &at.origin));
                self.push(wait);
            }
        }
        self.push(sequence.end());
    }

    fn dependency(&self, set: &Object, entry: &Node) -> Vec<Need> {
        let (group, _) = split_api_version(entry["apiVersion"].text());
        let id = self.inventory.canonical(ObjectId::new(
            group,
            entry["kind"].text(),
            entry["namespace"].text(),
            entry["name"].text(),
        ));
        let absent = if is_unit(&id) { Absent::Error } else { Absent::Prerequisite };
        let exists = Need::declared(
            Fact::Exists(id.clone()),
            Relation::DependsOn.between(unit_term(set), &id),
            &entry.origin,
        );
        let expression = entry["readyExpr"].as_str();
        let judge = if expression.is_some() { Judge::Expression } else { Judge::Kstatus };
        let ready = self
            .health(set, &id, judge, Relation::DependsOn, &entry.origin)
            .filter(|_| entry["ready"].is_true());
        let ready = ready.and_then(|need| by_expression(need, expression));
        let ready = ready.map(|need| {
            need.if_absent(if self.inventory.get(&id).is_some() { absent } else { Absent::Assumed })
        });
        // The engine's own CRDs are in no manifest.
        let served = id.kind == "CustomResourceDefinition" && id.name.ends_with("fluxcd.io");
        if served {
            Vec::new()
        } else {
            [exists.if_absent(absent)].into_iter().chain(ready).collect()
        }
    }
}

fn copy_source(set: &Object, object: &Object) -> Option<Need> {
    let from = object.at("metadata.annotations").get("fluxcd.controlplane.io/copyFrom")?;
    let (namespace, name) = from.text().split_once('/')?;
    config_need(
        &set.id(),
        Relation::Copies,
        object.kind(),
        namespace,
        &Node::string(name, &from.origin),
    )
}
