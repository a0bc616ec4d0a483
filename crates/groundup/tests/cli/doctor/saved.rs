//! Reading a saved file, and what it leaves out.

use super::*;

#[test]
fn a_saved_list_reads_in_any_spelling() {
    let items = [started(), lacking_a_login("db")].concat().replace("---\n", "- ");
    let list = format!("\u{feff}---\n---\napiVersion: v1\nkind: List\nitems:\n{items}")
        .replace('\n', "\r\n");
    let repository = Repository::of(&[]);
    std::fs::write(repository.files.path().join("all.yaml"), list).unwrap();
    repository
        .run(&["doctor", "--from=all.yaml", "--format=json"])
        .report()
        .has(&["error missing secret"]);
    let mut piped = repository.command(&["doctor", "--from=-"]);
    piped.stdin(std::fs::File::open(repository.files.path().join("all.yaml")).unwrap());
    Run::of(piped).ends(1, &["Secret default/login"]);
}

#[test]
fn what_cannot_be_read_is_refused() {
    let files = format!(
        "#- broken.yaml\na: [\n#- values.yaml\n\nreplicas: 1\n#- empty.yaml\n#- plain/all.yaml\n{}",
        namespace("a")
    );
    let repository = Repository::of(&[&files]);
    let from = |file| repository.run(&["doctor", "--from", file]);
    from("absent.yaml").refused("cannot read absent.yaml");
    from("broken.yaml").refused("broken.yaml:");
    from("values.yaml").refused("values.yaml:2: this is no Kubernetes object");
    from("empty.yaml").refused("holds no object that was read from a cluster");
    from("plain/all.yaml").refused("holds no object that was read from a cluster");
    doctor(&repository, &["plain"], &[]).refused("plain is no repository for Flux or Argo CD");
    doctor(&repository, &["--watch"], &[]).refused("cannot be used with");
    repository.run(&["doctor"]).refused("no cluster is chosen");
}

#[test]
fn this_cluster_tells_nothing_of_what_is_applied_to_another() {
    let refused = failing("ReconciliationFailed", "namespaces \"shop\" not found");
    let remote = unit("edge", "kubeConfig: {secretRef: {name: edge}}", &refused);
    diagnose(&[&remote, &namespace("shop")])
        .has(&["error failing other: cannot be applied"])
        .misses(&["the objects of Kustomization flux-system/edge"]);
}

#[test]
fn what_was_not_read_is_not_said_to_have_come() {
    let spec = "spec: {chartRef: {kind: OCIRepository, name: app}}";
    let release = object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "default/app", spec);
    diagnose(&[&with_status(&release, &failing("SourceNotReady", "MANIFEST_UNKNOWN"))])
        .has(&["note pending other: waits for OCIRepository default/app, which was not read"]);
    let elsewhere = unit(
        "apps",
        "dependsOn: [{name: base, namespace: other}]",
        &failing("DependencyNotReady", "dependency 'other/base' is not ready"),
    );
    diagnose(&[&elsewhere])
        .has(&["note pending other: waits for Kustomization other/base, which was not read"])
        .misses(&["kind Kustomization in namespace other"]);
}

#[test]
fn a_file_without_units_or_workloads_proves_nothing() {
    let repository =
        Repository::of(&["#- saved.yaml", &with_status(&namespace("a"), "phase: Active")]);
    let report = repository.run(&["doctor", "--from=saved.yaml", "--format=json"]).report();
    assert_eq!(report.misses(&["units", "workloads"]).0["verdict"], "unproven");
    assert_eq!(diagnose(&[]).misses(&["workloads"]).0["verdict"], "unproven");
    assert_eq!(diagnose(&[&pod("done", "", "phase: Succeeded")]).0["verdict"], "ready");
}

#[test]
fn a_list_may_hold_more_values_than_a_manifest() {
    let pod = |number: usize| {
        let (name, arguments) = (format!("p{number}"), vec![0; 1_000]);
        let metadata = serde_json::json!({"name": name, "namespace": "default", "uid": name});
        let spec = serde_json::json!({"containers": [{"name": "app", "args": arguments}]});
        serde_json::json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    };
    let pods: Vec<_> = (0..2_100).map(pod).collect();
    let list = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": pods});
    let repository = Repository::of(&["#- dump.json", &list.to_string()]);
    repository.run(&["doctor", "--from=dump.json"]).ends(0, &["dump.json"]);
}
