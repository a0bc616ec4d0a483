//! Whose fields a write may change, and what it takes over.

use serde_json::json;

use super::*;

/// How groundup 0.1 wrote an object.
const AS_0_1: &str = "apply --server-side --field-manager=groundup --filename=-";

impl Site {
    fn managers(&self, what: &str) -> Vec<String> {
        let entries =
            self.get(&format!("{what} --show-managed-fields"))["metadata"]["managedFields"].take();
        let main =
            entries.as_array().unwrap().iter().filter(|entry| entry["subresource"].is_null());
        let name = |entry: &Value| {
            format!(
                "{} {}",
                entry["manager"].as_str().unwrap(),
                entry["operation"].as_str().unwrap()
            )
        };
        main.map(name).collect()
    }

    fn manager(&self) -> String {
        self.state_name().replacen('-', ":", 1)
    }
}

/// The lines that a dry run would add or remove.
fn changes(run: &Run) -> Vec<&str> {
    let is_a_change = |line: &&str| line.starts_with(['+', '-']) && !line.starts_with("---");
    run.stdout.lines().filter(is_a_change).collect()
}

/// The same objects as a folder `plain`, a Nickel plan `nickel` and a `sets`.
fn in_each_format(name: &str, objects: &str) -> Site {
    let nickel = plan_of(&format!(
        "init = {}, restart = {}",
        steps(&["apply all"]),
        steps(&["rollout-restart all"])
    ));
    let sets = "unapplied: [{path: sets.yaml, why: plan}]\nsets: [{name: s, phases: [{name: p, files: [{path: all.yaml}]}]}]";
    let site = Site::of(
        name,
        &[
            "#- plain/all.yaml",
            objects,
            &nickel.replace("#- ", "#- nickel/"),
            "#- nickel/all.yaml",
            objects,
            "#- sets/sets.yaml",
            sets,
            "#- sets/all.yaml",
            objects,
        ],
    );
    site.given(&[&namespace("NS")]);
    site
}

#[test]
fn two_folders_keep_each_others_fields_and_objects() {
    let labelled = marked("labels: {level: restricted}", &namespace("NS"));
    let site = Site::of(
        "two-folders",
        &[
            "#- platform/all.yaml",
            &labelled,
            &secret("NS/login", "db: one"),
            "#- app/all.yaml",
            &namespace("NS"),
            &secret("NS/login", "api: two"),
        ],
    );
    site.run("apply platform --yes").ends(0, &[]);
    site.run("apply app --yes").ends(0, &[]);
    assert_eq!(site.get("namespace/NS")["metadata"]["labels"]["level"], "restricted");
    assert_eq!(site.get("secret/login")["data"], json!({"api": "dHdv", "db": "b25l"}));

    site.run("delete app --yes --purge").ends(0, &["2 released", "manages it too"]);
    assert_eq!(site.get("secret/login")["data"]["db"], "b25l");
    site.run("delete platform --yes").ends(0, &["1 deleted"]);
}

#[test]
fn no_format_overwrites_another_plan() {
    let site = in_each_format("rivals", &config_map("NS/shared", "colour: red"));
    site.run("apply plain --yes").ends(0, &[]);
    for plan in ["nickel", "sets"] {
        site.run(&format!("apply {plan} --yes")).ends(0, &[]);
        site.edit(&format!("{plan}/all.yaml"), "colour: red", "colour: blue");
        site.run(&format!("apply {plan} --yes"))
            .ends(1, &["conflict with \"groundup:plain-", "--force-conflicts"]);
    }
    assert_eq!(site.get("configmap/shared")["data"]["colour"], "red");
    site.run("run init nickel --yes --force-conflicts").ends(0, &[]);
    assert_eq!(site.get("configmap/shared")["data"]["colour"], "blue");
}

#[test]
fn a_file_applied_alone_is_part_of_its_folder() {
    let site = Site::of(
        "single",
        &["#- m/a.yaml", &config_map("NS/a", "step: one"), "#- m/b.yaml", &config_map("NS/b", "")],
    );
    site.given(&[&namespace("NS")]);
    for (path, from, to) in
        [("m/a.yaml", "one", "two"), ("m", "two", "three"), ("m/a.yaml", "three", "four")]
    {
        site.edit("m/a.yaml", from, to);
        site.run(&format!("apply {path} --yes --prune")).ends(0, &[]);
        assert_eq!(site.get("configmap/a")["data"]["step"], to);
        assert_eq!(site.managers("configmap/a").len(), 1);
    }
    site.run("delete m --yes").ends(0, &["2 deleted"]);
}

#[test]
fn a_plan_outlasts_being_named_and_a_moved_one_goes_on_by_its_name() {
    let site = Site::of(
        "renamed",
        &[
            "#- old/a.yaml",
            &config_map("NS/a", "step: one"),
            "#- old/b.yaml",
            &config_map("NS/b", ""),
        ],
    );
    site.given(&[&namespace("NS")]);
    site.run("apply old --yes").ends(0, &[]);
    let name = site.plan_name("old");
    std::fs::rename(site.file("old"), site.file("new")).unwrap();
    site.edit("new/a.yaml", "one", "two");
    site.run("delete new --yes").ends(0, &["never wrote it, and plan `old-", "nothing to do"]);
    let flag = format!("--plan-name {name}");
    site.run("apply new --dry-run").ends(1, &[&flag]);
    site.run(&format!("apply new --yes {flag}")).ends(0, &["1 configured, 1 unchanged"]);

    std::fs::rename(site.file("new"), site.file("old")).unwrap();
    std::fs::remove_file(site.file("old/b.yaml")).unwrap();
    site.repository.write("old/groundup.toml", "plan-name = 'renamed'");
    site.run("apply old --yes").ends(0, &["(see --prune): ConfigMap renamed/b"]);
    assert_eq!(site.managers("configmap/a"), ["groundup:renamed Apply"]);
    site.run("apply old --yes --prune").ends(0, &["deleted    ConfigMap renamed/b"]);
}

#[test]
fn what_groundup_0_1_wrote_is_taken_over() {
    let account = object("v1", "ServiceAccount", "NS/bare", "");
    let old =
        [config_map("NS/settings", "kept: a, dropped: b"), app("web", "", ""), account].concat();
    let site = Site::new("upgraded", &[&old.replace("kept: a, dropped: b", "kept: changed")]);
    let write_as_0_1 = || site.kubectl(AS_0_1, &(namespace("NS") + &old));
    write_as_0_1();
    site.run("delete --yes").ends(0, &["3 deleted"]);

    write_as_0_1();
    site.kubectl("rollout restart deployment/web --field-manager=groundup", "");
    let template = site.get("deployment/web")["spec"]["template"].take();
    let dry_run = site.run("apply --dry-run").ends(0, &["3 configured, 1 unchanged"]);
    assert!(changes(&dry_run).contains(&"-  dropped: b"), "{}", dry_run.stdout);
    assert_eq!(site.managers("configmap/settings"), ["groundup Apply"]);

    site.run("apply --yes").ends(0, &["3 configured, 1 unchanged", "removed: .data.dropped"]);
    assert_eq!(site.get("configmap/settings")["data"], json!({"kept": "changed"}));
    assert_eq!(site.get("deployment/web")["spec"]["template"], template);
    let manager = site.manager();
    assert_eq!(
        site.managers("deployment/web"),
        [format!("{manager} Apply"), format!("{manager} Update")]
    );
    site.run("apply --yes").ends(0, &["4 unchanged"]);
}

#[test]
fn the_lease_and_the_record_of_groundup_0_1_still_count() {
    // What 0.1 called a plan whose first workload is this one.
    const NAME: &str = "groundup-web-c0abfc38";
    let site = Site::new("left-over", &[&app("web", "", "")]);
    let record = r#"record.json: '{"format": 1, "operation": "init", "done": {"0123456789abcdef01234567": "7"}}'"#;
    let lease = "spec: {holderIdentity: old, renewTime: '2020-01-01T00:00:00.000000Z'}";
    let state = secret(NAME, record) + &object("coordination.k8s.io/v1", "Lease", NAME, lease);
    site.kubectl("create --namespace=default --filename=-", &state);
    site.run("apply --yes").ends(0, &["tasks recorded: 1"]);
    assert!(!site.has(&format!("--namespace=default lease,secret {NAME}")));
}

#[test]
fn what_kubectl_applied_is_adopted_and_a_dry_run_shows_how() {
    let web = |container| app("web", "", &format!("ports: [{{containerPort: 80}}], {container}"));
    let old = web(
        "env: [{name: A, value: a}, {name: B, value: b}], livenessProbe: {httpGet: {port: 80}}",
    );
    let site = Site::new(
        "adopted",
        &[&web("env: [{name: A, value: new}], livenessProbe: {tcpSocket: {port: 80}}")],
    );
    site.given(&[&namespace("NS")]);
    site.kubectl("apply --filename=-", &old);
    site.kubectl("set env deployment/web OTHER=kept --field-manager=someone", "");
    let before = site.get("deployment/web")["spec"].take();

    let dry_run = site.run("apply --dry-run").ends(0, &["from `kubectl-client-side-apply`"]);
    assert_eq!(site.get("deployment/web")["spec"], before);
    let shown = changes(&dry_run).join("\n").replace(' ', "");
    assert!(
        ["--name:B", "+value:new", "-httpGet:", "+tcpSocket:"]
            .iter()
            .all(|line| shown.contains(line)),
        "{shown}"
    );
    assert!(
        !["OTHER", "protocol", "replicas", "dnsPolicy"].iter().any(|word| shown.contains(word)),
        "{shown}"
    );

    site.run("apply --yes").ends(0, &["configured Deployment"]);
    let container = site.get("deployment/web")["spec"]["template"]["spec"]["containers"][0].take();
    assert_eq!(
        container["env"],
        json!([{"name": "A", "value": "new"}, {"name": "OTHER", "value": "kept"}])
    );
    assert!(container["livenessProbe"]["httpGet"].is_null());
    assert!(!site.managers("deployment/web").concat().contains("kubectl"));

    site.kubectl("apply --filename=-", &web("env: [{name: A, value: again}]"));
    site.edit("all.yaml", "value: new}", "value: new}, {name: OTHER, value: mine}");
    site.run("apply --yes").ends(1, &["conflict with \"someone\""]).never_says(&["kubectl"]);
    assert!(site.managers("deployment/web").concat().contains("kubectl"));
}

#[test]
fn another_managers_secret_value_stops_every_format() {
    let site = in_each_format("password", &secret("NS/login", "word: changeme"));
    let word = || site.get("secret/login")["data"]["word"].take();
    for how in
        ["apply --server-side --field-manager=other", "apply", "create --field-manager=other"]
    {
        site.kubectl("delete secret/login --ignore-not-found", "");
        site.kubectl(&format!("{how} --filename=-"), &secret("NS/login", "word: real"));
        for plan in ["plain", "nickel", "sets"] {
            site.run(&format!("apply {plan} --yes"))
                .ends(1, &[])
                .never_says(&["changeme", "cmVhbA"]);
        }
        site.run("apply nickel --dry-run").ends(1, &[".data.word", "--force-conflicts"]);
        assert_eq!(word(), "cmVhbA==");
    }

    // Once it is taken over, it is ours to change, until the other manager writes it again.
    site.kubectl("delete secret/login", "");
    site.given(&[&secret("NS/login", "word: real")]);
    site.run("apply plain --yes --force-conflicts").ends(0, &[]);
    site.edit("plain/all.yaml", "changeme", "real");
    site.run("apply plain --yes").ends(0, &["1 configured"]);
    site.given(&[&secret("NS/login", "word: real, more: theirs")]);
    site.run("apply plain --yes").ends(0, &["1 unchanged"]);
    site.edit("plain/all.yaml", "word: real", "word: null");
    site.run("apply plain --yes").ends(1, &["conflict with \"someone\": .data.word"]);
    site.edit("plain/all.yaml", "word: null", "");
    site.run("apply plain --yes").ends(0, &[]);
    assert_eq!(site.get("secret/login")["data"], json!({"more": "dGhlaXJz", "word": "cmVhbA=="}));
}

#[test]
fn adopting_a_secret_drops_no_key_unasked() {
    let site = Site::new("adopted-secret", &[&secret("NS/login", "a: one")]);
    site.given(&[&namespace("NS")]);
    site.kubectl("apply --filename=-", &secret("NS/login", "a: one, b: two"));
    site.run("apply --yes").ends(1, &["conflict with \"kubectl-client-side-apply\": .data.b"]);
    site.run("apply --yes --force-conflicts").ends(0, &[]);
    let live = site.get("secret/login");
    assert_eq!(
        (&live["data"], &live["metadata"]["annotations"]),
        (&json!({"a": "b25l"}), &Value::Null)
    );
}

#[test]
fn an_ordered_plan_stops_at_what_an_engine_manages() {
    let web = app("web", "", "");
    let site = in_each_format("managed", &web);
    for (mark, manager, engine) in [
        ("", "kustomize-controller", "Flux"),
        ("annotations: {meta.helm.sh/release-name: web}", "someone", "Helm"),
        (
            "annotations: {argocd.argoproj.io/tracking-id: 'a:apps/Deployment:NS/web'}",
            "someone",
            "Argo CD",
        ),
    ] {
        site.kubectl("delete deployment/web --ignore-not-found", "");
        let marked = if mark.is_empty() { web.clone() } else { marked(mark, &web) };
        site.kubectl(
            &format!("apply --server-side --field-manager={manager} --filename=-"),
            &marked,
        );
        for command in ["apply sets", "apply nickel --force-conflicts", "run restart nickel"] {
            site.run(&format!("{command} --yes"))
                .ends(1, &[&format!("{engine} manages it"), "--overwrite-managed"]);
        }
    }
    site.run("apply nickel --yes --overwrite-managed").ends(0, &[]);
}

#[test]
fn a_subfolder_with_its_own_definition_of_an_object_is_another_plan() {
    let site = Site::of("nested", &["#- m/a.yaml", &secret("NS/login", "db: one")]);
    site.given(&[&namespace("NS")]);
    site.run("apply m --yes").ends(0, &[]);
    site.repository.write("m/team/a.yaml", &secret("nested/login", "api: two"));
    site.run("apply m/team --yes").ends(0, &[]);
    assert_eq!(site.get("secret/login")["data"], json!({"api": "dHdv", "db": "b25l"}));
    site.run("delete m/team --yes").ends(0, &["1 released"]);
    assert_eq!(site.get("secret/login")["data"]["db"], "b25l");
}

#[test]
fn an_object_that_the_plan_only_added_to_outlasts_it() {
    let objects = [secret("NS/added-to", "extra: one"), secret("NS/filled-in", "own: one")];
    let site = Site::of("added-to", &["#- all.yaml", &objects.concat()]);
    site.given(&[&namespace("NS")]);
    site.kubectl("create secret generic added-to --from-literal=password=two", "");
    site.run("apply --yes").ends(0, &[]);
    site.kubectl(r#"patch secret filled-in --patch={"data":{"more":"dHdv"}}"#, "");
    site.run("delete --yes").ends(0, &["1 deleted", "1 released"]);
    assert_eq!(site.get("secret/added-to")["data"]["password"], "dHdv");
}
