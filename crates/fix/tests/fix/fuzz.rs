//! Whole checks of inputs that are nearly right. An overlay spares each a copy on disk.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use groundup_engine::{Analysis, Scope};
use groundup_harness::ENGINES;
use groundup_model::Class;
use groundup_repo::{Failure, Options, Overlay, Repository};
use groundup_report::wording;
use groundup_testkit::fuzz::{Mutation, mutation, seeded};
use groundup_testkit::workspace;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

static SETS: LazyLock<Vec<Repository>> =
    LazyLock::new(|| opened(["plans/sets-plain", "plans/sets-kcp"].map(tests).into()));
static CASES: LazyLock<Vec<Repository>> = LazyLock::new(|| {
    let cases =
        ["cases/flux", "cases/argo"].into_iter().flat_map(|it| fs::read_dir(tests(it)).unwrap());
    opened(cases.map(|case| case.unwrap().path().join("broken")).filter(|it| it.exists()).collect())
});

fn tests(folder: &str) -> PathBuf {
    workspace().join("crates/groundup/tests").join(folder)
}

/// Those that have no chart, since helm is slow and not ours.
fn opened(mut folders: Vec<PathBuf>) -> Vec<Repository> {
    folders.sort();
    let all = folders.iter().map(|folder| Repository::open(folder, Options::default()).unwrap());
    all.filter(|it| !it.tree.files().any(|(name, _)| name.ends_with("Chart.yaml"))).collect()
}

/// Checks `repository` with one file changed. What is wrong with it must be told with a place.
fn check_changed(
    repository: &Repository,
    name: &str,
    changes: &[Mutation],
) -> Result<(), TestCaseError> {
    let original = repository.tree.file(name).unwrap().text().unwrap().to_owned();
    let text = changes.iter().fold(original.clone(), |text, change| change.in_yaml(&text));
    let changed =
        repository.with_overlay(Overlay::from([(name.into(), Some(text.as_str().into()))]));
    let outcomes = match Analysis::new(ENGINES, changed, Scope::Asked) {
        Ok(analysis) => groundup_fix::with_help_for_errors(analysis).outcomes,
        Err(Failure::Config(error)) if error.origin.file() == Some(name) => return Ok(()),
        // Nothing is left to start from only if the file held a start.
        Err(Failure::Engine(_)) if ENGINES.may_declare(name, &original) => return Ok(()),
        Err(failure) => return Err(TestCaseError::fail(format!("{name}: {text}\n{failure}"))),
    };
    let findings = outcomes.iter().flat_map(|outcome| &outcome.findings);
    for finding in findings.filter(|it| it.class == Class::Invalid) {
        let is_placed = finding.chain.iter().any(|it| it.link.origin.file().is_some());
        prop_assert!(is_placed, "{name}: {text}\n{}", wording::headline(finding));
    }
    Ok(())
}

fn any_file(repository: &Repository, pick: Index) -> &str {
    pick.get(&repository.tree.files().collect::<Vec<_>>()).0
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_changed_sets_yaml_is_checked(pick: Index, changes in vec(mutation(), 1..4)) {
        check_changed(pick.get(&SETS), "sets.yaml", &changes)?;
    }

    #[test]
    fn a_changed_file_of_a_plan_is_checked(picks: [Index; 2], changes in vec(mutation(), 1..4)) {
        let repository = picks[0].get(&SETS);
        check_changed(repository, any_file(repository, picks[1]), &changes)?;
    }

    #[test]
    fn a_changed_repository_is_checked(picks: [Index; 2], changes in vec(mutation(), 1..6)) {
        let repository = picks[0].get(&CASES);
        check_changed(repository, any_file(repository, picks[1]), &changes)?;
    }
}
