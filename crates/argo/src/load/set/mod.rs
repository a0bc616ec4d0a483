//! From an ApplicationSet to its Applications.

mod clusters;
mod generation;
mod generators;
mod git;
mod template;

use std::cell::Cell;
use std::sync::Arc;

use groundup_manifest::{Error, Node};
use groundup_model::{Obstacle, Part, Unseen};
use groundup_template::Failure;

use self::generation::Generation;
use self::generators::generate_parameters;
use self::template::render_application;
use super::loaded::LoadedUnit;
use super::loader::Loader;
use super::tasks::Task;
use crate::spec::Generator;

/// Fills in the tasks of the ApplicationSet `unit`, which are its Applications.
pub(super) fn generate(loader: &Loader, unit: &mut LoadedUnit) {
    let (set, unit_spec) = (unit.object.clone(), Arc::clone(&unit.spec));
    let Some(spec) = &unit_spec.set else { return };
    let generation = &Generation { loader, set: &set, spec, unmatched_selector: Cell::default() };
    let within_limits = |_: &&Generator| loader.census.excess().is_none();
    for generator in spec.generators.iter().take_while(within_limits) {
        let applications =
            generate_parameters(generation, generator, &Node::empty_mapping(&generator.origin))
                .and_then(|all| {
                    all.iter()
                        .map(|parameters| render_application(generation, generator, parameters))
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
            Err(Failure::Unsupported(error)) => unit.record_unread(
                Part::SomeUnits("Application"),
                Obstacle::Error(error.message),
                &error.origin,
                "",
            ),
        }
    }
    if let Some(selector) = generation.unmatched_selector.take() {
        unit.record_unread(Part::Clusters, Obstacle::NoMatchingCluster, &selector, "");
    }
    if loader.rollout(unit).is_some() && loader.settings.progressive_syncs().is_none() {
        unit.unseen.push(Unseen::new(
            Part::Order.of(set.id()),
            Obstacle::UnknownSettings,
            &spec.strategy.origin,
        ));
    }
}
