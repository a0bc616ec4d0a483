//! Which of a checkout's branches and tags a source follows. Nothing is fetched.

use crate::checkout::text;
use crate::{Checkout, GitReference, Remote, Result, address};

const USUAL_DEFAULT_BRANCHES: [&str; 2] = ["main", "master"];

impl Checkout {
    /// The ref or commit here that stands for `reference` of the repository whose URL `is_wanted`
    /// accepts. A remote-tracking branch wins over a local one. `None` if the checkout lacks it.
    pub fn resolve(
        &self,
        reference: &GitReference,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let listing = text(self.git().args(["for-each-ref", "--format=%(refname)"]))?;
        let refs: Vec<&str> = listing.lines().collect();
        let existing = |name: String| refs.contains(&name.as_str()).then_some(name);
        let below = |folder| refs.iter().filter_map(move |name| name.strip_prefix(folder));

        // A fork's branch says nothing of the repository that it was forked from.
        let (wanted, others): (Vec<Remote>, Vec<Remote>) =
            self.remotes().into_iter().partition(|remote| is_wanted(&remote.url));
        let mut remotes = if wanted.is_empty() { others } else { wanted };
        remotes.sort_by_key(|remote| remote.name != "origin");
        let tracking = |branch: &str| {
            remotes
                .iter()
                .find_map(|remote| existing(format!("refs/remotes/{}/{branch}", remote.name)))
        };
        let local = |branch: &str| existing(format!("refs/heads/{branch}"));
        let usual = |find: &dyn Fn(&str) -> Option<String>| {
            USUAL_DEFAULT_BRANCHES.into_iter().find_map(find)
        };
        // With no remote, the names of branches need not be those of the server.
        let stand_in = || match below("refs/heads/").collect::<Vec<_>>()[..] {
            _ if !remotes.is_empty() => None,
            [only] => local(only),
            _ => usual(&local),
        };
        let branch = |name: &str| tracking(name).or_else(|| local(name)).or_else(stand_in);

        Ok(match reference {
            GitReference::Default => tracking("HEAD")
                .or_else(|| usual(&tracking))
                .or_else(|| usual(&local))
                .or_else(stand_in),
            GitReference::Branch(name) => branch(name),
            GitReference::Tag(name) => existing(format!("refs/tags/{name}")),
            GitReference::Semver(range) => {
                let highest = address::highest(below("refs/tags/"), &address::range(range)?);
                highest.ok().map(|tag| format!("refs/tags/{tag}"))
            }
            GitReference::Name(name) => match name.strip_prefix("refs/heads/") {
                Some(name) => branch(name),
                None if name.starts_with("refs/") => existing(name.clone()),
                None => existing(format!("refs/tags/{name}")).or_else(|| branch(name)),
            },
            GitReference::Commit(hash) => Some(hash.clone()),
        })
    }
}
