//! `doctor --from`. The statuses of Flux's objects are shaped as its controllers write them.

use crate::common::*;

const SOURCE: &str = "sourceRef: {kind: GitRepository, name: flux-system}";
const READY: &str = "conditions: [{type: Ready, status: 'True'}]";

/// `object`, with a status.
fn with_status(object: &str, status: &str) -> String {
    object.replacen("{apiVersion:", &format!("{{status: {{{status}}}, apiVersion:"), 1)
}

fn with_metadata(object: &str, more: &str) -> String {
    object.replacen("metadata: {", &format!("metadata: {{{more}, "), 1)
}

fn unit(name: &str, spec: &str, status: &str) -> String {
    with_status(&kustomization(name, spec), status)
}

fn failing(reason: &str, message: &str) -> String {
    format!(
        "conditions: [{{type: Ready, status: 'False', reason: {reason}, message: {message:?}}}]"
    )
}

/// A unit that waits for its dependency.
fn behind(name: &str, other: &str) -> String {
    let message = format!("dependency 'flux-system/{other}' is not ready");
    unit(name, &after(other), &failing("DependencyNotReady", &message))
}

/// A unit in the midst of its health checks, where it shows no error.
fn checking(name: &str, inventory: &[&str]) -> String {
    let entries: Vec<String> = inventory.iter().map(|id| format!("{{id: {id}, v: v1}}")).collect();
    let conditions =
        "{type: Ready, status: Unknown, reason: Progressing}, {type: Healthy, status: Unknown}";
    unit(
        name,
        WAITS,
        &format!("conditions: [{conditions}], inventory: {{entries: [{}]}}", entries.join(", ")),
    )
}

fn down(name: &str, pod: &str, container: &str) -> String {
    with_status(
        &deployment(name, pod, container),
        "observedGeneration: 1, replicas: 1, updatedReplicas: 1",
    )
}

fn pod(app: &str, spec: &str, status: &str) -> String {
    let pod = object("v1", "Pod", &format!("default/{app}-x1"), &format!("spec: {{{spec}}}"));
    with_status(&with_metadata(&pod, &format!("labels: {{app: {app}}}")), status)
}

fn waiting(phase: &str, reason: &str, message: &str) -> String {
    let state = format!("state: {{waiting: {{reason: {reason}, message: {message:?}}}}}");
    format!("phase: {phase}, containerStatuses: [{{name: app, image: 'app:1', {state}}}]")
}

/// A Deployment whose pod lacks the Secret `login`.
fn lacking_a_login(name: &str) -> String {
    let status = waiting("Pending", "CreateContainerConfigError", "secret \"login\" not found");
    down(name, "", &reads("login"))
        + &pod(name, &format!("containers: [{{name: app, {}}}]", reads("login")), &status)
}

fn starting(name: &str) -> String {
    down(name, "", "") + &pod(name, "", &waiting("Pending", "ContainerCreating", ""))
}

fn event(about: &str, sort: &str, reason: &str, message: &str) -> String {
    let [kind, namespace, name] = about.split('/').collect::<Vec<_>>()[..] else {
        panic!("{about}")
    };
    let about = format!("involvedObject: {{kind: {kind}, namespace: {namespace}, name: {name}}}");
    let rest = format!(
        "{about}, type: {sort}, reason: {reason}, message: {message:?}, lastTimestamp: '2026-01-01T12:00:00Z'"
    );
    object("v1", "Event", &format!("{namespace}/{name}.{reason}"), &rest)
}

fn widgets() -> String {
    with_status(&crd("Widget"), "conditions: [{type: Established, status: 'True'}]")
}

/// The root and its source, both ready.
fn started() -> String {
    let source =
        object("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system/flux-system", "");
    with_status(&source, &format!("{READY}, artifact: {{revision: main}}"))
        + &unit("flux-system", "path: ./cluster", READY)
}

fn doctor(repository: &Repository, flags: &[&str], objects: &[&str]) -> Run {
    let saved =
        groundup_testkit::folder(&format!("#- saved.yaml\n{}{}", started(), objects.concat()));
    let file = saved.path().join("saved.yaml");
    repository.run(&[&["doctor", "--from", file.to_str().unwrap()], flags].concat())
}

fn diagnose(objects: &[&str]) -> Report {
    doctor(&Repository::of(&[]), &["--format=json"], objects).report()
}

fn compare(repository: &Repository, objects: &[&str]) -> Report {
    doctor(repository, &[".", "--format=json"], objects).report()
}

#[test]
fn one_cause_stands_for_all_that_it_holds_back() {
    let base = checking("base", &["default_db_apps_Deployment"]);
    let objects = [&*base, &lacking_a_login("db"), &behind("apps", "base"), &behind("web", "apps")];
    let report = diagnose(&objects);
    report.has(&["error missing secret: Deployment default/db needs Secret default/login, which does not exist"]);
    assert_eq!((&report.0["schema"], &report.0["verdict"]), (&1.into(), &"stuck".into()));
    assert_eq!(report.column("units", "state"), ["stuck", "stuck", "ready", "stuck"]);
    assert_eq!(report.list("findings")[0]["blocks"].as_array().unwrap().len(), 2);
    doctor(&Repository::of(&[]), &[], &objects).ends(
        1,
        &["  1. Kustomization base waits for Deployment default/db
  2. Deployment default/db reads Secret default/login
  3. Secret default/login does not exist
  = the cluster says: CreateContainerConfigError: secret \"login\" not found
  = holds back 3 units (apps, base, web) and 1 object (db)
  = stuck for good: nothing has brought it, and nothing is under way that could change that
  = next: kubectl get secret -n default
"],
    );
}

#[test]
fn what_is_absent_may_still_come_while_something_is_under_way() {
    let report = diagnose(&[&lacking_a_login("db"), &starting("operator")]);
    report.has(&[
        "note missing secret",
        "note pending other: Deployment default/operator is starting",
    ]);
    assert_eq!(report.0["verdict"], "working");
}

#[test]
fn what_has_not_moved_for_long_is_not_under_way() {
    let since = |time: &str| {
        let pod = with_metadata(
            &pod("web", "", "phase: Running"),
            &format!("creationTimestamp: '2026-01-01T{time}:00Z'"),
        );
        let probe = event("Pod/default/web-x1", "Warning", "Unhealthy", "Readiness probe failed");
        diagnose(&[&down("web", "", ""), &pod, &probe])
    };
    since("11:55").has(&["note pending"]);
    let report = since("10:00");
    report.has(&["error failing"]);
    assert!(report.column("findings", "why")[0].starts_with("it has not moved for 2h"));
    assert_eq!(report.column("findings", "symptom"), ["Unhealthy: Readiness probe failed"]);
}

#[test]
fn an_error_that_has_been_mended_only_waits_for_a_retry() {
    let refused = failing(
        "ReconciliationFailed",
        "ConfigMap/shop/c not found: namespaces \"shop\" not found",
    );
    let apps = unit("apps", "", &refused);
    diagnose(&[&apps]).has(&["error missing namespace"]);
    let report = diagnose(&[&apps, &namespace("shop")]);
    report.has(&["note pending other: waits for its next attempt"]);
    assert_eq!(
        report.column("findings", "next"),
        ["flux reconcile kustomization apps -n flux-system"]
    );
    diagnose(&[&lacking_a_login("db"), &secret("default/login", "")]).has(&["note pending"]);
}

#[test]
fn a_failure_is_not_forgotten_during_the_next_attempt() {
    let again =
        unit("apps", "", "conditions: [{type: Ready, status: Unknown, reason: Progressing}]");
    diagnose(&[&again]).has(&["note pending other: is being applied"]);
    let message = "Widget/default/w dry-run failed: no matches for kind \"Widget\" in version \"example.com/v1\"";
    let warning =
        event("Kustomization/flux-system/apps", "Warning", "ReconciliationFailed", message);
    diagnose(&[&again, &warning])
        .has(&["error missing crd: kind Widget (example.com/v1), which is not served"]);
    diagnose(&[&again, &warning, &widgets()]).has(&["note pending other: next attempt"]);
}

#[test]
fn applying_the_same_revision_again_is_no_progress() {
    let again = |attempted: &str| {
        let status = format!(
            "conditions: [{{type: Ready, status: Unknown}}], lastAppliedRevision: a, lastAttemptedRevision: {attempted}"
        );
        diagnose(&[&unit("other", "", &status), &lacking_a_login("db")])
    };
    again("a").has(&["error missing secret"]);
    again("b").has(&["note missing secret", "note pending"]);
}

#[test]
fn a_unit_that_does_not_build_is_stuck_whatever_else_moves() {
    let broken =
        unit("apps", "", &failing("BuildFailed", "kustomize build failed: accumulating resources"));
    diagnose(&[&broken, &starting("web")])
        .has(&["error invalid other: does not build", "note pending"]);
}

#[test]
fn a_cycle_of_waits_is_found_without_the_repository() {
    let parent =
        checking("parent", &["flux-system_child_kustomize.toolkit.fluxcd.io_Kustomization"]);
    diagnose(&[&parent, &behind("child", "parent"), &behind("late", "child"), &starting("web")])
        .has(&["error deadlock dependency: wait for each other", "note pending"]);
}

#[test]
fn a_suspended_unit_is_a_cause_only_if_something_waits_for_it() {
    let paused = unit("base", "suspend: true", "observedGeneration: -1");
    assert_eq!(diagnose(&[&paused]).has(&[]).column("units", "state"), ["suspended", "ready"]);
    let report = diagnose(&[&paused, &behind("apps", "base")]);
    report.has(&["error failing other: Kustomization flux-system/base is suspended"]);
    assert_eq!(
        report.column("findings", "next"),
        ["flux resume kustomization base -n flux-system"]
    );
}

#[test]
fn a_release_out_of_retries_stays_stuck_once_its_cause_is_gone() {
    let timeout = "Helm install failed for release default/db with chart db@1.0.0: timeout waiting for: [Deployment/default/db status: 'InProgress']";
    let stalled = failing("InstallFailed", timeout).replace(
        "conditions: [",
        "conditions: [{type: Stalled, status: 'True', reason: RetriesExceeded, message: 'Failed to install after 1 attempt(s)'}, ",
    );
    let owned =
        "labels: {helm.toolkit.fluxcd.io/name: db, helm.toolkit.fluxcd.io/namespace: default}";
    let release = with_status(&local_release("db", ""), &stalled);
    let report = diagnose(&[&release, &starting("web")]);
    report.has(&["error failing other: HelmRelease default/db is out of retries", "note pending"]);
    assert_eq!(
        report.column("findings", "next")[0],
        "flux reconcile helmrelease db -n default --reset"
    );
    diagnose(&[&release, &with_metadata(&lacking_a_login("db"), owned)]).has(&[
        "error missing secret: HelmRelease db waits for Deployment default/db",
        "error failing",
    ]);
}

#[test]
fn a_source_that_cannot_be_fetched_holds_back_its_readers() {
    let source = object(
        "source.toolkit.fluxcd.io/v1",
        "GitRepository",
        "flux-system/team",
        "spec: {secretRef: {name: key}}",
    );
    let reader = unit(
        "team",
        &SOURCE.replace("flux-system", "team"),
        &failing("ArtifactFailed", "Source artifact not found, retrying in 30s"),
    );
    let with =
        |reason, message| diagnose(&[&reader, &with_status(&source, &failing(reason, message))]);
    with(
        "AuthenticationFailed",
        "failed to get secret 'flux-system/key': secrets \"key\" not found",
    )
    .has(&["error missing secret: Kustomization team reads from GitRepository flux-system/team"]);
    with("GitOperationFailed", "authentication required")
        .has(&["error failing other: cannot be fetched"])
        .misses(&["kind Secret"]);
}

#[test]
fn a_refused_write_is_traced_to_the_pod_behind_the_webhook() {
    let message = "ConfigMap/default/c dry-run failed (InternalError): Internal error occurred: failed calling webhook \"guard.example.com\": \
        failed to call webhook: Post \"https://guard.default.svc:443/?timeout=10s\": no endpoints available for service \"guard\"";
    let crashing = pod("guard", "", &waiting("Running", "CrashLoopBackOff", "back-off 5m0s"));
    let report = diagnose(&[
        &unit("apps", "", &failing("ReconciliationFailed", message)),
        &service("guard"),
        &down("guard", "", ""),
        &crashing,
    ]);
    report
        .has(&["error failing other: Service default/guard is served by Deployment default/guard"]);
    assert_eq!(
        report.column("findings", "next"),
        ["kubectl logs pod/guard-x1 -c app -n default --previous"]
    );
}

#[test]
fn an_absent_secret_is_traced_to_the_resource_that_makes_it() {
    let maker = object(
        "external-secrets.io/v1",
        "ExternalSecret",
        "default/login",
        "spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}, dataFrom: [{extract: {key: db}}]}",
    );
    let store = object("external-secrets.io/v1", "ClusterSecretStore", "vault", "spec: {}");
    let maker = with_status(
        &maker,
        &failing("SecretSyncedError", "could not get secret data from provider"),
    );
    let report = diagnose(&[
        &lacking_a_login("db"),
        &maker,
        &with_status(&store, &failing("InvalidProviderConfig", "permission denied")),
    ]);
    report
        .has(&["note pending other: Secret default/login comes from ExternalSecret default/login"]);
    assert_eq!(report.column("findings", "message"), ["ClusterSecretStore vault is not ready"]);
}

#[test]
fn health_check_expressions_decide_what_is_ready() {
    let expression = "wait: true, healthCheckExprs: [{apiVersion: example.com/v1, kind: Widget, current: \"status.phase == 'Up'\"}]";
    let base = checking("base", &["default_w_example.com_Widget"]).replace(WAITS, expression);
    let owned = with_metadata(
        &widget(),
        "labels: {kustomize.toolkit.fluxcd.io/name: base, kustomize.toolkit.fluxcd.io/namespace: flux-system}",
    );
    diagnose(&[&base, &with_status(&owned, "phase: Down")])
        .has(&["note pending other: Widget default/w is not ready"]);
    diagnose(&[&base, &with_status(&owned, "phase: Up")])
        .has(&["note pending other: checking the health"]);
}

/// `base` waits for a pod that needs the Secret of `keys`, whose spec is given.
fn with_keys(spec: &str) -> Repository {
    Repository::with(&[
        &layer("base", WAITS, &[&deployment("db", "", &reads("login"))]),
        &layer("keys", spec, &[&secret("default/login", "password: hunter22")]),
        &layer("slow", WAITS, &[&deployment("slow", "", "")]),
    ])
}

#[test]
fn with_the_repository_a_deadlock_is_the_finding_of_check() {
    let repository = with_keys(&after("base"));
    let base = checking("base", &["default_db_apps_Deployment"]);
    let objects = [
        &*base,
        &lacking_a_login("db"),
        &behind("keys", "base"),
        &unit("slow", "", READY),
        &secret("default/other", ""),
    ];
    let (report, checked) = (compare(&repository, &objects), repository.check(&[]));
    report.has(&["error deadlock secret"]);
    for field in ["class", "need", "message", "chain", "units", "help"] {
        assert_eq!(report.list("findings")[0][field], checked.list("findings")[0][field]);
    }
    assert_eq!(
        report.column("findings", "symptom"),
        ["CreateContainerConfigError: secret \"login\" not found"]
    );
    assert_eq!(
        report.column("unapplied", "id"),
        ["Secret/default/login", "Deployment/default/slow"]
    );
    assert_eq!(report.column("unapplied", "file")[0], "keys/all.yaml");
}

#[test]
fn a_deadlock_lies_ahead_until_someone_breaks_it_by_hand() {
    let repository = with_keys(&after("base"));
    let objects = unit("base", WAITS, "observedGeneration: -1")
        + &behind("keys", "base")
        + &unit("slow", "", READY);
    let report = compare(&repository, &[&objects]);
    report.has(&["error deadlock secret"]);
    compare(&repository, &[&objects, &secret("default/login", "")]).has(&["note pending"]);
}

#[test]
fn what_is_absent_is_traced_to_the_unit_that_has_not_applied_it() {
    let (base, slow) = (
        checking("base", &["default_db_apps_Deployment"]),
        checking("slow", &["default_slow_apps_Deployment"]),
    );
    let objects =
        [&*base, &lacking_a_login("db"), &behind("keys", "slow"), &slow, &starting("slow")];
    let report = compare(&with_keys(&after("slow")), &objects);
    report.has(&["note pending other: Deployment default/slow is starting slow/all.yaml:2"]);
    assert_eq!(report.list("findings")[0]["blocks"].as_array().unwrap().len(), 2);
}

#[test]
fn the_cluster_is_picked_by_its_units() {
    let repository = Repository::with(&[&SYNC.replace("cluster", "staging")]);
    assert_eq!(compare(&repository, &[]).0["entry"], "cluster");
    let other = doctor(&repository, &[".", "--entry=staging", "--format=json"], &[]).report();
    assert_eq!(other.0["entry"], "staging");
    let neither = Repository::of(&[&SYNC.replace("cluster", "a"), &SYNC.replace("cluster", "b")]);
    doctor(&neither, &["."], &[]).refused("name one with --entry: a, b");
}

fn application(name: &str, status: &str) -> String {
    let spec = "spec: {project: shop, syncPolicy: {automated: {}}}";
    with_status(
        &object("argoproj.io/v1alpha1", "Application", &format!("argocd/{name}"), spec),
        status,
    )
}

#[test]
fn an_application_that_has_spent_its_retries_is_stuck_until_the_revision_changes() {
    let refusal =
        "The Kubernetes API could not find example.com/Widget for requested resource default/w.";
    let result = format!(
        "{{group: example.com, version: v1, kind: Widget, namespace: default, name: w, status: SyncFailed, message: {refusal:?}}}"
    );
    let app = |phase: &str, revision: &str| {
        let operation = format!(
            "phase: {phase}, retryCount: 5, message: 'one or more synchronization tasks are not valid', syncResult: {{revision: a, resources: [{result}]}}"
        );
        application(
            "shop",
            &format!(
                "sync: {{status: OutOfSync, revision: {revision}}}, health: {{status: Missing}}, operationState: {{{operation}}}"
            ),
        )
    };
    diagnose(&[&app("Failed", "a")])
        .has(&["error missing crd: kind Widget", "error failing other: spent its retries"]);
    let report = diagnose(&[&app("Failed", "a"), &widgets()]);
    assert_eq!(
        report.has(&["error failing"]).column("findings", "next"),
        ["argocd app sync argocd/shop"]
    );
    diagnose(&[&app("Running", "a"), &widgets()]).has(&["note pending other: next attempt"]);
    diagnose(&[&app("Failed", "b"), &widgets()]).has(&["note pending"]);
}

#[test]
fn an_application_is_traced_to_its_resources_and_its_project() {
    let resources =
        "resources: [{group: apps, version: v1, kind: Deployment, namespace: default, name: db}]";
    let app = |health: &str| {
        application(
            "shop",
            &format!("sync: {{status: Synced}}, health: {{status: {health}}}, {resources}"),
        )
    };
    diagnose(&[&app("Healthy")]).has(&[]);
    diagnose(&[&app("Degraded"), &lacking_a_login("db")])
        .has(&["error missing secret: Application shop waits for Deployment default/db"]);
    let error = |sort: &str, message: &str| {
        application("shop", &format!("conditions: [{{type: {sort}, message: {message:?}}}]"))
    };
    diagnose(&[&error(
        "InvalidSpecError",
        "Application referencing project shop which does not exist",
    )])
    .has(&["error missing other: needs AppProject argocd/shop"]);
    diagnose(&[&error("ComparisonError", "app path does not exist")]).has(&["error invalid"]);
    let by_hand = application("shop", "sync: {status: OutOfSync}").replace("automated: {}", "");
    assert_eq!(diagnose(&[&by_hand]).has(&[]).column("units", "state")[0], "suspended");
}

#[test]
fn a_name_is_quoted_for_the_shell() {
    let odd = unit("a b;c", "path: ./odd", &failing("BuildFailed", "no"));
    assert_eq!(
        diagnose(&[&odd]).column("findings", "next"),
        ["kubectl describe 'kustomization.kustomize.toolkit.fluxcd.io/a b;c' -n flux-system"]
    );
}

#[test]
fn no_value_of_a_secret_is_printed() {
    let variables = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";
    let repository = Repository::with(&[
        &format!("#- cluster/vars.yaml\n{}", secret("flux-system/vars", "TOKEN: hunter22")),
        &layer("apps", variables, &[&config_map("default/c-${TOKEN}", "")]),
    ]);
    let vars = with_metadata(
        &secret("flux-system/vars", "TOKEN: hunter22"),
        "annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter22}",
    );
    let apps = unit(
        "apps",
        variables,
        &failing("ReconciliationFailed", "ConfigMap/default/c-hunter22 dry-run failed (Forbidden)"),
    );
    for format in ["--format=text", "--format=json"] {
        doctor(
            &repository,
            &[".", "--verbose", format],
            &[&vars, &apps, &config_map("default/other", "")],
        )
        .ends(1, &["c-${TOKEN} dry-run failed"])
        .never_says(&["hunter22"]);
    }
}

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
fn a_value_that_the_server_quotes_from_a_secret_is_cut_off() {
    let message = "Secret/default/login dry-run failed: failed to create typed patch object (default/login; /v1, Kind=Secret): \
        .stringData.pin: expected string, got &value.valueUnstructured{Value:902817}";
    doctor(
        &Repository::of(&[]),
        &[],
        &[&unit("apps", "", &failing("ReconciliationFailed", message))],
    )
    .ends(1, &["stuck[invalid]", ".stringData.pin: expected string"])
    .never_says(&["902817"]);
}

#[test]
fn a_wait_that_can_never_pass_is_not_called_under_way() {
    let paused = down("web", "", "").replace("spec: {selector", "spec: {paused: true, selector");
    assert_eq!(
        diagnose(&[&paused]).has(&["error failing"]).column("findings", "next"),
        ["kubectl rollout resume deployment/web -n default"]
    );
    let check = "healthChecks: [{apiVersion: v1, kind: Namespace, name: shop, namespace: default}]";
    let timeout = "health check failed after 30s: timeout waiting for: [Namespace/default/shop status: 'Unknown']";
    diagnose(&[&unit("apps", check, &failing("HealthCheckFailed", timeout)), &namespace("shop")])
        .has(&["error invalid other: wrong namespace"]);
}

#[test]
fn a_webhook_that_refuses_its_own_pods_is_a_deadlock() {
    let refusal = "{type: ReplicaFailure, status: 'True', message: 'failed calling webhook \"guard.example.com\": could not get REST client'}";
    let server = with_status(
        &deployment("guard", "", ""),
        &format!("observedGeneration: 1, conditions: [{refusal}]"),
    );
    let slice = object("discovery.k8s.io/v1", "EndpointSlice", "default/guard-x1", "");
    diagnose(&[&server, &service("guard"), &slice, &guard("default/guard", "pods", "")])
        .has(&["error deadlock webhook: each pod of Deployment default/guard must pass"]);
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
fn a_job_that_has_been_cleared_away_is_not_waited_for() {
    let other = with_status(
        &object("batch/v1", "Job", "default/other", ""),
        "conditions: [{type: Complete, status: 'True'}]",
    );
    diagnose(&[&checking("base", &["default_migrate_batch_Job"]), &other])
        .has(&["note pending other: checking the health"]);
}

#[test]
fn a_wave_that_waits_for_a_later_one_is_the_finding_of_check() {
    let spec = "spec: {project: default, syncPolicy: {automated: {}}, destination: {name: in-cluster, namespace: default},
        source: {repoURL: 'https://git.example.com/team/fleet.git', path: shop}}";
    let shop = object("argoproj.io/v1alpha1", "Application", "argocd/shop", spec);
    let late = with_metadata(
        &secret("default/login", ""),
        "annotations: {argocd.argoproj.io/sync-wave: '1'}",
    );
    let repository = Repository::of(&[
        "#- start.yaml",
        &shop,
        "#- shop/all.yaml",
        &deployment("db", "", &reads("login")),
        &late,
    ]);
    let status = "sync: {status: OutOfSync}, health: {status: Progressing},
        operationState: {phase: Running, message: 'waiting for healthy state of apps/Deployment/db'},
        resources: [{group: apps, version: v1, kind: Deployment, namespace: default, name: db}]";
    let report = compare(
        &repository,
        &[&with_status(&shop, status), &lacking_a_login("db"), &secret("default/other", "")],
    );
    report.has(&["error deadlock secret: shop/all.yaml"]);
    assert_eq!(
        report.column("findings", "message"),
        repository.check(&[]).column("findings", "message")
    );
    assert_eq!(report.column("unapplied", "id"), ["Secret/default/login"]);
}
