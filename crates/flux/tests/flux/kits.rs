//! Bootstrap kits.

use crate::*;

#[test]
fn a_kit_is_found_and_its_charts_are_those_of_the_repository() {
    let report = kit("values: {domain: '${DOMAIN}'}", "").check();
    report.converges();
    assert_eq!(report.column("clusters", "name"), ["kit"]);
}

#[test]
fn a_chart_at_another_version_than_the_pinned_one_is_a_warning() {
    kit("", "#- charts/mesh/Chart.yaml\n{apiVersion: v2, name: mesh, version: 1.1.0}")
        .check()
        .snapshot(expect![[r#"
            unproven
            warning missing source: HelmRelease mesh needs chart mesh 1.0.0, which nothing supplies
              HelmRelease mesh pins chart mesh 1.0.0, and the repository holds 1.1.0 (kit/01-mesh.yaml:4)
        "#]]);
}

#[test]
fn each_set_of_variables_is_checked_in_one_run() {
    let regions = "#- groundup.toml\n[[cluster]]\nname = 'north'\nentry = 'kit'\nvars.MESH_OFF = 'false'\n[[cluster]]\nname = 'south'\nentry = 'kit'";
    let report = kit("suspend: '${MESH_OFF:=true}'", regions).check();
    report.has(&["error missing dependency: HelmRelease mesh is suspended"]);
    assert_eq!(report.column("clusters", "verdict"), ["converges", "blocked"]);
}
