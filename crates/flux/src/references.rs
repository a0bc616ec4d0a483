//! The needs for the ConfigMaps and Secrets that Flux's objects name. `check` and `doctor` share
//! them.

use groundup_manifest::ObjectId;
use groundup_model::{Need, Relation};
use groundup_needs::config_need;

use crate::spec::{ConfigRef, HelmRelease, Kustomization, Source};

/// What a Kustomization reads before it builds: its decryption key and its variables.
pub(crate) fn build_inputs(id: &ObjectId, spec: &Kustomization) -> Vec<Need> {
    let key = config_need(id, Relation::DecryptsWith, "Secret", &id.namespace, &spec.key_name);
    key.into_iter().chain(required(id, &spec.substitute_from, Relation::SubstitutesFrom)).collect()
}

/// What a HelmRelease takes its values from.
pub(crate) fn values_inputs(id: &ObjectId, spec: &HelmRelease) -> Vec<Need> {
    required(id, &spec.values_from, Relation::TakesValuesFrom).collect()
}

/// The Secrets with which a source logs in and verifies what it fetches.
pub(crate) fn source_credentials(source: &Source) -> impl Iterator<Item = Need> {
    let (id, names) = (&source.id, source.secret_names.iter());
    names.filter_map(move |name| config_need(id, Relation::Reads, "Secret", &id.namespace, name))
}

fn required(
    unit: &ObjectId,
    references: &[ConfigRef],
    relation: Relation,
) -> impl Iterator<Item = Need> {
    ConfigRef::required(references).filter_map(move |ConfigRef { id, name, .. }| {
        config_need(unit, relation.clone(), &id.kind, &id.namespace, name)
    })
}
