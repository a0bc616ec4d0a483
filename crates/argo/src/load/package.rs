//! Local packages, whose `repoURL` names a folder beside the file of their Application. The tool
//! that applies one first pushes that folder to a Git server, as a repository of its own.

use groundup_manifest::path;

use super::loaded::LoadedUnit;
use crate::spec::SetSpec;

impl LoadedUnit {
    /// The folder that this unit's local addresses start from. Those in a package keep its folder.
    pub(super) fn package_below(&self, parent: Option<&Self>) -> Option<String> {
        let sources = self.spec.own_or_template().sources().iter().map(|source| &source.repo);
        let generators = self.spec.set.iter().flat_map(SetSpec::git_generators);
        let is_local =
            sources.chain(generators.map(|git| &git.repo)).any(|it| it.local().is_some());
        let own = self.object.place().file().map(path::parent).filter(|_| is_local);
        parent.and_then(|parent| parent.package.clone()).or(own.map(String::from))
    }

    /// The folder of this repository that a `local` address names.
    pub(super) fn package_folder(&self, local: &str) -> Option<String> {
        path::join(self.package.as_ref()?, local.trim_start_matches('/'))
    }
}
