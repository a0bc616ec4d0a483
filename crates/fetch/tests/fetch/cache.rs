use std::net::TcpListener;
use std::time::Duration;
use std::{fs, thread};

use groundup_fetch::{GitReference, Limits, OciReference};
use groundup_testkit::folder;
use groundup_testkit::servers::{Server, response};

use crate::{chart, empty_cache, file, git, oci, paths, refusal, text};

#[test]
fn a_lookup_neither_fetches_nor_writes() {
    let server = Server::start(|_| response(200, &[], "a"));
    let (root, cache) = empty_cache();
    assert!(cache.get(&file(server.url("a.yaml"))).is_none());
    assert_eq!(server.requests(), 0);
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}

#[test]
fn a_file_is_found_through_redirects_and_named_after_its_url() {
    let server = Server::start(|request| match request.url() {
        "/storage" => response(200, &[], "a"),
        _ => response(302, &[("Location", "/storage")], ""),
    });
    let (_root, cache) = empty_cache();
    let wanted = file(server.url("crds.yaml?token=hunter2"));
    cache.fetch(&wanted).unwrap();
    let tree = cache.get(&wanted).unwrap();
    assert_eq!((paths(&tree), text(&tree, "crds.yaml")), (vec!["crds.yaml"], "a".into()));
    assert_eq!(tree.file("crds.yaml").unwrap().origin().file(), Some(&*server.url("crds.yaml")));
    assert!(cache.get(&file(server.url("crds.yaml?token=other"))).is_none());
}

#[test]
fn a_refresh_spares_readers_and_a_failed_one_changes_nothing() {
    let served = folder("#- a\nfirst");
    let server = Server::files(served.path());
    let (root, cache) = empty_cache();
    let wanted = file(server.url("a"));
    let unread = cache.fetch(&wanted).unwrap();

    fs::write(served.path().join("a"), "second").unwrap();
    assert_eq!(text(&cache.fetch(&wanted).unwrap(), "a"), "second");
    assert_eq!(text(&unread, "a"), "first");

    fs::remove_file(served.path().join("a")).unwrap();
    assert_eq!(refusal(cache.fetch(&wanted)), "the server answered 404 Not Found");
    assert_eq!(text(&cache.get(&wanted).unwrap(), "a"), "second");
    assert_eq!(fs::read_dir(root.path().join("cache/scratch")).unwrap().count(), 0);
}

#[test]
fn fetches_that_race_all_succeed_and_keep_one_copy() {
    let server = Server::start(|_| response(200, &[], "a"));
    let (root, cache) = empty_cache();
    let wanted = file(server.url("a"));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(text(&cache.clone().fetch(&wanted).unwrap(), "a"), "a"));
        }
    });
    assert_eq!(fs::read_dir(root.path().join("cache/trees")).unwrap().count(), 1);
}

#[test]
fn a_server_that_never_answers_is_given_up() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let (_root, cache) = empty_cache();
    let cache = cache.with_limits(Limits { time: Duration::from_millis(200), ..Limits::default() });
    for wanted in [
        file(format!("http://{address}/a")),
        git(format!("http://{address}/a"), GitReference::Default),
        oci(format!("oci://{address}/a"), OciReference::Tag("a".into())),
        chart(&format!("http://{address}"), "a", ""),
    ] {
        assert_eq!(refusal(cache.fetch(&wanted)), "it took longer than the time limit", "{wanted}");
    }
}

#[test]
fn a_refusal_is_one_line_without_credentials() {
    let server = Server::start(|_| response(401, &[("WWW-Authenticate", "Basic realm=a")], "a\nb"));
    let url = format!("http://hunter1:hunter2@{}/a?token=hunter3", server.address());
    let (_root, cache) = empty_cache();
    for wanted in [file(&url), git(&url, GitReference::Default), chart(&url, "a", "")] {
        let before = server.requests();
        let message = format!("{wanted}: {}", refusal(cache.fetch(&wanted)));
        assert!(server.requests() > before, "{message}");
        assert!(!message.contains("hunter") && !message.contains('\n'), "{message}");
    }
}
