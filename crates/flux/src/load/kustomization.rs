//! Building Kustomizations.

use std::sync::Arc;

use groundup_kustomize::{Build, Kustomize};
use groundup_manifest::{Error, Object, Tree};
use groundup_model::Unseen;
use groundup_needs::{BlindSpot, Contents, symbol};
use groundup_repo::git_url::without_host;
use rayon::prelude::*;

use super::sources::{Files, Unavailable};
use super::{LoadedUnit, Loader, Shared, links};
use crate::address::is_third_party;
use crate::root::RootKind;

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
        self.loaded.installation.read_components(&objects);
        if root.kind == RootKind::ByHand {
            self.loaded.beside_the_root = objects.iter().map(Object::id).collect();
            return (root.kustomization.clone(), root.source.clone());
        }
        let patched = |object: &Object| {
            objects.iter().find(|it| it.id() == object.id()).unwrap_or(object).clone()
        };
        (patched(&root.kustomization), patched(&root.source))
    }

    pub(super) fn build_kustomizations(&mut self, sourced: Vec<(usize, Files)>) {
        let units = &mut self.loaded.units;
        let readable =
            |(index, files): (usize, Files)| Some((index, units[index].readable(files)?));
        let mut at_hand: Vec<(usize, Arc<Tree>)> =
            sourced.into_iter().filter_map(readable).collect();
        let forbidden = self.loaded.installation.forbids_remote_bases();
        let remotes =
            |entry: &str| if forbidden { None } else { self.repository.remotes.base(entry) };
        let mut built = Vec::new();
        at_hand.sort_by_key(|(_, tree)| Arc::as_ptr(tree));
        for same_tree in at_hand.chunk_by(|a, b| Arc::ptr_eq(&a.1, &b.1)) {
            let kustomize = Kustomize::new(&same_tree[0].1, &remotes);
            let (units, census) = (&self.loaded.units, &self.census);
            let within_limits = same_tree.par_iter().filter(|_| census.excess().is_none());
            built.par_extend(within_limits.map(|(it, tree)| {
                let unit = &units[*it].object;
                let build = || kustomize.build_for_flux(unit);
                let build = if forbidden {
                    build()
                } else {
                    self.repository.memo::<Shared>().build(tree, unit, build)
                };
                census.add_objects(build.objects.len());
                (*it, build)
            }));
        }
        built.sort_by_key(|(index, _)| *index);
        for (index, mut build) in built {
            self.record_gaps(index, &mut build);
            self.unsubstituted.push((index, build));
        }
    }

    /// Moves what went wrong, and what was out of reach, from `build` to its unit.
    fn record_gaps(&mut self, index: usize, build: &mut Build) {
        let unit = &mut self.loaded.units[index];
        for mut error in build.errors.drain(..) {
            links::explain_absence(&self.repository.folder, &mut error);
            let file = error.origin.file().and_then(|file| self.repository.tree.file(file));
            // A file that does not parse may hold what it names. Of any other loss, nothing is
            // known.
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
            if remote.is_some() && self.loaded.installation.forbids_remote_bases() {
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

impl LoadedUnit {
    /// The files to build from. If they or the path are not known, records the unit as unseen.
    fn readable(&mut self, files: Files) -> Option<Arc<Tree>> {
        let (id, spec) = (self.object.id(), self.object["spec"].clone());
        let path = &spec["path"];
        match files {
            Ok(tree) if !symbol::is_in(path.text()) => return Some(tree),
            Ok(_) => {
                let what = format!("path {}, for {id}", path.text());
                self.miss(Unseen::new(what, "it holds an unknown value", &path.origin), "", true);
            }
            Err(Unavailable { what, why, mut address, foreign }) => {
                if !address.is_empty() {
                    address.extend([" ", &id.name, " ", path.text()]);
                }
                let unseen =
                    Unseen::new(format!("{what}, for {id}"), why, &spec["sourceRef"].origin);
                self.miss(unseen, &address, !foreign);
            }
        }
        None
    }
}
