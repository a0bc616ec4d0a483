//! Results on disk, by the content that they were computed from.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

/// Raise this when the same inputs would give another entry.
const FORMAT: &str = "1";

#[derive(Debug)]
pub(crate) struct Cache(PathBuf);

/// A digest of all that an entry depends on.
#[derive(Clone)]
pub(crate) struct Key(Sha256);

impl Key {
    pub(crate) fn new() -> Self {
        Self(Sha256::new()).with(FORMAT).with(env!("CARGO_PKG_VERSION"))
    }

    pub(crate) fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    fn file_name(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>() + ".json"
    }
}

impl Cache {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// The entry under `key`, computed if it is absent or damaged. Errors are not kept.
    pub(crate) fn get_or_compute<T: Serialize + DeserializeOwned, E>(
        &self,
        key: Key,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let path = self.0.join(key.file_name());
        if let Some(entry) = fs::read(&path).ok().and_then(|b| serde_json::from_slice(&b).ok()) {
            return Ok(entry);
        }
        let entry = compute()?;
        // A cache that cannot be written only costs time.
        _ = self.store(path, &entry);
        Ok(entry)
    }

    fn store(&self, path: PathBuf, entry: &impl Serialize) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        let mut file = NamedTempFile::new_in(&self.0)?;
        file.write_all(&serde_json::to_vec(entry)?)?;
        file.persist(path)?;
        Ok(())
    }
}
