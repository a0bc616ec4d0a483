//! `check` and `plan` for manifests that no engine applies.

use serde_json::Value;

use crate::common::*;

fn manifests(objects: &[&str]) -> Repository {
    Repository::of(&["#- all.yaml", &objects.concat()])
}

/// The tasks of a plan, each known by some of its words.
pub(crate) struct Plan(pub Value);

impl Plan {
    pub(crate) fn of(repository: &Repository, flags: &[&str]) -> Self {
        let run = repository.run(&[&["plan", "--format=json"], flags].concat()).ends(0, &[]);
        Self(serde_json::from_str(&run.stdout).unwrap())
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.0["tasks"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn position(&self, words: &str) -> usize {
        let texts = self.texts();
        texts
            .iter()
            .position(|it| it.contains(words))
            .unwrap_or_else(|| panic!("no {words} in {texts:#?}"))
    }

    fn leads_to(&self, earlier: usize, later: usize) -> bool {
        let after = self.0["tasks"][later]["after"].as_array().unwrap().iter();
        let mut after = after.map(|it| it["task"].as_u64().unwrap() as usize - 1);
        after.any(|it| it == earlier || self.leads_to(earlier, it))
    }

    /// Asserts that each task is sure to be done before the next starts.
    #[track_caller]
    fn orders(&self, chain: &[&str]) -> &Self {
        for pair in chain.windows(2) {
            assert!(
                self.leads_to(self.position(pair[0]), self.position(pair[1])),
                "{pair:?} in {:#?}",
                self.texts()
            );
        }
        self
    }

    #[track_caller]
    fn leaves_free(&self, a: &str, b: &str) -> &Self {
        let (a, b) = (self.position(a), self.position(b));
        assert!(!self.leads_to(a, b) && !self.leads_to(b, a), "{:#?}", self.texts());
        self
    }
}

fn binding(account: &str) -> String {
    let rbac = "rbac.authorization.k8s.io/v1";
    let grant = format!(
        "roleRef: {{kind: Role, name: reader}}, subjects: [{{kind: ServiceAccount, name: {account}}}]"
    );
    object(rbac, "RoleBinding", "default/grant", &grant)
        + &object(rbac, "Role", "default/reader", "")
}

#[test]
fn each_object_comes_after_its_own_needs_and_nothing_else() {
    let repository = manifests(&[
        &widget(),
        &deployment("web", "serviceAccountName: web", &reads("login")),
        &config_map("team/settings", ""),
        &binding("web"),
        &object("v1", "ServiceAccount", "default/web", ""),
        &secret("default/login", ""),
        &crd("Widget"),
        &namespace("team"),
    ]);
    repository.check(&[]).converges();
    Plan::of(&repository, &[])
        .orders(&[
            "apply CustomResourceDefinition",
            "until CustomResourceDefinition",
            "apply Widget",
        ])
        .orders(&["apply Namespace", "apply ConfigMap"])
        .orders(&["apply Role ", "apply RoleBinding", "apply Deployment", "until Deployment"])
        .orders(&["apply ServiceAccount", "apply Deployment"])
        .orders(&["apply Secret", "apply Deployment"])
        .leaves_free("apply Namespace", "apply Deployment")
        .leaves_free("apply CustomResourceDefinition", "apply ConfigMap");
    let waits: Vec<_> = Plan::of(&repository, &["--no-wait"])
        .texts()
        .into_iter()
        .filter(|it| it.starts_with("wait"))
        .map(String::from)
        .collect();
    assert_eq!(waits, ["wait until CustomResourceDefinition widgets.example.com is ready"]);
}

#[test]
fn what_a_webhook_covers_waits_for_its_backend_unless_the_backend_wants_it() {
    let repository = manifests(&[
        &guard("default/hook", "'*'", ""),
        &config_map("team/covered", ""),
        &deployment("hook", "", &reads("key")),
        &service("hook"),
        &secret("default/key", ""),
        &binding("default"),
        &namespace("team"),
    ]);
    repository.check(&[]).converges();
    let plan = Plan::of(&repository, &["--no-wait"]);
    plan.orders(&["until Deployment default/hook", "apply ConfigMap"])
        .orders(&["apply Validating", "apply ConfigMap"]);
    // It covers pods too, and so its own must be up before it is registered.
    for wanted in ["apply Secret", "apply Service", "apply RoleBinding", "until Deployment"] {
        plan.orders(&[wanted, "apply Validating"]);
    }
}

#[test]
fn pods_that_ask_for_injection_wait_for_the_injector() {
    let selector = "failurePolicy: Ignore, objectSelector: {matchLabels: {app: web}}";
    let injector = guard("default/hook", "pods", selector).replace("Validating", "Mutating");
    let repository = manifests(&[
        &deployment("web", "", ""),
        &injector,
        &deployment("hook", "", ""),
        &service("hook"),
    ]);
    repository.check(&[]).converges();
    Plan::of(&repository, &["--no-wait"])
        .orders(&["until Deployment default/hook", "apply Deployment default/web"])
        .orders(&["apply Mutating", "apply Deployment default/web"]);
}

#[test]
fn depends_on_waits_for_readiness_and_can_close_a_cycle() {
    let login =
        depending_on("apps/namespaces/default/Deployment/web", &secret("default/login", ""));
    Plan::of(&manifests(&[&login, &deployment("web", "", "")]), &["--no-wait"])
        .orders(&["until Deployment default/web is ready", "apply Secret"]);

    let stuck = manifests(&[&login, &deployment("web", "", &reads("login"))]);
    stuck
        .check(&[])
        .has(&["error deadlock secret: needs Secret default/login, which comes after it"]);
    stuck.run(&["plan"]).ends(1, &["error[deadlock]"]);
    Plan::of(&stuck, &["--operation=delete"]).position("delete Secret");

    manifests(&[&login]).check(&[]).has(&["error missing dependency: Deployment default/web"]);
    manifests(&[&depending_on("web", &namespace("a"))])
        .check(&[])
        .has(&["error invalid: GROUP/KIND/NAME"]);
}

#[test]
fn deletion_is_the_reverse_with_finalizers_first_and_data_kept() {
    let mount = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
    let repository = manifests(&[
        &namespace("team"),
        &crd("Widget"),
        &widget(),
        &deployment("operator", "", ""),
        &binding("default"),
        &config_map("team/settings", ""),
        &deployment("web", mount, ""),
        &object("v1", "PersistentVolumeClaim", "default/data", ""),
    ]);
    let plan = Plan::of(&repository, &["--operation=delete"]);
    plan.orders(&["Widget", "Deployment default/operator", "RoleBinding", "Role "])
        .orders(&["Widget", "ConfigMap"]);
    assert_eq!((plan.texts().len(), plan.0["kept"].as_array().unwrap().len()), (6, 3));
    Plan::of(&repository, &["--operation=delete", "--purge"])
        .orders(&[
            "Widget",
            "Deployment default/web",
            "PersistentVolumeClaim",
            "Deployment default/operator",
        ])
        .orders(&["Widget", "CustomResourceDefinition"])
        .orders(&["ConfigMap", "Namespace"]);
    assert_eq!(
        Plan::of(&repository, &["--operation=delete", "--purge=crds"]).0["kept"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_kustomization_is_built_with_bases_outside_its_folder() {
    let repository = Repository::of(&[
        "#- base/kustomization.yaml\nresources: [all.yaml]\n#- base/all.yaml",
        &config_map("settings", ""),
        "#- prod/kustomization.yaml\n{namespace: prod, resources: [../base]}",
    ]);
    for start in [&["prod"][..], &["prod/kustomization.yaml"]] {
        repository.check(start).has(&["error missing namespace: prod"]);
        assert_eq!(Plan::of(&repository, start).0["tasks"][0]["file"], "../base/all.yaml");
    }
    assert_eq!(Plan::of(&repository, &["--entry=prod"]).texts(), ["apply ConfigMap prod/settings"]);
}

#[test]
fn a_folder_is_read_whole_and_what_is_left_out_is_listed() {
    let list = "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: listed}}]}";
    let repository = Repository::of(&[
        "#- a b/é.yml\n\u{FEFF}---\r\n---\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: messy}\r",
        "#- list.yaml",
        list,
        r#"#- one.json
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json"}}"#,
        "#- .github/workflow.yaml\nkind: none\n#- package.json\n{}\n#- values.yaml\nreplicas: 2",
        &chart("app", "{{ broken"),
        "#- elsewhere/linked.txt",
        &config_map("linked", ""),
    ]);
    let root = repository.files.path();
    std::os::unix::fs::symlink("elsewhere/linked.txt", root.join("link.yaml")).unwrap();
    let names =
        ["messy", "linked", "listed", "json"].map(|it| format!("apply ConfigMap team/{it}"));
    assert_eq!(Plan::of(&repository, &["--namespace=team"]).texts(), names);
    repository.check(&[]).has(&[]).misses(&["a Helm chart", "values.yaml"]);
    assert_eq!(Plan::of(&repository, &["list.yaml"]).texts(), ["apply ConfigMap default/listed"]);

    std::fs::create_dir(root.join(".git")).unwrap();
    let outside = Repository::of(&["#- other.yaml", &namespace("a")]);
    std::os::unix::fs::symlink(outside.files.path().join("other.yaml"), root.join("out.yaml"))
        .unwrap();
    repository.run(&["plan"]).refused("links out of the repository");
}

#[test]
fn faults_of_the_files_are_all_told_with_their_lines() {
    let repository = Repository::of(&[
        "#- a.yaml",
        &config_map("default/twice", "a: b"),
        "#- b.yaml",
        &config_map("twice", "a: c"),
        &config_map("same", ""),
        &config_map("same", ""),
        "#- c.yaml\napiVersion: v1\nmetadata: {name: x}\n#- d.yaml\n[",
    ]);
    let report = repository.check(&[]);
    let found: Vec<String> = report.list("findings").iter().map(describe).collect();
    for words in ["also defined, differently, at a.yaml:2", "no `kind` c.yaml:1", "d.yaml:"] {
        assert!(
            found.iter().any(|it| it.starts_with("error invalid") && it.contains(words)),
            "{found:#?}"
        );
    }
    assert_eq!(found.len(), 3);
    manifests(&[&config_map("a/x", "")])
        .run(&["plan", "-n", "b"])
        .ends(1, &["not in the namespace `b`"]);
}

#[test]
fn a_repository_that_has_an_engine_is_refused() {
    let application = object("argoproj.io/v1alpha1", "Application", "argocd/root", "");
    for command in ["plan", "apply", "delete"] {
        Repository::with(&[]).run(&[command]).refused("for Flux, which applies it itself");
        manifests(&[&application]).run(&[command]).refused("for Argo CD, which applies it itself");
    }
}

#[test]
fn a_plan_is_named_by_its_repository_and_its_place() {
    let git = |repository: &Repository, arguments: &str| {
        let mut git = std::process::Command::new("git");
        git.current_dir(repository.files.path()).args([
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.com",
        ]);
        Run::from(git.args(arguments.split(' ')).output().unwrap()).ends(0, &[]);
    };
    let committed = |content: &str| {
        let repository = Repository::of(&["#- app/a.yaml", content, "#- other/a.yaml", content]);
        for arguments in ["init", "add .", "commit -m first", "commit --allow-empty -m second"] {
            git(&repository, arguments);
        }
        repository
    };
    let name = |repository: &Repository, flags: &str| {
        Plan::of(repository, &flags.split(' ').collect::<Vec<_>>()).0["plan"].take()
    };
    let (first, second) = (committed(&config_map("a", "")), committed(&config_map("b", "")));
    let app = name(&first, "app");
    for spelling in
        ["./other/../app/", "--entry=app", first.files.path().join("app").to_str().unwrap()]
    {
        assert_eq!(name(&first, spelling), app);
    }
    for other in [name(&first, "other"), name(&first, "app -n team"), name(&second, "app")] {
        assert_ne!(other, app);
    }
    let shallow = Repository::of(&[]);
    git(&shallow, &format!("clone --depth=1 file://{} .", first.files.path().display()));
    shallow.write("app/a.yaml", &deployment("web", "", ""));
    assert_eq!(name(&shallow, "app"), app);

    git(&first, "remote add origin https://user:token@git.example.com/team/fleet.git");
    git(&second, "remote add origin git@git.example.com:team/fleet");
    assert_eq!(name(&first, "app"), name(&second, "app"));
    git(&second, "remote set-url origin git@git.example.com:team/fork");
    assert_ne!(name(&first, "app"), name(&second, "app"));

    first.write("app/groundup.toml", "plan-name = 'shop'");
    assert_eq!(
        [name(&first, "app"), name(&first, "app -n team"), name(&first, "app --plan-name=x")],
        ["shop", "shop.team", "x"]
    );
    first.run(&["plan", "--plan-name=No"]).refused("lower-case letters");
}

#[test]
fn the_listing_of_a_deletion_shows_what_would_take_data() {
    let set = |name: &str, policy: &str| {
        let spec = format!(
            "spec: {{persistentVolumeClaimRetentionPolicy: {{whenDeleted: {policy}}}, volumeClaimTemplates: [{{metadata: {{name: d}}}}], selector"
        );
        workload(
            "StatefulSet",
            &format!("default/{name}"),
            "",
            &format!("image: db, {}", reads(name)),
        )
        .replace("spec: {selector", &spec)
    };
    let repository = manifests(&[
        &set("lost", "Delete"),
        &secret("lost", ""),
        &set("retained", "Retain"),
        &object("postgresql.cnpg.io/v1", "Cluster", "db", ""),
        &object("monitoring.coreos.com/v1", "Prometheus", "scratch", ""),
        &object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "release", ""),
    ]);
    let plan = Report(Plan::of(&repository, &["all.yaml", "--operation=delete"]).0);
    assert_eq!(
        plan.column("tasks", "text"),
        ["delete Prometheus default/scratch", "delete StatefulSet default/retained"]
    );
    let mut kept: Vec<_> =
        plan.column("kept", "name").into_iter().zip(plan.column("kept", "reason")).collect();
    kept.sort_unstable();
    assert_eq!(
        kept,
        [("db", "data"), ("lost", "data"), ("lost", "needed"), ("release", "unknown")]
    );
    assert_eq!(
        Plan::of(&repository, &["all.yaml", "--operation=delete", "--purge=volumes"]).texts().len(),
        6
    );
}

#[test]
fn typed_lists_and_generated_names_are_read_as_kubectl_reads_them() {
    let list = |kind: &str| {
        manifests(&[&format!(
            "{{apiVersion: v1, kind: {kind}, items: [{{metadata: {{name: a}}}}]}}"
        )])
    };
    assert_eq!(Plan::of(&list("ConfigMapList"), &[]).texts(), ["apply ConfigMap default/a"]);
    list("List").check(&[]).has(&["error invalid: no `kind`"]);
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {generateName: migrate-}}";
    manifests(&[job])
        .check(&[])
        .has(&["error invalid: Job migrate- has `generateName` and no `name`"]);
    manifests(&[&job.replace("{generateName", "{name: a, generateName")]).check(&[]).has(&[]);
}

#[test]
fn ciphertext_without_its_sops_block_is_refused_in_every_format() {
    let ciphertext = "ENC[AES256_GCM,data:Tr7o,iv:1=,tag:k=,type:str]";
    let bare = format!("#- all.yaml\n{}", secret("login", &format!("word: '{ciphertext}'")));
    let sets = "#- sets.yaml\nunapplied: [{path: sets.yaml, why: plan}]\nsets: [{name: s, phases: [{name: p, files: [{path: all.yaml}]}]}]";
    let nickel = plan_of(&format!("init = {}", steps(&["apply all"])));
    let generator = format!(
        "#- kustomization.yaml\nsecretGenerator: [{{name: login, envs: [a.env]}}]\n#- a.env\nword={ciphertext}"
    );
    for files in [[&bare, ""], [&bare, sets], [&bare, &nickel], [&generator, ""]] {
        for command in ["check", "apply"] {
            Repository::of(&files).run(&[command]).ends(1, &["holds SOPS ciphertext"]);
        }
    }
    Plan::of(&Repository::of(&[&bare]), &["--operation=delete"]).position("delete Secret");
    let whole = config_map(
        "a",
        &format!(
            r#"file: '{{word: "{ciphertext}", sops: {{mac: m}}}}', hint: 'ENC[AES256_GCM,...]'"#
        ),
    );
    manifests(&[&whole]).check(&[]).converges();
}

#[test]
fn a_namespace_is_kept_for_the_claims_of_a_stateful_set() {
    let set = workload("StatefulSet", "data/db", "", "image: db").replace(
        "spec: {selector",
        "spec: {volumeClaimTemplates: [{metadata: {name: d}}], selector",
    );
    let repository = manifests(&[&namespace("data"), &namespace("bare"), &set]);
    let plan = Plan::of(&repository, &["--operation=delete", "--purge=namespaces"]);
    assert!(plan.texts().contains(&"delete Namespace bare") && plan.texts().len() == 2);
    assert!(plan.0["kept"][0]["why"].as_str().unwrap().contains("claims of StatefulSet data/db"));
}

#[test]
fn a_kind_that_kubernetes_lacks_is_an_error_only_if_no_release_has_it() {
    let check =
        |version: &str, kind: &str| manifests(&[&object(version, kind, "a", "")]).check(&[]);
    check("apps/v1", "Deploymnet").has(&["error missing crd: did you mean `Deployment`?"]);
    check("v1", "Configmap").has(&["error missing crd: did you mean `ConfigMap`?"]);
    check("v1", "Deployment").has(&["error missing crd: that kind is in the group `apps`"]);
    let removed = check("policy/v1beta1", "PodDisruptionBudget");
    assert_eq!(
        removed.has(&["warning missing crd: Kubernetes 1.25 removed"]).0["verdict"],
        "unproven"
    );
    check("scheduling.k8s.io/v1alpha1", "Workload")
        .has(&["warning missing crd: no kind of Kubernetes up to"]);
    check("policy/v1", "PodDisruptionBudget").converges();
    check("networking.k8s.io/v1beta1", "ServiceCIDR").converges();
    let own = crd_of("networking.k8s.io", "Widget", ANY_FIELDS);
    manifests(&[&own, &object("networking.k8s.io/v1", "Widget", "a", "")]).check(&[]).converges();
}
