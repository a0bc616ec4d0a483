//! Building Kustomizations.

use std::sync::Arc;

use groundup_kustomize::{Build, Kustomize, add_common_metadata};
use groundup_manifest::{Error, Object, ObjectId, Tree};
use groundup_model::Unseen;
use groundup_needs::{BlindSpot, Contents, symbol};
use rayon::prelude::*;

use super::sources::Unavailable;
use super::{Loader, variables};
use crate::flux::address::{is_third_party, without_host};
use crate::flux::root::RootKind;
use crate::flux::{HELM, is_unit};

impl Loader<'_> {
    /// The root's two objects. They are first applied through the kustomization beside them, whose
    /// patches and other objects therefore count from the start.
    pub(super) fn root_as_patched(&mut self) -> (Object, Object) {
        let root = &self.cluster.root;
        let folder = root.kustomization.origin.file().map(groundup_manifest::path::parent);
        let is_applied_whole = |folder: &&str| {
            root.kind == RootKind::Bootstrap
                || (root.kind == RootKind::ByHand && *folder != root.entry)
        };
        let Some(folder) = folder.filter(is_applied_whole) else {
            return (root.kustomization.clone(), root.source.clone());
        };
        let objects = Kustomize::new(&self.repository.tree, &|_| None).build(folder).objects;
        self.loaded.engine.read_components(&objects);
        if root.kind == RootKind::ByHand {
            self.loaded.beside_the_root = objects.iter().map(Object::id).collect();
            return (root.kustomization.clone(), root.source.clone());
        }
        let patched = |object: &Object| {
            objects.iter().find(|it| it.id() == object.id()).unwrap_or(object).clone()
        };
        (patched(&root.kustomization), patched(&root.source))
    }

    pub(super) fn build_kustomizations(
        &mut self,
        sourced: Vec<(usize, Result<Arc<Tree>, Unavailable>)>,
    ) {
        let mut at_hand = Vec::new();
        for (index, source) in sourced {
            let unit = &mut self.loaded.units[index];
            let path = unit.object.at("spec.path");
            let what = |from: &str| format!("{from}, for {}", unit.object.id());
            match source {
                Err(Unavailable { what: source, why, address, foreign }) => {
                    let address = if address.is_empty() {
                        address
                    } else {
                        format!("{address} {} {}", unit.object.name(), path.text())
                    };
                    unit.miss(
                        Unseen::new(what(&source), why, &unit.object.at("spec.sourceRef").origin),
                        &address,
                        !foreign,
                    );
                }
                Ok(_) if symbol::is_in(path.text()) => {
                    let what = what(&format!("path {}", path.text()));
                    unit.miss(
                        Unseen::new(what, "it holds an unknown value", &path.origin),
                        "",
                        true,
                    );
                }
                Ok(tree) => at_hand.push((index, tree)),
            }
        }
        let forbidden = self.loaded.engine.forbids_remote_bases();
        let remotes =
            |entry: &str| if forbidden { None } else { self.repository.remotes.base(entry) };
        let mut built = Vec::new();
        at_hand.sort_by_key(|(_, tree)| Arc::as_ptr(tree));
        for same_tree in at_hand.chunk_by(|a, b| Arc::ptr_eq(&a.1, &b.1)) {
            let kustomize = Kustomize::new(&same_tree[0].1, &remotes);
            let units = &self.loaded.units;
            built.par_extend(
                same_tree
                    .par_iter()
                    .map(|&(it, _)| (it, kustomize.build_for_flux(&units[it].object))),
            );
        }
        built.sort_by_key(|(index, _)| *index);
        for (index, mut build) in built {
            self.record_gaps(index, &mut build);
            self.unsubstituted.push((index, build));
        }
    }

    /// Substitutes the Kustomizations whose variables are all declared.
    pub(super) fn substitute_declared(&mut self) -> bool {
        self.substitute_where(|loader, object, _| {
            variables::references(object).all(|(id, _)| loader.loaded.get(&id).is_some())
        })
    }

    /// Substitutes with what there is. Those go first that may declare variables for the others.
    pub(super) fn substitute_anyway(&mut self) -> bool {
        let waiting = self.unsubstituted.iter().map(|(unit, _)| &self.loaded.units[*unit].object);
        let wanted: Vec<ObjectId> =
            waiting.flat_map(variables::references).map(|(id, _)| id).collect();
        let leads_on = |id: ObjectId| {
            (is_unit(&id) && id.group != HELM) || wanted.iter().any(|it| it.name == id.name)
        };
        self.substitute_where(|_, _, build| build.objects.iter().map(Object::id).any(leads_on))
            || self.substitute_where(|_, _, _| true)
    }

    fn substitute_where(&mut self, ready: impl Fn(&Self, &Object, &Build) -> bool) -> bool {
        let waiting = std::mem::take(&mut self.unsubstituted);
        let raw: Vec<&Object> = waiting.iter().flat_map(|(_, build)| &build.objects).collect();
        let variables: Vec<_> = (waiting.iter().map(|(unit, build)| (*unit, build)))
            .map(|(unit, build)| {
                ready(self, &self.loaded.units[unit].object, build)
                    .then(|| variables::of(self, unit, &raw))
            })
            .collect();
        let mut now = Vec::new();
        for (item, variables) in waiting.into_iter().zip(variables) {
            match variables {
                Some(variables) => now.push((item, variables)),
                None => self.unsubstituted.push(item),
            }
        }
        let substituted = now.into_par_iter().map(|((unit, mut build), variables)| {
            let faults = variables.apply(&mut build.objects);
            (unit, build.objects, faults, variables.secret)
        });
        let substituted: Vec<_> = substituted.collect();
        let any = !substituted.is_empty();
        for (index, mut objects, (faults, undefined), secret) in substituted {
            secret.iter().for_each(|(name, value)| self.loaded.secrets.add(name, value));
            let unit = &mut self.loaded.units[index];
            unit.faults.extend(faults);
            unit.undefined = undefined;
            add_common_metadata(&mut objects, unit.object.at("spec.commonMetadata"));
            objects.retain(|object| !object.name().is_empty() && !is_skipped(object));
            for unknown in objects
                .extract_if(.., |it| symbol::is_in(it.kind()) || symbol::is_in(it.api_version()))
            {
                let what = format!("an object of {}", unit.object.id());
                unit.miss(
                    Unseen::new(what, "its kind is encrypted or an unknown value", &unknown.origin),
                    "",
                    true,
                );
            }
            if unit.object.at("spec.decryption").is_null() {
                unit.faults.extend(objects.iter().filter_map(undecrypted));
            }
            self.finish(index, vec![objects]);
        }
        any
    }

    /// Moves what went wrong, and what was out of reach, from `build` to its unit.
    fn record_gaps(&mut self, index: usize, build: &mut Build) {
        let unit = &mut self.loaded.units[index];
        for error in build.errors.drain(..) {
            let file = error.origin.file().and_then(|file| self.repository.tree.file(file));
            // A file that does not parse may hold what it names. Of anything else that is lost, nothing is known.
            let text = file
                .filter(|it| it.documents().is_err())
                .and_then(|it| it.text().ok())
                .map(String::from);
            let namespace = unit.object.at("spec.targetNamespace").non_empty().map(String::from);
            let contents = Contents::Manifests { namespace, may_hold_units: text.is_some(), text };
            unit.blind_spots.push(BlindSpot::new(
                &format!("a part of {}", unit.object.id()),
                "",
                &error.origin,
                contents,
            ));
            unit.faults.push(error);
        }
        for unseen in build.unseen.drain(..) {
            let remote = unseen.what.strip_prefix("remote base ");
            if remote.is_some() && self.loaded.engine.forbids_remote_bases() {
                let message = format!(
                    "{} is refused: the controller runs with --no-remote-bases",
                    unseen.what
                );
                unit.faults.push(Error::new(&unseen.origin, message));
            }
            let foreign = remote.is_some_and(|url| is_third_party(&self.cluster.root.source, url));
            unit.miss(
                Unseen::new(&unseen.what, unseen.why, &unseen.origin),
                &without_host(remote.unwrap_or_default()),
                !foreign,
            );
        }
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

fn undecrypted(object: &Object) -> Option<Error> {
    let sops = object.get("sops").filter(|_| object.is("", "Secret"))?;
    Some(Error::new(
        &sops.origin,
        format!("Secret {} is encrypted with SOPS, and there is no spec.decryption", object.name()),
    ))
}
