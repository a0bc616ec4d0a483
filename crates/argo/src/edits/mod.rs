//! The edits that an expert would try on an Argo CD repository, read off a finding's chain.

mod health;
mod options;
mod waves;

use groundup_engine::edit::nodes::text;
use groundup_engine::edit::{Candidate, Draft, Spot, evidence};
use groundup_engine::stages::short;
use groundup_manifest::{Object, ObjectId, Tree};
use groundup_model::{Class, Finding, NeedKind, Relation, Supply};
use groundup_report::wording;

use crate::kinds::CREATE_NAMESPACE;
use crate::load::{Loaded, LoadedUnit, Task};

/// One finding, in the cluster that has it.
struct Scene<'a> {
    tree: &'a Tree,
    draft: &'a Draft,
    loaded: &'a Loaded,
    finding: &'a Finding,
}

/// An annotation to set, by its key and value.
type Annotation<'a> = (&'a Task, &'static str, String);

pub(crate) fn candidates(
    tree: &Tree,
    draft: &Draft,
    loaded: &Loaded,
    finding: &Finding,
) -> Vec<Candidate> {
    let scene = Scene { tree, draft, loaded, finding };
    match finding.class {
        Class::Invalid => Vec::new(),
        Class::Missing => scene.created_namespaces(),
        Class::Deadlock => {
            [scene.waves(), scene.skipped_dry_runs(), scene.created_namespaces()].concat()
        }
        Class::Race => {
            [scene.waves(), scene.orderings(), scene.created_namespaces(), scene.retries()].concat()
        }
        Class::Silent => scene.orderings(),
    }
}

/// The edit in words, for where it cannot be made, as in a chart's values.
pub(crate) fn advice(finding: &Finding) -> Option<String> {
    let has = |wanted: fn(&Relation) -> bool| {
        finding.chain.iter().any(|step| wanted(&step.link.relation))
    };
    let in_a_rollout = has(|relation| matches!(relation, Relation::RollsOutAfter(_)));
    let in_a_wave =
        has(|relation| matches!(relation, Relation::Supplied(Supply::Applied(Some(_)))));
    let through_an_operator = has(|relation| *relation == Relation::Supplied(Supply::Produced));
    let wanted = wording::wanted(finding);
    match finding.class {
        Class::Deadlock if in_a_rollout => Some(format!(
            "put what supplies {wanted} in an earlier step of the rollout than what needs it"
        )),
        // What an operator makes may lie on a cycle that no order breaks.
        Class::Deadlock if in_a_wave && !through_an_operator => Some(format!(
            "put what supplies {wanted} in an earlier wave or phase than what needs it"
        )),
        Class::Missing if finding.need == NeedKind::Namespace => Some(format!(
            "declare {wanted}, or, if it is the destination, give the Application the sync option `{CREATE_NAMESPACE}`"
        )),
        _ => None,
    }
}

impl<'a> Scene<'a> {
    fn index(&self, id: &ObjectId) -> Option<usize> {
        self.loaded.units.iter().position(|unit| unit.object.id() == *id)
    }

    fn waiters(&self) -> impl Iterator<Item = &'a LoadedUnit> {
        self.finding.waiters.iter().filter_map(|id| Some(&self.loaded.units[self.index(id)?]))
    }

    /// The tasks of `unit` that the chain speaks of, in order.
    fn named_tasks(&self, unit: &'a LoadedUnit) -> Vec<&'a Task> {
        let is_named = |it: &&Task| {
            it.object.id() != unit.object.id() && evidence::names(self.finding, &it.object.id())
        };
        unit.tasks.iter().filter(is_named).collect()
    }

    /// Where the Application is written, and the object there: itself, or its ApplicationSet.
    fn written(&self, unit: &'a LoadedUnit) -> Option<(Spot, &'a Object)> {
        match unit.parent.map(|it| &self.loaded.units[it]).filter(|it| it.is_a_set()) {
            Some(set) => Some((self.draft.source(&set.object)?.at("spec.template"), &set.object)),
            None => {
                Some((self.draft.source(&unit.object).filter(|_| !unit.assumed)?, &unit.object))
            }
        }
    }

    /// The candidate that sets these annotations.
    fn annotating(&self, summary: String, annotations: &[Annotation]) -> Option<Candidate> {
        let source = |task: &Task| self.draft.source(&task.object).filter(|_| !task.outlined);
        let mut edits: Vec<_> = annotations.iter().map(|it| (source(it.0), it)).collect();
        // A line is found by its number, so those go before any line is added.
        edits.sort_by_key(|(source, _)| source.is_some());
        Candidate::of(self.draft, summary, |draft| {
            (!edits.is_empty()).then_some(())?;
            edits.into_iter().try_for_each(|(source, (task, key, value))| match source {
                Some(source) => {
                    draft.set(&source.at("metadata.annotations").key(key), &text(value))
                }
                None => rewrite_in_template(draft, task, key, value),
            })
        })
    }
}

/// A chart's template is no YAML, but a line of it that spells the annotation out can be changed.
fn rewrite_in_template(draft: &mut Draft, task: &Task, key: &str, value: &str) -> Option<()> {
    let origin = &task.object.at("metadata.annotations").get(key)?.origin;
    let (file, old) = (origin.file()?, task.object.annotation(key)?);
    let mut lines: Vec<String> =
        draft.text(file)?.split_inclusive('\n').map(String::from).collect();
    let line = lines.get_mut(usize::try_from(origin.line()).ok()?.checked_sub(1)?)?;
    let (start, rest) =
        line.split_once(key).filter(|(_, rest)| rest.contains(old) && !rest.contains("{{"))?;
    *line = format!("{start}{key}{}", rest.replacen(old, value, 1));
    draft.replace(file, &lines.concat());
    Some(())
}

/// "Secret db", or "Secret db and 2 more".
fn listed(tasks: &[&Task]) -> String {
    let mut names = tasks.iter().map(|it| short(&it.object));
    match (names.next().unwrap_or_default(), names.len()) {
        (first, 0) => first,
        (first, 1) => format!("{first} and {}", names.collect::<String>()),
        (first, more) => format!("{first} and {more} more"),
    }
}
