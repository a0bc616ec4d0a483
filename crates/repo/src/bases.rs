//! The remote bases of kustomizations. Some name this very repository, or one that the user gives.

use groundup_fetch::{GitReference, Wanted};
use groundup_kustomize::Remote;
use groundup_manifest::secret::expose;
use groundup_model::Doubt;

use crate::git_url::normalized;
use crate::{ClusterSources, Repository, SourceFolder, SourceName, left_out};

/// What a checkout is taken to be at, if nothing says what the cluster follows.
const USUAL_BRANCHES: [&str; 2] = ["main", "master"];

/// How one cluster knows this repository, beside its Git remotes.
#[derive(Clone, Default, PartialEq)]
pub struct Bases {
    /// Its addresses.
    pub urls: Vec<String>,
    /// The folder that is the top of the repository at those addresses.
    pub top: String,
    /// The revisions that the cluster follows, if they are known.
    pub revisions: Vec<String>,
    /// The cluster's own table of sources.
    pub sources: ClusterSources,
}

/// A file or folder of a Git repository.
struct Address {
    url: String,
    /// Unset for the default branch.
    revision: Option<String>,
    path: String,
}

impl Bases {
    /// The files behind `entry`, as a kustomization spells it. The checkout stands in for another
    /// revision of itself only if that was not fetched.
    pub fn get(&self, repository: &Repository, entry: &str) -> Option<Remote> {
        let fetched = || repository.remotes.base(entry);
        let Some(Address { url, revision, path }) = Address::of(entry) else { return fetched() };
        let name = SourceName { url: &url, ..SourceName::default() };
        let given = repository.given_folder(&self.sources, name);
        let Some(folder) = given.or_else(|| self.own_folder(repository, &url)) else {
            return fetched();
        };
        let tree = repository.files_in(&folder);
        let is_there = tree.is_folder(&path) || tree.file(&path).is_some();
        // A clone has the links and submodules that a tree lacks.
        let may_be_hidden =
            || tree.file(".gitmodules").is_some() || left_out::cause(repository, &path).is_some();
        if !is_there && may_be_hidden() {
            return fetched();
        }
        let pinned = revision.filter(|revision| folder.is_own && !self.follows(revision));
        match pinned.map(|revision| Doubt::OtherRevision(revision.into())) {
            None => Some(Remote { tree, path, doubt: None }),
            doubt => fetched().or_else(|| is_there.then_some(Remote { tree, path, doubt })),
        }
    }

    fn own_folder(&self, repository: &Repository, url: &str) -> Option<SourceFolder> {
        let is_it = |own: &str| normalized(&expose(own)) == normalized(url);
        if repository.git_remotes().iter().any(|remote| is_it(&remote.url)) {
            return Some(repository.own_folder(""));
        }
        self.urls.iter().any(|own| is_it(own)).then(|| repository.own_folder(&self.top))
    }

    fn follows(&self, revision: &str) -> bool {
        let revision = revision.trim_start_matches("refs/heads/");
        revision == "HEAD"
            || self.revisions.iter().any(|followed| expose(followed) == revision)
            || (self.revisions.is_empty() && USUAL_BRANCHES.contains(&revision))
    }
}

impl Address {
    fn of(entry: &str) -> Option<Self> {
        match Wanted::remote_base(entry)? {
            (Wanted::Git { url, reference }, path) => {
                let revision = match reference {
                    GitReference::Name(name) | GitReference::Commit(name) => Some(name),
                    _ => None,
                };
                Some(Self { url, revision, path })
            }
            _ => Self::of_raw_file(entry.split_once("://")?.1.split('?').next()?),
        }
    }

    /// Code hosts serve single files at `repository/raw/revision/path`, and GitHub on a host of its own.
    fn of_raw_file(location: &str) -> Option<Self> {
        let (url, rest) = match location.strip_prefix("raw.githubusercontent.com/") {
            Some(rest) => {
                let (end, _) = rest.match_indices('/').nth(1)?;
                (format!("github.com/{}", &rest[..end]), &rest[end + 1..])
            }
            None => {
                let (url, rest) = location.split_once("/raw/")?;
                (url.trim_end_matches("/-").to_owned(), rest)
            }
        };
        let rest = ["refs/heads/", "refs/tags/", "branch/", "tag/", "commit/"]
            .iter()
            .find_map(|sort| rest.strip_prefix(sort))
            .unwrap_or(rest);
        let (revision, path) = rest.split_once('/')?;
        Some(Self { url, revision: Some(revision.into()), path: path.into() })
    }
}
