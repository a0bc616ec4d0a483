//! Programs as text, with each object in full.

use std::fmt::Write;

use groundup_bootstrap::{Effect, Program, Release};
use groundup_manifest::{Node, Object};

pub(crate) fn programs(fixture: &str) -> Vec<Program> {
    groundup_bootstrap::read(&groundup_testkit::tree(fixture))
}

/// Every object that the programs of `fixture` create.
pub(crate) fn objects(fixture: &str) -> Vec<Object> {
    let actions = programs(fixture).into_iter().flat_map(|program| program.actions);
    let created = actions.flat_map(|action| match action.effect {
        Effect::Create(objects) => objects,
        _ => Vec::new(),
    });
    created.collect()
}

pub(crate) fn outline(fixture: &str) -> String {
    let mut text = String::new();
    for program in programs(fixture) {
        _ = writeln!(
            text,
            "{}{}",
            program.name,
            if program.is_partial { " (partial)" } else { "" }
        );
        for action in &program.actions {
            for line in lines(&action.effect) {
                _ = writeln!(text, "  {}: {line}", action.origin);
            }
        }
    }
    text
}

fn lines(effect: &Effect) -> Vec<String> {
    match effect {
        Effect::Create(objects) => objects.iter().map(object).collect(),
        Effect::Install(it) => vec![release(it)],
        other => vec![format!("{other:?}")],
    }
}

fn object(object: &Object) -> String {
    let rest =
        object.entries().filter(|(key, _)| !["apiVersion", "kind", "metadata"].contains(key));
    let rest = Node::mapping(rest.map(|(key, value)| (key, value.clone())), &object.origin);
    format!("{} at {} {}", object.id(), object.place(), rest.to_json())
}

fn release(release: &Release) -> String {
    let Release { name, namespace, chart, address, version, values_files, .. } = release;
    let home = release.folder.as_ref().unwrap_or(address);
    let created = if release.creates_namespace { " (created)" } else { "" };
    let values = release.values.hidden().to_json();
    format!(
        "release {name} in {namespace}{created} of {chart}@{version} from {home} {values_files:?} {values}"
    )
}
