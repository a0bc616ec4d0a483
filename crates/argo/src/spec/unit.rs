//! The `spec` of either kind of unit.

use groundup_manifest::Object;

use super::application::ApplicationSpec;
use super::set::SetSpec;

/// The `spec` of an Application or an ApplicationSet.
pub(crate) struct UnitSpec {
    /// What it syncs, and how. An ApplicationSet syncs nothing itself, and sets none of this.
    pub application: ApplicationSpec,
    pub set: Option<SetSpec>,
}

impl UnitSpec {
    pub(crate) fn parse(unit: &Object) -> Self {
        let set = (unit.kind() == "ApplicationSet").then(|| SetSpec::parse(&unit["spec"]));
        Self { application: ApplicationSpec::of(unit), set }
    }

    /// The Application's own spec, or the template of those that the set generates.
    pub(crate) fn own_or_template(&self) -> &ApplicationSpec {
        self.set.as_ref().map_or(&self.application, |set| &set.template_spec)
    }

    /// Whether it has the required fields. Anything less is a patch.
    pub(crate) fn is_complete(&self) -> bool {
        match &self.set {
            Some(set) => set.is_complete,
            None => self.application.destination.is_set && self.application.project.is_set,
        }
    }

    pub(crate) fn asks_for_clusters(&self) -> bool {
        self.set.as_ref().is_some_and(|set| set.asks_for_clusters)
    }
}
