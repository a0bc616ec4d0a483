//! Edits for what nothing supplies: a reference that is slightly wrong, or a suspension.

use groundup_engine::edit::nodes::text;
use groundup_engine::edit::spelling::{is_near_miss, resembles};
use groundup_engine::edit::{Candidate, Draft, Rank};
use groundup_engine::stages::short;
use groundup_manifest::edit::Key;
use groundup_manifest::{Node, Object, ObjectId};
use groundup_model::NeedKind;
use groundup_needs::Contents;

use super::Scene;
use super::dependencies::{dependency, reference, retarget, spot_of};
use crate::charts::chart_source;
use crate::kinds::{HELM, source_id};
use crate::load::LoadedUnit;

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
                entries.find(|entry| {
                    self.finding.wanted_object() == Some(&dependency(&waiter.object, entry))
                })?,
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

        let dropped = dropped.filter(|_| !self.may_be_unseen(&wanted));
        let danger = format!("the order that `{}` stood for is lost", wanted.name);
        let mut candidates =
            Vec::from_iter(dropped.map(|it| it.ranked(Rank::LastResort).endangering(danger)));
        for other in self.loaded.units.iter().filter(|it| resembles(&wanted.name, it.object.name()))
        {
            let is_of_its_kind = |unit: &&LoadedUnit| unit.object.is(&wanted.group, &wanted.kind);
            let candidate = match [Some(other), self.kustomization(other)]
                .into_iter()
                .flatten()
                .find(is_of_its_kind)
            {
                Some(meant) if self.finding.waiters.contains(&meant.object.id()) => None,
                Some(meant) => {
                    let id = meant.object.id();
                    for_all(format!("make {who} depend on {id}"), &|draft, unit, entry| {
                        retarget(draft, unit, entry, &id)
                    })
                    .map(|it| Candidate { means: Some(id), ..it })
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
            let name = other.object.name();
            candidates.extend(candidate.map(|it| {
                match is_near_miss(&wanted.name, name) {
                    true => it.ranked(Rank::Correction),
                    false => it
                        .ranked(Rank::Guess)
                        .endangering(format!("it is a guess that `{}` means {name}", wanted.name)),
                }
            }));
        }
        candidates
    }

    /// Whether manifests that were not read may declare the unit `wanted`. A source of which nothing
    /// was read may, whoever owns it.
    fn may_be_unseen(&self, wanted: &ObjectId) -> bool {
        self.loaded.units.iter().any(|unit| {
            unit.blind_spots.iter().any(|spot| match &spot.contents {
                Contents::Manifests { namespace, text, may_hold_units } => {
                    (*may_hold_units || unit.objects().next().is_none())
                        && namespace.as_ref().is_none_or(|it| *it == wanted.namespace)
                        && text.as_ref().is_none_or(|it| it.contains(wanted.name.as_str()))
                }
                Contents::Chart { .. } | Contents::Package => false,
            })
        })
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
