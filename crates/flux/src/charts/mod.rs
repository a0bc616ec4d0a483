//! What a release installs: from a render if its chart is at hand, or else from the catalogue.

mod locate;
mod post_render;
mod values;

use groundup_manifest::{Object, secret};
use groundup_model::Api;
use groundup_repo::baseline::Baseline;
use groundup_repo::charts::{Chart, Install, Request, Values, render};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use self::locate::{LocalCharts, Place};
pub(crate) use self::locate::{chart_source, reference};
pub(crate) use self::values::values_of;
use crate::load::Loader;

/// A HelmRelease whose chart is to be opened.
struct Job {
    unit: usize,
    release: Object,
    name: String,
    chart: Chart,
    place: Place,
    values: Values,
}

impl Job {
    fn new(loader: &mut Loader, unit: usize) -> Option<Self> {
        if loader.loaded.units[unit].targets_another_cluster() {
            return None;
        }
        let release = loader.loaded.units[unit].object.clone();
        let (chart, place) = locate::locate(loader, &release);
        let values = values_of(&loader.loaded, &release);
        if values.tree.has_marks() {
            loader.loaded.secret_values.push(values.tree.clone());
        }
        Some(Self { unit, name: release_name(&release), release, chart, place, values })
    }

    fn request(&self) -> Request<'_> {
        let Self { chart, name, values, .. } = self;
        Request { chart, name, namespace: target_namespace(&self.release), values }
    }
}

/// Fills in the `install` of each of these units.
pub(crate) fn open_all(loader: &mut Loader, baseline: &Baseline, releases: &[usize]) {
    let jobs: Vec<Job> = releases.iter().filter_map(|&unit| Job::new(loader, unit)).collect();
    let (repository, local) = (loader.repository, LocalCharts::new(loader));
    let open = |job: &Job| {
        let files = job.place.open(&job.chart, &local, repository);
        let files =
            files.and_then(|it| locate::with_values_files(it, job.release.at("spec.chart.spec")));
        files.map_err(|why| {
            Box::new(Install::from_catalogue(&repository.catalogue, job.request(), &why))
        })
    };
    let mut at_hand = Vec::new();
    for (job, opened) in jobs.iter().zip(jobs.par_iter().map(open).collect::<Vec<_>>()) {
        match opened {
            Ok(files) => at_hand.push((job, files)),
            Err(listed) => loader.loaded.units[job.unit].install = Some(*listed),
        }
    }

    if at_hand.is_empty() {
        return;
    }
    // A render depends on the APIs that other charts bring, so each is repeated once all are known.
    // The second comes from the cache unless an answer has changed.
    for _ in 0..2 {
        let inventory = loader.loaded.inventory(repository, baseline);
        let available = |api: &str| inventory.ever_serves(&Api::parse(api));
        let rendered = at_hand.par_iter().map(|(job, files)| {
            let install = render(repository, job.request(), files, &available);
            (job.unit, post_render::post_render(install, &job.release))
        });
        for (unit, install) in rendered.collect::<Vec<_>>() {
            loader.loaded.units[unit].install = Some(install);
        }
    }
}

pub(crate) fn target_namespace(release: &Object) -> &str {
    release.at("spec.targetNamespace").non_empty().unwrap_or(release.namespace())
}

/// Whether Helm waits for what `release` installs.
pub(crate) fn waits(release: &Object) -> bool {
    release.at("spec.install.disableWait").as_str().is_none_or(|flag| flag == "false")
}

pub(crate) fn skips_crds(release: &Object) -> bool {
    release.at("spec.install.crds").exposed_text() == "Skip"
        || release.at("spec.install.skipCRDs").is_true()
}

fn release_name(release: &Object) -> String {
    const MAX_LENGTH: usize = 53;
    let spec = &release["spec"];
    let name = match (spec["releaseName"].non_empty(), spec["targetNamespace"].non_empty()) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{}", release.name()),
        (None, None) => release.name().to_owned(),
    };
    secret::map(&name, |name| match name.get(..40).filter(|_| name.len() > MAX_LENGTH) {
        Some(start) => Sha256::digest(name)[..6]
            .iter()
            .fold(format!("{start}-"), |text, it| text + &format!("{it:02x}")),
        None => name.into(),
    })
}
