//! The objects that Argo CD would apply.

use groundup_engine::Rendering;
use groundup_manifest::Object;
use groundup_repo::{Failure, Repository};

use crate::discover::Start;
use crate::load::{Loaded, LoadedUnit, load};

pub(crate) fn render(repository: &Repository, start: &Start) -> Result<Vec<Rendering>, Failure> {
    let rendering = |loaded: Loaded| {
        let units = || loaded.units.iter().filter(|it| !it.elsewhere);
        let objects = |unit: &LoadedUnit| {
            let mut written: Vec<&Object> = Vec::new();
            for task in unit.tasks.iter().filter(|it| !it.outlined) {
                written.extend(
                    (!task.hook || !written.contains(&&task.object)).then_some(&task.object),
                );
            }
            (unit.object.id(), written.into_iter().map(|it| Object(it.hidden())).collect())
        };
        let listed = units()
            .flat_map(|it| &it.releases)
            .filter(|it| !it.install.is_wholly_rendered())
            .map(|it| {
                let (chart, why) = (
                    &it.install.chart,
                    "not rendered, in whole or in part; --fetch gets what is published",
                );
                groundup_model::Unseen::new(chart.to_string(), why, &chart.origin)
            });
        let mut unseen: Vec<_> = units().flat_map(|it| it.unseen.clone()).collect();
        let listed: Vec<_> =
            listed.filter(|it| unseen.iter().all(|known| known.what != it.what)).collect();
        unseen.extend(listed);
        Rendering {
            units: units().map(objects).collect(),
            errors: units().flat_map(|it| it.faults.clone()).collect(),
            unseen,
            cluster: loaded.name.clone(),
        }
    };
    Ok(load(repository, start)?.0.into_iter().map(rendering).collect())
}
