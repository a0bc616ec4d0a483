//! `doctor` on a real control plane. Each test reads as a user who may list in its namespace only,
//! and so sees nothing of the others.

use std::collections::BTreeSet;
use std::fs;

use groundup_testkit::{eventually, folder, workspace};

use super::*;

const RBAC: &str = "rbac.authorization.k8s.io/v1";

/// A site with these objects on the cluster, and a kubeconfig that may list `resources` there.
fn patient(name: &str, resources: &str, objects: &[&str]) -> (Site, PathBuf) {
    let site = Site::new(name, &[]);
    let rules = format!("rules: [{{apiGroups: ['*'], verbs: [list], resources: [{resources}]}}]");
    let binding = "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}, subjects: [{kind: User, name: NS}]";
    site.given(&[
        &namespace("NS"),
        &object(RBAC, "Role", "NS/reader", &rules),
        &object(RBAC, "RoleBinding", "NS/reader", binding),
    ]);
    site.given(objects);
    let mut config: Value = serde_json::from_slice(&fs::read(&site.kubeconfig).unwrap()).unwrap();
    config["users"][0]["user"]["as"] = name.into();
    config["contexts"][0]["context"]["namespace"] = name.into();
    let kubeconfig = site.file("reader config");
    fs::write(&kubeconfig, config.to_string()).unwrap();
    (site, kubeconfig)
}

/// The first report in which the cluster has said all of `words`.
#[track_caller]
fn once_it_says(site: &Site, kubeconfig: &Path, words: &[&str]) -> Report {
    eventually(&words.join(", "), || {
        let run = Run::of(site.through(kubeconfig, "doctor --format=json"));
        let has_all = words.iter().all(|it| run.stdout.contains(it));
        Some(run.report()).filter(|report| has_all && report.0["verdict"] == "stuck")
    })
}

#[test]
fn the_causes_are_read_from_pods_claims_and_events() {
    let (site, reader) = patient(
        "doctor-causes",
        "'*'",
        &[
            &app("well", "", ""),
            &held_up("first"),
            &held_up("second"),
            &app("refused", "serviceAccountName: nobody", ""),
            &app("stateful", &mounting("data"), ""),
            &claim("data", "NS-absent"),
        ],
    );
    once_it_says(
        &site,
        &reader,
        &["CreateContainerConfigError", "FailedCreate", "ProvisioningFailed", "1 more need"],
    )
    .has(&[
        "error missing secret: and 1 more need Secret doctor-causes/late, which does not exist",
        "error missing storage-class: Deployment doctor-causes/stateful mounts",
        "error missing admission: ServiceAccount doctor-causes/nobody",
    ]);
}

#[test]
fn what_may_not_be_listed_is_named_and_never_called_ready() {
    let (site, reader) = patient("doctor-blind", "services", &[&held_up("hidden")]);
    let report = eventually("the binding", || {
        Some(Run::of(site.through(&reader, "doctor --format=json"))).filter(|it| it.status != 2)
    });
    let report = report.report();
    assert_eq!(report.has(&[]).0["verdict"], "unproven");
    for what in ["kind Secret", "kind Deployment", "kind Service outside namespace doctor-blind"] {
        assert!(report.column("unseen", "what").contains(&what), "{}", report.0);
    }
    Run::of(site.through(&reader, "doctor"))
        .ends(0, &["this user may not list them:", "as far as could be seen"]);
    Run::of(site.through(&reader, "doctor --namespace=default")).refused("nothing could be listed");
}

#[test]
fn it_only_reads() {
    let site = Site::new("doctor-reads", &[]);
    site.given(&[&namespace("NS"), &held_up("web"), &secret("NS/login", "password: hunter22")]);
    let (run, requests) = site.observed("doctor --verbose");
    assert!(run.stdout.contains("doctor-reads/"), "{}{}", run.stdout, run.stderr);
    assert!(requests.iter().any(|it| it.starts_with("GET /api/v1/secrets?")));
    assert_eq!(requests.iter().find(|it| !it.starts_with("GET ")), None);

    run.never_says(&["hunter22"]);
}

#[test]
fn secrets_are_asked_for_as_metadata_only() {
    let site = Site::new("doctor-metadata", &[]);
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut config: Value = serde_json::from_slice(&fs::read(&site.kubeconfig).unwrap()).unwrap();
    config["clusters"][0]["cluster"] =
        serde_json::json!({"server": format!("http://{}", listener.local_addr().unwrap())});
    fs::write(site.file("own"), config.to_string()).unwrap();
    let doctor = Running::start(site.through(&site.file("own"), "doctor"));
    let secrets = r#"{"resources": [{"name": "secrets", "kind": "Secret", "namespaced": true, "verbs": ["list"]}]}"#;
    let heads = ["{}", secrets, "{}"].map(|body| {
        let (mut stream, mut head, mut byte) = (listener.accept().unwrap().0, Vec::new(), [0]);
        while !head.ends_with(b"\r\n\r\n") {
            stream.read_exact(&mut byte).unwrap();
            head.extend(byte);
        }
        let length = body.len();
        write!(
            stream,
            "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        String::from_utf8(head).unwrap()
    });
    doctor.finish().ends(0, &[]);
    let accept = "accept: application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1\r\n";
    assert!(
        heads[2].starts_with("GET /api/v1/secrets?") && heads[2].contains(accept),
        "{}",
        heads[2]
    );
}

#[test]
fn a_watch_reports_each_change_and_ends_when_all_is_ready() {
    let (site, reader) = patient("doctor-watch", "'*'", &[&held_up("web")]);
    once_it_says(&site, &reader, &["CreateContainerConfigError"]);

    let mut interrupted = Running::start(site.through(&reader, "doctor --watch"));
    interrupted.until("will not come up by itself");
    signal("INT", interrupted.child.id());
    interrupted.finish().ends(1, &["stuck[missing]"]);

    let mut command = site.command("doctor --watch --format=json --kubeconfig");
    command.arg(&reader);
    let mut watch = Running::start(command);
    watch.until("\n");
    site.given(&[&late()]);
    let run = watch.finish().ends(0, &[]);
    let reports: Vec<Value> =
        run.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let next = format!("kubectl get secret -n doctor-watch --kubeconfig '{}'", reader.display());
    assert_eq!(reports[0]["findings"][0]["next"], next);
    assert_eq!(reports.last().unwrap()["findings"], serde_json::json!([]));
}

#[test]
fn a_server_that_does_not_answer_is_no_verdict() {
    let site = Site::new("doctor-down", &[]);
    let proxy =
        site.proxy(|it| if it.contains("/pods") { Treatment::Drop } else { Treatment::Forward });
    Run::of(site.through(&proxy.kubeconfig(), "doctor")).refused("does not answer");
    let proxy = site.proxy(|it| {
        if it.contains("/batch/") { Treatment::Refuse(503) } else { Treatment::Forward }
    });
    let report = Run::of(site.through(&proxy.kubeconfig(), "doctor --format=json")).report();
    assert!(report.column("unseen", "what").contains(&"API batch/v1"), "{}", report.0);
}

#[test]
fn on_each_blocked_core_case_that_a_rehearsal_leaves_up_it_names_the_causes_of_check() {
    let cases = workspace().join("crates/groundup/tests/cases/core");
    let mut cases: Vec<PathBuf> =
        fs::read_dir(cases).unwrap().map(|it| it.unwrap().path()).collect();
    cases.sort();
    let mut compared = 0;
    for case in cases.iter().filter(|it| it.join("broken").is_dir()) {
        let settings: Value =
            serde_json::from_slice(&fs::read(case.join("case.json")).unwrap()).unwrap();
        let (entry, cache) =
            (settings["entry"].as_str().map(|it| format!("--entry={it}")), folder(""));
        let groundup = |arguments: &[&str]| {
            let mut command = command(&case.join("broken"), cache.path(), arguments);
            command.args(&entry).env("KUBEBUILDER_ASSETS", tools());
            command
        };
        let errors = |report: &Report| -> BTreeSet<String> {
            let errors = report.list("findings").iter().filter(|it| it["severity"] == "error");
            // A release that has given up must also be reset, which is no fault of the repository.
            let faults =
                errors.filter(|it| !it["message"].as_str().unwrap().ends_with("is out of retries"));
            faults.map(|it| format!("{} {} {}", it["class"], it["need"], it["message"])).collect()
        };
        let expected = errors(&Run::of(groundup(&["check", "--format=json"])).report());
        if expected.is_empty() {
            continue;
        }
        let mut rehearsal = Running::start(groundup(&["rehearse", "--keep"]));
        let heard = String::from_utf8_lossy(&rehearsal.until("KUBECONFIG=").heard).into_owned();
        let kubeconfig = heard.rsplit_once("KUBECONFIG=").unwrap().1.trim_end();
        let run = Run::of(groundup(&["doctor", ".", "--format=json", "--kubeconfig", kubeconfig]));
        signal("INT", rehearsal.child.id());
        rehearsal.finish().ends(1, &[]);
        let report = run.report();
        assert_eq!(errors(&report), expected, "{}", case.display());
        assert_eq!(report.list("findings")[0]["ahead"], false, "{}", case.display());
        compared += 1;
    }
    assert_eq!(compared, 10);
}
