//! Moving objects to an earlier or a later Kustomization, or to a new one.
//!
//! The Kustomization that loses an object deletes it, unless the object on the cluster says not to. So
//! each move comes with that annotation, which must be merged before the move is.

use std::collections::BTreeMap;

use groundup_manifest::{Node, Object, ObjectId, path};
use groundup_model::NeedKind;

use super::super::candidate::Candidate;
use super::super::draft::{Draft, Spot};
use super::super::world::World;
use super::dependencies::{dependency, reference};
use super::{Scene, short, text};
use crate::flux::{KUSTOMIZE, LoadedUnit, is_unit};

const PRUNE: &str = "kustomize.toolkit.fluxcd.io/prune";
const DISABLED: &str = "disabled";
/// How the name of a new Kustomization ends, if it comes after the old one.
const LATER: &str = "later";

pub(super) fn guard(object: &mut Object) {
    object.set(&["metadata", "annotations", PRUNE], text(DISABLED));
}

/// `object` as it would be with no guard.
pub(in crate::fix) fn unguarded(object: &Object) -> serde_json::Value {
    let mut guarded = object.clone();
    guard(&mut guarded);
    // Setting it may put the annotations in another place among the keys.
    guarded.to_json()
}

/// The files of `world` with the guards of `objects`, and no other edit.
pub(in crate::fix) fn guards(world: &World, objects: &[ObjectId]) -> Draft {
    let all = world
        .clusters
        .iter()
        .flat_map(|(loaded, _)| &loaded.units)
        .flat_map(|unit| unit.sets.iter().flatten());
    let mut draft = world.draft.clone();
    for source in
        all.filter(|it| objects.contains(&it.id())).filter_map(|it| world.draft.source(it))
    {
        add_guard(&mut draft, &source);
    }
    draft
}

fn add_guard(draft: &mut Draft, source: &Spot) -> Option<()> {
    draft.set(&source.at("metadata.annotations").key(PRUNE), &text(DISABLED))
}

/// Objects that go together, and the Kustomization that applies them.
struct Load<'a> {
    from: &'a Object,
    objects: Vec<&'a Object>,
}

impl Load<'_> {
    fn what(&self) -> String {
        match self.objects.as_slice() {
            [first, second] => format!("{} and {}", first.id(), second.id()),
            [first, rest @ ..] if !rest.is_empty() => {
                format!("{} and {} more", first.id(), rest.len())
            }
            all => all.iter().map(|it| it.id().to_string()).collect(),
        }
    }
}

impl<'a> Scene<'a> {
    pub(super) fn moves(&self) -> Vec<Candidate> {
        let mut units: Vec<&LoadedUnit> = self
            .named_units()
            .chain(self.waiters())
            .filter_map(|it| self.kustomization(it))
            .collect();
        units.sort_by_key(|it| it.object.id());
        units.dedup_by_key(|it| it.object.id());
        let mut candidates = Vec::new();
        for load in units.iter().flat_map(|unit| self.loads(unit)) {
            let others = || units.iter().map(|it| &it.object).filter(|it| *it != load.from);
            let later = load
                .from
                .group_kind()
                .named(load.from.namespace(), &format!("{}-{LATER}", load.from.name()));
            let targets = others().chain(self.unit(&later).map(|it| &it.object));
            candidates.extend(targets.filter_map(|to| self.moving_to(&load, to)));
            let own =
                load.from.at("spec.dependsOn").items().iter().map(|it| dependency(load.from, it));
            candidates.extend(self.moving_to_a_new(&load, "first", &own.collect::<Vec<_>>(), true));
            let supplier =
                self.supplier().and_then(|it| self.kustomization(it)).map(|it| &it.object);
            for earlier in [load.from].into_iter().chain(supplier.filter(|it| *it != load.from)) {
                candidates.extend(self.moving_to_a_new(&load, LATER, &[earlier.id()], false));
            }
        }
        candidates
    }

    /// What of `unit` the chain speaks of: the objects of each kind, and all that lack a CRD.
    fn loads(&self, unit: &'a LoadedUnit) -> Vec<Load<'a>> {
        // The root's source stands before anything is applied, wherever it is written.
        let can_move = |it: &&Object| {
            !it.is(KUSTOMIZE, "Kustomization") && !self.loaded.root_sources.contains(&it.id())
        };
        let all = || unit.sets.iter().flatten().filter(can_move);
        let is_named = |it: &&Object| {
            self.names(&it.id()) || self.names(&it.group_kind().named("", it.name()))
        };
        let lacks_its_crd = |it: &&Object| {
            self.finding.need == NeedKind::Crd
                && self
                    .links()
                    .any(|link| link.text.contains(&format!("needs the CRD of {} in", it.kind())))
        };
        let mut by_kind: BTreeMap<&str, Vec<&Object>> = BTreeMap::new();
        all()
            .filter(is_named)
            .filter(|it| !lacks_its_crd(it))
            .for_each(|it| by_kind.entry(it.kind()).or_default().push(it));
        // The supplier itself stays: what it needs in turn is seldom on the chain.
        by_kind.values_mut().for_each(|it| {
            it.retain(|it| !is_unit(&it.id()) || self.finding.waiters.contains(&it.id()))
        });
        let groups =
            [all().filter(lacks_its_crd).collect()].into_iter().chain(by_kind.into_values());
        groups
            .filter(|it: &Vec<_>| !it.is_empty())
            .map(|objects| Load { from: &unit.object, objects })
            .collect()
    }

    fn moving_to(&self, load: &Load, to: &Object) -> Option<Candidate> {
        let summary = format!("move {} from {} to {}", load.what(), short(load.from), short(to));
        self.carry(load, &self.folder(to)?, Candidate::new(summary, self.draft.clone()))
    }

    /// To a new Kustomization that comes `after` these, and that the old one comes after if it `precedes`.
    fn moving_to_a_new(
        &self,
        load: &Load,
        ending: &str,
        after: &[ObjectId],
        precedes: bool,
    ) -> Option<Candidate> {
        let (mut draft, from, first) = (self.draft.clone(), load.from, load.objects.first()?);
        let written = Object(self.draft.get(&self.draft.source(first)?)?);
        let is_stamped =
            written.namespace() != first.namespace() && from.at("spec.targetNamespace").is_null();
        let (name, folder) =
            self.add_unit(&mut draft, from, ending, after, is_stamped.then(|| first.namespace()))?;
        let place = match after {
            _ if precedes => {
                let source = self.draft.source(from)?;
                draft.append(
                    &source.at("spec.dependsOn"),
                    &reference(from, &from.group_kind().named(from.namespace(), &name)),
                )?;
                // It is to bring what the old one reads, and so cannot read that itself.
                let new = Spot {
                    document: draft.read(&source.file, |it| it.documents.len().checked_sub(1))?,
                    ..source
                };
                let reads = |it: &Node| {
                    load.objects.iter().any(|object| object.name() == it["name"].text())
                };
                if from.at("spec.postBuild.substituteFrom").items().iter().any(reads) {
                    draft.remove(&new.at("spec.postBuild.substituteFrom"))?;
                }
                format!("before {}", from.name())
            }
            [earlier, ..] => format!("after {}", earlier.name),
            [] => return None,
        };
        let summary = format!("move {} to a new Kustomization {name}, {place}", load.what());
        self.carry(load, &folder, Candidate::new(summary, draft))
    }

    /// Moves the documents of `load` into `folder`, in the draft of `candidate`.
    fn carry(&self, load: &Load, folder: &str, mut candidate: Candidate) -> Option<Candidate> {
        let prunes = load.from.at("spec.prune").is_true();
        let (draft, mut by_file) = (&mut candidate.draft, BTreeMap::<String, Vec<usize>>::new());
        for object in &load.objects {
            let source = self.draft.source(object)?;
            if prunes && object.annotation(PRUNE).or(object.label(PRUNE)) != Some(DISABLED) {
                add_guard(draft, &source)?;
                candidate.guarded.push(object.id());
            }
            candidate.moved.push(object.id());
            candidate.stands_alone |= is_unit(&object.id());
            by_file.entry(source.file).or_default().push(source.document);
        }
        for (file, mut documents) in by_file {
            let mut content = String::new();
            if draft.read(&file, |editor| Some(editor.documents.len()))? == documents.len() {
                content = draft.text(&file)?;
                self.remove_file(draft, &file)?;
            } else {
                documents.sort_unstable();
                for document in documents.into_iter().rev() {
                    draft.edit(&file, |editor| {
                        let (rest, own) = editor.cut(document)?;
                        content = format!("---\n{}\n{content}", own.trim_end());
                        Some(rest)
                    })?;
                }
            }
            draft.add_file(folder, path::file_name(&file), &content)?;
        }
        if !candidate.guarded.is_empty() {
            candidate.notes.push(format!(
                "{} would delete {} as it moves. Merge the annotation `{PRUNE}: {DISABLED}` alone first, let {} reconcile, and only then merge the move.",
                short(load.from),
                load.what(),
                load.from.name()
            ));
        }
        Some(candidate)
    }
}
