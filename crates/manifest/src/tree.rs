//! A set of files, each read and parsed at most once.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use crate::{Dialect, Error, Node, Origin, parse};

type Loader = Box<dyn Fn() -> io::Result<Vec<u8>> + Send + Sync>;

/// One file. It keeps its name in the repository, at whatever path a [`Tree`] holds it.
pub struct File {
    start: Origin,
    load: Loader,
    bytes: OnceLock<Result<Vec<u8>, Error>>,
    documents: OnceLock<Result<Vec<Node>, Error>>,
}

impl File {
    /// A file that `load` reads when it is first needed.
    pub fn lazy(
        name: &str,
        load: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            start: Origin::new(name, 1),
            load: Box::new(load),
            bytes: OnceLock::new(),
            documents: OnceLock::new(),
        })
    }

    /// A file held in memory.
    pub fn new(name: &str, content: impl Into<Vec<u8>>) -> Arc<Self> {
        let content = content.into();
        Self::lazy(name, move || Ok(content.clone()))
    }

    /// Its first line.
    pub fn origin(&self) -> &Origin {
        &self.start
    }

    /// Its content.
    pub fn bytes(&self) -> Result<&[u8], Error> {
        let unreadable = |error| Error::new(&self.start, format!("cannot read the file: {error}"));
        self.bytes
            .get_or_init(|| (self.load)().map_err(unreadable))
            .as_deref()
            .map_err(Error::clone)
    }

    /// Its content as text, without a byte order mark.
    pub fn text(&self) -> Result<&str, Error> {
        let text = str::from_utf8(self.bytes()?)
            .map_err(|error| Error::new(&self.start, format!("the file is not UTF-8: {error}")))?;
        Ok(text.trim_start_matches('\u{FEFF}'))
    }

    /// Its text as a shell or `make` takes it, to which a byte that is not UTF-8 is no fault.
    pub fn lossy_text(&self) -> Cow<'_, str> {
        let bytes = self.bytes().unwrap_or_default();
        String::from_utf8_lossy(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes))
    }

    /// Whether git-crypt has encrypted it, and the checkout is locked.
    pub fn is_locked(&self) -> bool {
        self.bytes().is_ok_and(|bytes| bytes.starts_with(b"\0GITCRYPT\0"))
    }

    /// Its documents, as kustomize reads them.
    pub fn documents(&self) -> Result<&[Node], Error> {
        let parsed = || parse(self.text()?, &self.start, Dialect::Kustomize);
        self.documents.get_or_init(parsed).as_deref().map_err(Error::clone)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.start.file()).finish()
    }
}

/// Files by [path](crate::path): a checkout, or an artifact cut from one. As in Git, a folder
/// exists only if it holds a file.
#[derive(Clone, Debug, Default)]
pub struct Tree(BTreeMap<String, Arc<File>>);

impl Tree {
    /// The file at `path`.
    pub fn file(&self, path: &str) -> Option<&Arc<File>> {
        self.0.get(path)
    }

    /// Whether `path` is a folder. The root always is.
    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || self.below(path).next().is_some()
    }

    /// Every file at any depth below `folder`, with its whole path, sorted by that path.
    pub fn below<'a>(
        &'a self,
        folder: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Arc<File>)> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.0
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded))
            .take_while(move |(path, _)| path.starts_with(&prefix))
            .map(|(path, file)| (path.as_str(), file))
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Arc<File>)> {
        self.below("")
    }

    /// Takes away the file at `path`, if there is one.
    pub fn remove(&mut self, path: &str) {
        self.0.remove(path);
    }

    /// Adds a file, or replaces the one at `path`.
    pub fn insert(&mut self, path: impl Into<String>, file: Arc<File>) {
        self.0.insert(path.into(), file);
    }
}

impl<P: Into<String>> FromIterator<(P, Arc<File>)> for Tree {
    fn from_iter<I: IntoIterator<Item = (P, Arc<File>)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, file)| (path.into(), file)).collect())
    }
}
