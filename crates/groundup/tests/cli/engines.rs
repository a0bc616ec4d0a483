//! Repositories with more than one engine.

use groundup_testkit::argo::{self, application};

use crate::common::*;

/// A cluster of Flux and one of Argo CD, each with an object whose namespace nothing makes.
fn two_clusters() -> Repository {
    let destination = "destination: {name: in-cluster, namespace: shop}";
    let repository =
        argo::rooted(&[&argo::app("shop", destination, &[&config_map("shop/settings", "")])]);
    repository.add(SYNC).add(&layer("wiki", "", &[&config_map("wiki/settings", "")]));
    repository
}

#[test]
fn the_clusters_of_each_engine_are_checked_and_rendered() {
    let repository = two_clusters();
    let report = repository.check(&[]);
    report.has(&["error missing namespace: wiki", "error missing namespace: shop"]);
    assert_eq!(report.list("clusters").len(), 2);
    repository.run(&["render"]).ends(0, &["# cluster: ", "# start.yaml: "]);
    repository.check(&["--entry=cluster"]).has(&["error missing namespace: wiki"]);
}

#[test]
fn fix_mends_the_clusters_of_each_engine() {
    let repository = two_clusters();
    repository.run(&["fix", "--write"]).ends(0, &[]);
    assert_eq!(repository.check(&[]).has(&[]).list("clusters").len(), 2);
}

#[test]
fn each_listed_cluster_goes_to_its_own_engine() {
    let repository = two_clusters();
    let both = "[[cluster]]\nentry = 'cluster'\n[[cluster]]\nentry = 'start.yaml'\n";
    let report = repository.write("groundup.toml", both).check(&[]);
    report.has(&["error missing namespace: wiki", "error missing namespace: shop"]);

    repository.write("groundup.toml", "[[cluster]]\nentry = 'root'\nengine = 'argo-cd'\n");
    repository.check(&[]).has(&["error missing namespace: shop"]);
    repository.edit("groundup.toml", "argo-cd", "argo");
    repository.run(&["check"]).refused("unknown engine `argo`; there are flux, argo-cd");
}

#[test]
fn applications_that_flux_applies_start_from_all_that_flux_brings() {
    let kind =
        crd_of("argoproj.io", "Application", ANY_FIELDS).replace("name: v1", "name: v1alpha1");
    let platform = layer("platform", "", &[&namespace("argocd"), &namespace("shop"), &kind]);
    let roots = layer("roots", &after("platform"), &[&application("shop", "")]);
    let shop = format!("#- shop/all.yaml\n{}", config_map("shop/settings", ""));
    let repository = Repository::with(&[&platform, &roots, &shop]);
    assert_eq!(repository.check(&[]).has(&[]).list("clusters").len(), 2);

    repository.edit("shop/all.yaml", "'shop'", "'mail'");
    repository.check(&[]).has(&["error missing namespace: mail"]);
}
