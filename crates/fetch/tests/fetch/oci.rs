use groundup_fetch::OciReference::{Digest, Semver, Tag};
use groundup_testkit::servers::Registry;

use crate::{empty_cache, oci, paths, refusal, text, web_chart};

#[test]
fn manifests_are_found_by_tag_range_or_digest() {
    let registry = Registry::start();
    let push =
        |tag| registry.push_manifests(&format!("team/apps:{tag}"), &format!("#- a/b\n{tag}"));
    let [digest, ..] = ["v1.2.0", "v1.10.0", "v1.11.0-rc.1", "v2.0.0", "latest"].map(push);
    let (_root, cache) = empty_cache();
    let fetch = |reference| cache.fetch(&oci(registry.url("team/apps"), reference));
    for (reference, tag) in [
        (Tag("latest".into()), "latest"),
        (Semver("1.x".into()), "v1.10.0"),
        (Semver("1.x-0".into()), "v1.11.0-rc.1"),
        (Digest(digest), "v1.2.0"),
    ] {
        assert_eq!(text(&fetch(reference).expect(tag), "a/b"), tag);
    }
    assert_eq!(refusal(fetch(Semver("3.x".into()))), "no tag is in the range");
    assert_eq!(refusal(fetch(Tag("absent".into()))), "the server answered 404 Not Found");
}

#[test]
fn latest_is_refreshed_and_a_version_is_not() {
    let registry = Registry::start();
    let (_root, cache) = empty_cache();
    for (tag, expected) in [("latest", "second"), ("v1.0.0", "first")] {
        let wanted = oci(registry.url("apps"), Tag(tag.into()));
        registry.push_manifests(&format!("apps:{tag}"), "#- a\nfirst");
        cache.fetch(&wanted).unwrap();
        registry.push_manifests(&format!("apps:{tag}"), "#- a\nsecond");
        assert_eq!(text(&cache.fetch(&wanted).unwrap(), "a"), expected);
    }
}

#[test]
fn a_public_chart_needs_no_helm() {
    let registry = Registry::start();
    registry.push_chart("charts", &web_chart("1.0.0+build"));
    let (root, cache) = empty_cache();
    let cache = cache.with_helm(root.path().join("absent"));
    for reference in [Tag("1.0.0+build".into()), Semver("1.x".into())] {
        let tree = cache.fetch(&oci(registry.url("charts/web"), reference)).unwrap();
        assert_eq!(paths(&tree), ["Chart.yaml", "version"]);
    }
}

#[test]
#[cfg(unix)]
fn a_private_chart_comes_with_the_login_that_helm_has() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let registry = Registry::start();
    registry.push_chart("charts", &web_chart("1.0.0"));
    registry.require_login();
    let (root, cache) = empty_cache();
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fetch/fixtures");
    symlink(fixtures.join("helm-with-logins"), root.path().join("helm")).unwrap();
    symlink(groundup_testkit::tool_path("helm"), root.path().join("real-helm")).unwrap();
    let cache = cache.with_helm(root.path().join("helm"));
    let fetch = |reference| cache.fetch(&oci(registry.url("charts/web"), reference));

    let refusal = refusal(fetch(Tag("1.0.0".into())));
    assert!(refusal.starts_with("helm: ") && refusal.contains("401"), "{refusal}");

    let login = serde_json::json!({ "auth": "dXNlcjpzZWNyZXQ=" });
    let logins = serde_json::json!({ "auths": { registry.server.address(): login } });
    fs::write(root.path().join("logins.json"), logins.to_string()).unwrap();
    for reference in [Tag("1.0.0".into()), Semver("1.x".into())] {
        assert_eq!(text(&fetch(reference).unwrap(), "version"), "1.0.0");
    }
}
