//! Bootstrap kits.

use crate::common::*;

fn kit(mesh: &str, more: &str) -> Repository {
    let slot = |file: &str, name: &str, spec: &str| {
        format!(
            "#- kit/{file}\n{}",
            release(name, spec).replace(", sourceRef", ", version: 1.0.0, sourceRef")
        )
    };
    let slots =
        [slot("01-mesh.yaml", "mesh", mesh), slot("02a-tunnel.yaml", "tunnel", &after("mesh"))]
            .concat();
    let listed = "#- kit/kustomization.yaml\nresources: [01-mesh.yaml, 02a-tunnel.yaml]";
    Repository::of(&[listed, &slots, &chart("mesh", ""), &chart("tunnel", ""), more])
}

#[test]
fn a_kit_is_found_and_its_charts_are_those_of_the_repository() {
    let report = kit("values: {domain: '${DOMAIN}'}", "").check(&[]);
    report.converges();
    assert_eq!(report.column("clusters", "name"), ["kit"]);
}

#[test]
fn a_chart_at_another_version_than_the_pinned_one_is_a_warning() {
    kit("", "#- charts/mesh/Chart.yaml\n{apiVersion: v2, name: mesh, version: 1.1.0}")
        .check(&[])
        .has(&["warning missing source: the repository holds 1.1.0"]);
}

#[test]
fn each_set_of_variables_is_checked_in_one_run() {
    let regions = "#- groundup.toml\n[[cluster]]\nname = 'north'\nentry = 'kit'\nvars.MESH_OFF = 'false'\n[[cluster]]\nname = 'south'\nentry = 'kit'";
    let report = kit("suspend: '${MESH_OFF:=true}'", regions).check(&[]);
    report.has(&["error missing dependency: HelmRelease mesh is suspended"]);
    assert_eq!(report.column("clusters", "verdict"), ["converges", "blocked"]);
}

#[test]
fn the_audit_of_expected_dependencies_stops_at_its_first_failing_stage() {
    let (mesh, tunnel) = ("{name: mesh}", "{name: tunnel, depends_on: [mesh]}");
    for (slots, status, words) in [
        (format!("{mesh}, {tunnel}, {{name: later}}"), 0, "later is deferred"),
        (mesh.into(), 1, "tunnel is not expected"),
        (format!("{mesh}, {{name: tunnel}}"), 1, "tunnel has an extra edge to mesh"),
        (format!("{mesh}, {tunnel}, {{name: a, depends_on: [b]}}"), 1, "b, which is no slot"),
        (
            format!(
                "{mesh}, {tunnel}, {{name: a, depends_on: [b]}}, {{name: b, depends_on: [a, mesh]}}"
            ),
            2,
            "a cycle among a, b\n",
        ),
        (String::new(), 3, "lists no slots"),
    ] {
        let run = kit("", &format!("#- expected.yaml\nslots: [{slots}]")).run(&[
            "check",
            "--expect-deps",
            "expected.yaml",
        ]);
        assert!(
            run.status == status && run.stderr.contains(words),
            "{slots}: {} {}",
            run.status,
            run.stderr
        );
    }
}
