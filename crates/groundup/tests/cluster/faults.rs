//! A process that dies, and a server that fails.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use super::*;

/// One of each sort of step.
fn stack(name: &str) -> Site {
    let last =
        depending_on("apps/namespaces/NS/Deployment/web", &own_widget("w", "spec: {size: 1}"));
    Site::new(
        name,
        &[&last, &app("web", "", &reads("login")), &secret("NS/login", "a: b"), &widget_kind()],
    )
}

impl Site {
    /// What the plan has left on the cluster, without what differs from one namespace to the next.
    fn end_state(&self) -> (String, Vec<Value>) {
        let fields = "{range .items[*]}{.kind}/{.metadata.name}:{.metadata.generation}:{.data}{.spec.size}{.status.availableReplicas};{end}";
        let objects = self.kubectl(
            "get deployments,secrets,widgets.NS.example.com --output=jsonpath-file=/dev/stdin",
            fields,
        );
        (objects, self.state())
    }

    /// Runs groundup, and kills it at the request that `is_fatal`. Says whether it came that far.
    pub(super) fn kill_at(
        &self,
        arguments: &str,
        is_fatal: impl Fn(&str) -> bool + Send + Sync + 'static,
        once_it_has_taken_effect: bool,
    ) -> bool {
        let process = Arc::new(OnceLock::new());
        let victim = Arc::clone(&process);
        let proxy = self.proxy(move |request| {
            if !is_fatal(request) {
                return Treatment::Forward;
            }
            let victim = *victim.wait();
            if once_it_has_taken_effect {
                return Treatment::LoseAnswer(Box::new(move || signal("KILL", victim)));
            }
            signal("KILL", victim);
            Treatment::Drop
        });
        let mut run = Running::start(self.through(&proxy.kubeconfig(), arguments));
        process.set(run.child.id()).unwrap();
        run.child.wait().unwrap().code().is_none()
    }
}

/// Kills `arguments` at each step in turn, each time in a new site, and runs it again.
fn survives_a_kill_at_every_step(
    name: &str,
    prepare: fn(&Site),
    arguments: &str,
    fewest_steps: usize,
) {
    let undisturbed = stack(name);
    prepare(&undisturbed);
    undisturbed.run(arguments).ends(0, &[]);
    let expected = &undisturbed.end_state();
    thread::scope(|scope| {
        for after in [false, true] {
            for step in 0.. {
                let site = stack(&format!("{name}-{step}-{after}"));
                prepare(&site);
                let seen = AtomicUsize::new(0);
                let is_fatal = move |request: &str| {
                    let is_a_step = !request.starts_with("GET") || request.contains("watch=true");
                    is_a_step && seen.fetch_add(1, Ordering::SeqCst) == step
                };
                if !site.kill_at(arguments, is_fatal, after) {
                    assert!(step >= fewest_steps);
                    break;
                }
                // Each waits for its dead run's Lease to lapse, so they all wait together.
                scope.spawn(move || {
                    site.run(arguments).ends(0, &[]);
                    assert_eq!(&site.end_state(), expected, "{}", site.namespace);
                });
            }
        }
    });
}

#[test]
fn apply_survives_a_kill_at_every_step() {
    survives_a_kill_at_every_step("killed-up", |_| {}, "apply --yes", 7);
}

#[test]
fn delete_survives_a_kill_at_every_step() {
    survives_a_kill_at_every_step(
        "killed-down",
        |site| _ = site.run("apply --yes").ends(0, &[]),
        "delete --yes",
        5,
    );
}

#[test]
fn every_request_may_fail_at_first() {
    type Failure = (&'static str, fn() -> Treatment);
    let failures: [Failure; 5] = [
        ("throttled", || Treatment::Refuse(429)),
        ("internal", || Treatment::Refuse(500)),
        ("unavailable", || Treatment::Refuse(503)),
        ("hung-up", || Treatment::Drop),
        ("unanswered", || Treatment::LoseAnswer(Box::new(|| {}))),
    ];
    let try_with = |(name, failure): Failure| {
        let (site, failed) = (stack(name), Mutex::new(Vec::new()));
        let proxy = site.proxy(move |request| {
            let (mut failed, request) = (
                failed.lock().unwrap(),
                request.split("resourceVersion").next().unwrap().to_owned(),
            );
            if failed.contains(&request) {
                return Treatment::Forward;
            }
            failed.push(request);
            failure()
        });
        Run::of(site.through(&proxy.kubeconfig(), "apply --yes")).ends(0, &[]);
        let up = site.end_state();
        Run::of(site.through(&proxy.kubeconfig(), "delete --yes")).ends(0, &[]);
        (up, site.end_state())
    };
    let ends = thread::scope(|scope| {
        failures.map(|it| scope.spawn(move || try_with(it))).map(|it| it.join().unwrap())
    });
    let up = r#"Deployment/web:1:1;Secret/login::{"a":"Yg=="};Widget/w:1:1;"#;
    for end in ends {
        assert_eq!(end, ((up.into(), Vec::new()), (String::new(), Vec::new())));
    }
}

#[test]
fn a_server_that_never_recovers_ends_the_run() {
    let site = Site::new("hopeless", &[&config_map("NS/x", "")]);
    let proxy = site.proxy(|it| {
        if it.contains("/configmaps/") { Treatment::Refuse(503) } else { Treatment::Forward }
    });
    Run::of(site.through(&proxy.kubeconfig(), "apply --yes --timeout=5s"))
        .ends(1, &["timed out after 5s: 503"]);
    let proxy = site.proxy(|_| Treatment::Drop);
    Run::of(site.through(&proxy.kubeconfig(), "apply --yes")).refused("does not answer");
}

#[test]
fn what_happens_while_a_watch_is_down_is_not_missed() {
    let site = Site::new("dropped-watch", &[&held_up("web")]);
    let down = Arc::new(AtomicBool::new(true));
    let is_down = Arc::clone(&down);
    let proxy = site.proxy(move |request| {
        match request.contains("watch=true") && is_down.load(Ordering::SeqCst) {
            true => Treatment::LoseAnswer(Box::new(|| {})),
            false => Treatment::Forward,
        }
    });
    let mut run = Running::start(site.through(&proxy.kubeconfig(), "apply --yes"));
    run.until("does not answer");
    site.given(&[&late()]);
    site.kubectl("wait deployment/web --for=condition=Available --timeout=2m", "");
    down.store(false, Ordering::SeqCst);
    run.finish().ends(0, &["ready      Deployment"]);
}

#[test]
fn a_run_outlasts_a_restart_of_the_api_server() {
    let mut plane = control_plane();
    let last = depending_on("apps/namespaces/NS/Deployment/web", &own_widget("w", ""));
    let site = Site {
        kubeconfig: plane.kubeconfig(),
        ..Site::new("restarted", &[&held_up("web"), &last, &widget_kind()])
    };
    let mut run = Running::start(site.command("apply --yes"));
    run.until("0 of 1 pods are available");
    // Longer than the Lease lasts.
    plane.restart_api_server(Duration::from_secs(10)).unwrap();
    site.given(&[&late()]);
    // A write whose answer the outage swallows is `unchanged` at its second try, so no count is sure.
    run.finish().ends(0, &["does not answer", "created    Widget restarted/w", "3 ready"]);
}

#[test]
fn a_forbidden_object_fails_alone_and_a_user_of_one_namespace_can_run() {
    let after = depending_on("/namespaces/NS/ServiceAccount/denied", &config_map("NS/after", ""));
    let objects =
        [config_map("NS/allowed", ""), object("v1", "ServiceAccount", "NS/denied", ""), after]
            .concat();
    let site = Site::of("forbidden", &["#- all.yaml", &objects]);
    site.given(&[&namespace("NS")]);
    let limited = site.kubeconfig_with(".limited", |config| {
        config["users"][0]["user"]["as"] = "limited".into();
        config["contexts"][0]["context"]["namespace"] = "forbidden".into();
    });
    Run::of(site.through(&limited, "apply --yes")).refused("cannot take the Lease");
    site.kubectl("create role limited --verb=* --resource=configmaps,leases", "");
    site.kubectl("create rolebinding limited --role=limited --user=limited", "");
    let words = [
        "keeps no record",
        "serviceaccounts \"denied\" is forbidden",
        "1 created, 1 failed, 1 not done",
    ];
    Run::of(site.through(&limited, "apply --yes")).ends(1, &words).never_says(&["timed out"]);
    assert!(site.has("configmap/allowed") && !site.has("configmap/after"));
}
