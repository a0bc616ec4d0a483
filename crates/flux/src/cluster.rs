//! One cluster: loaded, solved or rendered.

use groundup_engine::Rendering;
use groundup_manifest::Object;
use groundup_repo::baseline::Baseline;
use groundup_repo::{Failure, Repository};

use crate::baseline;
use crate::discover::Cluster;
use crate::kinds::HELM;
use crate::load::{Loaded, Loader};

/// All that Flux would apply and install, and what stands before it.
pub(crate) fn load(
    repository: &Repository,
    cluster: &Cluster,
) -> Result<(Loaded, Baseline), Failure> {
    let mut loader = Loader::start(repository, cluster);
    let mut baseline = baseline::read(repository, cluster, &loader.loaded)?;
    loader.open_charts(&baseline);
    baseline.borrow_renders(&Vec::from_iter(loader.loaded.installs()));
    Ok((loader.loaded, baseline))
}

pub(crate) fn render(repository: &Repository, cluster: &Cluster) -> Rendering {
    let Loaded { units, installation, .. } = Loader::start(repository, cluster).loaded;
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
