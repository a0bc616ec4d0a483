//! The objects that Argo CD would apply.

use groundup_engine::Rendering;
use groundup_manifest::Object;
use groundup_model::{Obstacle, Part, Unseen};
use groundup_repo::{Failure, Repository};

use crate::load::{Loaded, LoadedUnit, load};
use crate::start::Start;

pub(crate) fn render(repository: &Repository, start: &Start) -> Result<Vec<Rendering>, Failure> {
    let rendering = |loaded: Loaded| {
        let units = || loaded.units.iter().filter(|unit| !unit.elsewhere);
        let objects = |unit: &LoadedUnit| {
            let mut written: Vec<&Object> = Vec::new();
            for task in unit.tasks.iter().filter(|task| !task.outlined) {
                written.extend(
                    (!task.hook || !written.contains(&&task.object)).then_some(&task.object),
                );
            }
            (unit.object.id(), written.into_iter().map(|object| Object(object.hidden())).collect())
        };
        let listed = units()
            .flat_map(|unit| &unit.releases)
            .filter(|release| !release.install.is_wholly_rendered())
            .map(|release| {
                let chart = &release.install.chart;
                Unseen::new(Part::Chart(chart.into()), Obstacle::NotWhollyRendered, &chart.origin)
            });
        let mut unseen: Vec<_> = units().flat_map(|unit| unit.unseen.clone()).collect();
        let listed: Vec<_> =
            listed.filter(|part| unseen.iter().all(|known| known.what != part.what)).collect();
        unseen.extend(listed);
        Rendering {
            units: units().map(objects).collect(),
            errors: units().flat_map(|unit| unit.faults.clone()).collect(),
            unseen,
            cluster: loaded.name.clone(),
        }
    };
    Ok(load(repository, start)?.0.into_iter().map(rendering).collect())
}
