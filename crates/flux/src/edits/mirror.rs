//! The folders of a new Kustomization. They mirror those that its objects were built through, so
//! that each object keeps its namespace, name, labels and patches.

use std::collections::{BTreeMap, BTreeSet};

use groundup_engine::edit::Draft;
use groundup_engine::edit::nodes::{list, text};
use groundup_manifest::{Node, Tree, path};

use super::batch::{Batch, BatchOwner};
use super::layout;
use super::new_unit::{own_folder, start_folder};
use super::patches::{PATCH_LISTS, PatchTarget};

/// The fields of a kustomization that hold for all that it builds.
const FOR_ALL: [&str; 6] =
    ["namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations"];

pub(super) struct Mirror<'a> {
    tree: &'a Tree,
    batch: &'a Batch<'a>,
    /// Each file, with the folders from an owner's own down to it.
    routes: Vec<(&'a str, Vec<String>)>,
}

impl<'a> Mirror<'a> {
    pub(super) fn new(tree: &'a Tree, batch: &'a Batch<'a>) -> Option<Self> {
        let mut routes = BTreeSet::new();
        for BatchOwner { context, unit, objects, .. } in &batch.owners {
            let home = own_folder(context, unit)?;
            for (document, _) in objects {
                let file = batch.documents[*document].0.file.as_str();
                let route = layout::route(tree, &home, file).unwrap_or_else(|| vec![home.clone()]);
                routes.insert((file, route));
            }
        }
        Some(Self { tree, batch, routes: Vec::from_iter(routes) })
    }

    pub(super) fn has_room(&self, draft: &Draft, suffix: &str) -> bool {
        let mut folders = self
            .routes
            .iter()
            .flat_map(|(file, route)| route.iter().map(String::as_str).chain([path::parent(file)]));
        folders.all(|folder| !draft.is_taken(&format!("{folder}{suffix}")))
    }

    /// Makes the folders, and returns the one that each file goes to.
    pub(super) fn build(
        &self,
        draft: &mut Draft,
        suffix: &str,
    ) -> Option<BTreeMap<&'a str, String>> {
        let (mut mirrors, mut destinations) = (BTreeMap::<&str, String>::new(), BTreeMap::new());
        for (file, route) in &self.routes {
            let mut above: Option<(&str, String)> = None;
            for folder in self.levels(file, route) {
                if !mirrors.contains_key(folder) {
                    let is_home = self.routes.iter().any(|(_, route)| route[0] == folder);
                    let within = above.as_ref().filter(|_| !is_home).and_then(|(outer, mirror)| {
                        path::join(mirror, path::below(outer, folder)?)
                    });
                    let mirror = within.unwrap_or_else(|| {
                        draft.allow_beside(folder, suffix);
                        format!("{folder}{suffix}")
                    });
                    let is_built = route.iter().any(|step| step == folder);
                    let mut settings = if is_built { self.settings(folder) } else { Vec::new() };
                    if is_built {
                        settings.extend(self.take_patches(draft, folder, &mirror)?);
                    }
                    start_folder(draft, &mirror, &settings, file);
                    mirrors.insert(folder, mirror);
                }
                let mirror = mirrors[folder].clone();
                if let Some((_, outer)) = above {
                    draft.list(&outer, &layout::relative(&outer, &mirror))?;
                }
                above = Some((folder, mirror));
            }
            destinations.insert(*file, above?.1);
        }
        self.keep_in_idle_overlays(draft, &mirrors, &destinations)?;
        Some(destinations)
    }

    /// Makes each overlay that no cluster builds list the new folder. Something outside the
    /// repository may apply it, and must not lose the batch.
    fn keep_in_idle_overlays(
        &self,
        draft: &mut Draft,
        mirrors: &BTreeMap<&str, String>,
        destinations: &BTreeMap<&str, String>,
    ) -> Option<()> {
        let idle = &self.batch.idle_overlays;
        for (file, destination) in destinations {
            for route in idle.iter().filter_map(|overlay| layout::route(self.tree, overlay, file)) {
                // One that builds the file by way of another idle overlay gets it from that one.
                let (overlay, rest) = route.split_first()?;
                if rest.first().is_none_or(|next| !idle.contains(next)) {
                    let mirror = rest.iter().find_map(|folder| mirrors.get(folder.as_str()));
                    draft
                        .list(overlay, &layout::relative(overlay, mirror.unwrap_or(destination)))?;
                }
            }
        }
        Some(())
    }

    /// The folders that need a mirror: the first, those that change the batch, and the file's own
    /// if several routes lead to it.
    fn levels<'r>(&self, file: &'r str, route: &'r [String]) -> Vec<&'r str> {
        let changes = |folder: &&str| {
            !self.settings(folder).is_empty()
                || PATCH_LISTS.iter().any(|key| !self.patches(folder, key).is_empty())
        };
        let inner = route.iter().skip(1).map(String::as_str).filter(changes);
        let mut levels: Vec<&str> = [route[0].as_str()].into_iter().chain(inner).collect();
        let is_shared = self.routes.iter().filter(|(other, _)| *other == file).count() > 1;
        if is_shared || !self.batch.idle_overlays.is_empty() {
            let own = path::parent(file);
            levels.extend(Some(own).filter(|own| !own.is_empty() && !levels.contains(own)));
        }
        levels
    }

    fn settings(&self, folder: &str) -> Vec<(&'static str, Node)> {
        let Some(index) = layout::index(self.tree, folder) else { return Vec::new() };
        let is_written = |namespace: &Node| {
            self.batch.objects().all(|object| object.namespace() == namespace.text())
        };
        let own = FOR_ALL.into_iter().filter_map(|key| Some((key, index.get(key)?.clone())));
        let is_used = |image: &&Node| {
            let mut leaves = self.batch.objects().flat_map(|object| object.leaves());
            leaves.any(|leaf| leaf.text().split([':', '@']).next() == image["name"].as_str())
        };
        let images: Vec<Node> = index["images"].items().iter().filter(is_used).cloned().collect();
        own.filter(|(key, value)| *key != "namespace" || !is_written(value))
            .chain((!images.is_empty()).then(|| ("images", list(images))))
            .collect()
    }

    /// The entries of the list `key` that may patch the batch, each with its position.
    fn patches(&self, folder: &str, key: &str) -> Vec<(usize, &'a Node, PatchTarget)> {
        let entries =
            layout::index(self.tree, folder).into_iter().flat_map(|index| index[key].items());
        let judged = entries.enumerate().map(|(position, entry)| {
            let file = self.file_of(folder, entry).map(|(_, text)| text);
            (position, entry, self.batch.patch_target(entry, file))
        });
        judged.filter(|(.., target)| *target != PatchTarget::Rest).collect()
    }

    fn file_of(&self, folder: &str, patch: &Node) -> Option<(String, &'a str)> {
        let file = path::join(folder, patch["path"].non_empty().or(patch.non_empty())?)?;
        let text = self.tree.file(&file)?.text().ok()?;
        Some((file, text))
    }

    /// The lists of patches for `mirror`. Those that patch only the batch are taken out of
    /// `folder`.
    fn take_patches(
        &self,
        draft: &mut Draft,
        folder: &str,
        mirror: &str,
    ) -> Option<Vec<(&'static str, Node)>> {
        let mut lists = Vec::new();
        for key in PATCH_LISTS {
            let mut entries = Vec::new();
            for (position, entry, target) in self.patches(folder, key).into_iter().rev() {
                let mut entry = entry.clone();
                if let Some((file, content)) = self.file_of(folder, &entry) {
                    let name =
                        draft.free_name(mirror, &format!("patch-{}", path::file_name(&file)))?;
                    let copy = path::join(mirror, &name)?;
                    draft.replace(&copy, content);
                    draft.trace(&copy, &file);
                    let keys: &[&str] = if entry.get("path").is_some() { &["path"] } else { &[] };
                    entry.set(keys, text(&name));
                    if target == PatchTarget::Batch {
                        draft.delete(&file);
                    }
                }
                if target == PatchTarget::Batch {
                    draft.remove(&draft.index_of(folder)?.parent().key(key).item(position))?;
                }
                entries.insert(0, entry);
            }
            lists.extend((!entries.is_empty()).then(|| (key, list(entries))));
        }
        Some(lists)
    }
}
