use groundup_fetch::GitReference::{Branch, Commit, Default, Name, Semver, Tag};
use groundup_fetch::{Limits, Wanted};
use groundup_testkit::servers::GitRepository;

use crate::{empty_cache, git, paths, refusal, text};

#[test]
fn every_kind_of_reference_finds_its_commit() {
    let remote = GitRepository::start();
    let untagged = remote.commit("#- a\nuntagged");
    for tag in ["v1.2.0", "v1.10.0", "v2.0.0", "twin"] {
        remote.commit(&format!("#- a\n{tag}"));
        remote.git(&["tag", "--message=Release", tag]);
    }
    remote.commit("#- a\nbranch");
    remote.git(&["branch", "twin"]);
    remote.commit("#- a\nhead");

    let (_root, cache) = empty_cache();
    let fetch = |reference| cache.fetch(&git(remote.url(), reference));
    for (reference, expected) in [
        (Default, "head"),
        (Branch("twin".into()), "branch"),
        (Tag("twin".into()), "twin"),
        (Semver("^1".into()), "v1.10.0"),
        (Name("v2.0.0".into()), "v2.0.0"),
        (Name("refs/heads/twin".into()), "branch"),
        (Commit(untagged), "untagged"),
    ] {
        assert_eq!(text(&fetch(reference).unwrap(), "a"), expected);
    }
    let absent = refusal(fetch(Branch("absent".into())));
    assert!(absent.starts_with("git: ") && absent.ends_with("refs/heads/absent"), "{absent}");
}

#[test]
fn a_branch_is_refreshed_and_a_commit_is_not() {
    let remote = GitRepository::start();
    let pinned = git(remote.url(), Commit(remote.commit("#- a\nfirst")));
    let floating = git(remote.url(), Branch("main".into()));
    let (_root, cache) = empty_cache();
    cache.fetch(&pinned).unwrap();
    cache.fetch(&floating).unwrap();
    remote.commit("#- b\nsecond");

    let before = remote.server.requests();
    assert_eq!(paths(&cache.fetch(&pinned).unwrap()), ["a"]);
    assert_eq!(remote.server.requests(), before);
    assert_eq!(paths(&cache.fetch(&floating).unwrap()), ["b"]);
}

#[test]
fn files_are_as_committed_whatever_their_attributes() {
    let remote = GitRepository::start();
    remote.commit(
        "#- .gitattributes\na export-ignore\nb export-subst eol=crlf\n#- a\n#- b\n$Format:%H$\nc\n",
    );
    let (_root, cache) = empty_cache();
    let tree = cache.fetch(&git(remote.url(), Default)).unwrap();
    assert_eq!(paths(&tree), [".gitattributes", "a", "b"]);
    assert_eq!(text(&tree, "b"), "$Format:%H$\nc");
}

#[test]
fn a_remote_base_leads_to_its_folder() {
    let remote = GitRepository::start();
    remote.commit("#- deploy/kustomization.yaml\nresources: []");
    let (wanted, folder) = Wanted::remote_base(&(remote.url() + "//deploy?ref=main")).unwrap();
    let (_root, cache) = empty_cache();
    assert!(cache.fetch(&wanted).unwrap().file(&(folder + "/kustomization.yaml")).is_some());
}

#[test]
fn a_repository_over_the_limit_is_refused() {
    let remote = GitRepository::start();
    remote.commit(&format!("#- a\n{}", "a".repeat(200_000)));
    let (_root, cache) = empty_cache();
    let cache = cache.with_limits(Limits { bytes: 100_000, ..Limits::default() });
    assert_eq!(refusal(cache.fetch(&git(remote.url(), Default))), "it is over the size limit");
}
