//! A checkout, and all that its clusters share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use groundup_helm::Helm;
use groundup_manifest::{Origin, Tree};
use groundup_needs::Catalogue;

use crate::config::{self, Config};
use crate::remote::Remotes;
use crate::{Failure, Options};

pub(crate) struct Repository<'a> {
    /// The folder that was named, or that holds the file that was.
    pub folder: PathBuf,
    /// Where to start in it, if the user said.
    pub entry: Option<String>,
    pub tree: Arc<Tree>,
    pub options: &'a Options,
    pub config: Config,
    pub catalogue: Catalogue,
    pub remotes: Remotes<'a>,
    helm: OnceLock<Helm>,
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
            config,
            catalogue,
            remotes,
            helm: OnceLock::new(),
        })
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
