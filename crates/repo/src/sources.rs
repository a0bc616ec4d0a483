//! The folders that `--source` and `[sources]` give for sources.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use groundup_manifest::secret::expose;
use groundup_manifest::{File, Origin, Tree, path};
use groundup_model::{Obstacle, Part, Unseen};

use crate::config::{self, Config};
use crate::git_url::normalized;
use crate::pushed::{self, Artifact};
use crate::source_folders::{Location, OtherCheckout, Reader};
use crate::{Failure, Options, Repository};

/// The `sources` of one `[[cluster]]`: a folder for each name.
pub type ClusterSources = BTreeMap<String, String>;

/// A source, by all that a user may call it. What it lacks is empty.
#[derive(Clone, Copy, Default)]
pub struct SourceName<'a> {
    /// The namespace of the object that declares it.
    pub namespace: &'a str,
    /// The name of that object.
    pub name: &'a str,
    /// Its address.
    pub url: &'a str,
    /// The tag of an OCI artifact.
    pub tag: &'a str,
}

/// The folder that holds the files of a source.
pub struct SourceFolder {
    /// The checkout that it lies in.
    pub checkout: Arc<Tree>,
    /// Its path there.
    pub path: String,
    /// Whether that checkout is the repository itself.
    pub is_own: bool,
}

/// All that the user gives, with the flags first.
#[derive(Default)]
pub(crate) struct Sources(Vec<Given>);

struct Given {
    name: String,
    /// The folder as `groundup.toml` spells it. Unset for a flag.
    listed: Option<String>,
    location: Location,
    is_used: AtomicBool,
}

/// The trees that were cut from checkouts, by the address of the checkout and the path in it.
#[derive(Default)]
struct Subtrees(Mutex<BTreeMap<(usize, String), Arc<Tree>>>);

impl Sources {
    /// Finds each folder, for the repository that `reader` stands in.
    pub(crate) fn open(
        mut reader: Reader,
        options: &Options,
        config: &Config,
    ) -> Result<Self, Failure> {
        let mut all = Vec::new();
        let mut add = |name: &String, listed, location| {
            all.push(Given { name: name.clone(), listed, location, is_used: false.into() });
        };
        for (name, folder) in &options.sources {
            add(name, None, reader.of_flag(name, folder)?);
        }
        let tables = config.clusters.iter().map(|cluster| &cluster.sources);
        for (name, listed) in tables.chain([&config.sources]).flatten() {
            add(name, Some(listed.clone()), reader.of_key(name, listed)?);
        }
        Ok(Self(all))
    }

    /// What the flags give, as `[sources]` would say it. A URL loses its login.
    pub(crate) fn of_flags(&self) -> ClusterSources {
        let entry = |given: &Given| {
            let is_a_url = given.name.contains(':');
            let name = if is_a_url { normalized(&given.name) } else { given.name.clone() };
            let folder = match &given.location {
                Location::Own(folder) if folder.is_empty() => ".",
                Location::Own(folder) => folder,
                Location::Other(checkout) => &checkout.name,
            };
            (name, folder.to_owned())
        };
        self.0.iter().filter(|given| given.listed.is_none()).map(entry).collect()
    }

    fn others(&self) -> impl Iterator<Item = &OtherCheckout> {
        self.0.iter().filter_map(|given| match &given.location {
            Location::Own(_) => None,
            Location::Other(checkout) => Some(&**checkout),
        })
    }
}

impl Given {
    /// How closely it names `source`, the closest first.
    fn fit(&self, source: SourceName) -> Option<usize> {
        let (namespace, name) = (expose(source.namespace), expose(source.name));
        let fits = [
            self.name.split_once('/') == Some((&*namespace, &*name)),
            self.name == name,
            !source.url.is_empty() && normalized(&self.name) == normalized(&expose(source.url)),
        ];
        fits.iter().position(|fits| *fits)
    }

    /// The one folder that its checkout pushes as `source`. `own` is an address of that checkout.
    fn pushed_as(&self, source: SourceName, own: &str) -> Option<String> {
        let Location::Other(checkout) = &self.location else { return None };
        let artifact = Artifact { url: source.url, tag: source.tag };
        let programs = expose(source.url).starts_with("oci://").then(|| checkout.programs())?;
        let folders = pushed::folders(programs, &checkout.tree, artifact, || vec![own.into()]);
        <[String; 1]>::try_from(folders).ok().map(|[only]| only)
    }
}

impl Repository {
    /// The folder that the user gives for `source`, on a cluster with its own table of `sources`. An
    /// artifact that another checkout pushes is found in that checkout, whatever name that was given.
    pub fn given_folder(
        &self,
        cluster: &ClusterSources,
        source: SourceName,
    ) -> Option<SourceFolder> {
        let precedence = |given: &Given| match &given.listed {
            None => Some(0),
            listed if cluster.get(&given.name) == listed.as_ref() => Some(1),
            listed => (self.config.sources.get(&given.name) == listed.as_ref()).then_some(2),
        };
        let in_force = || self.sources.0.iter().filter_map(|it| Some((precedence(it)?, it)));
        let named =
            in_force().filter_map(|(rank, given)| Some(((rank, given.fit(source)?), given)));
        let named = named.inspect(|(_, given)| given.is_used.store(true, Ordering::Relaxed));
        let (given, pushed) = match named.min_by_key(|(rank, _)| *rank) {
            Some((_, given)) => (given, given.pushed_as(source, source.url)),
            None => {
                let url = normalized(&expose(source.url));
                let is_namesake = |given: &Given| {
                    let own = normalized(&given.name);
                    url.split('/').any(|part| part == path::file_name(&own))
                };
                let pushers = in_force().filter_map(|(rank, given)| {
                    Some((
                        (!is_namesake(given), rank),
                        given,
                        given.pushed_as(source, &given.name)?,
                    ))
                });
                let (_, given, folder) = pushers.min_by_key(|(rank, ..)| *rank)?;
                given.is_used.store(true, Ordering::Relaxed);
                (given, Some(folder))
            }
        };
        Some(match &given.location {
            Location::Own(folder) => self.own_folder(folder),
            Location::Other(other) => SourceFolder {
                checkout: Arc::clone(&other.tree),
                path: pushed.unwrap_or_default(),
                is_own: false,
            },
        })
    }

    /// A folder of this repository, as the top of a source.
    pub fn own_folder(&self, folder: &str) -> SourceFolder {
        SourceFolder { checkout: Arc::clone(&self.tree), path: folder.into(), is_own: true }
    }

    /// The files of `folder`, with that as their top. It is another tree than its checkout's, as a
    /// clone is another folder.
    pub fn files_in(&self, folder: &SourceFolder) -> Arc<Tree> {
        let SourceFolder { checkout, path: top, .. } = folder;
        let subtrees = self.memo::<Subtrees>();
        let mut subtrees = subtrees.0.lock().expect("no thread panics while it holds the lock");
        let cut = || {
            let files = checkout.below(top);
            let files =
                files.filter_map(|(name, file)| Some((path::below(top, name)?, file.clone())));
            Arc::new(files.collect::<Tree>())
        };
        let key = (Arc::as_ptr(checkout).addr(), top.clone());
        Arc::clone(subtrees.entry(key).or_insert_with(cut))
    }

    /// The file that origins call `name`, here or in another checkout.
    pub fn file_named(&self, name: &str) -> Option<&Arc<File>> {
        let mut others = self.sources.others();
        let in_another = || others.find_map(|it| it.tree.file(path::below(&it.name, name)?));
        self.tree.file(name).or_else(in_another)
    }

    /// The folders of other checkouts, as origins name them. Nothing may be written there.
    pub fn other_checkouts(&self) -> Vec<String> {
        self.sources.others().map(|other| other.name.clone()).collect()
    }

    /// The names that have matched no source so far. With an entry, those of `groundup.toml` may be
    /// meant for another cluster.
    pub fn unmatched_sources(&self) -> Vec<Unseen> {
        let unused = self.sources.0.iter().filter(|given| !given.is_used.load(Ordering::Relaxed));
        let unseen = |given: &Given| {
            let origin = given.listed.as_ref().map_or_else(Origin::default, |_| config::origin());
            Unseen::new(
                Part::GivenFolder(given.name.as_str().into()),
                Obstacle::NoSuchSource,
                &origin,
            )
        };
        unused.filter(|given| given.listed.is_none() || self.entry.is_none()).map(unseen).collect()
    }
}
