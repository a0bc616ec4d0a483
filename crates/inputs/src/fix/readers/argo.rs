//! The Argo CD Applications and ApplicationSets that may read a Flux repository.

use groundup_manifest::{Node, Object, Origin};

use super::super::bystanders;
use super::super::world::World;
use super::folders::{Folders, as_glob, down_to, has_a_placeholder};
use super::surroundings::Surroundings;
use super::{Declaration, Method, Reader};
use crate::argo::{self, Clues, LoadedUnit};
use crate::repository::Repository;

pub(super) fn readers(
    repository: &Repository,
    world: &World,
    surroundings: &Surroundings,
    declared: &[Declaration],
) -> Vec<Reader> {
    let units = loaded_units(repository, world);
    let place = surroundings.place("");
    // Of two Applications of one name, only the first is a unit.
    let objects = units
        .iter()
        .flat_map(|unit| (!unit.assumed).then_some(&unit.object).into_iter().chain(unit.objects()));
    let loaded: Vec<Declaration> = (objects.filter(|object| argo::is_unit(object)))
        .map(|object| Declaration { object: object.clone(), place: place.clone(), cluster: None })
        .collect();
    let expanded: Vec<&Origin> = units
        .iter()
        .filter(|unit| is_expanded(unit))
        .map(|set| &set.object["kind"].origin)
        .collect();

    let mut readers = Vec::new();
    for declared in
        declared.iter().chain(&loaded).filter(|declared| argo::is_unit(&declared.object))
    {
        let (object, bases) = (&declared.object, down_to(&declared.place));
        let reader = |folders, method| Reader { name: declared.name(), folders, method };
        let generators = generators(object);
        let [included, excluded] =
            [false, true].map(|excludes| directories(&generators, surroundings, excludes));
        if !included.is_empty() {
            readers.push(reader(
                Folders::matching(&included, &excluded, true, bases.clone()),
                Method::Generator,
            ));
        }
        if object.kind() == "ApplicationSet" && expanded.contains(&&object["kind"].origin) {
            continue;
        }
        let spec = object.at("spec.template").get("spec").unwrap_or(&object["spec"]);
        for source in spec["sources"].items().iter().chain(spec.get("source")) {
            let Some(written) = source["path"].non_empty() else { continue };
            if !surroundings.may_be_ours(source["repoURL"].text(), written) {
                continue;
            }
            let folders = match has_a_placeholder(written) && !included.is_empty() {
                true => {
                    let globs: Vec<String> =
                        included.iter().map(|folder| filled(written, folder)).collect();
                    Folders::matching(&globs, &excluded, true, bases.clone())
                }
                false => Folders::of_path(written, bases.clone()),
            };
            readers.push(reader(folders, Method::Argo(source.clone())));
        }
    }
    readers
}

/// What Argo CD's own loader finds, which includes the Applications of charts and of sets.
fn loaded_units(repository: &Repository, world: &World) -> Vec<LoadedUnit> {
    let repository = bystanders::unlisted(&repository.with_overlay(world.draft.overlay.clone()));
    let clues = Clues::find(&repository);
    if clues.files.is_empty() {
        return Vec::new();
    }
    let starts = argo::discover(&repository, clues).unwrap_or_default();
    let clusters = starts
        .iter()
        .flat_map(|start| argo::load(&repository, start))
        .flat_map(|(clusters, _)| clusters);
    clusters.flat_map(|cluster| cluster.units).collect()
}

/// Whether `unit` is a set, all of whose Applications are known.
fn is_expanded(unit: &LoadedUnit) -> bool {
    let is_closed = |generator: &&Node| {
        ["list", "git", "matrix", "merge"].iter().any(|kind| generator.get(kind).is_some())
    };
    unit.is_a_set()
        && unit.faults.is_empty()
        && unit.unseen.is_empty()
        && generators(&unit.object).iter().all(is_closed)
}

/// The generators of a set, at any depth.
fn generators(set: &Object) -> Vec<&Node> {
    let (mut all, mut next): (Vec<&Node>, _) =
        (set.at("spec.generators").items().iter().collect(), 0);
    while let Some(&generator) = all.get(next) {
        all.extend(
            ["matrix", "merge"].iter().flat_map(|kind| generator[kind]["generators"].items()),
        );
        next += 1;
    }
    all
}

/// The patterns by which Git generators choose folders here, or else those that `excludes` them.
fn directories(generators: &[&Node], surroundings: &Surroundings, excludes: bool) -> Vec<String> {
    let mut patterns = Vec::new();
    for git in generators.iter().map(|generator| &generator["git"]) {
        for entry in
            git["directories"].items().iter().filter(|entry| entry["exclude"].is_true() == excludes)
        {
            let written = entry["path"].text();
            if surroundings.may_be_ours(git["repoURL"].text(), written) {
                patterns.push(if has_a_placeholder(written) {
                    filled(written, "*")
                } else {
                    written.into()
                });
            }
        }
    }
    patterns
}

/// The template `written` as a glob, where the generator's path is one that `pattern` matches.
fn filled(written: &str, pattern: &str) -> String {
    as_glob(written, &|expression| match expression.trim() {
        "path" | ".path.path" => pattern.into(),
        _ => "*".into(),
    })
}
