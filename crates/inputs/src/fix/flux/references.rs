//! Edits for what nothing supplies: a reference that is slightly wrong, a Namespace, a suspension.

use groundup_manifest::edit::Key;
use groundup_manifest::{Node, Object, Origin, to_yaml};
use groundup_model::NeedKind;

use super::super::candidate::{Candidate, Rank};
use super::super::draft::Draft;
use super::dependencies::{dependency, reference, retarget, spot_of};
use super::moves::guard;
use super::{Scene, short, text};
use crate::charts::chart_source;
use crate::flux::{HELM, LoadedUnit, source_id};

/// How alike a name must be to pass for the one that was meant.
const ALIKE: f64 = 0.93;

impl<'a> Scene<'a> {
    pub(super) fn references(&self) -> Vec<Candidate> {
        match self.finding.need {
            NeedKind::Dependency => self.dependencies_on_nothing(),
            NeedKind::Source => Vec::from_iter(self.source_elsewhere()),
            _ => Vec::new(),
        }
    }

    fn dependencies_on_nothing(&self) -> Vec<Candidate> {
        let of_waiter = |waiter: &'a LoadedUnit| {
            let mut entries = waiter.object.at("spec.dependsOn").items().iter();
            Some((
                waiter,
                entries
                    .find(|it| dependency(&waiter.object, it).to_string() == self.finding.wanted)?,
            ))
        };
        let mut entries: Vec<(&LoadedUnit, &Node)> = self.waiters().filter_map(of_waiter).collect();
        // From the bottom up, so that no edit moves the line of the next.
        entries.sort_by_key(|(_, entry)| std::cmp::Reverse(&entry["name"].origin));
        entries.dedup_by_key(|(_, entry)| &entry["name"].origin);
        let Some(&(first, entry)) = entries.first() else { return Vec::new() };
        let wanted = dependency(&first.object, entry);
        let who = if entries.len() == 1 {
            short(&first.object)
        } else {
            format!("{} units", entries.len())
        };
        let for_all = |summary, change: &dyn Fn(&mut Draft, &Object, &Node) -> Option<()>| {
            self.candidate(summary, |draft| {
                entries.iter().try_for_each(|(unit, entry)| change(draft, &unit.object, entry))
            })
        };
        let dropped = for_all(
            format!("remove `dependsOn: {}` from {who}", wanted.name),
            &|draft, _, entry| draft.remove(&spot_of(draft, "dependsOn", entry)?),
        );
        if self.unit(&wanted).is_some() {
            let danger = format!("it then starts without {wanted}, which is suspended");
            return Vec::from_iter(
                dropped.map(|it| it.ranked(Rank::LastResort).endangering(danger)),
            );
        }

        let mut candidates = Vec::from_iter(dropped);
        let is_alike = |name: &str| {
            name.strip_prefix(wanted.name.as_str()).is_some_and(|rest| rest.starts_with('-'))
                || strsim::jaro_winkler(name, &wanted.name) > ALIKE
        };
        for other in self.loaded.units.iter().filter(|it| is_alike(it.object.name())) {
            let is_of_its_kind = |unit: &&LoadedUnit| unit.object.is(&wanted.group, &wanted.kind);
            let candidate = match [Some(other), self.kustomization(other)]
                .into_iter()
                .flatten()
                .find(is_of_its_kind)
            {
                Some(meant) => {
                    let id = meant.object.id();
                    for_all(format!("make {who} depend on {id}"), &|draft, unit, entry| {
                        retarget(draft, unit, entry, &id)
                    })
                }
                // A release cannot depend on a Kustomization, but the one that applies it can.
                None => self
                    .kustomization(first)
                    .filter(|_| entries.len() == 1 && other.object.name() == wanted.name)
                    .and_then(|parent| {
                        let summary = format!(
                            "move `dependsOn: {}` from {who} to {}",
                            wanted.name,
                            short(&parent.object)
                        );
                        self.candidate(summary, |draft| {
                            let list = draft.source(&parent.object)?.at("spec.dependsOn");
                            draft.remove(&spot_of(draft, "dependsOn", entry)?)?;
                            draft.append(&list, &reference(&parent.object, &other.object.id()))
                        })
                    }),
            };
            candidates.extend(candidate.map(|it| it.ranked(Rank::Correction)));
        }
        candidates
    }

    /// The one source of the wanted kind and name, in another namespace.
    fn source_elsewhere(&self) -> Option<Candidate> {
        let reference = |unit: &'a Object| {
            if unit.group() == HELM { chart_source(unit) } else { unit.at("spec.sourceRef") }
        };
        let first = &self.waiters().next()?.object;
        let wanted = source_id(first, reference(first));
        let namesakes: Vec<&Object> = self
            .loaded
            .of_kind(&wanted.group, &wanted.kind)
            .filter(|it| it.name() == wanted.name)
            .collect();
        let [found] = namesakes.as_slice() else { return None };
        let is_its_name = |path: &[Key], node: &Node| {
            path.last() == Some(&"name".into()) && node.text() == wanted.name
        };
        let spots: Option<Vec<_>> = self
            .waiters()
            .map(|it| self.draft.find(&reference(&it.object)["name"].origin, is_its_name))
            .collect();
        let summary = format!("make {} read from {}", short(first), found.id());
        let change = |draft: &mut Draft| {
            spots?.into_iter().try_for_each(|it| {
                draft.set(&it.parent().at("namespace"), &text(found.namespace()))
            })
        };
        Some(self.candidate(summary, change)?.ranked(Rank::Correction))
    }

    /// Declaring a Namespace that nothing does, in the waiter's Kustomization or in one above it.
    pub(super) fn namespaces(&self) -> Vec<Candidate> {
        let Some(name) = self
            .finding
            .wanted
            .strip_prefix("Namespace ")
            .filter(|_| self.finding.need == NeedKind::Namespace)
        else {
            return Vec::new();
        };
        let mut namespace = Object::new("v1", "Namespace", "", name, &Origin::default());
        // Flux takes over the one that was made by hand, and must never delete it.
        guard(&mut namespace);
        let lineage =
            std::iter::successors(self.waiters().next(), |it| Some(&self.loaded.units[it.parent?]));
        let declare = |unit: &LoadedUnit| {
            let summary = format!("declare Namespace {name} in {}", short(&unit.object));
            self.candidate(summary, |draft| {
                draft.add_file(
                    &self.folder(&unit.object)?,
                    &format!("namespace-{name}.yaml"),
                    &to_yaml(&namespace),
                )
            })
        };
        let mut candidates: Vec<_> =
            lineage.filter(|it| it.object.group() != HELM).filter_map(declare).collect();
        // The outermost comes before every unit that may need it.
        candidates.last_mut().into_iter().for_each(|it| it.rank = Rank::Correction);
        candidates
    }

    pub(super) fn resumptions(&self) -> Vec<Candidate> {
        let resume = |unit: &'a LoadedUnit| {
            let (object, name) = (&unit.object, short(&unit.object));
            let spot = self
                .draft
                .source(object)
                .filter(|_| self.rests_on(&object.at("spec.suspend").origin))?
                .at("spec.suspend");
            let written = self.draft.get(&spot)?;
            let variable =
                written.text().strip_prefix("${").and_then(|it| it.split([':', '=', '}']).next());
            let candidate = match variable {
                None => self.candidate(format!("remove `suspend` from {name}"), |draft| {
                    draft.remove(&spot)
                }),
                Some(variable) => {
                    let parent = &self.loaded.units[unit.parent?].object;
                    let summary =
                        format!("set the variable {variable} to false in {}", short(parent));
                    self.setting(
                        summary,
                        parent,
                        &format!("spec.postBuild.substitute.{variable}"),
                        &text("false"),
                    )
                }
            };
            Some(candidate?.endangering(format!("{name} is then reconciled")))
        };
        self.named_units().filter_map(resume).collect()
    }
}
