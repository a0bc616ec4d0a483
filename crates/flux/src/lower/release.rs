//! A HelmRelease, up to the point where Helm runs.

use groundup_manifest::{Object, ObjectId};
use groundup_model::{Absent, Need, NeedKind, Provision, Relation, Supply, Term, UnitId, Unmet};
use groundup_needs::{BlindSpot, Owner};
use groundup_repo::charts::Install;

use super::install::Installation;
use super::{Lowering, Sequence, unit_term};
use crate::charts::{chart_source, skips_crds};
use crate::load::LoadedUnit;
use crate::references::{self, VALUES_FROM};

impl Lowering<'_> {
    pub(super) fn release(&mut self, id: UnitId, unit: &LoadedUnit) {
        let release = &unit.object;
        let mut sequence = Sequence::new(id, release.id());
        let prepare = sequence
            .step()
            .needing(self.dependencies(release))
            .needing(self.source_needs(release, chart_source(release)))
            .needing(references::needs(release, VALUES_FROM, Relation::TakesValuesFrom))
            .needing(self.access(release));
        let Some(install) = &unit.install else {
            return self.graph.steps.extend([prepare, sequence.end()]);
        };
        self.note_chart(Some(id), &release.id(), install);
        let owner = Owner {
            unit: Some(id),
            provenance: Supply::Bundled(None).by(unit_term(release)),
            on_failure: self
                .loaded
                .installation
                .attempts(release)
                .map_or(Unmet::Retries, |_| Unmet::GivesUp),
            doubt: install.outline.doubt.clone(),
        };
        // The `crds/` folder is applied first, and stays whatever fails later.
        let crds = install.outline.crds.iter().filter(|_| !skips_crds(release));
        let crds = crds.flat_map(|crd| self.inventory.write_yields(crd, &owner));
        let prepare = prepare.needing(other_version(release, install)).yielding(crds);
        self.push(prepare);
        Installation { lowering: self, sequence, release, install, owner }.lower();
    }

    /// Records what is not known of a chart.
    pub(super) fn note_chart(&mut self, unit: Option<UnitId>, id: &ObjectId, install: &Install) {
        self.unseen.extend_from_slice(&install.unseen);
        let installer = unit.map(|unit| (unit, Sequence::begun(id.clone())));
        self.blind_spots.extend(install.blind_spot(id).map(|it| BlindSpot { installer, ..it }));
    }
}

/// A published chart whose source is in the repository, but at another version than the pinned one.
fn other_version(release: &Object, install: &Install) -> Option<Need> {
    let exact = |version: &str| semver::Version::parse(version.trim_start_matches('v')).ok();
    let (chart, held) = (&install.chart, install.chart.held.as_ref()?);
    if exact(&chart.version)? == exact(held)? {
        return None;
    }
    let statement =
        Relation::Pins(held.into()).between(unit_term(release), Term::Chart(chart.into()));
    let pinned = Provision::Chart(chart.into()).into();
    Some(
        Need::inferred(NeedKind::Source, pinned, statement, &chart.origin)
            .if_absent(Absent::Prerequisite),
    )
}
