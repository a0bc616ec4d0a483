//! What the deletion of an engine's unit takes with it.

use groundup_catalogue::Catalogue;
use groundup_manifest::{Dialect, Object, Origin, parse};
use groundup_needs::{Cascade, Loss};

const KUSTOMIZATION: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization";
const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease";
const APPLICATION: &str = "apiVersion: argoproj.io/v1alpha1, kind: Application";
const CLAIM: &str = "apiVersion: v1, kind: PersistentVolumeClaim";
const FINALIZER: &str = "finalizers: [resources-finalizer.argocd.argoproj.io]";

fn object(kind: &str, name: &str, metadata: &str, rest: &str) -> Object {
    let text =
        format!("{{{kind}, metadata: {{name: {name}, namespace: team, {metadata}}}, {rest}}}");
    Object(parse(&text, &Origin::default(), Dialect::Kubectl).expect("it is YAML").remove(0))
}

fn installed_by(controller: &str, name: &str) -> String {
    format!(
        "labels: {{{controller}.toolkit.fluxcd.io/name: {name}, {controller}.toolkit.fluxcd.io/namespace: team}}"
    )
}

fn loses_data(root: &Object, others: &[&Object]) -> bool {
    let catalogue = Catalogue::built_in();
    let cascade = Cascade::new(&catalogue, others.iter().copied().cloned().collect());
    matches!(cascade.loss(root, &|_| false), Some(Loss::Object(id)) if id.name == "data")
}

#[test]
fn a_kustomization_takes_the_claims_of_its_releases_if_it_prunes() {
    let unit = |spec: &str| object(KUSTOMIZATION, "apps", "", &format!("spec: {{{spec}}}"));
    let release = object(RELEASE, "db", &installed_by("kustomize", "apps"), "");
    let claim = object(CLAIM, "data", &installed_by("helm", "db"), "");
    for spec in ["prune: true", "deletionPolicy: Delete"] {
        assert!(loses_data(&unit(spec), &[&release, &claim]), "{spec}");
    }
    for spec in
        ["prune: false", "prune: true, deletionPolicy: Orphan", "prune: true, suspend: true"]
    {
        assert!(!loses_data(&unit(spec), &[&release, &claim]), "{spec}");
    }
    let guarded = installed_by("helm", "db") + ", annotations: {helm.sh/resource-policy: keep}";
    for metadata in [guarded, installed_by("helm", "other")] {
        assert!(!loses_data(&release, &[&object(CLAIM, "data", &metadata, "")]), "{metadata}");
    }
}

#[test]
fn an_application_takes_what_it_tracks_if_it_has_the_finalizer() {
    let tracked = "annotations: {argocd.argoproj.io/tracking-id: 'shop:postgresql.cnpg.io/Cluster:team/data'}";
    let database = object("apiVersion: postgresql.cnpg.io/v1, kind: Cluster", "data", tracked, "");
    assert!(loses_data(&object(APPLICATION, "shop", FINALIZER, ""), &[&database]));
    assert!(!loses_data(&object(APPLICATION, "shop", "", ""), &[&database]));
    assert!(!loses_data(&object(APPLICATION, "blog", FINALIZER, ""), &[&database]));

    let status =
        "status: {resources: [{kind: PersistentVolumeClaim, namespace: team, name: data}]}";
    let claim = object(CLAIM, "data", "", "");
    assert!(loses_data(&object(APPLICATION, "blog", FINALIZER, status), &[&claim]));
}

#[test]
fn a_release_takes_the_resources_of_its_crds_and_whatever_is_on_another_cluster() {
    let marks =
        "annotations: {meta.helm.sh/release-name: db-operator, meta.helm.sh/release-namespace: db}";
    let crd = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition";
    let crd =
        object(crd, "clusters", marks, "spec: {group: postgresql.cnpg.io, names: {kind: Cluster}}");
    let database = object("apiVersion: postgresql.cnpg.io/v1, kind: Cluster", "data", "", "");
    let release = object(RELEASE, "operator", "", "spec: {targetNamespace: db}");
    assert!(loses_data(&release, &[&crd, &database]) && !loses_data(&release, &[&crd]));

    let remote = object(RELEASE, "far", "", "spec: {kubeConfig: {secretRef: {name: far}}}");
    let catalogue = Catalogue::built_in();
    let loss = Cascade::new(&catalogue, Vec::new()).loss(&remote, &|_| false);
    assert_eq!(loss, Some(Loss::Elsewhere(remote.id())));
}

#[test]
fn an_engine_spares_only_what_has_its_own_guard_where_it_looks() {
    let release = object(RELEASE, "db", "", "");
    let labelled = installed_by("helm", "db").replace("{", "{helm.sh/resource-policy: keep, ");
    assert!(loses_data(&release, &[&object(CLAIM, "data", &labelled, "")]));

    let set = object("apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSet", "db", "", "");
    let claim = |guard: &str| {
        let prefix = "resourceset.fluxcd.controlplane.io";
        let labels = format!(
            "labels: {{{prefix}/name: db, {prefix}/namespace: team, {guard}/prune: disabled}}"
        );
        object(CLAIM, "data", &labels, "")
    };
    assert!(loses_data(&set, &[&claim("kustomize.toolkit.fluxcd.io")]));
    assert!(!loses_data(&set, &[&claim("fluxcd.controlplane.io")]));

    let tracked = object(CLAIM, "data", "labels: {app.kubernetes.io/instance: shop}", "");
    assert!(loses_data(&object(APPLICATION, "shop", FINALIZER, ""), &[&tracked]));
}
