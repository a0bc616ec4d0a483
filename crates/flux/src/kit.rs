//! Bootstrap kits: a folder of numbered slot files, applied by a Kustomization that lies elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use groundup_kustomize::kustomization_file;
use groundup_manifest::{Node, Object, Origin, Tree, path};
use groundup_repo::{Failure, read_tree};

use crate::kinds::{HELM, KUSTOMIZE};
use crate::spec::Dependency;

/// Whether the kustomization of `folder` lists mostly slot files, such as `06a-cutover.yaml`, and
/// they are Flux's.
pub(crate) fn is_kit(tree: &Tree, folder: &str) -> bool {
    slots_with_units(tree, folder) > 0
}

/// How many slot files hold a HelmRelease or a Kustomization, if `folder` lists mostly slot files.
pub(crate) fn slots_with_units(tree: &Tree, folder: &str) -> usize {
    let documents = kustomization_file(tree, folder).and_then(|file| file.documents().ok());
    let resources =
        documents.and_then(<[Node]>::first).map_or(&[][..], |index| index["resources"].items());
    let slots = || resources.iter().map(Node::text).filter(|it| is_slot(path::file_name(it)));
    if slots().count() * 2 <= resources.len() {
        return 0;
    }
    let is_a_unit = |document: &Node| {
        document["apiVersion"].text().split('/').take(1).any(|it| [HELM, KUSTOMIZE].contains(&it))
    };
    let files = slots().filter_map(|slot| tree.file(&path::join(folder, slot)?));
    files.filter(|file| file.documents().is_ok_and(|all| all.iter().any(is_a_unit))).count()
}

fn is_slot(name: &str) -> bool {
    let number = name.split_once('-').map(|(slot, _)| slot.trim_end_matches(char::is_lowercase));
    path::is_yaml(name) && number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// How a kit's releases compare with a file of expected dependencies.
pub struct Audit {
    /// The first stage that failed, if one did.
    pub status: AuditStatus,
    /// What differs, and what is deferred.
    pub lines: Vec<String>,
}

/// The result of an [`Audit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuditStatus {
    /// They agree.
    Agrees,
    /// A release or an edge is not as expected.
    Differs,
    /// The expected graph has a cycle.
    Cyclic,
    /// There is nothing sound to compare.
    Unusable,
}

/// Why there is nothing sound to compare.
#[derive(Debug, thiserror::Error)]
enum AuditError {
    #[error("there is no folder {0}")]
    NoFolder(String),
    #[error("found {0} kits; name one with --entry")]
    AmbiguousKit(usize),
    #[error("{0}: a second release is named {1}")]
    DuplicateRelease(Origin, String),
    #[error("{0} holds no HelmRelease")]
    NoReleases(String),
    #[error("{0}: a slot has no name")]
    UnnamedSlot(Origin),
    #[error("{0} lists no slots")]
    NoSlots(String),
    #[error(transparent)]
    Unreadable(#[from] groundup_manifest::Error),
}

type Edges = BTreeMap<String, BTreeSet<String>>;

/// Compares the `dependsOn` of the releases in the kit's folder, by name alone, with `expected`.
pub fn audit_kit(
    repository: &Path,
    entry: Option<&str>,
    expected: &Path,
) -> Result<Audit, Failure> {
    let tree = read_tree(repository, entry.as_slice())?;
    let graphs =
        kit_folder(&tree, entry).and_then(|kit| Ok((releases(&tree, &kit)?, slots(expected)?)));
    let (actual, expected) = match graphs {
        Ok(graphs) => graphs,
        Err(problem) => {
            return Ok(Audit { status: AuditStatus::Unusable, lines: vec![problem.to_string()] });
        }
    };
    let stages = [
        (AuditStatus::Differs, differences(&actual, &expected)),
        (AuditStatus::Differs, unknown_names(&expected)),
        (AuditStatus::Cyclic, cycles(&expected)),
    ];
    let failed = stages.into_iter().find(|(_, problems)| !problems.is_empty());
    let (status, mut lines) = failed.unwrap_or((AuditStatus::Agrees, Vec::new()));
    let deferred = expected.keys().filter(|name| !actual.contains_key(*name));
    lines.extend(
        deferred.map(|name| format!("{name} is deferred: it is expected, and has no file")),
    );
    Ok(Audit { status, lines })
}

/// Every kit at or below `folder`.
pub(crate) fn folders_in<'t>(tree: &'t Tree, folder: &str) -> Vec<&'t str> {
    let kustomizations =
        tree.below(folder).filter(|(file, _)| path::file_name(file) == "kustomization.yaml");
    kustomizations
        .map(|(file, _)| path::parent(file))
        .filter(|folder| is_kit(tree, folder))
        .collect()
}

fn kit_folder(tree: &Tree, entry: Option<&str>) -> Result<String, AuditError> {
    match (entry, folders_in(tree, "").as_slice()) {
        (Some(entry), _) => {
            let folder = path::join("", entry).filter(|folder| tree.is_folder(folder));
            folder.ok_or_else(|| AuditError::NoFolder(entry.into()))
        }
        (None, [only]) => Ok((*only).into()),
        (None, kits) => Err(AuditError::AmbiguousKit(kits.len())),
    }
}

fn releases(tree: &Tree, kit: &str) -> Result<Edges, AuditError> {
    let mut releases = Edges::new();
    for (_, file) in
        tree.below(kit).filter(|(file, _)| path::parent(file) == kit && file.ends_with(".yaml"))
    {
        let documents = file.documents()?;
        for release in documents.iter().filter(|document| document["kind"].text() == "HelmRelease")
        {
            let release = Object(release.clone());
            let name = release.at("metadata.name");
            let edges =
                Dependency::kinds_and_names(&release).into_iter().map(|(_, name)| name.into());
            if releases.insert(name.text().into(), edges.collect()).is_some() {
                return Err(AuditError::DuplicateRelease(name.origin.clone(), name.text().into()));
            }
        }
    }
    if releases.is_empty() { Err(AuditError::NoReleases(kit.into())) } else { Ok(releases) }
}

fn slots(expected: &Path) -> Result<Edges, AuditError> {
    let (name, location) = (expected.display().to_string(), expected.to_owned());
    let file = groundup_manifest::File::lazy(&name, move || groundup_fetch::read_file(&location));
    let documents = file.documents()?;
    let mut slots = Edges::new();
    for slot in documents.iter().flat_map(|document| document["slots"].items()) {
        let name =
            slot["name"].non_empty().ok_or_else(|| AuditError::UnnamedSlot(slot.origin.clone()))?;
        slots.insert(
            name.into(),
            slot["depends_on"].items().iter().map(|slot| slot.text().into()).collect(),
        );
    }
    if slots.is_empty() { Err(AuditError::NoSlots(name)) } else { Ok(slots) }
}

fn differences(actual: &Edges, expected: &Edges) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, edges) in actual {
        let Some(wanted) = expected.get(name) else {
            lines.push(format!("{name} is not expected"));
            continue;
        };
        lines.extend(
            wanted.difference(edges).map(|edge| format!("{name} lacks the edge to {edge}")),
        );
        lines.extend(
            edges.difference(wanted).map(|edge| format!("{name} has an extra edge to {edge}")),
        );
    }
    lines
}

fn unknown_names(expected: &Edges) -> Vec<String> {
    let edges =
        expected.iter().flat_map(|(name, edges)| edges.iter().map(move |edge| (name, edge)));
    let unknown = edges.filter(|(_, edge)| !expected.contains_key(*edge));
    unknown
        .map(|(name, edge)| format!("{name} is expected to depend on {edge}, which is no slot"))
        .collect()
}

/// Peels off the slots that wait for nothing, and those that nothing waits for. Cycles remain.
fn cycles(expected: &Edges) -> Vec<String> {
    let mut left: BTreeSet<&String> = expected.keys().collect();
    loop {
        let waits = |name: &&String| expected[*name].iter().any(|edge| left.contains(edge));
        let awaited = |name: &&String| left.iter().any(|other| expected[*other].contains(*name));
        let on_a_cycle: BTreeSet<&String> =
            left.iter().copied().filter(|name| waits(name) && awaited(name)).collect();
        if on_a_cycle.len() == left.len() {
            let names: Vec<&str> = left.into_iter().map(String::as_str).collect();
            let line =
                || format!("the expected dependencies have a cycle among {}", names.join(", "));
            return Vec::from_iter((!names.is_empty()).then(line));
        }
        left = on_a_cycle;
    }
}
