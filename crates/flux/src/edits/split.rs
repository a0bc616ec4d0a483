//! Moving objects to a new Kustomization, in every cluster that applies them.

use groundup_engine::edit::{Candidate, Draft, Spot};
use groundup_manifest::{Node, Object};

use super::Scene;
use super::dependencies::{dependency, reference};
use super::load::{Holder, Load};
use super::mirror::Mirror;
use super::new_unit::{Copying, endings, put_after, set_list, twin_id};
use super::patches::Subject;

/// How the name of a new Kustomization ends, if it comes after another.
pub(super) const LATER: &str = "later";

/// Where the new Kustomization comes, in the cluster of the finding.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Before(&'a Object),
    After(&'a Object),
}

/// One way to make the new Kustomization.
struct Split<'a> {
    load: &'a Load<'a>,
    place: Place<'a>,
    ending: &'a str,
    copying: Copying,
}

impl Scene<'_> {
    pub(super) fn splits(&self, load: &Load, place: Place) -> Vec<Candidate> {
        let Some(mirror) = Mirror::new(&self.fleet.tree, load) else { return Vec::new() };
        let (word, order) = match place {
            Place::Before(other) => ("first", format!("before {}", other.name())),
            Place::After(other) => (LATER, format!("after {}", other.name())),
        };
        let is_free = |ending: &String| {
            let is_new = |it: &Holder| it.scene.unit(&twin_id(&it.unit.object, ending)).is_none();
            mirror.has_room(self.draft, ending) && load.holders.iter().all(is_new)
        };
        let Some(ending) = &endings(word).find(is_free) else { return Vec::new() };
        let name = twin_id(load.from, ending).name;
        let candidate = |copying| {
            let (split, mut draft) = (Split { load, place, ending, copying }, self.draft.clone());
            let (mut declared, mut twins): (Vec<&Spot>, _) = (Vec::new(), Vec::new());
            for holder in &load.holders {
                let (unit, model) = (&holder.unit.object, holder.model.as_ref()?);
                if !declared.contains(&&model.source) {
                    declared.push(&model.source);
                    let twin = split.twin(&mut draft, holder)?;
                    holder.scene.declare(&mut draft, holder.unit, model, &twin)?;
                }
                if let Place::Before(later) = split.place_for(holder) {
                    let dependencies = self.draft.source(later)?.at("spec.dependsOn");
                    draft.include(&dependencies, &reference(later, &twin_id(unit, ending)))?;
                }
                twins.push((holder.cluster, twin_id(unit, ending), unit.id()));
            }
            let folders = mirror.build(&mut draft, ending)?;
            let summary = format!("move {} to a new Kustomization {name}, {order}", load.what);
            let kept = |folder| {
                format!(
                    "{folder}, which no cluster builds, lists the new folder, and so keeps {}.",
                    load.what
                )
            };
            let notes = load.idle_overlays.iter().map(kept).collect();
            let candidate = Candidate { twins, notes, ..Candidate::new(summary, draft) };
            let moved = self.carry(load, |file| folders.get(file).cloned(), candidate)?;
            Some(if matches!(place, Place::After(_)) { load.postponed(moved) } else { moved })
        };
        Copying::BOTH.into_iter().filter_map(candidate).collect()
    }
}

impl<'a> Split<'a> {
    /// The same place among the units of a holder's cluster.
    fn place_for(&self, holder: &Holder<'a>) -> Place<'a> {
        let namesake = |unit: &Object| {
            let other = holder.scene.unit(&unit.id()).filter(|_| unit != self.load.from);
            &other.unwrap_or(holder.unit).object
        };
        match self.place {
            Place::Before(unit) => Place::Before(namesake(unit)),
            Place::After(unit) => Place::After(namesake(unit)),
        }
    }

    /// The new Kustomization of `holder`. What is about the load alone is taken out of the old one.
    fn twin(&self, draft: &mut Draft, holder: &Holder<'a>) -> Option<Object> {
        let (load, model) = (self.load, holder.model.as_ref()?);
        let (mut twin, copied) = (model.twin(self.copying, self.ending), model.text(self.copying));
        let earlier = match self.place_for(holder) {
            Place::After(earlier) => vec![earlier.id()],
            Place::Before(later) => {
                later.at("spec.dependsOn").items().iter().map(|it| dependency(later, it)).collect()
            }
        };
        put_after(&mut twin, &holder.unit.object, &earlier);

        // It cannot read what it is to bring.
        let is_brought = |it: &Node| {
            load.objects()
                .any(|own| (own.kind(), own.name()) == (it["kind"].text(), it["name"].text()))
        };
        let variables = copied.at("spec.postBuild.substituteFrom").items();
        if variables.iter().any(is_brought) {
            let spec = twin.as_mapping_mut()?.get_mut("spec")?.as_mapping_mut()?;
            let mut rest = spec.remove("postBuild")?;
            rest.as_mapping_mut()?.remove("substituteFrom");
            if rest.entries().next().is_some() {
                spec.insert("postBuild", rest);
            }
        }

        let checks = holder.health_checks(&model.written)?;
        draft.remove_items(&model.source.at("spec.healthChecks"), &checks)?;
        set_list(&mut twin, "healthChecks", checks.into_iter().map(|(_, it)| it).collect());
        let is_of_the_load = |it: &&Node| load.objects().any(|own| own.kind() == it["kind"].text());
        let tests = copied.at("spec.healthCheckExprs").items().iter().filter(is_of_the_load);
        set_list(&mut twin, "healthCheckExprs", tests.cloned().collect());

        let patches = copied.at("spec.patches").items().iter();
        let patches = patches.filter(|it| load.subject(it, None) != Subject::Rest);
        set_list(&mut twin, "patches", patches.cloned().collect());
        let written = model.written.at("spec.patches").items().iter().cloned().enumerate();
        let spent: Vec<_> =
            written.filter(|(_, it)| load.subject(it, None) == Subject::Load).collect();
        draft.remove_items(&model.source.at("spec.patches"), &spent)?;
        Some(twin)
    }
}
