//! Going on with a Nickel plan after an edit, or after the cluster has changed.

use super::*;

/// A plan of these steps, and then of a script that passes only once there is a file `open`.
fn gated(name: &str, init: &[&str]) -> Site {
    let files = [
        "#- actions/count.sh\nprintf x >> count\n#- actions/gate.sh\ntest -e open",
        "#- settings.yaml",
        &config_map("settings", "colour: red"),
        "#- frozen.yaml",
        &object("v1", "ConfigMap", "frozen", "immutable: true, data: {colour: red}"),
        "#- web.yaml",
        &app("web", "", ""),
    ];
    let site = Site::of_steps(name, &[init, &["gate"]].concat(), &files);
    site.run("apply --yes").ends(1, &["run actions/gate.sh: it failed"]);
    site
}

impl Site {
    fn restarted_at(&self) -> Value {
        self.get("deployment/web")["spec"]["template"]["metadata"]["annotations"].take()
    }
}

#[test]
fn a_change_brings_back_the_later_restarts_and_waits_but_no_script() {
    let site = gated(
        "re-edited",
        &["apply settings", "apply web", "rollout-restart web", "wait-ready", "count"],
    );
    let mut last = site.restarted_at();
    site.run("apply --yes")
        .ends(
            1,
            &["resumed    restart Deployment re-edited/web: an earlier run did it", "5 resumed"],
        )
        .never_says(&["running    actions/count.sh"]);
    assert_eq!(site.restarted_at(), last);
    // The second edit takes the first back.
    for (from, to) in [("red", "blue"), ("blue", "red")] {
        site.edit("settings.yaml", from, to);
        site.run("apply --yes").ends(1, &["1 configured, 1 restarted, 1 ready, 2 resumed"]);
        assert_eq!(site.get("configmap/settings")["data"]["colour"], to);
        assert_ne!(std::mem::replace(&mut last, site.restarted_at()), last);
    }
    assert_eq!(site.repository.read("count"), "x");
}

#[test]
fn a_run_that_dies_as_it_changes_something_still_owes_the_restart() {
    let site = gated("owing", &["apply settings", "apply web", "rollout-restart web"]);
    let first = site.restarted_at();
    site.edit("settings.yaml", "red", "blue");
    let is_the_write = |it: &str| {
        it.starts_with("PATCH") && it.contains("/configmaps/settings") && !it.contains("dryRun")
    };
    assert!(site.kill_at("apply --yes", is_the_write, true));
    site.run("apply --yes").ends(1, &["unchanged  ConfigMap"]);
    assert_ne!(site.restarted_at(), first);
}

#[test]
fn what_has_gone_is_applied_again_unless_the_plan_deleted_it() {
    let site = gated(
        "vanished",
        &["apply settings", "apply web", "wait-ready web", "count", "delete web"],
    );
    site.kubectl("delete configmap/settings", "");
    site.run("apply --yes").ends(1, &["1 created, 4 resumed"]);
    assert!(site.has("configmap/settings") && !site.has("deployment/web"));
    site.edit("web.yaml", "image: app", "image: other");
    site.run("apply --yes").ends(1, &["1 created, 1 deleted"]);
    assert!(!site.has("deployment/web"));
}

#[test]
fn an_edited_script_is_a_new_step_and_a_new_object_leaves_the_record_in_force() {
    let site = gated("rescripted", &["apply settings", "count"]);
    site.edit("settings.yaml", "---", &(config_map("another", "") + "---"));
    site.run("apply --yes").ends(1, &["1 created, 2 resumed"]);
    site.edit("actions/count.sh", "printf x", "printf y");
    site.repository.write("open", "");
    site.run("apply --yes").ends(0, &[]);
    assert_eq!((site.repository.read("count"), site.state()), ("xy".into(), Vec::new()));
}

#[test]
fn an_immutable_object_is_replaced_in_a_dry_run_and_in_a_resumed_one() {
    let site = gated("replaced", &["delete frozen", "apply frozen"]);
    site.run("apply --yes").ends(1, &["2 resumed"]);
    site.edit("frozen.yaml", "red", "blue");
    site.run("apply --dry-run")
        .ends(0, &["+  colour: blue", "1 created, 1 deleted", "skipped    actions/gate.sh"])
        .never_says(&["running"]);
    assert_eq!(site.get("configmap/frozen")["data"]["colour"], "red");
    site.run("apply --yes").ends(1, &["1 created, 1 deleted"]);
    assert_eq!(site.get("configmap/frozen")["data"]["colour"], "blue");
}
