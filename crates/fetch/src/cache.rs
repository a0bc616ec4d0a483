//! The cache on disk.
//!
//! `trees/` holds folders that are named after their content and never change. `names/` holds, for
//! each thing wanted, the name of its folder. Both are written by renaming, so there are no locks,
//! and a refresh leaves alone the files that another process is reading.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use groundup_manifest::Tree;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::folder::read_named;
use crate::job::Job;
use crate::staging::Staging;
use crate::{FetchError, Limits, Result, Wanted, chart, git, http, oci, read_folder};

/// Remote things, kept in a folder that several processes may share.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    helm: PathBuf,
    limits: Limits,
}

impl Cache {
    /// The cache in `folder`, which the first fetch creates.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, helm: "helm".into(), limits: Limits::default() }
    }

    /// Runs this `helm`, not the one on `PATH`.
    pub fn with_helm(self, helm: PathBuf) -> Self {
        Self { helm, ..self }
    }

    /// Replaces the default limits.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// What was last fetched for `wanted`. A chart's tree has `Chart.yaml` at its root.
    ///
    /// Origins are `<wanted>/<path>`, and for a [`Wanted::File`] its URL.
    pub fn get(&self, wanted: &Wanted) -> Option<Tree> {
        let content = fs::read_to_string(self.name_file(wanted)).ok()?;
        let is_whole = hex::decode(&content).is_ok_and(|hash| hash.len() == Sha256::output_size());
        is_whole.then(|| self.read(&content, wanted).ok())?
    }

    /// Fetches `wanted`, unless the cache has it and it is pinned by a digest, a commit or a whole
    /// version. After a failure, [`get`](Self::get) still gives what it gave before.
    pub fn fetch(&self, wanted: &Wanted) -> std::result::Result<Tree, FetchError> {
        if let Some(tree) = wanted.exposed().is_pinned().then(|| self.get(wanted)).flatten() {
            return Ok(tree);
        }
        for part in ["names", "trees", "scratch"].map(|part| self.folder.join(part)) {
            fs::create_dir_all(&part).map_err(|error| {
                FetchError::new(format!("cannot create {}: {error}", part.display()))
            })?;
        }
        let job = Job::start(&self.folder.join("scratch"), self.limits)?;
        let mut staging = Staging::new(&job)?;
        let downloaded = self.download(&wanted.exposed(), &job, &mut staging);
        downloaded.map_err(|error| error.without_values_of(wanted))?;
        let content = staging.move_into(&self.folder.join("trees"))?;

        let mut name_file = NamedTempFile::new_in(job.folder())?;
        name_file.write_all(content.as_bytes())?;
        name_file.persist(self.name_file(wanted)).map_err(|failure| failure.error)?;
        self.read(&content, wanted)
    }

    fn download(&self, wanted: &Wanted, job: &Job, into: &mut Staging) -> Result<()> {
        let helm = chart::Helm { program: &self.helm, job };
        match wanted {
            Wanted::Chart { repository, name, version, insecure } => {
                into.add_chart(helm.pull(repository, name, version, *insecure)?)
            }
            Wanted::Oci { url, reference, insecure } => {
                match oci::pull(url, reference, *insecure, job, into) {
                    // Helm has the user's logins, but can pull only charts.
                    Err(error) if error.needs_login => {
                        into.add_chart(helm.pull_artifact(url, reference, *insecure)?)
                    }
                    outcome => outcome,
                }
            }
            Wanted::Git { url, reference } => into.add_tar(git::archive(url, reference, job)?),
            Wanted::File { url } => into.add_file(http::file_name(url), http::download(url, job)?),
        }
    }

    fn name_file(&self, wanted: &Wanted) -> PathBuf {
        // `Display` would not do: it drops the query, and shows a tag and a branch alike.
        self.folder
            .join("names")
            .join(hex::encode(Sha256::digest(format!("{:?}", wanted.exposed()))))
    }

    fn read(&self, content: &str, wanted: &Wanted) -> Result<Tree> {
        let root = self.folder.join("trees").join(content);
        Ok(match wanted {
            Wanted::File { .. } => read_named(&root, |_| wanted.to_string())?,
            _ => read_folder(&root, &wanted.to_string())?,
        })
    }
}
