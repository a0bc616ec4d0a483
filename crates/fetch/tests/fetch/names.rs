use groundup_fetch::GitReference::{Branch, Commit, Default, Name, Semver, Tag};
use groundup_fetch::{OciReference, Wanted};
use groundup_testkit::servers::{Server, response};

use crate::{chart, empty_cache, file, git, oci, refusal};

#[test]
fn a_remote_base_is_split_as_kustomize_splits_it() {
    for (entry, url, folder) in [
        ("github.com/o/r/a/b", "https://github.com/o/r", "a/b"),
        ("GitHub.com:o/r", "https://github.com/o/r", ""),
        ("https://git.test/o/r/a/", "https://git.test/o/r", "a"),
        ("https://git.test/o/group/r//a?timeout=9", "https://git.test/o/group/r", "a"),
        ("git::https://git.test:8443/r.git/a", "https://git.test:8443/r.git", "a"),
        ("https://me@git.test/o/p/_git/r/a", "https://me@git.test/o/p/_git/r", "a"),
        ("git@git.test:o/r.git/a", "git@git.test:o/r.git", "a"),
        ("git@github.com/o/r", "git@github.com:o/r", ""),
        ("ssh://git@github.com:o/r/a", "git@github.com:o/r", "a"),
        ("ssh://git@git.test:22/o/r", "ssh://git@git.test:22/o/r", ""),
    ] {
        assert_eq!(Wanted::remote_base(entry), Some((git(url, Default), folder.into())), "{entry}");
    }
}

#[test]
fn a_remote_base_takes_its_reference_from_the_query() {
    let hash = "0a".repeat(20);
    for (query, reference) in [
        ("ref=", Default),
        ("version=v1", Name("v1".into())),
        ("version=v1&ref=a%2Fb", Name("a/b".into())),
        (&format!("ref={hash}"), Commit(hash.clone())),
    ] {
        let (wanted, _) = Wanted::remote_base(&format!("https://git.test/o/r?{query}")).unwrap();
        assert_eq!(wanted, git("https://git.test/o/r", reference));
    }
}

#[test]
fn a_url_may_name_one_file() {
    for (url, path) in [
        ("https://git.test/o/r/releases/download/v1/crds.yaml", "crds.yaml"),
        ("https://git.test/o/r/-/raw/main/a.yml?ref=main", "a.yml"),
        ("https://git.test/o/r/raw/main/manifest", "manifest"),
        ("https://site.test/install/latest?namespace=a", "latest"),
        ("https://site.test/", "resource.yaml"),
    ] {
        assert_eq!(Wanted::remote_base(url), Some((file(url), path.into())), "{url}");
    }
}

#[test]
fn other_entries_are_not_remote() {
    for entry in ["a.yaml", "../a/b", "/a/b", "a.test/o/r", "file:///a/b", "github.com/o/r/../.."] {
        assert_eq!(Wanted::remote_base(entry), None, "{entry}");
    }
}

#[test]
fn what_is_wanted_is_shown_without_credentials() {
    for (wanted, shown) in [
        (chart("https://me:p@ss@a.test/", "web", "1.x"), "https://a.test/web@1.x"),
        (oci("oci://a.test:5000/b", OciReference::Tag("c".into())), "oci://a.test:5000/b@c"),
        (git("https://me:pa/ss@a.test/b", Tag("v1".into())), "https://a.test/b@v1"),
        (git("git@a.test:b", Default), "git@a.test:b"),
        (file("https://a.test:8443/b@1/c.yaml?token=t"), "https://a.test:8443/b@1/c.yaml"),
    ] {
        assert_eq!(wanted.to_string(), shown);
    }
}

#[test]
fn no_value_becomes_an_option_or_another_transport() {
    let server = Server::start(|_| response(404, &[], ""));
    let (url, registry) = (server.url("a"), format!("oci://{}/a", server.address()));
    let (root, cache) = empty_cache();
    let local = root.path().display();
    for wanted in [
        git(format!("file://{local}"), Default),
        git(local.to_string(), Default),
        git("ext::true", Default),
        git("--version", Default),
        git("ssh://-V/a", Default),
        git(format!("ssh://-V@{}/a", server.address()), Default),
        git(format!("{url}\nb"), Default),
        git(&url, Name("--version".into())),
        git(&url, Name("a:refs/heads/b".into())),
        git(&url, Branch("*".into())),
        git(&url, Commit("--version".into())),
        git(&url, Semver("--version".into())),
        chart(&format!("file://{local}"), "a", ""),
        chart(&url, "--help", ""),
        chart(&url, "../a", ""),
        chart(&url, "a", "--help"),
        oci(&url, OciReference::Tag("a".into())),
        oci(&registry, OciReference::Tag("../a".into())),
        oci(&registry, OciReference::Digest("sha256:../a".into())),
        file(format!("file://{local}")),
    ] {
        let refusal = refusal(cache.fetch(&wanted));
        assert!(refusal.starts_with("not a "), "{wanted}: {refusal}");
    }
    assert_eq!(
        refusal(cache.fetch(&file(server.url("${NAME}")))),
        "the URL holds a variable whose value is not known"
    );
    assert_eq!(server.requests(), 0);
}
