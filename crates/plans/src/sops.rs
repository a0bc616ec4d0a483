//! Files that SOPS has encrypted, and decrypting them through its own binary.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_catalogue::symbol;
use groundup_manifest::{Dialect, Error, Node, Object, Origin, parse};

/// What each value that SOPS has encrypted starts with.
const CIPHERTEXT: &str = "ENC[AES256_GCM,";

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
    /// A file that a real run would decrypt was read as it is.
    has_skipped: Arc<AtomicBool>,
}

impl Decryptor {
    pub(crate) fn new(extent: Extent) -> Self {
        Self { extent, decrypted: Arc::default(), has_skipped: Arc::default() }
    }

    /// `content` in the clear, if it is to be. The file is `name` in reports, and `path` on disk.
    pub(crate) fn open(&self, name: &str, path: &Path, content: Vec<u8>) -> io::Result<Vec<u8>> {
        if !str::from_utf8(&content).is_ok_and(|text| self.covers(text)) {
            if self.extent != Extent::All && str::from_utf8(&content).is_ok_and(is_sops_file) {
                self.has_skipped.store(true, Ordering::Relaxed);
            }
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
        let from_there = |node: &Node| node.origin.file().is_some_and(|file| names.contains(file));
        !names.is_empty() && node.find(&from_there).is_some()
    }

    /// The error, if `object` would be written with ciphertext in place of a value.
    pub(crate) fn stray_ciphertext(&self, object: &Object) -> Option<Error> {
        // Until all is decrypted, any ciphertext may have come from a file that is whole.
        let may_be_whole = self.has_skipped.load(Ordering::Relaxed) || object.get("sops").is_some();
        if (self.extent != Extent::All && may_be_whole)
            || (object.kind().contains("Sops") && is_encrypted(object))
        {
            return None;
        }
        // A value may be a whole encrypted file, for a program to decrypt.
        let is_stray = |text: &str| has_ciphertext(text) && !is_sops_file(text);
        let is_encoded_stray = |value: &&Node| {
            let encoded: String = value.text().split_ascii_whitespace().collect();
            STANDARD.decode(encoded).is_ok_and(|bytes| is_stray(&String::from_utf8_lossy(&bytes)))
        };
        let encoded = &object[if object.is("", "Secret") { "data" } else { "binaryData" }];
        let value = object
            .find(&|value| is_stray(value.text()))
            .or_else(|| encoded.leaves().find(is_encoded_stray))?;
        let message = format!(
            "{} holds SOPS ciphertext that cannot be decrypted; restore the `sops:` block of its file",
            object.id()
        );
        Some(Error::new(value.origin.or(object.place()), message))
    }

    fn names(&self) -> std::sync::MutexGuard<'_, BTreeSet<String>> {
        self.decrypted.lock().expect("no thread panics while it holds the lock")
    }

    fn covers(&self, text: &str) -> bool {
        if self.extent == Extent::Nothing || !text.contains(CIPHERTEXT) {
            return false;
        }
        let is_wanted = |document: &Node| {
            let (kind, name) = (document["kind"].text(), document.at("metadata.name").text());
            let is_named =
                [kind, name].iter().all(|text| !text.is_empty() && !symbol::is_encrypted(text));
            // An operator's own kind for such files is meant to arrive encrypted.
            is_encrypted(document)
                && !kind.contains("Sops")
                && (self.extent == Extent::All || !is_named)
        };
        let documents = parse(text, &Origin::default(), Dialect::Kubectl).unwrap_or_default();
        documents.iter().any(is_wanted) || has_flat_metadata(text)
    }
}

fn is_encrypted(document: &Node) -> bool {
    document["sops"].get("mac").is_some()
}

/// Whether `text` is an encrypted file, with the metadata that decrypting takes.
fn is_sops_file(text: &str) -> bool {
    let documents = || parse(text, &Origin::default(), Dialect::Kubectl).unwrap_or_default();
    text.contains(CIPHERTEXT) && (has_flat_metadata(text) || documents().iter().any(is_encrypted))
}

/// As in a dotenv or INI file.
fn has_flat_metadata(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("sops_mac=") || line == "[sops]")
}

/// Whether `text` holds a whole encrypted value, and does not merely mention the format.
fn has_ciphertext(text: &str) -> bool {
    text.split(CIPHERTEXT)
        .skip(1)
        .filter_map(|rest| rest.split_once(']'))
        .any(|(fields, _)| fields.starts_with("data:") && fields.contains(",type:"))
}
