//! Files that SOPS has encrypted, and decrypting them through its own binary.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use groundup_manifest::{Dialect, Node, Origin, parse};
use groundup_needs::symbol;

/// Which encrypted files are decrypted as they are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Nothing,
    /// Those without which the objects cannot even be named.
    ForNames,
    All,
}

/// Decrypts files, and remembers which.
#[derive(Clone)]
pub(crate) struct Decryptor {
    extent: Extent,
    decrypted: Arc<Mutex<BTreeSet<String>>>,
}

impl Decryptor {
    pub(crate) fn new(extent: Extent) -> Self {
        Self { extent, decrypted: Arc::default() }
    }

    /// `content` in the clear, if it is to be. The file is `name` in reports, and `path` on disk.
    pub(crate) fn open(&self, name: &str, path: &Path, content: Vec<u8>) -> io::Result<Vec<u8>> {
        if !str::from_utf8(&content).is_ok_and(|text| self.covers(text)) {
            return Ok(content);
        }
        let refusal =
            |cause: &str| io::Error::other(format!("it is encrypted with SOPS, and {cause}"));
        let mut sops = Command::new("sops");
        // The path is absolute, and so cannot be taken for an option.
        let output = sops.arg("--decrypt").arg(path).stdin(Stdio::null()).output();
        let output = output.map_err(|error| refusal(&format!("`sops` cannot be run: {error}")))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(refusal(&format!(
                "`sops` failed: {}",
                said.lines().next().unwrap_or_default()
            )));
        }
        self.names().insert(name.into());
        Ok(output.stdout)
    }

    /// Whether any value of `node` came from a file that was decrypted.
    pub(crate) fn touched(&self, node: &Node) -> bool {
        let names = self.names();
        let from_there = |it: &Node| it.origin.file().is_some_and(|file| names.contains(file));
        !names.is_empty() && node.find(&from_there).is_some()
    }

    fn names(&self) -> std::sync::MutexGuard<'_, BTreeSet<String>> {
        self.decrypted.lock().expect("no thread panics while it holds the lock")
    }

    fn covers(&self, text: &str) -> bool {
        if self.extent == Extent::Nothing || !text.contains("ENC[AES256_GCM,") {
            return false;
        }
        let is_wanted = |document: &Node| {
            let (kind, name) = (document["kind"].text(), document.at("metadata.name").text());
            let is_named =
                [kind, name].iter().all(|it| !it.is_empty() && !symbol::is_encrypted(it));
            // An operator's own kind for such files is meant to arrive encrypted.
            is_encrypted(document)
                && !kind.contains("Sops")
                && (self.extent == Extent::All || !is_named)
        };
        let documents = parse(text, &Origin::default(), Dialect::Kubectl).unwrap_or_default();
        documents.iter().any(is_wanted)
            || text.lines().any(|line| line.starts_with("sops_mac=") || line == "[sops]")
    }
}

fn is_encrypted(document: &Node) -> bool {
    document["sops"].get("mac").is_some()
}
