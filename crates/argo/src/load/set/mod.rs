//! From an ApplicationSet to its Applications.

mod generators;
mod git;

use std::cell::Cell;

use groundup_manifest::{Dialect, Error, Node, Object, Origin, parse_embedded};
use groundup_model::Unseen;
use groundup_needs::selects;
use groundup_template::{Failure, SetSyntax, render_strings};

use super::{LoadedUnit, Loader, Task};
use crate::kinds::GROUP;

/// The work on one ApplicationSet.
struct Generation<'g, 'a> {
    loader: &'g Loader<'a>,
    set: &'g Object,
    syntax: SetSyntax,
    /// The selector for which an unknown cluster has stood in.
    stood_in: Cell<Option<Origin>>,
}

/// Fills in the tasks of the ApplicationSet `unit`, which are its Applications.
pub(super) fn generate(loader: &Loader, unit: &mut LoadedUnit) {
    let set = unit.object.clone();
    let spec = &set["spec"];
    let strict = spec["goTemplateOptions"].items().iter().any(|it| it.text() == "missingkey=error");
    let syntax =
        if spec["goTemplate"].is_true() { SetSyntax::Go { strict } } else { SetSyntax::Plain };
    let generation = Generation { loader, set: &set, syntax, stood_in: Cell::default() };
    let within_limits = |_: &&Node| loader.census.excess().is_none();
    for generator in spec["generators"].items().iter().take_while(within_limits) {
        let applications = generation
            .parameters(generator, &Node::empty_mapping(&generator.origin))
            .and_then(|all| {
                all.iter()
                    .map(|it| generation.application(generator, it))
                    .collect::<Result<Vec<_>, _>>()
            });
        match applications {
            Ok(all) => {
                loader.census.add_objects(all.len());
                unit.tasks.extend(all.into_iter().map(Task::new));
            }
            Err(Failure::Invalid(error)) => {
                unit.fail(Error::new(error.origin.or(set.place()), error.message))
            }
            Err(Failure::Unsupported(error)) => {
                unit.miss("some Applications", &error.message, &error.origin, "")
            }
        }
    }
    if let Some(selector) = generation.stood_in.take() {
        let why = format!("{}, so one that is unknown stands in", generators::NO_CLUSTER);
        unit.miss("the clusters", &why, &selector, "");
    }
    if loader.rolls_out(&set) && loader.settings.progressive_syncs.is_none() {
        let why = "RollingSync is taken to be on, but Argo CD's settings are not in the repository";
        unit.unseen.push(Unseen::new(
            format!("the order of {}", set.id()),
            why,
            &spec["strategy"].origin,
        ));
    }
}

pub(super) fn asks_for_clusters(unit: &Object) -> bool {
    unit.at("spec.generators").find(&|it| it.entries().any(|(key, _)| key == "clusters")).is_some()
}

/// The first step of the rollout of `set` that selects `application`.
pub(super) fn step(set: &Object, application: &Object) -> Option<usize> {
    let steps = set.at("spec.strategy.rollingSync.steps").items();
    steps.iter().position(|step| selects(step, application.at("metadata.labels")))
}

impl Loader<'_> {
    pub(super) fn rolls_out(&self, unit: &Object) -> bool {
        unit.at("spec.strategy.type").text() == "RollingSync"
            && !unit.at("spec.strategy.rollingSync.steps").items().is_empty()
            && self.settings.progressive_syncs != Some(false)
    }
}

impl Generation<'_, '_> {
    fn application(&self, generator: &Node, parameters: &Node) -> Result<Object, Failure> {
        let set = self.set;
        let mut template = set.at("spec.template").clone();
        for own in generator.entries().filter_map(|(_, it)| it.get("template")) {
            template.overlay(&without_blanks(own));
        }
        let mut application =
            Object::new(&format!("{GROUP}/v1alpha1"), "Application", "", "", &template.origin);
        application.overlay(&self.render(&template, parameters)?);
        if let Some(patch) = set["spec"].get("templatePatch") {
            let patches = parse_embedded(&self.render(patch, parameters)?, Dialect::Kubectl)
                .map_err(Failure::Invalid)?;
            patches
                .iter()
                .filter(|it| it.as_mapping().is_some())
                .for_each(|it| application.overlay(it));
        }
        application.set(&["metadata", "namespace"], set.at("metadata.namespace").clone());
        match application.name() {
            "" => Err(Failure::Invalid(Error::new(
                &template.origin,
                "its template gives an Application no name",
            ))),
            _ => Ok(application),
        }
    }

    fn render(&self, template: &Node, parameters: &Node) -> Result<Node, Failure> {
        render_strings(template, parameters, self.syntax)
    }
}

/// A generator's own template must spell out some fields, and leaves them empty to keep the set's.
fn without_blanks(node: &Node) -> Node {
    let filled =
        node.entries().filter(|(_, it)| it.as_scalar().is_none() || it.non_empty().is_some());
    match node.as_mapping() {
        Some(_) => Node::mapping(filled.map(|(key, it)| (key, without_blanks(it))), &node.origin),
        None => node.clone(),
    }
}
