//! From the sources of an Application to its objects.

mod directory;
mod helm;
mod kustomize;
mod overrides;
mod values;

use std::sync::Arc;

use groundup_fetch::{GitReference, OciReference, Wanted};
use groundup_kustomize::kustomization_file;
use groundup_manifest::{Error, Node, Tree, path};
use groundup_model::{Doubt, Unseen};
use groundup_needs::symbol;
use groundup_repo::git_url::without_host;
use groundup_report::wording;

pub(super) use self::directory::read_file;
use super::addresses::revision;
use super::{LoadedUnit, Loader, refusals};
use crate::kinds::sources;

/// The reading of one Application.
pub(super) struct Reading<'r, 'a> {
    loader: &'r Loader<'a>,
    unit: &'r mut LoadedUnit,
}

/// The files of a repository.
pub(super) struct Checkout {
    pub tree: Arc<Tree>,
    pub own: bool,
    /// Why they may not be the ones that Argo CD would get.
    pub doubt: Option<Doubt>,
}

impl Loader<'_> {
    /// The repository that a source or a Git generator names, or why it is not at hand.
    pub(super) fn checkout(&self, source: &Node) -> Result<Checkout, String> {
        let (url, revision) = (source["repoURL"].text(), revision(source).to_owned());
        let own = || Checkout {
            tree: self.repository.tree.clone(),
            own: true,
            doubt: self.addresses.doubt(source),
        };
        let own = self.addresses.is_own(url).then(own);
        if own.as_ref().is_some_and(|it| it.doubt.is_none()) || self.only.is_some() {
            return own.ok_or_else(String::new);
        }
        let wanted = match revision.as_str() {
            _ if url.starts_with("oci://") => Wanted::Oci {
                url: url.into(),
                reference: OciReference::Tag(revision),
                insecure: false,
            },
            "" | "HEAD" => Wanted::Git { url: url.into(), reference: GitReference::Default },
            hash if hash.len() == 40 && hex::decode(hash).is_ok() => {
                Wanted::Git { url: url.into(), reference: GitReference::Commit(revision) }
            }
            range if range.contains(['*', '^', '~', '<', '>']) => {
                Wanted::Git { url: url.into(), reference: GitReference::Semver(revision) }
            }
            _ => Wanted::Git { url: url.into(), reference: GitReference::Name(revision) },
        };
        let fetched = self.repository.remotes.get(&wanted);
        fetched.map(|tree| Checkout { tree, own: false, doubt: None }).or_else(|why| own.ok_or(why))
    }

    /// Whether the checkout has something at `place` that its tree lacks: a link, or a submodule.
    fn hides(&self, place: &str) -> bool {
        let modules = self.repository.tree.file(".gitmodules").and_then(|it| it.text().ok());
        let mut modules =
            modules.unwrap_or_default().lines().filter_map(|it| it.trim().strip_prefix("path = "));
        let is_a_link = |it: &str| self.repository.folder.join(it).is_symlink();
        modules.any(|it| path::below(it, place).is_some())
            || path::folders(place).chain([place]).any(is_a_link)
    }
}

impl<'r, 'a> Reading<'r, 'a> {
    pub(super) fn new(loader: &'r Loader<'a>, unit: &'r mut LoadedUnit) -> Self {
        Self { loader, unit }
    }

    pub(super) fn sources(mut self) {
        let application = self.unit.object.clone();
        let (spec, at) = (&application["spec"], application.place());
        let by_hand = self.unit.is_a_root(&self.loader.units);
        self.unit.faults.extend(refusals::of_spec(&application, by_hand));
        match (sources(spec), spec.get("sourceHydrator")) {
            ([], Some(it)) => {
                self.unit.miss("the hydrated manifests", "the hydrator is not run", &it.origin, "")
            }
            ([], None) => self.unit.fail(Error::new(at, "it has no `source` or `sources`")),
            (all, _) => {
                let census = &self.loader.census;
                for source in all.iter().take_while(|_| census.excess().is_none()) {
                    let before = self.unit.tasks.len();
                    self.source(source);
                    census.add_objects(self.unit.tasks.len().saturating_sub(before));
                }
            }
        }
    }

    /// Reads a folder of this repository that no Application names.
    pub(super) fn entry(mut self, source: &Node) {
        self.folder(
            source,
            &Checkout { tree: self.loader.repository.tree.clone(), own: true, doubt: None },
        );
    }

    fn source(&mut self, source: &Node) {
        let (url, folder) = (&source["repoURL"], source["path"].text());
        if url.non_empty().is_none() {
            return self.unit.fail(Error::new(&source.origin, "a source has no `repoURL`"));
        }
        let is_oci = url.text().starts_with("oci://");
        if source["chart"].non_empty().is_some() || (is_oci && source.get("helm").is_some()) {
            return self.published_chart(source);
        }
        if folder.is_empty() && source.get("ref").is_some() {
            return;
        }
        match self.loader.checkout(source) {
            Ok(checkout) => self.folder(source, &checkout),
            Err(why) if self.listed_chart_in(source, &why) => {}
            Err(why) => {
                let (repository, name) =
                    (without_host(url.text()), self.unit.object.name().to_owned());
                // A sibling of this repository may hold anything.
                let address = match self.loader.addresses.shares_an_owner(url.text()) {
                    true => String::new(),
                    false => format!("{repository} {folder} {name} {}", self.unit.namespace()),
                };
                self.unit.miss(&format!("repository {repository}"), &why, &url.origin, &address);
            }
        }
    }

    fn folder(&mut self, source: &Node, checkout: &Checkout) {
        let (written, tree) = (source["path"].text(), &checkout.tree);
        let at = source["path"].origin.or(&source.origin);
        let Some(folder) = path::join("", written).filter(|it| tree.is_folder(it)) else {
            let why = match path::join("", written) {
                _ if symbol::is_in(written) => Some("it holds an unknown value".into()),
                Some(it) if checkout.own && self.loader.hides(&it) => {
                    Some("it is a link or a submodule".into())
                }
                _ => checkout.doubt.as_ref().map(wording::doubt),
            };
            return match why {
                Some(why) => self.unit.miss(&format!("path {written}"), &why, at, ""),
                None => {
                    self.unit.fail(Error::new(at, format!("{written}: app path does not exist")))
                }
            };
        };
        if checkout.own {
            self.unit.folders.push(folder.clone());
        }
        if self.loader.only.is_some_and(|wanted| !wanted(&folder)) {
            return;
        }
        let source = &self.overridden(source, tree, &folder);
        let faults = self.unit.faults.len();
        let has = |name: &str| path::join(&folder, name).is_some_and(|it| tree.file(&it).is_some());
        // Argo CD drops a block that sets nothing.
        let sets = |tool: &str| {
            source[tool].leaves().any(|it| it.non_empty().is_some() && it.as_bool() != Some(false))
        };
        match ["helm", "kustomize", "directory"].map(sets) {
            [true, false, false] => self.chart_in(source, checkout, &folder),
            [false, true, false] => self.kustomization(source, tree, &folder),
            [false, false, false] if kustomization_file(tree, &folder).is_some() => {
                self.kustomization(source, tree, &folder)
            }
            [false, false, false] if has("Chart.yaml") => self.chart_in(source, checkout, &folder),
            [false, false, _] => self.directory(source, tree, &folder),
            _ => self.unit.fail(Error::new(&source.origin, "multiple application sources defined")),
        }

        let plugin = source.get("plugin").map(|_| Doubt::Plugin);
        if let Some(why) = plugin.clone().or(checkout.doubt.clone()) {
            self.unit.faults.truncate(faults);
            match plugin {
                Some(_) => self.unit.miss(
                    &format!("what a plugin makes of {written}"),
                    "plugins are not run",
                    at,
                    "",
                ),
                None => self.unit.unseen.push(Unseen::new(
                    format!("the source of {}", self.unit.object.id()),
                    wording::doubt(&why),
                    at,
                )),
            }
            self.unit.doubt.get_or_insert(why);
        }
    }

    /// `source` with the files laid over it that override its settings from within its folder.
    fn overridden(&mut self, source: &Node, tree: &Tree, folder: &str) -> Node {
        let mut source = source.clone();
        let own = format!(".argocd-source-{}.yaml", self.unit.object.name());
        for file in [".argocd-source.yaml", &own]
            .iter()
            .filter_map(|it| tree.file(&path::join(folder, it)?))
        {
            match file.documents() {
                Ok(documents) => documents.iter().for_each(|it| source.overlay(it)),
                Err(error) => self.unit.fail(error),
            }
        }
        source
    }
}
