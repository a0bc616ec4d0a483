//! Asking, choosing the cluster, keeping runs apart, and stopping.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::*;

/// Runs its arguments on a terminal of its own, passing on what it reads.
const TERMINAL: &str =
    "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

impl Site {
    fn on_a_terminal(&self, arguments: &str, typed: &str) -> Running {
        let inner = self.command(arguments);
        let mut command = Command::new("python3");
        command
            .args(["-c", TERMINAL, "sh", "-c", r#"stty rows 50 cols 200; exec "$0" "$@""#])
            .arg(inner.get_program())
            .args(inner.get_args())
            .current_dir(self.file(""));
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("TERM", "xterm").env("NO_COLOR", "1").stdin(Stdio::piped());
        let mut running = Running::start(command);
        running.child.stdin.as_mut().unwrap().write_all(typed.as_bytes()).unwrap();
        running
    }

    /// A copy of the kubeconfig, after `change`.
    pub(super) fn kubeconfig_with(&self, name: &str, change: impl FnOnce(&mut Value)) -> PathBuf {
        let mut config = serde_json::from_slice(&fs::read(&self.kubeconfig).unwrap()).unwrap();
        change(&mut config);
        fs::write(self.file(name), config.to_string()).unwrap();
        self.file(name)
    }
}

#[test]
fn it_shows_the_context_the_server_and_the_plan_and_asks() {
    let site = Site::new("asked", &[&held_up("web")]);
    let shown =
        ["context groundup-throwaway, server https://127.0.0.1:", "1. apply Namespace asked"];
    site.run("apply").ends(2, &shown).refused("no terminal to ask on");
    site.run("delete").refused("no terminal to ask on");
    site.on_a_terminal("apply", "\n").finish().ends(2, &["[y/N]", "not confirmed"]).ends(2, &shown);
    assert!(!site.has("namespace/NS"));

    let mut run = site.on_a_terminal("apply --timeout=30s", "y\n");
    run.until("s wait until Deployment asked/web is ready: 0 of 1 pods are available");
    site.given(&[&late()]);
    run.finish().ends(0, &["2/3 tasks", "done after"]);
}

#[test]
fn the_cluster_and_the_namespace_are_chosen_as_in_kubectl() {
    let site = Site::of("chosen", &["#- all.yaml", &config_map("chosen", "")]);
    site.given(&[&namespace("NS"), &namespace("NS-too")]);
    let contexts = site.kubeconfig_with(".contexts", |config| {
        let mut context = config["contexts"][0].clone();
        (context["name"], context["context"]["namespace"]) = ("team".into(), "chosen".into());
        *config = json!({"contexts": [context]});
    });
    let merged =
        std::env::join_paths([site.file(".absent"), contexts, site.kubeconfig.clone()]).unwrap();
    let run = |arguments: &str| Run::of(site.through(Path::new(&merged), arguments));
    run("apply --yes --context=team").ends(0, &["context team", "ConfigMap chosen/chosen"]);
    run("apply --yes --context=team -n chosen-too").ends(0, &["ConfigMap chosen-too/chosen"]);
    run("apply --yes --context=other").refused("other");
    run("apply --yes --kubeconfig=.contexts").refused("no cluster is chosen");
    assert!(site.has("configmap/chosen") && site.has("--namespace=NS-too configmap/chosen"));

    fs::write(site.file(".broken"), "users:\n- name: a\n  user: {token: hunter2\n").unwrap();
    run("apply --yes --kubeconfig=.broken").ends(2, &["kubeconfig"]).never_says(&["hunter2"]);
}

#[test]
fn an_exec_plugin_gives_the_token() {
    let site = Site::new("plugin", &[]);
    let script = r#"#!/bin/sh
echo "{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": \"ExecCredential\", \"status\": {\"token\": \"$TOKEN\"}}"
exit "$1""#;
    fs::write(site.file("login"), script).unwrap();
    fs::set_permissions(site.file("login"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut token = Value::Null;
    let mut exiting = |status: &str| {
        let kubeconfig = site.kubeconfig_with(".plugin", |config| {
            token = config["users"][0]["user"]["token"].take();
            let env = json!([{"name": "TOKEN", "value": token}]);
            let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "./login", "args": [status], "env": env, "interactiveMode": "Never"});
            config["users"][0]["user"] = json!({"exec": exec});
        });
        Run::of(site.through(&kubeconfig, "apply --yes"))
    };
    exiting("0").ends(0, &["1 created"]);
    exiting("3").ends(2, &["exec plugin failed"]).never_says(&[token.as_str().unwrap()]);
}

#[test]
fn of_two_runs_at_once_one_is_refused() {
    let site = Site::new("two-runs", &[&held_up("web")]);
    let mut runs = [(); 2].map(|()| Running::start(site.command("apply --yes")));
    let loser = groundup_testkit::eventually("an exit", || {
        runs.iter_mut().position(|it| it.child.try_wait().unwrap().is_some())
    });
    runs.swap(0, loser);
    let [loser, winner] = runs;
    loser
        .finish()
        .ends(2, &["another run of this plan is under way: process "])
        .never_says(&["created"]);
    site.run("delete --yes").refused("another run of this plan");
    Site::new("two-runs", &[&config_map("NS/other-plan", "")]).run("apply --yes").ends(0, &[]);
    site.given(&[&late()]);
    winner.finish().ends(0, &["2 created"]);
}

#[test]
fn a_run_that_loses_its_lease_stops() {
    let site = Site::new("ousted", &[&held_up("web")]);
    let mut run = Running::start(site.command("apply --yes"));
    run.until("waiting");
    site.patch(
        &format!("--namespace=default lease/{}", site.state_name()),
        "spec: {holderIdentity: another}",
    );
    run.finish().ends(1, &["another run has taken over the Lease"]);
    assert_eq!(site.state()[0]["spec"]["holderIdentity"], "another");
}

#[test]
fn ctrl_c_leaves_a_record_and_no_lease_and_any_machine_goes_on() {
    let objects =
        [held_up("web"), config_map("NS/kept", "a: b"), config_map("NS/drifted", "a: b")].concat();
    let site = Site::new("interrupted", &[&objects]);
    let mut run = Running::start(site.command("apply --yes"));
    run.until("waiting").until("interrupted/kept").until("interrupted/drifted");
    signal("INT", run.child.id());
    run.finish().ends(130, &["interrupted after", "4 created, 1 not done"]);
    let state = site.state();
    assert_eq!((state.len(), &state[0]["type"]), (1, &json!("groundup/record")));

    site.kubectl("delete configmap/drifted", "");
    site.given(&[&late()]);
    let name = site.state_name().replacen("groundup-", "", 1);
    let elsewhere = Site::new("interrupted", &[&objects]);
    let (run, requests) = elsewhere.observed(&format!("apply --yes --plan-name={name}"));
    run.ends(
        0,
        &[
            "resumed    apply ConfigMap interrupted/kept",
            "created    ConfigMap interrupted/drifted",
        ],
    );
    assert!(!writes(&requests).iter().any(|it| it.contains("/kept")));
    assert_eq!(site.state(), Vec::<Value>::new());
}

#[test]
fn a_record_of_format_1_is_read_and_one_of_a_later_format_is_not_guessed_at() {
    let site = Site::new("formats", &[]);
    let store = |json: &str| {
        site.given(&[&secret(
            &format!("NS/{}", site.state_name()),
            &format!("record.json: '{json}'"),
        )])
    };
    site.given(&[&namespace("NS")]);
    store(r#"{"format": 2}"#);
    site.run("apply --yes --state-namespace=formats").refused("holds no record of format 1");
    store(r#"{"format": 1, "operation": "init", "done": {"0123456789abcdef01234567": "7"}}"#);
    site.run("apply --yes --state-namespace=formats").ends(0, &["tasks recorded: 1"]);
    store("garbage");
    site.run("apply --yes --state-namespace=formats --from-start").ends(0, &[]);
}
