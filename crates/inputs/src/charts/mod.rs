//! What a HelmRelease installs: from a render if its chart is at hand, or else from the catalogue.

mod locate;
mod render;
mod values;

use std::sync::OnceLock;

use groundup_manifest::{Error, Node, Object, ObjectId, Origin};
use groundup_model::{Api, Unseen};
use groundup_needs::{Catalogue, ChartRelease, Outline};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

pub(crate) use self::locate::{Chart, chart_source, reference};
pub(crate) use self::values::{Values, value_references};
use crate::baseline::Baseline;
use crate::flux::Loader;

/// One release of a chart.
#[derive(Clone)]
pub(crate) struct Install {
    pub chart: Chart,
    /// The namespace that it installs into.
    pub namespace: String,
    pub outline: Outline,
    pub knowledge: Knowledge,
    /// The least that is known of any dependency.
    pub partly: Knowledge,
    /// The objects that the chart leaves out if an API is not served when it renders.
    pub optional: Vec<(Api, Origin, Vec<ObjectId>)>,
    pub unseen: Vec<Unseen>,
    /// Why it provably does not render.
    pub failure: Option<Error>,
}

/// How much of a release is known, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Knowledge {
    Rendered,
    Listed,
    Guessed,
}

impl Install {
    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        let Outline { crds, objects, if_served, made_at_run_time, .. } = &self.outline;
        [crds, objects, if_served, made_at_run_time].into_iter().flatten()
    }

    pub(crate) fn may_leave_out(&self, object: &Object) -> bool {
        let mut lost = self.optional.iter().flat_map(|(.., lost)| lost);
        lost.any(|it| it.kind == object.kind() && it.name == object.name())
    }

    /// The release as the catalogue knows it. `why` says why the chart is not rendered.
    pub(crate) fn from_catalogue(
        catalogue: &Catalogue,
        chart: Chart,
        name: &str,
        namespace: &str,
        values: &Values,
        why: &str,
    ) -> Self {
        let release = chart.release(name, namespace, &values.tree);
        let listed = catalogue.outline(&release);
        let knowledge = if listed.is_some() { Knowledge::Listed } else { Knowledge::Guessed };
        let mut outline = listed.unwrap_or_else(|| catalogue.guess(&release));
        outline.doubt = outline.doubt.or_else(|| {
            values.unseen.as_ref().map(|_| "some of the release's values are unknown".into())
        });
        let unlisted = Unseen::new(
            chart.to_string(),
            format!("not in the catalogue, and {why}"),
            &chart.origin,
        );
        let unseen = (knowledge == Knowledge::Guessed)
            .then_some(unlisted)
            .into_iter()
            .chain(values.unseen.clone())
            .collect();
        Self {
            chart,
            namespace: namespace.into(),
            outline,
            knowledge,
            partly: Knowledge::Rendered,
            optional: Vec::new(),
            unseen,
            failure: values.fault.clone(),
        }
    }
}

impl Chart {
    fn release<'a>(
        &'a self,
        name: &'a str,
        namespace: &'a str,
        values: &'a Node,
    ) -> ChartRelease<'a> {
        let Self { name: chart, address, version, origin, .. } = self;
        ChartRelease { chart, address, version, name, namespace, values, origin }
    }
}

/// Fills in the `install` of each of these units.
pub(crate) fn open_all(loader: &mut Loader, baseline: &Baseline, releases: &[usize]) {
    let mut jobs = Vec::new();
    for &unit in releases {
        if !loader.loaded.units[unit].targets_another_cluster() {
            let release = loader.loaded.units[unit].object.clone();
            jobs.push((
                unit,
                locate::locate(loader, &release),
                Values::of(&loader.loaded, &release),
                release,
            ));
        }
    }
    let repository = loader.repository;
    let local = locate::LocalCharts::new(loader);
    let open = |(_, (chart, place), _, release): &(_, (Chart, locate::Place), _, Object)| {
        place
            .open(chart, &local, repository)
            .and_then(|files| files.with_values_files(release.at("spec.chart.spec")))
    };
    let files: Vec<_> = jobs.par_iter().map(open).collect();

    // A render depends on the APIs that other charts bring, so those at hand are rendered again once
    // all are known. The second render is cached unless the answer changed.
    for pass in [Pass::Listed, Pass::Rendered, Pass::Rendered] {
        let inventory = OnceLock::new();
        let available = |api: &str| {
            inventory
                .get_or_init(|| loader.loaded.inventory(repository, baseline))
                .ever_serves(&Api::parse(api))
        };
        let installs = jobs.par_iter().zip(&files).filter_map(
            |((unit, (chart, _), values, release), files)| {
                let (name, namespace) = (release_name(release), target_namespace(release));
                let install = match (pass, files) {
                    (Pass::Listed, Err(why)) => Install::from_catalogue(
                        &repository.catalogue,
                        chart.clone(),
                        &name,
                        namespace,
                        values,
                        why,
                    ),
                    (Pass::Rendered, Ok(files)) => render::render(
                        repository, chart, files, &name, namespace, values, &available,
                    ),
                    _ => return None,
                };
                Some((*unit, render::post_render(install, release)))
            },
        );
        for (unit, install) in installs.collect::<Vec<_>>() {
            loader.loaded.units[unit].install = Some(install);
        }
    }
}

#[derive(Clone, Copy)]
enum Pass {
    Listed,
    Rendered,
}

pub(crate) fn target_namespace(release: &Object) -> &str {
    release.at("spec.targetNamespace").non_empty().unwrap_or(release.namespace())
}

/// The name that Helm knows the release by.
pub(crate) fn release_name(release: &Object) -> String {
    const MAX_LENGTH: usize = 53;
    let spec = &release["spec"];
    let name = match (spec["releaseName"].non_empty(), spec["targetNamespace"].non_empty()) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{}", release.name()),
        (None, None) => release.name().to_owned(),
    };
    match name.get(..40).filter(|_| name.len() > MAX_LENGTH) {
        Some(start) => Sha256::digest(&name)[..6]
            .iter()
            .fold(format!("{start}-"), |text, it| text + &format!("{it:02x}")),
        None => name,
    }
}
