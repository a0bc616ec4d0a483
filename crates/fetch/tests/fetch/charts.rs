use groundup_testkit::servers::{HelmRepository, Registry};

use crate::{chart, empty_cache, paths, refusal, text, web_chart};

const VERSIONS: [&str; 4] = ["1.0.0", "1.1.0", "2.0.0", "3.0.0-rc.1"];
const CHOICES: [(&str, &str); 4] =
    [("1.0.0", "1.0.0"), (">=1 <2", "1.1.0"), ("*", "2.0.0"), ("", "2.0.0")];

#[test]
fn a_chart_comes_from_an_index_or_a_registry() {
    let (index, registry) = (HelmRepository::start(), Registry::start());
    for chart in VERSIONS.map(web_chart) {
        index.publish(&chart);
        registry.push_chart("charts", &chart);
    }
    let (_root, cache) = empty_cache();
    for repository in [index.server.url(""), registry.url("charts/")] {
        for (range, version) in CHOICES {
            let wanted = chart(&repository, "web", range);
            let tree = cache.fetch(&wanted).unwrap();
            assert_eq!(paths(&tree), ["Chart.yaml", "version"]);
            assert_eq!(text(&tree, "version"), version, "{wanted}");
            let origin = tree.file("version").unwrap().origin();
            assert_eq!(origin.to_string(), format!("{wanted}/version:1"));
        }
        assert!(refusal(cache.fetch(&chart(&repository, "absent", "1.0.0"))).starts_with("helm: "));
    }
}

#[test]
fn a_range_is_refreshed_and_a_version_is_not() {
    let index = HelmRepository::start();
    index.publish(&web_chart("1.0.0"));
    let (_root, cache) = empty_cache();
    let [pinned, floating] = ["1.0.0", "1.x"].map(|v| chart(&index.server.url(""), "web", v));
    cache.fetch(&pinned).unwrap();
    cache.fetch(&floating).unwrap();
    index.publish(&web_chart("1.1.0"));

    let before = index.server.requests();
    assert_eq!(text(&cache.fetch(&pinned).unwrap(), "version"), "1.0.0");
    assert_eq!(index.server.requests(), before);
    assert_eq!(text(&cache.fetch(&floating).unwrap(), "version"), "1.1.0");
}

#[test]
fn a_missing_helm_is_named() {
    let index = HelmRepository::start();
    let (root, cache) = empty_cache();
    let cache = cache.with_helm(root.path().join("helm"));
    let refusal = refusal(cache.fetch(&chart(&index.server.url(""), "web", "")));
    assert!(refusal.starts_with("cannot run helm: "), "{refusal}");
}
