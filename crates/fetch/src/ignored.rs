//! The folders of a checkout that Git ignores, which are no part of the repository.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ignore::{IncrementalIgnore, WalkBuilder};

use crate::Checkout;

/// Tells a walk below one folder which folders to leave out.
pub struct Ignored {
    /// The folder, as it was named and with no link in its path.
    start: (PathBuf, PathBuf),
    /// Outside a checkout, nothing is ignored.
    rules: Option<IncrementalIgnore>,
    /// Ignored folders that are read whole, and the ways to those.
    wanted: Vec<PathBuf>,
    tracked: BTreeMap<Checkout, BTreeSet<PathBuf>>,
}

impl Ignored {
    /// For a walk from `start`. That is read even if Git ignores it, since someone named it.
    pub fn below(start: &Path) -> Self {
        let real = start.canonicalize().unwrap_or_default();
        let mut rules = Checkout::around(start).map(|checkout| rules(checkout.top()));
        if rules.as_mut().is_some_and(|rules| matches(rules, &real)) {
            rules = Some(self::rules(&real));
        }
        Self { start: (start.into(), real), rules, wanted: Vec::new(), tracked: BTreeMap::new() }
    }

    /// Has the file or folder at `path`, from the start, read even if Git ignores it.
    pub fn except(&mut self, path: &str) {
        let path: PathBuf = self.start.1.join(path).components().collect();
        if self.rules.as_mut().is_some_and(|rules| matches(rules, &path)) {
            self.wanted.push(path);
        }
    }

    /// Whether to leave out `folder`, whose path begins with the start as it was named.
    pub fn skips(&mut self, folder: &Path) -> bool {
        let (Some(rules), Ok(below)) = (&mut self.rules, folder.strip_prefix(&self.start.0)) else {
            return false;
        };
        let folder = self.start.1.join(below);
        if !matches(rules, &folder) {
            return false;
        }
        // Flux and Argo CD download a chart's dependencies themselves, so these stand in for that.
        if folder.ends_with("charts") && folder.with_file_name("Chart.yaml").is_file() {
            self.wanted.push(folder.clone());
        }
        let is_on_the_way = |path: &PathBuf| path.starts_with(&folder) || folder.starts_with(path);
        !self.wanted.iter().any(is_on_the_way) && !self.holds_tracked_files(&folder)
    }

    /// No rule applies to a file that was added in spite of it, or before it was written.
    fn holds_tracked_files(&mut self, folder: &Path) -> bool {
        let Some(checkout) = folder.parent().and_then(Checkout::around) else { return false };
        let Ok(below) = folder.strip_prefix(checkout.top()) else { return false };
        let tracked = self.tracked.entry(checkout).or_insert_with_key(|checkout| {
            checkout.tracked_files().into_iter().flatten().collect()
        });
        tracked.range(below.to_owned()..).next().is_some_and(|file| file.starts_with(below))
    }
}

/// Git's rules at and below `root`. Those of the folders above it do not count.
fn rules(root: &Path) -> IncrementalIgnore {
    let mut walk = WalkBuilder::new(root);
    walk.hidden(false).ignore(false).parents(false).require_git(root.join(".git").exists());
    walk.current_dir(root).build_matchers().swap_remove(0)
}

fn matches(rules: &mut IncrementalIgnore, folder: &Path) -> bool {
    let below = folder.strip_prefix(rules.root()).ok().filter(|it| !it.as_os_str().is_empty());
    below.is_some_and(|below| {
        // A rule such as `cache/*`, or a `.gitignore` of `*`, names no folder and takes all in it.
        let mut any_files = ["any name", "any name.yaml"].iter().map(|name| below.join(name));
        rules.matched(below, true).is_ignore()
            || any_files.all(|file| rules.matched(file, false).is_ignore())
    })
}
