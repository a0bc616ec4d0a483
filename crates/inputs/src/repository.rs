//! A checkout, and all that its clusters share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use groundup_helm::Helm;
use groundup_manifest::{File, Origin, Tree};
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
}

impl<'a> Repository<'a> {
    pub(crate) fn open(path: &Path, options: &'a Options) -> Result<Self, Failure> {
        let file = path.file_name().filter(|_| path.is_file());
        let folder = if file.is_some() { path.with_file_name(".") } else { path.to_owned() };
        // A lone file may lie in a folder that is huge, and has nothing to do with it.
        let alone = file.is_some() && !folder.join(config::FILE_NAME).exists();
        let read = || if alone { Ok(Tree::default()) } else { crate::read_tree(&folder) };
        let (tree, catalogue) = rayon::join(read, Catalogue::built_in);
        let (tree, mut catalogue) = (tree?, catalogue?);
        let config = Config::read(&tree)?;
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

    /// A place that stands for a whole folder: its kustomization, or else its first manifest.
    pub(crate) fn place_of(&self, folder: &str) -> Origin {
        let first = || self.tree.below(folder).map(|(_, file)| file).next();
        let file = groundup_kustomize::kustomization_file(&self.tree, folder).or_else(first);
        file.map(|file| file.origin().clone()).unwrap_or_default()
    }
}
