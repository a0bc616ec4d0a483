//! One reconcile of a Kustomization: source and dependencies, build, stages, health.

use groundup_manifest::{Node, Object, ObjectId, split_api_version};
use groundup_model::{
    Absent, Attempt, Defect, Doubt, Fact, Need, NeedKind, Provision, Relation, Symptom, UnitId,
    Unmet,
};
use groundup_needs::{Judge, config_need, symbol};

use super::{Lowering, Sequence, applier, unit_term};
use crate::kinds::{SOURCE, is_unit};
use crate::load::LoadedUnit;
use crate::references::{self, SUBSTITUTE_FROM};
use crate::root::RootKind;

impl Lowering<'_> {
    pub(super) fn kustomization(&mut self, id: UnitId, unit: &LoadedUnit) {
        let object = &unit.object;
        let mut sequence = Sequence::new(id, object.id());
        let mut inputs = inputs(object);
        if unit.parent.is_none() {
            self.bring_by_hand(id, object, &mut inputs);
        }
        let build = sequence
            .step()
            .needing(self.source_needs(object, object.at("spec.sourceRef")))
            .needing(self.dependencies(object))
            .needing(inputs.into_iter().chain(self.access(object)))
            .needing(self.faults(unit))
            .needing(self.indispensable_variables(unit))
            .needing(left_encrypted(unit));
        self.push(build);

        let objects: Vec<Object> = unit.objects().cloned().collect();
        let first_step = self.graph.steps.len();
        self.apply(&mut sequence, object, &objects, &applier(id, object));
        if let Some(key) = decryption_key(object) {
            // A key that is encrypted with itself is kept here, but does not come from here.
            let encrypted = objects.iter().any(|it| it.id() == key && it.get("sops").is_some());
            let key = Fact::Exists(key);
            for step in self.graph.steps[first_step..].iter_mut().filter(|_| encrypted) {
                step.yields.retain(|it| it.fact != key);
            }
        }

        let spec = &object["spec"];
        let health = if spec["wait"].is_true() {
            self.wait_for_all(object, &objects, &spec["wait"].origin)
        } else if spec["kubeConfig"].is_null() {
            spec["healthChecks"]
                .items()
                .iter()
                .flat_map(|check| self.health_check(object, check))
                .collect()
        } else {
            Vec::new()
        };
        self.push(sequence.end().needing(health));
    }

    /// Whoever starts the root gives it what it reads, though it may look after its own copy later.
    /// `flux bootstrap` is the exception: it brings nothing, so only a key surely comes by hand.
    fn bring_by_hand(&mut self, root: UnitId, object: &Object, inputs: &mut Vec<Need>) {
        let bootstrapped = self.cluster.root.kind == RootKind::Bootstrap;
        let key = decryption_key(object);
        let is_key = |need: &Need| key.clone().is_some_and(|key| need.fact == Fact::Exists(key));
        inputs
            .extract_if(.., |need| !bootstrapped || is_key(need))
            .for_each(|need| self.bring(root, need));
        let doubt = key.is_some().then_some(Doubt::BroughtWithKey);
        *inputs = inputs.drain(..).map(|need| need.doubted(doubt.clone())).collect();
    }

    /// Where Flux is strict, an `optional` source is needed if the build fails without it.
    fn indispensable_variables(&self, unit: &LoadedUnit) -> Vec<Need> {
        let (id, strict) = (unit.object.id(), self.loaded.installation.substitutes_strictly());
        let need = |(source, variable): &(Node, String)| {
            let relation = Relation::TakesVariableFrom(variable.into());
            let need =
                config_need(&id, relation, source["kind"].text(), &id.namespace, &source["name"])?;
            let symptom = Symptom::VariableNotSet(variable.into());
            Some(
                need.showing(symptom)
                    .doubted(strict.is_none().then_some(Doubt::StrictSubstitution)),
            )
        };
        unit.indispensable.iter().filter(|_| strict != Some(false)).filter_map(need).collect()
    }

    fn health_check(&self, unit: &Object, check: &Node) -> Vec<Need> {
        let (group, _) = split_api_version(check["apiVersion"].non_empty().unwrap_or("apps/v1"));
        let id = ObjectId::new(
            group,
            check["kind"].text(),
            check["namespace"].text(),
            check["name"].text(),
        );
        let cluster_scoped = self.inventory.is_cluster_scoped(&id.group_kind());
        let misplaced = cluster_scoped == Some(true) && !id.namespace.is_empty();
        let (id, at) = (self.inventory.canonical(id), &check.origin);
        let never_ready =
            |defect: Defect| Need::failing(unit.id(), Attempt::TurnReady, defect.of(&id, at));
        if misplaced {
            let doubt = (!self.loaded.installation.is_known_to_miss_misplaced_checks())
                .then_some(Doubt::MisplacedHealthCheck);
            return vec![never_ready(Defect::CheckWithNamespace).doubted(doubt)];
        }
        if id.namespace.is_empty() && cluster_scoped == Some(false) {
            return vec![never_ready(Defect::CheckWithoutNamespace)];
        }
        let in_apps =
            ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].contains(&id.kind.as_str());
        if check["apiVersion"].is_null() && !in_apps {
            return vec![never_ready(Defect::CheckWithoutApiVersion)];
        }
        // Only the repository declares Flux's objects. Anything else may come from a chart or an
        // operator.
        let absent =
            if is_unit(&id) || id.group == SOURCE { Absent::Error } else { Absent::Prerequisite };
        let exists = || {
            Need::declared(
                Fact::Exists(id.clone()),
                Relation::HealthChecks.between(unit_term(unit), &id),
                at,
            )
        };
        let need = match self.health(unit, &id, Judge::Kstatus, Relation::HealthChecks, at) {
            Some(ready) if ready.trigger.is_none() => vec![ready],
            conditional => conditional.into_iter().chain([exists()]).collect(),
        };
        let undecided = symbol::is_in(unit.at("spec.wait").text()).then_some(Doubt::UnknownWait);
        need.into_iter().map(|need| need.if_absent(absent).doubted(undecided.clone())).collect()
    }
}

/// The Secrets and ConfigMaps that are read before anything is built.
pub(crate) fn inputs(kustomization: &Object) -> Vec<Need> {
    let (id, namespace) = (kustomization.id(), kustomization.namespace());
    let key = config_need(
        &id,
        Relation::DecryptsWith,
        "Secret",
        namespace,
        kustomization.at("spec.decryption.secretRef.name"),
    );
    let variables = references::needs(kustomization, SUBSTITUTE_FROM, Relation::SubstitutesFrom);
    key.into_iter().chain(variables).collect()
}

/// With no `decryption`, Flux drops the `sops` key of a Secret before it looks for one.
fn left_encrypted(unit: &LoadedUnit) -> Option<Need> {
    let is_encrypted = |it: &&Object| {
        it.is("", "Secret")
            && it["stringData"].entries().any(|(_, it)| symbol::is_encrypted(it.text()))
            && it.annotation("kustomize.toolkit.fluxcd.io/decrypt") != Some("disabled")
    };
    let secret = unit
        .objects()
        .find(is_encrypted)
        .filter(|_| unit.object.at("spec.decryption").is_null())?;
    let statement = Relation::NotDecryptedBy.between(secret.id(), unit_term(&unit.object));
    let key = Provision::DecryptionKey.into();
    let need = Need::inferred(NeedKind::Secret, key, statement, &secret.get("sops")?.origin);
    Some(need.if_unmet(Unmet::CarriesOn).if_absent(Absent::Error).showing(Symptom::LeftEncrypted))
}

fn decryption_key(kustomization: &Object) -> Option<ObjectId> {
    let name = kustomization.at("spec.decryption.secretRef.name").non_empty()?;
    Some(ObjectId::new("", "Secret", kustomization.namespace(), name))
}
