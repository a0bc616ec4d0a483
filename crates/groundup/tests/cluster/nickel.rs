//! Running Nickel plans.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::*;

/// The example with these values, in a namespace of its own, on a cluster with a default class.
fn site(name: &str, values: &str, own: &str, namespace: &str) -> Site {
    let site = Site { repository: example(name), ..Site::of(namespace, &[]) };
    let values = site
        .repository
        .read(values)
        .replace(&format!("namespace: {own}"), &format!("namespace: {namespace}"));
    site.repository.write("values.yaml", &values);
    let default = "metadata: {annotations: {storageclass.kubernetes.io/is-default-class: 'true'}, ";
    site.given(&[&class("standard", "Immediate").replace("metadata: {", default)]);
    site
}

impl Site {
    /// Runs `work` while a stand-in issuer gives each Certificate its Secret.
    fn with_an_issuer(&self, work: impl FnOnce()) {
        let namespaced = |kind| crd_of("cert-manager.io", kind, ANY_FIELDS);
        let pool = crd_of("cilium.io", "CiliumLoadBalancerIPPool", ANY_FIELDS)
            .replace("name: v1", "name: v2");
        let cluster_scoped = (namespaced("ClusterIssuer") + &pool).replace("Namespaced", "Cluster");
        self.given(&[&namespaced("Certificate"), &namespaced("Issuer"), &cluster_scoped]);
        self.kubectl("wait crd/certificates.cert-manager.io --for=condition=Established", "");
        let over = AtomicBool::new(false);
        thread::scope(|scope| {
            scope.spawn(|| {
                while !over.load(Ordering::SeqCst) {
                    let names = self.kubectl(
                        "get certificates.cert-manager.io --output=jsonpath={..secretName}",
                        "",
                    );
                    names
                        .split_whitespace()
                        .for_each(|name| self.given(&[&secret(&format!("NS/{name}"), "")]));
                    thread::sleep(std::time::Duration::from_millis(500));
                }
            });
            let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            over.store(true, Ordering::SeqCst);
            ended.unwrap();
        });
    }

    fn pods(&self) -> String {
        self.kubectl("get replicasets --output=jsonpath={.items[?(@.status.readyReplicas==1)].metadata.name}", "")
    }

    fn version(&self, what: &str) -> Value {
        self.get(what)["metadata"]["resourceVersion"].take()
    }
}

#[track_caller]
fn in_order(run: Run, words: &[&str]) {
    let run = run.ends(0, words);
    words.iter().fold(run.stdout.as_str(), |rest, word| {
        rest.split_once(word).unwrap_or_else(|| panic!("{word} in {}", run.stdout)).1
    });
}

fn lives_as_a_proxy(site: &Site) {
    in_order(
        site.run("run init --yes"),
        &["store-backends", "ready      Deployment", "mark-volume", "enrol-snapshots"],
    );
    let volume = site.get("pvc/sites");
    assert_eq!(volume["metadata"]["labels"]["example.com/snapshots"], "nightly");
    assert_eq!(volume["status"]["phase"], "Bound");
    site.edit("values.yaml", "volume_size: 1Gi", "volume_size: 9Gi");
    site.run("apply --yes").ends(0, &["skipped    PersistentVolumeClaim"]);
    assert_eq!(site.version("pvc/sites"), volume["metadata"]["resourceVersion"]);

    let first = site.pods();
    site.edit(
        "values.yaml",
        "sites:",
        "sites:\n  - {name: news, host: news.example.com, zone: example.com}",
    );
    site.run("run update --yes").ends(0, &["restarted  Deployment"]);
    assert_eq!(site.get("configmap/settings")["data"]["news"], "news.example.com");
    let second = site.pods();
    in_order(
        site.run("run restart --yes"),
        &["starting restart of the proxy in", "restarted", "ready"],
    );
    assert!(first != second && second != site.pods() && !site.pods().is_empty());

    in_order(
        site.run("run delete --yes"),
        &["starting delete", "Service", "Deployment", "drop-backends", "ConfigMap"],
    );
    assert_eq!(
        ["deployment/proxy", "secret/backends", "pvc/sites"].map(|it| site.has(it)),
        [false, false, true]
    );
}

fn lives_as_a_builder(site: &Site) {
    site.run("apply --yes").ends(0, &["ready      Deployment"]);
    assert_eq!(site.get("service/daemon-private")["spec"]["clusterIP"], "None");
    let first = site.pods();
    site.edit("values.yaml", "workers: 4", "workers: 8");
    in_order(
        site.run("run update --yes"),
        &["update in", "configured ConfigMap", "restarted", "ready", "update in"],
    );
    let second = site.pods();
    site.run("run restart --yes").ends(0, &[]);
    assert!(first != second && second != site.pods());
    in_order(site.run("delete --yes"), &["delete in", ", file: none", "deleted    Deployment"]);
    assert!(
        !site.has("deployment/daemon")
            && !site.has("service/daemon")
            && site.has("configmap/daemon-settings")
    );
}

#[test]
fn the_proxy_runs_every_operation() {
    lives_as_a_proxy(&site("nickel-proxy", "values.yaml", "edge", "edge"));
}

#[test]
fn the_proxy_runs_with_certificates_and_adds_only_the_new_one() {
    let site = site("nickel-proxy", "values-full.yaml", "edge", "edge-full");
    site.with_an_issuer(|| lives_as_a_proxy(&site));
    let generations = site.kubectl(
        "get certificates.cert-manager.io --output=jsonpath={..metadata.name}:{..generation}",
        "",
    );
    assert_eq!(generations, "blog news shop:1 1 1");
    assert!(site.has("ciliumloadbalancerippool/edge"));
}

#[test]
fn the_builder_runs_every_operation() {
    lives_as_a_builder(&site("nickel-builder", "values.yaml", "forge", "forge"));
}

#[test]
fn the_builder_runs_with_its_chain_and_leaves_the_shared_issuer() {
    let site = site("nickel-builder", "values-full.yaml", "forge", "forge-full");
    site.with_an_issuer(|| lives_as_a_builder(&site));
    assert_eq!(
        ["clusterissuer/selfsigner", "issuer/forge-signer", "certificate/daemon"]
            .map(|it| site.has(it)),
        [true, false, false]
    );
}

/// A plan that counts, restarts, and then passes only once there is a file `open`.
fn gated(name: &str) -> Site {
    let init = steps(&["apply all", "count", "rollout-restart all", "count", "gate", "wait-ready"]);
    let scripts = "#- values.yaml\nnamespace: NS\n#- actions/count.sh\nprintf x >> count\n#- actions/gate.sh\necho at the gate >&2; test -e open";
    Site::of(
        name,
        &[
            &plan_of(&format!("init = {init}")),
            scripts,
            "#- all.yaml",
            &namespace("NS"),
            &app("web", "", ""),
        ],
    )
}

impl Site {
    fn restarts(&self) -> i64 {
        // The annotations of the Deployment itself count as a generation too, but not as a revision.
        self.get("deployment/web")["metadata"]["annotations"]["deployment.kubernetes.io/revision"]
            .as_str()
            .unwrap()
            .parse::<i64>()
            .unwrap()
            - 1
    }
}

#[test]
fn a_resumed_run_repeats_no_action_or_restart_and_a_new_one_does() {
    let site = gated("resumed");
    site.run("apply")
        .refused("runs these scripts, with your rights: actions/count.sh, actions/gate.sh");
    site.run("apply --dry-run").ends(0, &[]).never_says(&["at the gate"]);
    site.run("apply --yes").ends(
        1,
        &["| at the gate", "run actions/gate.sh: it failed (exit status: 1)", "1 not done"],
    );
    site.run("apply --yes").ends(1, &["5 resumed"]);
    assert_eq!(site.repository.read("count"), "xx");
    site.run("apply --yes --from-start").ends(1, &[]);
    site.repository.write("open", "");
    site.run("apply --yes").ends(0, &["5 resumed"]);
    assert_eq!((site.repository.read("count").len(), site.restarts()), (4, 2));
    site.run("apply --yes").ends(0, &[]).never_says(&["resumed  "]);
    assert_eq!((site.repository.read("count").len(), site.restarts()), (6, 3));
}

#[test]
fn a_run_that_dies_as_it_restarts_does_not_restart_twice() {
    let site = gated("killed-restarting");
    site.repository.write("open", "");
    let is_the_restart = |request: &str| {
        request.starts_with("PATCH")
            && request.contains("/web?")
            && !request.contains("fieldValidation")
    };
    assert!(site.kill_at("apply --yes", is_the_restart, true));
    site.run("apply --yes").ends(0, &[]);
    assert_eq!((site.repository.read("count").len(), site.restarts()), (2, 1));
}

#[test]
fn a_script_gets_only_the_chosen_context_and_a_missing_one_stops_all() {
    let script = "#- actions/look.sh\nkubectl config get-contexts --output=name; echo \"$PLAN_OPERATION:$PLAN_NAMESPACE:$PLAN_FILE\"; echo \"$KUBECONFIG\" > given";
    let site = Site::of(
        "scripted",
        &[
            &plan_of(&format!(
                "update = {}, init = {}",
                steps(&["look x"]),
                steps(&["look", "absent"])
            )),
            script,
        ],
    );
    let both = site.kubeconfig_with(".both", |config| {
        let other = serde_json::json!({"name": "production", "context": {"cluster": "other", "user": "other"}});
        config["contexts"].as_array_mut().unwrap().push(other);
    });
    Run::of(site.through(&both, "run init --yes"))
        .ends(1, &["`actions/absent.sh` is absent", "nothing was written"]);
    assert!(!site.file("given").exists());
    Run::of(site.through(&both, "run update --yes"))
        .ends(0, &["| groundup-throwaway", "| update:default:x"])
        .never_says(&["production"]);
    assert!(!Path::new(site.repository.read("given").trim()).exists());
}
