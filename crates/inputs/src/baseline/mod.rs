//! What stands before the engine starts.

mod bootstrap;
mod declared;
mod helmfile;
mod installed;
mod masked;
mod scripts;
mod site;

use groundup_manifest::{Error, Object, ObjectId};
use groundup_model::{Fact, Provenance, Supply, Term, Unseen};
use groundup_needs::{BlindSpot, Contents, Inventory, Platform, default_class};

pub(crate) use self::site::Site;
use crate::charts::{Install, Knowledge};
use crate::config::Declared;
use crate::flux::{self, Cluster, Loaded, LoadedUnit, RootKind};
use crate::repository::Repository;

const FLUX_GROUPS: [&str; 6] = [
    flux::KUSTOMIZE,
    flux::HELM,
    flux::SOURCE,
    flux::EXTENSIONS,
    "notification.toolkit.fluxcd.io",
    "image.toolkit.fluxcd.io",
];

#[derive(Default)]
pub(crate) struct Baseline {
    pub platform: Platform,
    /// Objects that exist and are ready, each group with the phrase that says whence.
    pub manifests: Vec<(Provenance, Vec<Object>)>,
    /// Releases that are installed and ready.
    pub releases: Vec<Release>,
    /// What else holds.
    pub facts: Vec<Fact>,
    /// The address that the cluster boots from, in place of its own root source.
    pub mirror: Option<String>,
    /// A script sets the cluster up, and may do more than could be read. One is taken to run any
    /// helmfile that was found.
    pub scripted: bool,
    /// Where all this was learned, for the report.
    pub sources: Vec<String>,
    pub unseen: Vec<Unseen>,
    pub blind_spots: Vec<BlindSpot>,
}

pub(crate) struct Release {
    pub id: ObjectId,
    pub install: Install,
    /// Only its CRDs are applied.
    pub crds_only: bool,
}

impl Release {
    fn new(id: ObjectId, mut install: Install, crds_only: bool) -> Self {
        if crds_only {
            install.outline = install.outline.only_crds();
        }
        Self { id, install, crds_only }
    }
}

impl Baseline {
    pub(crate) fn read(
        repository: &Repository,
        cluster: &Cluster,
        loaded: &Loaded,
    ) -> Result<Self, Error> {
        let mut baseline = Self::of_engine(cluster, loaded);
        let site = Site {
            entry: &cluster.root.entry,
            neighbours: &cluster.neighbours,
            namespace: cluster.root.kustomization.namespace(),
            applied: loaded.units.iter().flat_map(LoadedUnit::objects).collect(),
        };
        Reader { repository, site: &site, loaded, baseline: &mut baseline }
            .read(&cluster.declared)?;
        Ok(baseline)
    }

    /// Adds the bootstrap of `site` and what is `declared`, for an engine other than Flux.
    pub(crate) fn complete(
        &mut self,
        repository: &Repository,
        site: &Site,
        declared: &[Declared],
    ) -> Result<(), Error> {
        Reader { repository, site, loaded: &Loaded::default(), baseline: self }.read(declared)
    }

    /// What `groundup.toml` declares, for an input that has no engine and no bootstrap.
    pub(crate) fn declared(repository: &Repository) -> Result<Self, Error> {
        let mut baseline = Self { sources: vec!["an empty cluster".into()], ..Self::default() };
        let loaded = &Loaded::default();
        Reader { repository, site: &Site::default(), loaded, baseline: &mut baseline }
            .add_declared(&repository.config.baseline, "groundup.toml")?;
        Ok(baseline)
    }

    /// A chart that the catalogue lacks is known after all if Flux installs it too, and it was
    /// rendered.
    pub(crate) fn borrow_renders(&mut self, loaded: &Loaded) {
        let installs = || loaded.units.iter().filter_map(|unit| unit.install.as_ref());
        for release in
            self.releases.iter_mut().filter(|it| it.install.knowledge == Knowledge::Guessed)
        {
            let mut rendered = installs().filter(|it| it.knowledge == Knowledge::Rendered);
            if let Some(twin) = rendered.find(|it| it.chart.name == release.install.chart.name) {
                *release = Release::new(release.id.clone(), twin.clone(), release.crds_only);
            }
        }
    }

    /// The inventory of `objects`, some of which `installs` bring, on top of this baseline.
    pub(crate) fn inventory<'a, 'r>(
        &'a self,
        repository: &'r Repository,
        objects: impl IntoIterator<Item = &'a Object>,
        installs: impl IntoIterator<Item = &'a Install>,
    ) -> Inventory<'r> {
        let installs = self.releases.iter().map(|it| &it.install).chain(installs);
        let homes = installs.flat_map(|it| {
            it.outline.provides.iter().map(|name| (name.clone(), it.namespace.clone()))
        });
        let platform = Platform { operators: homes.collect(), ..self.platform.clone() };
        let objects = objects.into_iter().chain(self.objects()).cloned().collect();
        Inventory::new(&repository.catalogue, platform, objects)
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        let installed = self.releases.iter().flat_map(|release| release.install.objects());
        self.manifests.iter().flat_map(|(_, objects)| objects).chain(installed)
    }

    fn of_engine(cluster: &Cluster, loaded: &Loaded) -> Self {
        let root = &cluster.root;
        let namespaced: Vec<String> =
            FLUX_GROUPS.into_iter().chain([flux::OPERATOR]).map(String::from).collect();
        // Only `flux bootstrap` is known to leave flux-operator out.
        let served = namespaced
            .iter()
            .filter(|it| *it != flux::OPERATOR || root.kind != RootKind::Bootstrap);
        let mut baseline = Self {
            platform: Platform {
                groups: served.cloned().collect(),
                namespaced_groups: namespaced,
                ..Platform::default()
            },
            sources: vec![
                loaded.engine.version.map_or("Flux (the newest)".into(), |it| format!("Flux {it}")),
            ],
            ..Self::default()
        };
        let home = Object::new(
            "v1",
            "Namespace",
            "",
            root.kustomization.namespace(),
            root.kustomization.place(),
        );
        baseline.manifests.push((Supply::Bundled(None).by(Term::Name("Flux".into())), vec![home]));
        if root.kind == RootKind::Kit {
            baseline.facts.push(default_class());
            baseline.sources.push("a default StorageClass, as kits assume".into());
        }
        baseline
    }
}

/// Fills a baseline from the repository.
struct Reader<'a> {
    repository: &'a Repository<'a>,
    site: &'a Site<'a>,
    loaded: &'a Loaded,
    baseline: &'a mut Baseline,
}

impl Reader<'_> {
    fn read(&mut self, declared: &[Declared]) -> Result<(), Error> {
        if declared.iter().rev().find_map(|it| it.discover) != Some(false) {
            self.discover_helmfiles();
            self.discover_manifests();
            self.discover_scripts();
        }
        declared.iter().try_for_each(|it| self.add_declared(it, "groundup.toml"))
    }

    fn add_manifests(&mut self, source: &str, objects: Vec<Object>) {
        if !objects.is_empty() {
            self.baseline
                .manifests
                .push((Supply::Bootstrap.by(Term::Name(source.into())), objects));
            self.credit(source);
        }
    }

    fn credit(&mut self, source: &str) {
        if !self.baseline.sources.iter().any(|it| it == source) {
            self.baseline.sources.push(source.into());
        }
    }

    /// Records manifests of the bootstrap that were not read.
    fn miss(&mut self, unseen: Unseen) {
        let contents = Contents::Manifests { namespace: None, text: None, may_hold_units: false };
        self.baseline.blind_spots.push(BlindSpot::new(
            &unseen.what,
            &unseen.what,
            &unseen.origin,
            contents,
        ));
        self.baseline.unseen.push(unseen);
    }
}
