//! What is shared while one program is evaluated: its files, and the limits on its work.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use groundup_manifest::{Dialect, Node, Tree, parse_embedded, path};

use super::lines::{self, Lines};
use super::unknown;
use crate::Effect;
use crate::scripts::{from_top, in_checkout};

/// The work that one program may take, in values that are computed or copied.
const FUEL: usize = 1_000_000;
const BYTES_PER_VALUE: usize = 16;
/// How deep a value may be, and how deep expressions may call on each other.
const MAX_DEPTH: usize = 80;
const DEFERRED: &str = "deferred_manifests_";

pub(super) struct Run<'a> {
    pub(super) tree: &'a Tree,
    /// The folder that relative paths start from.
    pub(super) folder: &'a str,
    pub(super) lines: Lines,
    /// Something was left out that may write to the cluster.
    pub(super) is_partial: Cell<bool>,
    /// How many expressions Terraform would have refused so far, for `try` and `can`.
    pub(super) faults: Cell<usize>,
    fuel: Cell<usize>,
    depth: Cell<usize>,
    encoded: RefCell<BTreeMap<String, Node>>,
    deferred: RefCell<Vec<Vec<Effect>>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(tree: &'a Tree, folder: &'a str) -> Self {
        Self {
            tree,
            folder,
            lines: Lines::default(),
            is_partial: Cell::default(),
            faults: Cell::default(),
            fuel: FUEL.into(),
            depth: Cell::default(),
            encoded: RefCell::default(),
            deferred: RefCell::default(),
        }
    }

    /// Takes the fuel for so many values, if there is enough.
    pub(super) fn spend(&self, values: usize) -> Option<()> {
        let left = self.fuel.get().checked_sub(values);
        self.fuel.set(left.unwrap_or(0));
        self.within_limit(left.is_some())
    }

    pub(super) fn spend_bytes(&self, bytes: usize) -> Option<()> {
        self.spend(1 + bytes / BYTES_PER_VALUE)
    }

    /// Takes the fuel for all of `value`. Its parts are shared, so it may be far larger than its making.
    pub(super) fn spend_on(&self, value: &Node) -> Option<()> {
        self.nested(|| {
            let keys: usize = value.entries().map(|(key, _)| key.len()).sum();
            self.spend_bytes(value.text().len() + keys)?;
            lines::children(value).try_for_each(|child| self.spend_on(child))
        })
    }

    /// Does `work` one level deeper, unless that is too deep.
    pub(super) fn nested<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        self.within_limit(self.depth.get() < MAX_DEPTH)?;
        self.spend(1)?;
        self.depth.update(|depth| depth + 1);
        let result = work();
        self.depth.update(|depth| depth - 1);
        result
    }

    pub(super) fn within_limit(&self, is_within: bool) -> Option<()> {
        self.is_partial.update(|is_partial| is_partial || !is_within);
        is_within.then_some(())
    }

    /// The path from the top of the repository.
    pub(super) fn path(&self, written: &str) -> Option<String> {
        match from_top(written) {
            inside if inside != written => path::join("", inside),
            _ => path::join(self.folder, written),
        }
    }

    /// The path as a shell is given it, whichever folder that is in.
    pub(super) fn absolute(&self, written: &str) -> String {
        let is_elsewhere = written.starts_with(['/', '~']) || unknown::starts(written);
        self.path(written).filter(|_| !is_elsewhere).map_or(written.into(), |it| in_checkout(&it))
    }

    /// The text of a file of the repository.
    pub(super) fn file(&self, written: &str) -> Option<Node> {
        let file = self.tree.file(&self.path(written)?)?;
        let text = file.text().ok()?;
        self.spend_bytes(text.len())?;
        Some(lines::verbatim(&text.replace("\r\n", "\n"), file.origin()))
    }

    /// The YAML documents of `string`. A line that is all unknown is left out if it gets in the way.
    pub(super) fn documents(&self, string: &Node) -> Option<Vec<Node>> {
        self.spend_bytes(string.text().len())?;
        let documents = parse_embedded(string, Dialect::Kubectl).ok().or_else(|| {
            let lines = string.text().lines();
            let known =
                lines.map(|line| if unknown::whole(line.trim()).is_some() { "" } else { line });
            let known = lines::rewritten(string, &known.collect::<Vec<_>>().join("\n"));
            parse_embedded(&known, Dialect::Kubectl).ok()
        })?;
        documents.iter().try_for_each(|document| self.spend_on(document))?;
        Some(documents)
    }

    /// `string` in base 64. It is remembered, so that decoding gives back its places too.
    pub(super) fn encode(&self, string: &Node) -> String {
        let encoded = BASE64_STANDARD.encode(unknown::as_symbols(string.text()));
        self.encoded.borrow_mut().insert(encoded.clone(), string.clone());
        encoded
    }

    /// What [`Self::encode`] made `text` of.
    pub(super) fn before_encoding(&self, text: &str) -> Option<Node> {
        self.encoded.borrow().get(text.trim()).cloned()
    }

    pub(super) fn decode(&self, string: &Node) -> Option<Node> {
        self.before_encoding(string.text()).or_else(|| {
            let text: String = string.text().split_whitespace().collect();
            let text = String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?;
            Some(Node::string(text, &string.origin))
        })
    }

    /// The name of an unknown text, such as a download, that has these `effects` if it is applied.
    pub(super) fn defer(&self, effects: Vec<Effect>) -> String {
        let mut deferred = self.deferred.borrow_mut();
        deferred.push(effects);
        format!("{DEFERRED}{}", deferred.len() - 1)
    }

    /// The effects of applying the unknown value `name`, which may be a part of what was deferred.
    pub(super) fn deferred(&self, name: &str) -> Option<Vec<Effect>> {
        let index: usize = name.strip_prefix(DEFERRED)?.split('_').next()?.parse().ok()?;
        self.deferred.borrow().get(index).cloned()
    }
}

/// `file` as seen from `folder`.
pub(super) fn relative(folder: &str, file: &str) -> String {
    match path::below(folder, file) {
        Some(rest) => rest.into(),
        None => format!("../{}", relative(path::parent(folder), file)),
    }
}
