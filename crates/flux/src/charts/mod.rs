//! What a release installs: from a render if its chart is available, or else from the catalogue.

mod locate;
mod post_render;
mod values;

use std::sync::Arc;

use groundup_manifest::ObjectId;
use groundup_model::Api;
use groundup_repo::baseline::Baseline;
use groundup_repo::charts::{Chart, Install, Request, Values, render};
use rayon::prelude::*;

pub(crate) use self::locate::chart_of;
use self::locate::{LocalCharts, Place};
pub(crate) use self::values::values_of;
use crate::load::{self, Loader};
use crate::spec::{HelmRelease, KindSpec};

/// Opens the chart of each HelmRelease, and loads the units that those bring.
pub(crate) fn open_all(loader: &mut Loader, baseline: &Baseline) {
    while !loader.unopened.is_empty() {
        let releases = std::mem::take(&mut loader.unopened);
        open(loader, baseline, &releases);
        load::add_installed(loader, &releases);
    }
}

/// A HelmRelease whose chart is to be opened.
struct Job {
    unit: usize,
    id: ObjectId,
    spec: Arc<HelmRelease>,
    chart: Chart,
    place: Place,
    values: Values,
}

impl Job {
    fn new(loader: &mut Loader, index: usize) -> Option<Self> {
        let unit = &mut loader.loaded.units[index];
        let KindSpec::HelmRelease(spec) = unit.spec.kind.clone() else { return None };
        if unit.targets_another_cluster() {
            return None;
        }
        let (chart, place) = locate::locate(loader, &spec);
        let release = &loader.loaded.units[index].object;
        let (id, values) = (release.id(), values_of(&loader.loaded, release, &spec));
        if values.tree.has_marks() {
            loader.loaded.secret_values.push(values.tree.clone());
        }
        Some(Self { unit: index, id, spec, chart, place, values })
    }

    fn request(&self) -> Request<'_> {
        let Self { chart, spec, values, .. } = self;
        Request { chart, name: &spec.release_name, namespace: &spec.namespace, values }
    }
}

/// Fills in the `install` of each of these units.
fn open(loader: &mut Loader, baseline: &Baseline, releases: &[usize]) {
    let jobs: Vec<Job> = releases.iter().filter_map(|&unit| Job::new(loader, unit)).collect();
    let (repository, local) = (loader.repository, LocalCharts::new(loader));
    let open = |job: &Job| {
        let files = job.place.open(&job.chart, &local, repository);
        let files = files.and_then(|files| locate::with_values_files(files, &job.spec.chart));
        files.map_err(|why| {
            Box::new(Install::from_catalogue(&repository.catalogue, job.request(), why))
        })
    };
    let mut available_files = Vec::new();
    for (job, opened) in jobs.iter().zip(jobs.par_iter().map(open).collect::<Vec<_>>()) {
        match opened {
            Ok(files) => available_files.push((job, files)),
            Err(listed) => loader.loaded.units[job.unit].install = Some(*listed),
        }
    }

    if available_files.is_empty() {
        return;
    }
    // A render depends on the APIs that other charts bring, so each is repeated once all are known.
    // The second comes from the cache unless an answer has changed.
    for _ in 0..2 {
        let inventory = loader.loaded.inventory(repository, baseline);
        let available = |api: &str| inventory.ever_serves(&Api::parse(api));
        let rendered = available_files.par_iter().map(|(job, files)| {
            let install = render(repository, job.request(), files, &available);
            (job.unit, post_render::post_render(install, &job.id, &job.spec))
        });
        for (unit, install) in rendered.collect::<Vec<_>>() {
            loader.loaded.units[unit].install = Some(install);
        }
    }
}
