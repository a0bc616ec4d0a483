//! The Applications that a repository leaves out on purpose.

use globset::GlobMatcher;
use groundup_manifest::path;

use super::candidate::Candidate;
use super::flaws::Flaw;
use super::holders::Holders;
use crate::load::{LoadedUnit, glob};
use crate::spec::{SetSpec, Source};

/// Where a unit picks some files and passes over the rest.
pub(super) enum Filter {
    /// A source with `include` or `exclude` reads this folder.
    Folder { folder: String, recurse: bool },
    /// A Git generator excludes these paths.
    Excluded(GlobMatcher),
}

impl Filter {
    pub(super) fn all_of(unit: &LoadedUnit) -> Vec<Self> {
        let picks = |source: &&Source| {
            let directory = &source.directory;
            directory.include.non_empty().or(directory.exclude.non_empty()).is_some()
        };
        let mut picking = unit.spec.own_or_template().sources().iter().filter(picks).peekable();
        let mut filters = Vec::new();
        let patterns = unit.spec.set.iter().flat_map(SetSpec::git_generators);
        for pattern in patterns.flat_map(|git| git.patterns()) {
            let written = pattern.path.text().trim_start_matches("./");
            let fixed = written.split_once('*').map(|(start, _)| path::parent(start));
            if pattern.exclude {
                filters.extend(glob(written, true).map(Self::Excluded));
            } else if let Some(folder) =
                fixed.filter(|it| !it.is_empty() && picking.peek().is_some())
            {
                filters.push(Self::Folder { folder: folder.into(), recurse: true });
            }
        }
        filters.extend(picking.filter_map(|source| {
            let folder =
                path::join("", source.path.text()).filter(|it| unit.folders.contains(it))?;
            Some(Self::Folder { folder, recurse: source.directory.recurse })
        }));
        filters
    }

    fn has_seen(&self, place: &str) -> bool {
        match self {
            Self::Folder { folder, recurse } => {
                path::below(folder, place).is_some_and(|rest| *recurse || !rest.contains('/'))
            }
            Self::Excluded(pattern) => {
                path::folders(place).chain([place]).any(|folder| pattern.is_match(folder))
            }
        }
    }
}

/// Whether `candidate`, which none of the `others` applies, is commented out or excluded. A root is
/// often kept out of the very folder that it syncs, and that does not count.
pub(super) fn is_left_out(candidate: &Candidate, others: &[Candidate], holders: &Holders) -> bool {
    let place = candidate.path();
    let has_disabled_it = |folder: &String| {
        !candidate.folders.contains(folder) && (holders.contains(folder) || !candidate.has_children)
    };
    let passes_over = |one: &Candidate, other: &Candidate| {
        one.filters.iter().any(|filter| filter.has_seen(other.path()))
    };
    // Two roots side by side may each pick their own part of the repository.
    let has_excluded_it = |other: &Candidate| {
        let is_beside = candidate.has_children && path::parent(other.path()) == path::parent(place);
        other.has_children
            && other.root != candidate.root
            && passes_over(other, candidate)
            && !passes_over(candidate, other)
            && !is_beside
    };
    !candidate.is_a_bootstrap()
        && candidate.declared.is_none()
        && (holders.commenters(place).iter().any(has_disabled_it)
            || others.iter().any(has_excluded_it))
}

/// Whether `candidate` lies in or below a folder where most candidates are templates. Whatever fills
/// those in copies it too, to where it is synced.
pub(super) fn is_among_templates(
    candidate: &Candidate,
    sound: &[Candidate],
    flawed: &[Candidate],
) -> bool {
    let is_of_templates = |folder: &str| {
        let is_in = |other: &&Candidate| path::parent(other.path()) == folder;
        let templates = flawed.iter().filter(|it| matches!(it.flaw, Some(Flaw::Template(_))));
        let templates = templates.filter(is_in).count();
        templates > 1 && templates > sound.iter().filter(is_in).count()
    };
    !candidate.has_children
        && candidate.declared.is_none()
        && path::folders(candidate.path()).any(is_of_templates)
}
