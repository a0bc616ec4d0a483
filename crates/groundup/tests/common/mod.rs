//! Short ways to write a repository, run groundup on it, and read the report.

mod files;
mod plans;

use std::path::Path;
use std::process::{Command, Output};

use groundup_testkit::{folder, tool_path};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) use self::files::git;
pub(crate) use self::plans::{example, plan_of, steps};

pub(crate) const SYNC: &str = "
#- cluster/flux-system/gotk-sync.yaml
{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: flux-system, namespace: flux-system},
 spec: {url: 'https://git.example.com/team/fleet.git', ref: {branch: main}}}
---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: flux-system, namespace: flux-system},
 spec: {path: ./cluster, sourceRef: {kind: GitRepository, name: flux-system}}}
";

/// A repository in a temporary folder, with a cache of its own.
pub(crate) struct Repository {
    pub files: TempDir,
    pub cache: TempDir,
}

impl Repository {
    /// Nothing but these files.
    pub(crate) fn of(fixtures: &[&str]) -> Self {
        Self { files: folder(&fixtures.join("\n")), cache: folder("") }
    }

    /// A cluster that `flux bootstrap` started at `cluster/`, and these files.
    pub(crate) fn with(fixtures: &[&str]) -> Self {
        Self::of(&[&[SYNC], fixtures].concat())
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        command(self.files.path(), self.cache.path(), arguments)
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments))
    }

    pub(crate) fn check(&self, flags: &[&str]) -> Report {
        self.run(&[&["check", "--format=json"], flags].concat()).report()
    }
}

/// The report on a cluster of these files.
pub(crate) fn check(fixtures: &[&str]) -> Report {
    Repository::with(fixtures).check(&[])
}

/// groundup in `folder`, with the pinned helm on its path.
pub(crate) fn command(folder: &Path, cache: &Path, arguments: &[&str]) -> Command {
    let tools = tool_path("helm").with_file_name("");
    let inherited = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([tools].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_groundup"));
    command.args(arguments).current_dir(folder).env("PATH", path).env("GROUNDUP_CACHE", cache);
    // No test may reach the cluster of whoever runs it.
    command.env("KUBECONFIG", cache.join("no-kubeconfig")).env_remove("KUBERNETES_SERVICE_HOST");
    command
}

pub(crate) struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub(crate) fn of(mut command: Command) -> Self {
        Self::from(command.output().unwrap())
    }

    pub(crate) fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The JSON report, whose errors must agree with the exit status.
    pub(crate) fn report(self) -> Report {
        let report = Report(serde_json::from_str(&self.stdout).expect(&self.stderr));
        assert_eq!(self.status, i32::from(report.errors() > 0));
        report
    }

    /// Asserts the exit status, and that the two streams hold all of `words`.
    #[track_caller]
    pub(crate) fn ends(self, status: i32, words: &[&str]) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(
            self.status == status && words.iter().all(|it| said.contains(it)),
            "{}: {said}",
            self.status
        );
        self
    }

    #[track_caller]
    pub(crate) fn never_says(&self, words: &[&str]) {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(!words.iter().any(|it| said.contains(it)), "{said}");
    }

    #[track_caller]
    pub(crate) fn refused(&self, words: &str) {
        assert!(
            self.status == 2 && self.stderr.contains(words),
            "{}: {}",
            self.status,
            self.stderr
        );
    }
}

pub(crate) struct Report(pub Value);

impl Report {
    pub(crate) fn list(&self, key: &str) -> &[Value] {
        self.0[key].as_array().unwrap()
    }

    /// One field of each item of a list.
    pub(crate) fn column(&self, list: &str, field: &str) -> Vec<&str> {
        self.list(list).iter().map(|item| item[field].as_str().unwrap()).collect()
    }

    pub(crate) fn errors(&self) -> usize {
        self.column("findings", "severity").into_iter().filter(|it| *it == "error").count()
    }

    /// Asserts all the findings, in order, each as `severity class need` and then `: words` that
    /// its message or chain holds. Places count as `file:line`.
    #[track_caller]
    pub(crate) fn has(&self, expected: &[&str]) -> &Self {
        let found: Vec<String> = self.list("findings").iter().map(describe).collect();
        let matches = |(found, expected): (&String, &&str)| {
            let (kind, words) = expected.split_once(": ").unwrap_or((expected, ""));
            found.starts_with(kind) && found.contains(words)
        };
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(matches),
            "found {found:#?}"
        );
        self
    }

    /// Asserts that for each of `expected` there is a finding, written as for [`Report::has`].
    #[track_caller]
    pub(crate) fn includes(&self, expected: &[&str]) -> &Self {
        let found: Vec<String> = self.list("findings").iter().map(describe).collect();
        for (kind, words) in expected.iter().map(|it| it.split_once(": ").unwrap_or((it, ""))) {
            assert!(
                found.iter().any(|it| it.starts_with(kind) && it.contains(words)),
                "no {kind}: {words} in {found:#?}"
            );
        }
        self
    }

    #[track_caller]
    pub(crate) fn converges(&self) {
        self.has(&[]).misses(&[]);
        assert_eq!(self.0["verdict"], "converges");
    }

    /// Asserts all that is unseen, in order, each by some of its words.
    #[track_caller]
    pub(crate) fn misses(&self, expected: &[&str]) -> &Self {
        let found: Vec<String> =
            self.list("unseen").iter().map(|it| format!("{} {}", it["what"], it["why"])).collect();
        assert!(
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(it, words)| it.contains(words)),
            "unseen {found:#?}"
        );
        self
    }
}

pub(crate) fn describe(finding: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let links = finding["chain"].as_array().unwrap().iter();
    let chain = links
        .map(|link| format!("{} {}:{}", text(&link["text"]), text(&link["file"]), link["line"]));
    let head = ["severity", "class", "need", "message", "unproven"].map(|key| text(&finding[key]));
    head.into_iter().chain(chain).collect::<Vec<_>>().join(" ")
}

/// One document. `id` is `namespace/name` or `name`, and `rest` is more keys in flow style.
pub(crate) fn object(api_version: &str, kind: &str, id: &str, rest: &str) -> String {
    let metadata = id.split_once('/').map_or(format!("name: '{id}'"), |(space, name)| {
        format!("name: '{name}', namespace: '{space}'")
    });
    format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{{metadata}}}, {rest}}}\n")
}

/// A Flux Kustomization of `./name`, with more of its spec in flow style.
pub(crate) fn kustomization(name: &str, spec: &str) -> String {
    let source = if spec.contains("sourceRef") {
        ""
    } else {
        "sourceRef: {kind: GitRepository, name: flux-system},"
    };
    let path = if spec.contains("path:") { String::new() } else { format!("path: ./{name},") };
    object(
        "kustomize.toolkit.fluxcd.io/v1",
        "Kustomization",
        &format!("flux-system/{name}"),
        &format!("spec: {{{path} {source} {spec}}}"),
    )
}

/// A Kustomization in the cluster's folder, and the objects that it applies.
pub(crate) fn layer(name: &str, spec: &str, objects: &[&str]) -> String {
    format!(
        "#- cluster/{name}.yaml\n{}#- {name}/all.yaml\n{}",
        kustomization(name, spec),
        objects.concat()
    )
}

pub(crate) fn namespace(name: &str) -> String {
    object("v1", "Namespace", name, "")
}

pub(crate) fn config_map(id: &str, data: &str) -> String {
    object("v1", "ConfigMap", id, &format!("data: {{{data}}}"))
}

pub(crate) fn secret(id: &str, data: &str) -> String {
    object("v1", "Secret", id, &format!("stringData: {{{data}}}"))
}

/// A Deployment in `default`, labelled `app: name`, with more of its pod and of its container.
pub(crate) fn deployment(name: &str, pod: &str, container: &str) -> String {
    let image = if container.contains("image:") { "" } else { "image: app," };
    workload("Deployment", &format!("default/{name}"), pod, &format!("{image} {container}"))
}

/// A workload of `apps/v1` whose pods are labelled `app: name`.
pub(crate) fn workload(kind: &str, id: &str, pod: &str, container: &str) -> String {
    let labels = format!("{{app: {}}}", id.rsplit('/').next().unwrap());
    let template = format!(
        "metadata: {{labels: {labels}}}, spec: {{containers: [{{name: app, {container}}}], {pod}}}"
    );
    object(
        "apps/v1",
        kind,
        id,
        &format!("spec: {{selector: {{matchLabels: {labels}}}, template: {{{template}}}}}"),
    )
}

/// The Service of a [`deployment`].
pub(crate) fn service(name: &str) -> String {
    object(
        "v1",
        "Service",
        &format!("default/{name}"),
        &format!("spec: {{selector: {{app: {name}}}}}"),
    )
}

/// The CRD of a namespaced kind of `example.com`, at `v1`.
pub(crate) fn crd(kind: &str) -> String {
    crd_of("example.com", kind, ANY_FIELDS)
}

pub(crate) const ANY_FIELDS: &str = "type: object, x-kubernetes-preserve-unknown-fields: true";

pub(crate) fn crd_of(group: &str, kind: &str, schema: &str) -> String {
    let plural = format!("{}s", kind.to_lowercase());
    let spec = format!(
        "spec: {{group: {group}, scope: Namespaced, names: {{kind: {kind}, plural: {plural}}}, versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {{{schema}}}}}}}]}}"
    );
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        &format!("{plural}.{group}"),
        &spec,
    )
}

/// `object`, with the annotation that makes it depend on `other`.
pub(crate) fn depending_on(other: &str, object: &str) -> String {
    let annotation =
        format!("metadata: {{annotations: {{config.kubernetes.io/depends-on: '{other}'}}, ");
    object.replacen("metadata: {", &annotation, 1)
}

/// A webhook that fails closed, calls the Service `id`, and covers `resources`.
pub(crate) fn guard(id: &str, resources: &str, more: &str) -> String {
    let (namespace, name) = id.split_once('/').unwrap();
    let webhook = format!(
        "name: guard.example.com, sideEffects: None, admissionReviewVersions: [v1],
         clientConfig: {{service: {{namespace: {namespace}, name: {name}}}}},
         rules: [{{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: [{resources}]}}], {more}"
    );
    let name = format!("{namespace}-{name}");
    object(
        "admissionregistration.k8s.io/v1",
        "ValidatingWebhookConfiguration",
        &name,
        &format!("webhooks: [{{{webhook}}}]"),
    )
}

pub(crate) fn widget() -> String {
    object("example.com/v1", "Widget", "default/w", "")
}

/// A HelmRelease in `default` of a published chart, and its repository.
pub(crate) fn release(chart: &str, spec: &str) -> String {
    let repository = object(
        "source.toolkit.fluxcd.io/v1",
        "HelmRepository",
        &format!("default/{chart}"),
        "spec: {url: 'https://charts.example.com'}",
    );
    repository
        + &release_from(
            chart,
            &format!("chart: {chart}, sourceRef: {{kind: HelmRepository, name: {chart}}}"),
            spec,
        )
}

/// A HelmRelease in `default` of the chart in `charts/name`.
pub(crate) fn local_release(name: &str, spec: &str) -> String {
    release_from(
        name,
        &format!(
            "chart: ./charts/{name}, sourceRef: {{kind: GitRepository, name: flux-system, namespace: flux-system}}"
        ),
        spec,
    )
}

pub(crate) fn release_from(name: &str, chart: &str, spec: &str) -> String {
    object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        &format!("default/{name}"),
        &format!("spec: {{chart: {{spec: {{{chart}}}}}, {spec}}}"),
    )
}

/// The chart `charts/name`, with one template.
pub(crate) fn chart(name: &str, template: &str) -> String {
    format!(
        "#- charts/{name}/Chart.yaml\napiVersion: v2\nname: {name}\nversion: 1.0.0\n#- charts/{name}/templates/all.yaml\n{template}"
    )
}

pub(crate) const WAITS: &str = "wait: true";
pub(crate) const RETRIES_FOR_EVER: &str = "install: {remediation: {retries: -1}}";

/// The spec of a layer that comes after `other`.
pub(crate) fn after(other: &str) -> String {
    format!("dependsOn: [{{name: {other}}}]")
}

/// A container's need of a Secret.
pub(crate) fn reads(secret: &str) -> String {
    format!("envFrom: [{{secretRef: {{name: {secret}}}}}]")
}
