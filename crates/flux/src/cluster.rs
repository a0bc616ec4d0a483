//! Loading or rendering one cluster.

use groundup_engine::Rendering;
use groundup_manifest::Object;
use groundup_repo::baseline::Baseline;
use groundup_repo::{Failure, Repository};

use crate::discover::Cluster;
use crate::kinds::HELM;
use crate::load::{self, Loaded};
use crate::{baseline, charts};

/// All that Flux would apply and install, and the baseline that it starts from.
pub(crate) fn load_cluster(
    repository: &Repository,
    cluster: &Cluster,
) -> Result<(Loaded, Baseline), Failure> {
    let mut loader = load::start(repository, cluster);
    let mut baseline = baseline::read(repository, cluster, &loader.loaded)?;
    charts::open_all(&mut loader, &baseline);
    baseline.borrow_renders(&Vec::from_iter(loader.loaded.installs()));
    Ok((loader.loaded, baseline))
}

pub(crate) fn render(repository: &Repository, cluster: &Cluster) -> Rendering {
    let Loaded { units, installation, .. } = load::start(repository, cluster).loaded;
    let mut rendering = Rendering {
        cluster: cluster.name.clone(),
        units: Vec::new(),
        errors: Vec::new(),
        unseen: Vec::new(),
    };
    for unit in units.into_iter().filter(|unit| unit.object.group() != HELM) {
        let objects = unit.objects().map(|object| Object(object.hidden())).collect();
        rendering.units.push((unit.object.id(), objects));
        let undefined =
            unit.undefined.filter(|_| installation.substitutes_strictly() == Some(true));
        rendering.errors.extend(unit.faults.into_iter().chain(undefined));
        rendering.unseen.extend(unit.unseen);
    }
    rendering
}
