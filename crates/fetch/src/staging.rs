//! A tree on its way into the cache. Whatever is fetched is written here and nowhere else.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};

use flate2::read::GzDecoder;
use sha2::{Digest, Sha256};

use crate::job::Job;
use crate::{FetchError, Limits, Result};

const STAGED: &str = "staged";

pub(crate) struct Staging {
    folder: PathBuf,
    left: Limits,
    /// Of every path and its content, in the order added.
    hash: Sha256,
}

impl Staging {
    /// The tree is kept in the folder of `job`, and goes with that unless it is moved.
    pub(crate) fn new(job: &Job) -> Result<Self> {
        let (folder, limits) = (job.folder().join(STAGED), job.limits);
        // A private repository's files are for their owner alone.
        fs::DirBuilder::new().mode(0o700).create(&folder)?;
        Ok(Self { folder, left: limits, hash: Sha256::new() })
    }

    /// Adds a packaged chart, without the folder that wraps it.
    pub(crate) fn add_chart(&mut self, package: impl Read) -> Result<()> {
        self.unpack(GzDecoder::new(package), 1)?;
        if !self.folder.join("Chart.yaml").is_file() {
            return Err(FetchError::new("the package has no Chart.yaml"));
        }
        Ok(())
    }

    pub(crate) fn add_tar(&mut self, archive: impl Read) -> Result<()> {
        self.unpack(archive, 0)
    }

    /// Takes regular files only. With no link on disk, no path can lead out through one.
    fn unpack(&mut self, archive: impl Read, wrappers: usize) -> Result<()> {
        let mut archive = tar::Archive::new(archive.take(self.left.bytes));
        let outcome = archive.entries()?.try_for_each(|entry| {
            let entry = entry?;
            if !entry.header().entry_type().is_file() {
                return Ok(());
            }
            let path: PathBuf = inside(&entry.path()?)?.iter().skip(wrappers).collect();
            // As on macOS, where a chart's folder has a `._` twin.
            if path.as_os_str().is_empty() { Ok(()) } else { self.add_file(path, entry) }
        });
        if archive.into_inner().limit() == 0 { Err(FetchError::too_large()) } else { outcome }
    }

    pub(crate) fn add_file(&mut self, path: impl AsRef<Path>, content: impl Read) -> Result<()> {
        let path = inside(path.as_ref())?;
        let on_disk = self.folder.join(&path);
        let new_entries = on_disk.ancestors().take_while(|path| !path.exists()).count();
        self.left.files = self.left.files.checked_sub(new_entries).ok_or_else(too_many_files)?;
        fs::create_dir_all(on_disk.parent().unwrap_or(&self.folder))?;

        let mut content = content.take(self.left.bytes.saturating_add(1));
        let size = io::copy(&mut content, &mut fs::File::create(&on_disk)?)?;
        self.left.bytes = self.left.bytes.checked_sub(size).ok_or_else(FetchError::too_large)?;
        self.hash.update(Sha256::digest(path.as_os_str().as_encoded_bytes()));
        self.hash.update(Sha256::digest(fs::read(on_disk)?));
        Ok(())
    }

    /// Moves the tree to a folder of `trees` that is named after its content, and returns the name.
    pub(crate) fn move_into(self, trees: &Path) -> Result<String> {
        let name = hex::encode(self.hash.finalize());
        let destination = trees.join(&name);
        match fs::rename(&self.folder, &destination) {
            Err(error) if !destination.is_dir() => Err(error.into()),
            _ => Ok(name),
        }
    }
}

fn inside(path: &Path) -> Result<PathBuf> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let name = |part| match part {
        Component::Normal(name) => Ok(name),
        _ => Err(FetchError::new("the archive has a path that leads out of it")),
    };
    parts.map(name).collect()
}

fn too_many_files() -> FetchError {
    FetchError::new("it has too many files")
}
