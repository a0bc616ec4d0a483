//! From loaded units to steps. What survives a failure differs by stage, so each stage is a step.

mod apply;
mod given;
mod install;
mod kustomization;
mod pace;
mod release;
mod resource_set;
mod source;

use groundup_engine::stages::{Sequence, invalid, settle, unit_term};
use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::{
    Absent, Attempt, Doubt, Fact, Graph, Link, Need, NeedKind, Relation, Step, Supply, Symptom,
    Term, Unit, UnitId, Unmet, Unseen,
};
use groundup_needs::{BlindSpot, Catalogue, Inventory, Owner, config_need, symbol};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use rayon::prelude::*;

pub(crate) use self::kustomization::inputs;
pub(crate) use self::source::logins;
use crate::discover::Cluster;
use crate::kinds::{HELM, KUSTOMIZE};
use crate::load::{Loaded, LoadedUnit};
use crate::rules::is_suspended;

/// The graph of one cluster, and all that it was built without.
pub(crate) fn graph(
    repository: &Repository,
    cluster: &Cluster,
    loaded: &Loaded,
    baseline: &Baseline,
) -> (Graph, Vec<Unseen>) {
    let inventory = loaded.inventory(repository, baseline);
    let empty = || {
        let (graph, blind_spots, unseen) = Default::default();
        Lowering {
            cluster,
            loaded,
            catalogue: &repository.catalogue,
            inventory: &inventory,
            graph,
            blind_spots,
            unseen,
        }
    };
    let mut lowering = empty();
    lowering.graph.strict = repository.config.strict;
    lowering.baseline(baseline);
    let mut ids: Vec<UnitId> = Vec::new();
    for unit in &loaded.units {
        ids.push(lowering.add_unit(unit, unit.parent.map(|parent| ids[parent])));
    }
    // The roots come first, and are lowered beside the baseline, which they look at.
    let roots = loaded.units.iter().take_while(|unit| unit.parent.is_none()).count();
    loaded.units[..roots].iter().zip(&ids).for_each(|(unit, id)| lowering.unit(*id, unit));
    let parts =
        loaded.units.par_iter().zip(&ids).skip(roots).fold(empty, |mut part, (unit, id)| {
            part.unit(*id, unit);
            part
        });
    for part in parts.collect::<Vec<_>>() {
        lowering.graph.steps.extend(part.graph.steps);
        lowering.graph.hints.extend(part.graph.hints);
        lowering.blind_spots.extend(part.blind_spots);
        lowering.unseen.extend(part.unseen);
    }
    lowering.root_source(ids[0], baseline);
    baseline.allow_for_a_script(&mut lowering.graph, &inventory);
    let Lowering { mut graph, blind_spots, mut unseen, .. } = lowering;
    unseen.extend(settle(&mut graph, &inventory, blind_spots));
    (graph, unseen)
}

struct Lowering<'a> {
    cluster: &'a Cluster,
    loaded: &'a Loaded,
    catalogue: &'a Catalogue,
    inventory: &'a Inventory<'a>,
    graph: Graph,
    blind_spots: Vec<BlindSpot>,
    unseen: Vec<Unseen>,
}

impl Lowering<'_> {
    fn add_unit(&mut self, unit: &LoadedUnit, parent: Option<UnitId>) -> UnitId {
        let (object, suspend) = (&unit.object, unit.object.at("spec.suspend"));
        if symbol::is_in(suspend.text()) {
            let what = format!("whether {} is suspended", object.id());
            self.unseen.push(Unseen::new(what, "that is an unknown value", &suspend.origin));
        }
        self.unseen.extend_from_slice(&unit.unseen);
        let suspended = is_suspended(object)
            .then(|| Link::new(Relation::Suspended.about(unit_term(object)), &suspend.origin));
        let id = self.graph.add_unit(Unit {
            id: object.id(),
            origin: object.place().clone(),
            parent,
            suspended,
        });
        self.graph.paces.insert(id, pace::of(object, &self.loaded.installation));
        id
    }

    fn unit(&mut self, id: UnitId, unit: &LoadedUnit) {
        let installer = Some((id, Sequence::begun(unit.object.id())));
        self.blind_spots.extend(
            unit.blind_spots
                .iter()
                .map(|spot| BlindSpot { installer: installer.clone(), ..spot.clone() }),
        );
        match unit.object.group() {
            KUSTOMIZE => self.kustomization(id, unit),
            HELM => self.release(id, unit),
            _ => self.resource_set(id, unit),
        }
    }

    fn push(&mut self, step: Step) {
        self.graph.steps.push(step);
    }

    /// `dependsOn` of a Kustomization or HelmRelease, which names only its own kind.
    fn dependencies(&self, object: &Object) -> Vec<Need> {
        let need = |entry: &Node| {
            let namespace = entry["namespace"].non_empty().unwrap_or(object.namespace());
            let id = object.group_kind().named(namespace, entry["name"].text());
            let statement = Relation::DependsOn.between(unit_term(object), &id);
            let origin = entry["name"].origin.or(&entry.origin);
            let symptom = match self.inventory.get(&id) {
                Some(_) => Symptom::DependencyNotReady(namespace.into(), id.name.clone()),
                None => Symptom::DependencyNotFound(namespace.into(), id.name.clone()),
            };
            let expression = entry["readyExpr"].as_str();
            let exists = expression
                .map(|_| Need::declared(Fact::Exists(id.clone()), statement.clone(), origin));
            let ready = Need::declared(Fact::Ready(id), statement, origin).showing(symptom);
            [by_expression(ready, expression), exists]
        };
        object.at("spec.dependsOn").items().iter().flat_map(need).flatten().collect()
    }

    /// What a unit needs to reach its cluster: a kubeconfig, or the rights of a ServiceAccount.
    fn access(&self, object: &Object) -> Option<Need> {
        if let Some(config) = object["spec"].get("kubeConfig") {
            return config_need(
                &object.id(),
                Relation::ReachesClusterWith,
                "Secret",
                object.namespace(),
                config.at("secretRef.name"),
            );
        }
        // The controllers' own accounts are bound when Flux is installed.
        let home = self.cluster.root.kustomization.namespace();
        let own = |name: &str| {
            object.namespace() == home && (name.ends_with("-controller") || name == "flux-operator")
        };
        let account = object["spec"].get("serviceAccountName").filter(|it| !own(it.text()))?;
        let rights = groundup_needs::rights(object.namespace(), account.text());
        let id = ObjectId::new("", "ServiceAccount", object.namespace(), account.text());
        let statement = Relation::ActsAs.between(unit_term(object), Term::Short(id));
        Some(
            Need::inferred(NeedKind::Admission, rights, statement, &account.origin)
                .if_absent(Absent::Prerequisite),
        )
    }

    fn faults(&self, unit: &LoadedUnit) -> Vec<Need> {
        let need = |error| invalid(&unit.object, Attempt::Build, error);
        let strict = self.loaded.installation.substitutes_strictly();
        let doubt = strict.is_none().then_some(Doubt::StrictSubstitution);
        let undefined = unit.undefined.iter().filter(|_| strict != Some(false));
        unit.faults
            .iter()
            .map(need)
            .chain(undefined.map(|error| need(error).doubted(doubt.clone())))
            .collect()
    }
}

/// What is left of a wait for readiness if a CEL expression replaces the usual test. Expressions
/// are not evaluated: one that reads no status waits for nothing, and only a plain test of `Ready`
/// is sure to.
fn by_expression(ready: Need, expression: Option<&str>) -> Option<Need> {
    let Some(expression) = expression else { return Some(ready) };
    let plain = expression.contains("Ready") && !expression.contains("||");
    expression.contains("status").then(|| ready.doubted((!plain).then_some(Doubt::CelExpression)))
}

/// An engine that applies `unit`'s objects again until they are accepted.
fn applier(id: UnitId, unit: &Object) -> Owner {
    Owner {
        unit: Some(id),
        provenance: Supply::Applied(None).by(unit_term(unit)),
        on_failure: Unmet::Retries,
        doubt: None,
    }
}
