//! What stands before Argo CD syncs anything.

use groundup_manifest::{Error, GroupKind, Object, Origin};
use groundup_model::{Api, Fact, Supply, Term, Unseen};
use groundup_needs::{BlindSpot, Contents};
use groundup_repo::baseline::{self, Baseline, Site};
use groundup_repo::config::Declared;

use super::{LoadedUnit, Loader};
use crate::discover::Start;
use crate::kinds::{GROUP, HOME, is_unit};

const KINDS: [&str; 3] = ["Application", "ApplicationSet", "AppProject"];

impl Start {
    pub(super) fn site(&self) -> Site<'_> {
        Site {
            entry: &self.entries[0],
            neighbours: &self.neighbours,
            namespace: HOME,
            ..Site::default()
        }
    }
}

impl Loader<'_> {
    pub(super) fn baseline(&self) -> Result<Baseline, Error> {
        let mut baseline = Baseline {
            sources: vec!["Argo CD".into()],
            unseen: self.unseen.clone(),
            blind_spots: self.blind_spots.clone(),
            ..Baseline::default()
        };
        for kind in KINDS {
            baseline.platform.kinds.push((GroupKind::new(GROUP, kind), false));
            baseline.facts.push(Fact::Served(Api::parse(&format!("{GROUP}/v1alpha1/{kind}"))));
        }
        baseline
            .manifests
            .push((Supply::Bundled(None).by(Term::Name("Argo CD".into())), self.homes()));
        baseline.manifests.push((Supply::ByHand.into(), self.by_hand.clone()));
        baseline.manifests.push((Supply::PresumablyByHand.into(), self.loose_projects()));
        for release in &self.installed {
            let (id, install) = (release.id.clone(), release.install.clone());
            baseline.releases.push(baseline::Release { id, install, crds_only: false });
        }
        if let Some((what, first)) = counted(&self.start.aside) {
            baseline.unseen.push(Unseen::new(
                format!("{what} set aside"),
                "its folder is named as if it were for no cluster; --entry checks it",
                first,
            ));
        }
        if let Some((what, first)) = counted(&self.start.strays) {
            let contents =
                Contents::Manifests { namespace: None, text: None, may_hold_units: true };
            baseline.blind_spots.push(BlindSpot::new(
                "an Application that no root applies",
                "",
                first,
                contents,
            ));
            baseline.unseen.push(Unseen::new(
                what,
                "no root leads there; --entry checks it",
                first,
            ));
        }

        let mut declared = self.start.declared.clone();
        if declared.iter().all(|it| it.preset.is_none()) && self.is_on_openshift() {
            declared.insert(0, Declared::of_preset("openshift"));
        }
        let site = Site { applied: self.applied().collect(), ..self.start.site() };
        baseline.complete(self.repository, &site, &declared)?;
        Ok(baseline)
    }

    fn applied(&self) -> impl Iterator<Item = &Object> {
        self.units.iter().flat_map(LoadedUnit::objects)
    }

    /// The namespaces of the roots, and those that only the distribution can create.
    fn homes(&self) -> Vec<Object> {
        let roots = self.units.iter().filter(|it| it.is_a_root(&self.units));
        let mut names: Vec<&str> = roots.map(|it| it.object.namespace()).collect();
        let declared: Vec<&str> =
            self.applied().filter(|it| it.is("", "Namespace")).map(Object::name).collect();
        let reserved =
            self.applied().map(Object::namespace).filter(|it| it.starts_with("openshift-"));
        names.extend(reserved.filter(|it| !declared.contains(it)));
        names.sort_unstable();
        names.dedup();
        names
            .into_iter()
            .map(|it| Object::new("v1", "Namespace", "", it, &Origin::default()))
            .collect()
    }

    /// The AppProjects in the repository that no Application applies.
    fn loose_projects(&self) -> Vec<Object> {
        let applied: Vec<&str> =
            self.applied().filter(|it| it.is(GROUP, "AppProject")).map(Object::name).collect();
        let loose = self.start.clues.projects.iter().filter(|it| !applied.contains(&it.name()));
        loose.map(|it| self.placed(it.clone(), HOME)).collect()
    }

    fn is_on_openshift(&self) -> bool {
        let shows_it = |it: &Object| {
            it.at("spec.sourceNamespace").text() == "openshift-marketplace"
                || (is_unit(it) && it.namespace() == "openshift-gitops")
        };
        self.applied().chain(&self.by_hand).any(shows_it)
    }
}

/// Words for the Applications at `places`, and the first of those.
fn counted(places: &[Origin]) -> Option<(String, &Origin)> {
    let what = match places.len().checked_sub(1)? {
        0 => "an Application".into(),
        more => format!("this Application and {more} more"),
    };
    Some((what, &places[0]))
}
