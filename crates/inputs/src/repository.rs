//! A checkout, and all that its clusters share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use groundup_fetch::{Checkout, Remote};
use groundup_helm::Helm;
use groundup_manifest::{File, Origin, Tree, path};
use groundup_needs::Catalogue;

use crate::argo::Renders;
use crate::config::{self, Config};
use crate::flux::Shared;
use crate::remote::Remotes;
use crate::{Failure, Options};

/// What stands in for files, by their names from the folder. `None` is a file that is deleted.
pub(crate) type Overlay = BTreeMap<String, Option<Arc<str>>>;

#[derive(Clone)]
pub(crate) struct Repository<'a> {
    /// The folder that was named, or that holds the file that was.
    pub folder: PathBuf,
    /// Where to start in it, if the user said.
    pub entry: Option<String>,
    pub tree: Arc<Tree>,
    pub options: &'a Options,
    pub config: Arc<Config>,
    pub catalogue: Arc<Catalogue>,
    pub remotes: Arc<Remotes<'a>>,
    pub overlay: Overlay,
    pub shared: Arc<Shared>,
    pub renders: Arc<Renders>,
    helm: Arc<OnceLock<Helm>>,
    git_remotes: Arc<OnceLock<Vec<Remote>>>,
}

impl<'a> Repository<'a> {
    pub(crate) fn open(path: &Path, options: &'a Options) -> Result<Self, Failure> {
        let file = path.file_name().filter(|_| path.is_file());
        let folder = if file.is_some() { path.with_file_name(".") } else { path.to_owned() };
        // A lone file may lie in a folder that is huge, and has nothing to do with it.
        let alone = file.is_some() && !folder.join(config::FILE_NAME).exists();
        let entry = options.entry.as_deref();
        let read = || match alone {
            true => Ok(Tree::default()),
            false => crate::read_tree(&folder, entry.as_slice()),
        };
        let (tree, catalogue) = rayon::join(read, Catalogue::built_in);
        let (mut tree, mut catalogue) = (tree?, catalogue?);
        if tree.file(config::FILE_NAME).is_none()
            && folder.join(config::FILE_NAME).symlink_metadata().is_ok()
        {
            return Err(config::error("it must be a regular file, and no symbolic link").into());
        }
        let config = Config::read(&tree)?;
        let (baseline, clusters) = (&config.baseline, config.clusters.iter().map(|it| &it.entry));
        let named = [&config.catalogue, &baseline.manifests, &baseline.helmfiles];
        let named: Vec<&str> =
            named.into_iter().flatten().chain(clusters).map(|it| &**it).collect();
        let is_read = |path: &str| tree.is_folder(path) || tree.file(path).is_some();
        if !named.iter().filter_map(|it| path::join("", it)).all(|it| is_read(&it)) {
            tree = crate::read_tree(&folder, &[&named, entry.as_slice()].concat())?;
        }
        for listed in &config.catalogue {
            for file in config::yaml_files(&tree, listed)? {
                catalogue.add(file.text()?, file.origin())?;
            }
        }
        let remotes = Remotes::new(options);
        Ok(Self {
            folder,
            entry: file.map(|it| it.to_string_lossy().into()).or_else(|| options.entry.clone()),
            tree: Arc::new(tree),
            options,
            config: config.into(),
            catalogue: catalogue.into(),
            remotes: remotes.into(),
            overlay: Overlay::new(),
            shared: Arc::default(),
            renders: Arc::default(),
            helm: Arc::default(),
            git_remotes: Arc::default(),
        })
    }

    /// The same repository, with some files changed. The others are not read or parsed again.
    pub(crate) fn with_overlay(&self, overlay: Overlay) -> Self {
        let mut tree = Arc::clone(&self.tree);
        for (name, content) in &overlay {
            match content {
                Some(content) => {
                    Arc::make_mut(&mut tree).insert(name, File::new(name, content.as_bytes()))
                }
                None => Arc::make_mut(&mut tree).remove(name),
            }
        }
        Self { tree, overlay, shared: Arc::default(), ..self.clone() }
    }

    pub(crate) fn helm(&self) -> &Helm {
        self.helm.get_or_init(|| crate::helm(&self.options.cache))
    }

    /// The checkout's remotes, if the folder is the top of one.
    pub(crate) fn git_remotes(&self) -> &[Remote] {
        let ask = || Checkout::at(&self.folder).map(|it| it.remotes()).unwrap_or_default();
        self.git_remotes.get_or_init(ask)
    }

    /// A place that stands for a whole folder: its kustomization, or else its first manifest.
    pub(crate) fn place_of(&self, folder: &str) -> Origin {
        let first = || self.tree.below(folder).map(|(_, file)| file).next();
        let file = groundup_kustomize::kustomization_file(&self.tree, folder).or_else(first);
        file.map(|file| file.origin().clone()).unwrap_or_default()
    }
}
