//! What happens to a Kustomization's objects between its build and its apply.

use groundup_kustomize::{Build, add_common_metadata};
use groundup_manifest::secret::same;
use groundup_manifest::{Error, Object, ObjectId};
use groundup_model::Unseen;
use groundup_needs::symbol;
use rayon::prelude::*;

use super::{LoadedUnit, Loader, variables};
use crate::kinds::{HELM, is_unit};
use crate::references::{self, SUBSTITUTE_FROM};

impl Loader<'_> {
    /// Substitutes the Kustomizations whose variables are all declared.
    pub(super) fn substitute_declared(&mut self) -> bool {
        self.substitute_where(|loader, object, _| {
            references::listed(object, SUBSTITUTE_FROM)
                .all(|(id, _)| loader.loaded.get(&id).is_some())
        })
    }

    /// Substitutes with what there is. Those go first that may declare variables for the others.
    pub(super) fn substitute_anyway(&mut self) -> bool {
        let waiting = self.unsubstituted.iter().map(|(unit, _)| &self.loaded.units[*unit].object);
        let wanted: Vec<ObjectId> = waiting
            .flat_map(|it| references::listed(it, SUBSTITUTE_FROM))
            .map(|(id, _)| id)
            .collect();
        let leads_on = |id: ObjectId| {
            (is_unit(&id) && id.group != HELM) || wanted.iter().any(|it| same(&it.name, &id.name))
        };
        self.substitute_where(|_, _, build| build.objects.iter().map(Object::id).any(leads_on))
            || self.substitute_where(|_, _, _| true)
    }

    /// Returns whether any Kustomization was `ready`.
    fn substitute_where(&mut self, ready: impl Fn(&Self, &Object, &Build) -> bool) -> bool {
        let (mut now, later): (Vec<_>, Vec<_>) = std::mem::take(&mut self.unsubstituted)
            .into_iter()
            .partition(|(unit, build)| ready(self, &self.loaded.units[*unit].object, build));
        let raw: Vec<&Object> =
            now.iter().chain(&later).flat_map(|(_, build)| &build.objects).collect();
        let variables: Vec<_> =
            now.iter().map(|(unit, _)| variables::of(self, *unit, &raw)).collect();
        self.unsubstituted = later;

        let substitutions = now.par_iter_mut().zip(&variables);
        let faults: Vec<_> = substitutions
            .map(|((_, build), it)| {
                (it.indispensable(&build.objects), it.apply(&mut build.objects))
            })
            .collect();
        self.loaded.secret_values.extend(variables.iter().flat_map(|it| &it.secret).cloned());
        for ((index, build), (indispensable, (faults, undefined))) in now.into_iter().zip(faults) {
            let unit = &mut self.loaded.units[index];
            unit.faults.extend(faults);
            unit.undefined = undefined;
            unit.indispensable = indispensable;
            let objects = unit.admit(build.objects);
            self.finish(index, vec![objects]);
        }
        !variables.is_empty()
    }
}

impl LoadedUnit {
    /// Those of `objects` that are applied, as they are applied.
    fn admit(&mut self, mut objects: Vec<Object>) -> Vec<Object> {
        add_common_metadata(&mut objects, self.object.at("spec.commonMetadata"));
        objects.retain(|object| !object.name().is_empty() && !is_skipped(object));
        let is_unknown =
            |it: &mut Object| symbol::is_in(it.kind()) || symbol::is_in(it.api_version());
        for unknown in objects.extract_if(.., is_unknown) {
            let what = format!("an object of {}", self.object.id());
            let why = "its kind is encrypted or an unknown value";
            self.miss(Unseen::new(what, why, &unknown.origin), "", true);
        }
        if self.object.at("spec.decryption").is_null() {
            self.faults.extend(objects.iter().filter_map(undecrypted));
        }
        objects
    }
}

fn is_skipped(object: &Object) -> bool {
    let says = |key: &str, value: &str| {
        object
            .annotation(key)
            .or(object.label(key))
            .is_some_and(|it| it.eq_ignore_ascii_case(value))
    };
    says("kustomize.toolkit.fluxcd.io/reconcile", "disabled")
        || says("kustomize.toolkit.fluxcd.io/ssa", "ignore")
}

/// Ciphertext is no base64, so it fails in `data`. In `stringData` it is applied as it is.
fn undecrypted(object: &Object) -> Option<Error> {
    let in_data = || object["data"].entries().any(|(_, it)| symbol::is_encrypted(it.text()));
    let sops = object.get("sops").filter(|_| object.is("", "Secret") && in_data())?;
    Some(Error::new(
        &sops.origin,
        format!("Secret {} is encrypted with SOPS, and there is no spec.decryption", object.name()),
    ))
}
