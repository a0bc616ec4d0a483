//! From an ApplicationSet to its Applications.

mod clusters;
mod generation;
mod generators;
mod git;
mod selector;
mod template;

use std::cell::{Cell, RefCell};

use groundup_manifest::{Error, Node, Object, SmolStr};
use groundup_model::{Doubt, Obstacle, Part, Unseen};
use groundup_template::Failure;

use self::generation::{Generation, symbols_in};
use self::generators::generate_parameters;
use self::template::render_application;
use super::assumptions::Assumptions;
use super::loaded::LoadedUnit;
use super::loader::Loader;
use super::registered::{ANNOTATIONS, LABELS};
use super::tasks::Task;
use crate::spec::Generator;

/// Fills in the tasks of the ApplicationSet `unit`, which are its Applications.
pub(super) fn generate(loader: &Loader, unit: &mut LoadedUnit) {
    let set = &unit.clone();
    let Some(spec) = &set.spec.set else { return };
    let (unmatched_selector, assumptions, unknown) =
        (Cell::default(), RefCell::default(), RefCell::default());
    let generation = &Generation { loader, set, spec, unmatched_selector, assumptions, unknown };
    let within_limits = |_: &&Generator| loader.census.excess().is_none();
    for generator in spec.generators.iter().take_while(within_limits) {
        match applications(generation, generator) {
            Ok(all) => {
                loader.census.add_objects(all.len());
                for (application, assumptions) in all {
                    unit.generated.entry(application.name().into()).or_insert(assumptions);
                    unit.tasks.push(Task::new(application));
                }
            }
            Err(Failure::Invalid(error)) if !generation.assumptions.borrow().is_guessed => {
                unit.fail(Error::new(error.origin.or(set.object.place()), error.message))
            }
            Err(Failure::Invalid(error) | Failure::Unsupported(error)) => unit.record_unread(
                Part::SomeUnits("Application"),
                Obstacle::Error(error.message),
                &error.origin,
                "",
            ),
        }
    }
    record_unknowns(generation, unit);
    if loader.rollout(unit).is_some() && loader.settings.progressive_syncs().is_none() {
        unit.unseen.push(Unseen::new(
            Part::Order.of(set.object.id()),
            Obstacle::UnknownSettings,
            &spec.strategy.origin,
        ));
    }
}

fn applications(
    generation: &Generation,
    generator: &Generator,
) -> Result<Vec<(Object, Assumptions)>, Failure> {
    generation.assumptions.replace(generation.set.assumptions.clone());
    let all = generate_parameters(generation, generator, &Node::empty_mapping(&generator.origin))?;
    let of_all = generation.assumptions.take();
    let application = |parameters: &Node| {
        generation.assumptions.replace(of_all.clone());
        Ok((render_application(generation, generator, parameters)?, generation.assumptions.take()))
    };
    all.iter().map(application).collect()
}

fn record_unknowns(generation: &Generation, unit: &mut LoadedUnit) {
    let (set, unknown) = (generation.set, generation.unknown.borrow());
    let [labels, annotations] = [LABELS, ANNOTATIONS].map(|map| {
        let names = unknown.iter().flat_map(|text| symbols_in(text));
        let mut keys: Vec<SmolStr> = names
            .filter_map(|name| Some(name.strip_prefix(map)?.strip_prefix('.')?.into()))
            .collect();
        keys.sort();
        keys.dedup();
        keys
    });
    let (at, generated) = (set.object.place(), || unit.generated.values());
    let is_guessed = generated().any(|it| it.is_guessed) && !set.assumptions.is_guessed;
    let selector = generated().find_map(|it| it.selectors.get(set.assumptions.selectors.len()));
    let selector = selector.map(|selector| selector.origin.clone());
    if let Some(selector) = generation.unmatched_selector.take() {
        unit.record_unread(Part::Clusters, Obstacle::NoMatchingCluster, &selector, "");
    } else if !labels.is_empty() || !annotations.is_empty() {
        let why = Obstacle::UnknownClusterMetadata { labels, annotations };
        match selector {
            Some(selector) => unit.record_unread(Part::Clusters, why, &selector, ""),
            None => {
                unit.unseen.push(Unseen::new(Part::Clusters.wanted_by(set.object.id()), why, at))
            }
        }
    } else if is_guessed || selector.is_some() {
        let what = Part::SomeUnits("Application").wanted_by(set.object.id());
        unit.unseen.push(Unseen::new(what, Obstacle::Doubt(Doubt::UnknownValue), at));
    }
}
