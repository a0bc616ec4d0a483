//! A source that is a chart. Argo CD renders it, and applies the output like any manifests.

use groundup_fetch::{OciReference, Wanted};
use groundup_helm::default_values;
use groundup_manifest::{Error, Node, Object, ObjectId, path};
use groundup_model::Doubt;
use groundup_repo::charts::{Chart, Files, Install, Request};

use super::directory::named;
use super::{Checkout, Reading};
use crate::load::{HOOK, LoadedUnit, Loader, Phase, Release, Task, WAVE};

impl Reading<'_, '_> {
    pub(super) fn published_chart(&mut self, source: &Node) {
        let (url, version) = (source["repoURL"].text(), source["targetRevision"].text());
        let origin = source["chart"].origin.or(&source["repoURL"].origin);
        let (name, wanted) = match source["chart"].non_empty() {
            Some(name) => (name, wanted_chart(url, name, version)),
            None => (
                url,
                Wanted::Oci {
                    url: url.into(),
                    reference: OciReference::Tag(version.into()),
                    insecure: false,
                },
            ),
        };
        let chart = Chart::new(path::file_name(name), url, version, origin);
        self.chart(source, &chart, self.loader.published(&wanted), None);
    }

    pub(super) fn chart_in(&mut self, source: &Node, checkout: &Checkout, folder: &str) {
        let at = source["path"].origin.or(&source.origin);
        match Files::within(&checkout.tree, folder) {
            Ok(files) => {
                let chart = Chart::new(path::file_name(folder), source["repoURL"].text(), "", at);
                self.chart(source, &chart, Ok(files), Some((checkout, folder)));
            }
            Err(why) => {
                self.unit.fail(Error::new(at, format!("the source has `helm` settings, and {why}")))
            }
        }
    }

    /// Takes a path in a repository that is not at hand for a chart, if it has all the looks of one.
    pub(super) fn listed_chart_in(&mut self, source: &Node, why: &str) -> bool {
        let (url, folder) =
            (source["repoURL"].text(), source["path"].text().trim_end_matches(['/', '.']));
        let name = path::file_name(if folder.is_empty() { url } else { folder });
        let is_a_chart = (source.get("helm").is_some()
            || folder.contains("charts/")
            || url.starts_with("oci://"))
            && self.loader.repository.catalogue.lists(name, url)
            && !self.loader.addresses.shares_an_owner(url);
        if is_a_chart {
            self.chart(
                source,
                &Chart::new(name, url, "", &source["repoURL"].origin),
                Err(why.into()),
                None,
            );
        }
        is_a_chart
    }

    fn chart(
        &mut self,
        source: &Node,
        chart: &Chart,
        files: Result<Files, String>,
        place: Option<(&Checkout, &str)>,
    ) {
        let (settings, application) = (&source["helm"], self.unit.object.clone());
        let values = self.values(settings, files.as_ref().ok(), place, &chart.origin);
        if values.unseen.is_some() {
            self.unit.doubt.get_or_insert(Doubt::UnknownUnitValues);
        }
        let namespace =
            settings["namespace"].non_empty().unwrap_or(self.unit.namespace()).to_owned();
        let own_name = if self.unit.assumed { &chart.name } else { application.name() };
        let name = settings["releaseName"].non_empty().unwrap_or(own_name);
        let mut install = self
            .loader
            .install(Request { chart, name, namespace: &namespace, values: &values }, &files);
        if settings["skipCrds"].is_true() {
            install.outline.crds.clear();
        }
        let tasks = self.unit.add_release(name, install);
        self.unit.tasks.extend(tasks);
    }
}

/// An address with no scheme is that of an OCI registry.
pub(super) fn wanted_chart(url: &str, name: &str, version: &str) -> Wanted {
    let repository = if url.contains("://") { url.into() } else { format!("oci://{url}") };
    Wanted::Chart { repository, name: name.into(), version: version.into(), insecure: false }
}

impl Loader<'_> {
    pub(super) fn published(&self, wanted: &Wanted) -> Result<Files, String> {
        match self.only {
            Some(_) => Err(String::new()),
            None => Files::whole(self.repository.remotes.get(wanted)),
        }
    }

    /// The release, rendered if its files are at hand.
    pub(super) fn install(&self, request: Request, files: &Result<Files, String>) -> Install {
        let mut install = match files {
            Ok(files) => self.render(request, files),
            Err(why) => Install::from_catalogue(&self.repository.catalogue, request, why),
        };
        let defaults = files.as_ref().ok().and_then(|it| default_values(&it.tree).ok());
        let sets_an_order =
            |values: &Node| values.find(&|it| it.get(WAVE).or(it.get(HOOK)).is_some()).is_some();
        if !install.is_wholly_rendered()
            && defaults.iter().chain([&request.values.tree]).any(sets_an_order)
        {
            install.outline.doubt.get_or_insert(Doubt::UnrenderedWaves);
        }
        install
    }
}

impl LoadedUnit {
    /// Records a release, and returns its objects as tasks.
    pub(super) fn add_release(&mut self, name: &str, mut install: Install) -> Vec<Task> {
        let id = ObjectId::new("", "release", &install.namespace, name);
        let outline = &mut install.outline;
        let certain =
            [&mut outline.crds, &mut outline.objects].into_iter().flat_map(std::mem::take);
        let mut objects: Vec<(Object, bool)> = certain.map(|it| (it, false)).collect();
        objects.extend(outline.if_served.drain(..).map(|it| (it, true)));
        let task = |(object, if_served): (Object, bool)| Task {
            release: Some(self.releases.len()),
            outlined: !install.rendered.contains(&object.id()),
            optional: if_served || install.may_leave_out(&object),
            ..Task::new(named(object))
        };
        let tasks = objects.into_iter().map(task).collect();
        self.unseen.append(&mut install.unseen);
        self.blind_spots.extend(install.blind_spot(&id));
        install.failure.take().into_iter().for_each(|error| self.fail(error));
        self.releases.push(Release { id, install, order: (Phase::Sync, 0) });
        tasks
    }
}
