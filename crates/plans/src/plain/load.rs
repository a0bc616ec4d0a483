//! From a file, a folder or a kustomization to objects.

use std::collections::hash_map::Entry;

use groundup_catalogue::{defaulted, symbol};
use groundup_kustomize::{Kustomize, kustomization_file};
use groundup_manifest::{Dialect, Error, File, Node, Object, Tree, parse, path};
use groundup_model::{Obstacle, Part, Unseen};
use groundup_needs::Inventory;
use groundup_repo::baseline::Baseline;
use groundup_repo::{Census, Failure, Repository};
use groundup_report::wording;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::disk::Disk;
use crate::error::PlanError;
use crate::sops::{Decryptor, Extent};

pub(super) struct Manifests {
    pub objects: Vec<Object>,
    pub errors: Vec<Error>,
    /// What should be applied, and could not be read.
    pub gaps: Vec<Unseen>,
    /// The files among the manifests that are not manifests.
    pub left_out: Vec<Unseen>,
    pub decryptor: Decryptor,
    /// Some object names no namespace, and was given one.
    pub uses_namespace: bool,
}

/// What a folder holds.
#[derive(PartialEq)]
enum Piece<'t> {
    File(&'t str),
    Kustomization(&'t str),
    Chart(&'t str),
}

impl Manifests {
    pub(super) fn read(repository: &Repository, extent: Extent) -> Result<Self, Failure> {
        let decryptor = Decryptor::new(extent);
        let mut disk = Disk::new(repository, decryptor.clone())?;
        let asked = repository.entry.as_deref().unwrap_or(".");
        let entry = disk.locate(asked).filter(|_| repository.folder.join(asked).exists());
        let entry = entry.ok_or_else(|| Failure::NoSuchEntry(asked.into()))?;
        let entry = mount_with_bases(&mut disk, entry)?;

        let config = &repository.config;
        let own = config.listed_paths();
        let own: Vec<String> =
            own.into_iter().flatten().filter_map(|file| disk.locate(file)).collect();
        let (objects, errors, gaps, left_out) = Default::default();
        let mut manifests =
            Self { objects, errors, gaps, left_out, decryptor, uses_namespace: false };
        manifests.add(repository, &disk.tree, parts(&disk.tree, &entry, &own));
        if manifests.objects.is_empty() && manifests.errors.is_empty() && manifests.gaps.is_empty()
        {
            return Err(PlanError::Empty(
                repository.folder.join(repository.entry.as_deref().unwrap_or_default()),
            )
            .into());
        }
        Ok(manifests)
    }

    /// Gives each object its namespace, keeps one of each, and returns the inventory of them.
    pub(super) fn place<'r>(
        &mut self,
        repository: &'r Repository,
        baseline: &Baseline,
        default: &str,
    ) -> Inventory<'r> {
        let inventory = |objects: &[Object]| baseline.inventory(repository, objects, []);
        let (scopes, asked) = (inventory(&self.objects), repository.options.namespace.as_deref());
        let mut seen: FxHashMap<_, usize> = FxHashMap::default();
        for object in std::mem::take(&mut self.objects) {
            let in_a_namespace = defaulted(object.clone(), default);
            let id = scopes.id(&in_a_namespace);
            self.uses_namespace |= !id.namespace.is_empty() && object.namespace().is_empty();
            let object = if id.namespace.is_empty() { object } else { in_a_namespace };
            if let Some(asked) =
                asked.filter(|asked| !id.namespace.is_empty() && id.namespace != *asked)
            {
                let message =
                    format!("{id} is not in the namespace `{asked}` that --namespace names");
                self.errors.push(Error::new(&object.at("metadata.namespace").origin, message));
            }
            match seen.entry(id) {
                Entry::Vacant(first) => {
                    first.insert(self.objects.len());
                    self.objects.push(object);
                }
                Entry::Occupied(first) if self.objects[*first.get()] != object => {
                    let (id, other) = (first.key(), self.objects[*first.get()].place());
                    let message = format!("{id} is also defined, differently, at {other}");
                    self.errors.push(Error::new(object.place(), message));
                }
                Entry::Occupied(_) => {}
            }
        }
        inventory(&self.objects)
    }

    fn add(&mut self, repository: &Repository, tree: &Tree, parts: Vec<Piece>) {
        let remotes = |entry: &str| repository.remotes.base(entry);
        let kustomize = Kustomize::new(tree, &remotes);
        let parsed = |part: &Piece| match part {
            Piece::File(name) => tree.file(name).map(|file| documents(file)),
            _ => None,
        };
        let parsed: Vec<_> = parts.par_iter().map(parsed).collect();
        let census = Census::default();
        for (part, documents) in parts.into_iter().zip(parsed) {
            let before = self.objects.len();
            match (part, documents) {
                (Piece::Kustomization(folder), _) => {
                    let build = kustomize.build(folder);
                    build.objects.into_iter().for_each(|object| self.add_object(object));
                    self.errors.extend(build.errors);
                    self.gaps.extend(build.unseen);
                }
                (Piece::Chart(folder), _) => {
                    let files = tree.below(folder).map(|(_, file)| file.origin()).take(1);
                    let part = || Part::File(path::file_name(folder).into());
                    self.left_out
                        .extend(files.map(|at| Unseen::new(part(), Obstacle::UnappliedChart, at)));
                }
                (Piece::File(name), _)
                    if let Some(file) = tree.file(name).filter(|file| file.is_locked()) =>
                {
                    let part = Part::File(path::file_name(name).into());
                    self.gaps.push(Unseen::new(part, Obstacle::Locked, file.origin()));
                }
                (Piece::File(name), Some(Ok(documents))) => self.add_documents(name, documents),
                (Piece::File(_), documents) => self.errors.extend(documents.and_then(Result::err)),
            }
            census.add_objects(self.objects.len() - before);
            if let Some((excess, last)) =
                census.excess().as_ref().map(wording::obstacle).zip(self.objects.last())
            {
                self.errors.push(Error::new(last.place(), excess));
                return self.objects.clear();
            }
        }
    }

    fn add_documents(&mut self, name: &str, documents: Vec<Node>) {
        let is_meant = |document: &Node| {
            ["apiVersion", "kind", "metadata"].iter().any(|key| document.get(key).is_some())
        };
        let (meant, others): (Vec<Node>, Vec<Node>) = documents.into_iter().partition(is_meant);
        if let Some(other) = others.first().filter(|_| path::is_yaml(name)) {
            let part = Part::File(path::file_name(name).into());
            self.left_out.push(Unseen::new(part, Obstacle::NotAnObject, &other.origin));
        }
        for object in crate::documents::objects(&meant) {
            match object {
                Ok(object) => self.add_object(object),
                Err(error) => self.errors.push(error),
            }
        }
    }

    fn add_object(&mut self, object: Object) {
        if symbol::is_encrypted(object.kind()) || symbol::is_encrypted(object.name()) {
            self.gaps.push(Unseen::new(Part::OneObject, Obstacle::EncryptedName, &object.origin));
            return;
        }
        match groundup_repo::with_api_version(object) {
            Ok(object) => self.objects.push(object),
            Err(error) => self.errors.push(error),
        }
    }
}

fn documents(file: &File) -> Result<Vec<Node>, Error> {
    parse(file.text()?, file.origin(), Dialect::Kubectl)
}

/// Mounts `entry`, and whatever its kustomizations reach outside it or in an ignored folder.
/// Returns where to start, which for a kustomization file is its folder.
fn mount_with_bases(disk: &mut Disk, mut entry: String) -> Result<String, Failure> {
    let is_kustomization = |tree: &Tree, name: &str| {
        let found = kustomization_file(tree, path::parent(name));
        found.zip(tree.file(name)).is_some_and(|(a, b)| a.origin() == b.origin())
    };
    let mut fresh = disk.mount(&entry)?;
    if is_kustomization(&disk.tree, &entry) {
        entry = path::parent(&entry).into();
        fresh = disk.mount(&entry)?;
    }
    while let Some(name) = fresh.pop() {
        let Some(file) = disk.tree.file(&name).filter(|_| is_kustomization(&disk.tree, &name))
        else {
            continue;
        };
        // A generator writes `key=path`.
        let values = file
            .documents()
            .into_iter()
            .flatten()
            .flat_map(Node::leaves)
            .filter_map(|leaf| leaf.text().rsplit('=').next());
        let place = |value: &str| {
            let place = path::join(path::parent(&name), value)?;
            (value.split('/').any(|part| part == "..") || disk.is_ignored(&place)).then_some(place)
        };
        // A folder above it is never a base, and may be the whole disk.
        let places = values.filter_map(place).filter(|other| path::below(other, &name).is_none());
        for wanted in places.collect::<Vec<_>>() {
            fresh.extend(disk.mount(&wanted)?);
        }
    }
    Ok(entry)
}

/// A kustomization or a chart stands for all that its folder holds. Hidden files are left out, and
/// so are those that `groundup.toml` names as its `own`.
fn parts<'t>(tree: &'t Tree, entry: &'t str, own: &[String]) -> Vec<Piece<'t>> {
    if tree.file(entry).is_some() {
        return vec![Piece::File(entry)];
    }
    let whole = |folder: &'t str| match kustomization_file(tree, folder) {
        Some(_) => Some(Piece::Kustomization(folder)),
        None => path::join(folder, "Chart.yaml")
            .and_then(|chart| tree.file(&chart))
            .map(|_| Piece::Chart(folder)),
    };
    let part = |(name, _): (&'t str, _)| {
        let is_hidden = path::below(entry, name)?.split('/').any(|part| part.starts_with('.'));
        if is_hidden || own.iter().any(|folder| path::below(folder, name).is_some()) {
            return None;
        }
        let mut folders = [entry]
            .into_iter()
            .chain(path::folders(name).filter(|folder| folder.len() > entry.len()));
        let is_a_manifest = path::is_yaml(name) || name.ends_with(".json");
        folders.find_map(whole).or(is_a_manifest.then_some(Piece::File(name)))
    };
    let mut parts: Vec<Piece> = tree.below(entry).filter_map(part).collect();
    parts.dedup();
    parts
}
