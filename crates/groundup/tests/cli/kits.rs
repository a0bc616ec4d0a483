//! `check --expect-deps`, on a bootstrap kit.

use crate::common::*;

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
