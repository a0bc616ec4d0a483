//! The files behind a source: this repository, a part of it, or something fetched.

use std::sync::Arc;

use groundup_manifest::secret::{self, expose};
use groundup_manifest::{Object, ObjectId, Tree, path};
use groundup_repo::git_url::{normalized, without_host};

use super::{Loader, Shared, ignore};
use crate::address::{is_on_a_branch, is_third_party, revision, wanted};
use crate::kinds::{SOURCE, source_id};

/// How deep sources may be made of sources. Each level takes stack.
const MAX_SOURCE_DEPTH: usize = 16;
/// How many files a source may take from others. Each that takes the last twice doubles them.
const MAX_COPIED_FILES: usize = 100_000;

/// A source whose files are not at hand.
#[derive(Clone)]
pub(crate) struct Unavailable {
    pub what: String,
    pub why: String,
    /// Words that hint at what it holds.
    pub address: String,
    /// It is a third party's release, and no part of the user's own fleet.
    pub foreign: bool,
}

impl Unavailable {
    pub(super) fn new(source: &ObjectId, why: impl Into<String>) -> Self {
        Self { what: source.to_string(), why: why.into(), address: String::new(), foreign: false }
    }

    /// Refuses `source` if it has taken too many files from others.
    pub(super) fn if_swollen(source: &ObjectId, copied: usize) -> Option<Self> {
        let why = || format!("it takes more than {MAX_COPIED_FILES} files from other sources");
        (copied > MAX_COPIED_FILES).then(|| Self::new(source, why()))
    }
}

pub(super) type Files = Result<Arc<Tree>, Unavailable>;

impl Loader<'_> {
    /// The files of a Kustomization's source, or `None` while that is not declared.
    pub(super) fn source_of(&mut self, unit: usize) -> Option<Files> {
        let object = &self.loaded.units[unit].object;
        let (id, path) = (
            source_id(object, object.at("spec.sourceRef")),
            object.at("spec.path").text().to_owned(),
        );
        self.files_of(&id, &path)
    }

    /// The files of a source, or `None` while it is not declared. `path` is what is wanted from it.
    pub(crate) fn files_of(&mut self, id: &ObjectId, path: &str) -> Option<Files> {
        if let Some(files) = self.trees.get(id) {
            return Some(files.clone());
        }
        if self.source_depth == MAX_SOURCE_DEPTH {
            let why = format!("sources include one another more than {MAX_SOURCE_DEPTH} deep");
            return Some(Err(Unavailable::new(id, why)));
        }

        // Stands in while the source is resolved, in case it includes itself.
        self.trees.insert(id.clone(), Err(Unavailable::new(id, "it includes itself")));
        self.source_depth += 1;
        let files = match self.loaded.get(id).cloned() {
            Some(source) if id.kind != "ExternalArtifact" => self.checkout(&source, path),
            _ => self.generated(id),
        };
        self.source_depth -= 1;
        match &files {
            Some(files) => self.trees.insert(id.clone(), files.clone()),
            None => self.trees.remove(id),
        };
        files
    }

    /// With no root source declared, the undeclared ones that the entry's own units name are this
    /// repository. Returns whether there were any.
    pub(super) fn adopt_undeclared_root_sources(&mut self) -> bool {
        let top = self
            .unbuilt
            .iter()
            .map(|&unit| &self.loaded.units[unit])
            .filter(|unit| unit.parent == Some(0));
        let local = top.filter(|unit| {
            self.cluster.root.is_assumed()
                && self.has_folder(&self.cluster.root.prefix, unit.object.at("spec.path").text())
        });
        let ids = local.map(|unit| source_id(&unit.object, unit.object.at("spec.sourceRef")));
        let mut undeclared =
            ids.filter(|id| id.kind != "ExternalArtifact" && self.loaded.get(id).is_none());
        let Some(id) = undeclared.next() else { return false };
        let source = Object::new(
            &format!("{SOURCE}/v1"),
            &id.kind,
            &id.namespace,
            &id.name,
            &Default::default(),
        );
        self.loaded.root_sources.push(id);
        self.register(None, &[source]);
        true
    }

    /// What to read for a Kustomization whose source nothing declares. That is an error of its own,
    /// and if its path is here then this repository is surely what was meant.
    pub(super) fn in_place_of_undeclared_source(&mut self, unit: usize) -> Files {
        let (object, root) = (&self.loaded.units[unit].object, &self.cluster.root);
        let id = source_id(object, object.at("spec.sourceRef"));
        let here = self.has_folder(&root.prefix, object.at("spec.path").text());
        let own = here.then(|| self.files_of(&root.source.id(), "")).flatten();
        own.unwrap_or_else(|| {
            Err(Unavailable { foreign: true, ..Unavailable::new(&id, "it is not declared") })
        })
    }

    fn checkout(&mut self, source: &Object, path: &str) -> Option<Files> {
        let spec = &source["spec"];
        let kept = match self.local_prefix(source, path) {
            Some(prefix) => {
                let cut = || ignore::artifact(&self.repository.tree, &prefix, spec);
                self.repository.memo::<Shared>().artifact(&prefix, spec, cut)
            }
            None => match wanted(source).and_then(|wanted| self.repository.remotes.get(&wanted)) {
                Ok(fetched) => ignore::artifact(&fetched, "", spec).map(Arc::new),
                Err(why) => {
                    let root = &self.cluster.root.source;
                    let foreign =
                        spec["secretRef"].is_null() && is_third_party(root, spec["url"].text());
                    return Some(Err(Unavailable {
                        address: format!(
                            "{} {} {}",
                            without_host(spec["url"].text()),
                            source.name(),
                            spec["ignore"].text()
                        ),
                        foreign,
                        ..Unavailable::new(&source.id(), why)
                    }));
                }
            },
        };
        let mut tree = match kept {
            Ok(tree) => tree,
            Err(why) => return Some(Err(Unavailable::new(&source.id(), why))),
        };
        let mut copied = 0;
        for include in spec["include"].items() {
            let name = include.at("repository.name").text();
            let included =
                match self.files_of(&source.group_kind().named(source.namespace(), name), "")? {
                    Ok(included) => included,
                    unavailable => return Some(unavailable),
                };
            let from = path::join("", include["fromPath"].text()).unwrap_or_default();
            copied += included.below(&from).count();
            if let Some(refusal) = Unavailable::if_swollen(&source.id(), copied) {
                return Some(Err(refusal));
            }
            for (file, content) in included.below(&from) {
                let to = path::join(
                    include["toPath"].non_empty().unwrap_or(name),
                    path::below(&from, file)?,
                );
                to.into_iter().for_each(|to| Arc::make_mut(&mut tree).insert(to, content.clone()));
            }
        }
        Some(Ok(tree))
    }

    /// The folder of this repository that `source` holds, if it holds one.
    fn local_prefix(&self, source: &Object, path: &str) -> Option<String> {
        let root = &self.cluster.root;
        let (own, url) = (
            normalized(&expose(root.source.at("spec.url").text())),
            normalized(&expose(source.at("spec.url").text())),
        );
        let (own_revision, revision) = (revision(&root.source), revision(source));
        let same_revision = secret::same(own_revision, revision)
            || (own_revision.is_empty() && is_on_a_branch(source));
        if self.loaded.root_sources.contains(&source.id()) || (own == url && same_revision) {
            return Some(root.prefix.clone());
        }
        match source.kind() {
            "GitRepository" if own.is_empty() => {
                (is_on_a_branch(source) && self.has_folder("", path)).then(String::new)
            }
            // `flux push artifact` publishes a folder, usually under the names of repository and
            // folder.
            "OCIRepository" => {
                let (_, published) = url
                    .split_once(&format!("/{}", path::file_name(&own)))
                    .filter(|_| !own.is_empty())?;
                let name = published.trim_start_matches(['/', '-']);
                let folders =
                    self.repository.tree.files().flat_map(|(file, _)| path::folders(file));
                let mut named = [""].into_iter().chain(folders).filter(|it| {
                    name.is_empty() || *it == name || it.ends_with(&format!("/{name}"))
                });
                let holds = |folder: &&str| {
                    self.has_folder(folder, path)
                        || (!name.is_empty()
                            && path::join("", path).is_some_and(|it| it.is_empty()))
                };
                named.find(holds).map(String::from)
            }
            _ => None,
        }
    }

    /// Whether `path`, other than `.`, leads from `prefix` to a folder of this repository.
    fn has_folder(&self, prefix: &str, path: &str) -> bool {
        let folder = path::join(prefix, expose(path).trim_start_matches('/'));
        folder.is_some_and(|folder| folder != prefix && self.repository.tree.is_folder(&folder))
    }
}
