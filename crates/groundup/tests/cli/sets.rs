//! `check` and `plan` for `sets.yaml`.

use crate::common::*;
use crate::manifests::Plan;

const PLAN: &str = "sets.yaml";

/// One set of these phases, in flow style, and these files.
fn one_set(phases: &str, files: &[&str]) -> Repository {
    let plan = format!(
        "#- sets.yaml\nunapplied: [{{path: sets.yaml, why: the plan}}]\nsets:\n- name: s\n  phases: [{phases}]"
    );
    Repository::of(&[&[plan.as_str()], files].concat())
}

/// The example, with the phase `moved` of `set` put just before its phase `before`.
fn with_a_phase_moved(name: &str, set: &str, moved: &str, before: &str) -> Repository {
    let repository = example(name);
    let text = repository.read(PLAN);
    let start = text.find(&format!("\n  - name: {set}")).unwrap();
    let phase =
        |name: &str| start + text[start..].find(&format!("\n      - name: {name}")).unwrap();
    let (from, to) = (phase(moved), phase(before));
    let ends =
        ["\n      - name: ", "\n\n"].map(|it| text[from + 1..].find(it).unwrap_or(usize::MAX));
    let end = from + 1 + ends[0].min(ends[1]);
    assert!(to < from);
    repository
        .write(PLAN, &[&text[..to], &text[from..end], &text[to..from], &text[end..]].concat());
    repository
}

#[test]
fn the_examples_converge_under_every_profile() {
    for name in ["sets-plain", "sets-kcp"] {
        let report = example(name).check(&[]);
        report.converges();
        assert!(report.column("units", "state").iter().all(|it| *it == "ready"));
    }
}

#[test]
fn each_phase_in_a_wrong_place_gets_its_finding() {
    let cases = [
        (
            "sets-plain",
            "station",
            "collector",
            "groundwork",
            "error deadlock admission: ConfigMap weather/collector from phase station/groundwork",
        ),
        (
            "sets-plain",
            "station",
            "sensors",
            "groundwork",
            "error deadlock other: uses `CollectorAddress` before it is captured",
        ),
        (
            "sets-kcp",
            "provider",
            "apis",
            "workspace",
            "error deadlock namespace: Workspace library-provider in root from phase provider/workspace",
        ),
        (
            "sets-kcp",
            "provider",
            "bindings",
            "apis",
            "error deadlock crd: APIExport loans is applied by phase provider/apis",
        ),
        (
            "sets-kcp",
            "provider",
            "types",
            "workspace",
            "error deadlock namespace: WorkspaceType library-branch uses workspace root:library-provider",
        ),
        (
            "sets-kcp",
            "grants",
            "roles",
            "find-provider",
            "error deadlock other: uses `LibraryCluster` before it is captured",
        ),
        // A file is rendered whole, before its kinds are filtered.
        (
            "sets-kcp",
            "grants",
            "accounts",
            "find-provider",
            "error deadlock other: uses `LibraryCluster` before it is captured",
        ),
        (
            "sets-kcp",
            "branch",
            "shelves",
            "workspace",
            "error deadlock: Workspace riverside in root",
        ),
        ("sets-kcp", "branch", "lending@demo", "workspace", "error deadlock: (with profile demo)"),
        (
            "sets-kcp",
            "branch",
            "lending@live",
            "shelves",
            "error deadlock namespace: Namespace front-desk in root:riverside from phase branch/shelves",
        ),
        (
            "sets-kcp",
            "annex",
            "binding",
            "api",
            "error deadlock crd: APIExport notices in root:riverside and APIResourceSchema r1.notices.annex.example.com in root:riverside from phase annex/api",
        ),
        (
            "sets-kcp",
            "annex",
            "notice",
            "binding",
            "error deadlock crd: kind Notice (annex.example.com/v1) in root:riverside from phase annex/binding",
        ),
    ];
    for (name, set, moved, before, finding) in cases {
        let report = with_a_phase_moved(name, set, moved, before).check(&[]);
        report.includes(&[finding]);
        let in_the_plan = |finding: &serde_json::Value| {
            finding["chain"].as_array().unwrap().iter().any(|it| it["file"] == PLAN)
        };
        assert!(report.list("findings").iter().all(in_the_plan), "{moved}");
    }
    // These need nothing of the phase that they pass.
    with_a_phase_moved("sets-plain", "platform", "namespace", "api").check(&[]).converges();
    with_a_phase_moved("sets-kcp", "provider", "types", "apis").check(&[]).converges();
}

#[test]
fn sets_are_ordered_by_their_needs_unless_they_are_picked() {
    let repository = example("sets-kcp");
    let text = repository.read(PLAN);
    let (head, rest) = text.split_once("sets:\n").unwrap();
    let (sets, tail) = rest.split_once("\n\nunapplied").unwrap();
    let reversed: Vec<&str> = sets.rsplit("\n\n").collect();
    repository.write(PLAN, &format!("{head}sets:\n{}\n\nunapplied{tail}", reversed.join("\n\n")));
    let report = repository.check(&[]);
    let mut order: Vec<_> =
        report.column("units", "id").into_iter().map(|it| it.split('/').nth(1).unwrap()).collect();
    order.dedup();
    assert_eq!(order, ["provider", "branch", "annex", "grants"]);
    report.converges();

    repository.check(&["--set=branch,provider"]).includes(&[
        "error deadlock: WorkspaceType library-branch in root from phase provider/types",
    ]);
    repository.check(&["--set=grants"]).includes(&["error missing: set provider is not picked"]);
    repository.run(&["check", "--set=provder"]).refused("did you mean `provider`");
}

#[test]
fn phases_and_profiles_are_picked() {
    let repository = example("sets-plain");
    let running = |flags: &[&str]| {
        let plan = Plan::of(&repository, &[&["--operation=init"], flags].concat());
        let mut units: Vec<String> = plan.0["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["unit"].as_str().unwrap().rsplit('/').next().unwrap().into())
            .collect();
        units.dedup();
        units.join(" ")
    };
    assert_eq!(running(&[]), "api namespace groundwork collector sensors");
    assert_eq!(
        running(&["--set=station", "--profile=debug"]),
        "groundwork collector sensors logging@debug"
    );
    assert_eq!(running(&["--phase=groundwork..collector,api"]), "api groundwork collector");
    repository
        .run(&["plan"])
        .ends(0, &["phase station/logging@debug (not run: it belongs to profile debug)"]);
    repository
        .run(&["plan", "--phase=sensors"])
        .ends(1, &["uses `CollectorAddress` before it is captured"]);
    repository.run(&["plan", "--phase=sensors..groundwork"]).refused("and, after it, `groundwork`");
    repository.run(&["delete"]).refused("can only be applied");
}

#[test]
fn a_base_workspace_moves_what_is_not_pinned_or_a_providers() {
    let repository = example("sets-kcp");
    repository.edit("values.yaml", "root:riverside", "root:library-provider");
    let flags = ["--base-workspace=root:team"];
    repository.check(&flags).converges();
    let plan = Plan::of(&repository, &flags);
    for task in [
        "apply Workspace library-provider in root",
        "apply Workspace riverside in root:team",
        "apply Shelf poetry in root:team:riverside",
        "apply Notice door in root:library-provider",
        "wait until LogicalCluster cluster in root:team exists, and capture branch.BaseCluster",
    ] {
        assert!(plan.texts().contains(&task), "{task}");
    }
}

#[test]
fn a_kind_cannot_come_in_the_phase_that_uses_it_nor_a_namespace_after_its_contents() {
    let check = |objects: &[&str]| {
        one_set("{name: p, files: [{path: all.yaml}]}", &["#- all.yaml", &objects.concat()])
            .check(&[])
    };
    check(&[&crd("Widget"), &widget()])
        .has(&["error deadlock crd: before it can itself supply that"]);
    check(&[&config_map("a/x", ""), &namespace("a")]).has(&["error deadlock namespace"]);
    check(&[&namespace("a"), &config_map("a/x", "")]).converges();
}

#[test]
fn a_wait_that_nothing_can_satisfy() {
    let check = |wait: &str, object: &str| {
        one_set(
            &format!("{{name: p, files: [{{path: all.yaml}}], after: [{{{wait}}}]}}"),
            &["#- all.yaml", object],
        )
        .check(&[])
    };
    let (web, settings) = (deployment("web", "", ""), config_map("default/settings", ""));
    check("kind: Deployment, for: Available", &web).converges();
    check("kind: Deployment, for: Ready", &web)
        .has(&["error invalid: only be awaited for Exists, Available"]);
    check("kind: Secret, for: Exists", &web).has(&["error invalid: applies none"]);
    check("kind: Secret, name: s, for: Exists", &settings)
        .has(&["error missing dependency: Secret default/s"]);
    check("kind: Secret, name: s, for: Exists", &web)
        .has(&["warning missing dependency: a controller may create it"]);
    check("kind: Secret, name: s, for: Exists, bestEffort: true", &settings)
        .has(&["warning silent"]);
}

#[test]
fn kcp_binds_only_what_is_exported_whole_and_serves_little_else() {
    let broken =
        |file: &str, from: &str, to: &str| example("sets-kcp").edit(file, from, to).check(&[]);
    broken("provider/exports.yaml", "- r1.loans", "- r2.loans")
        .includes(&["error missing crd: lists APIResourceSchema r2.loans"]);
    broken("provider/shelf-schema.yaml", "r1.shelves", "r1.shelfs")
        .includes(&["error invalid: must end in `.shelves.library.example.com`"]);
    broken("provider/branch-type.yaml", "export: shelves", "export: shelfs")
        .includes(&["error missing crd: Workspace riverside binds APIExport shelfs"]);
    broken("branch/workspace.yaml", "library-branch", "branch")
        .includes(&["error missing: WorkspaceType branch in root"]);
    broken("provider/workspace.yaml", "universal", "team")
        .includes(&["error invalid: type team has limitAllowedParents"]);
    broken(
        "provider/branch-type.yaml",
        "  extend:\n    with:\n      - {path: root, name: universal}\n",
        "",
    )
    .has(&["error missing namespace: a namespace that root:riverside does not come with"]);
    broken("provider/branch-type.yaml", "spec:", "spec:\n  initializer: true")
        .has(&["warning missing: stays Initializing"]);
    broken("branch/lending.live.yaml", "ConfigMap", "Service")
        .has(&["warning missing crd: kcp does not serve"]);
    broken("values.yaml", "root:riverside", "root:elsewhere")
        .has(&["warning missing namespace: Workspace elsewhere in root"]);
}

#[test]
fn all_that_is_wrong_with_a_plan_is_told_together_and_no_value_is() {
    let repository = Repository::of(&["#- sets.yaml
sets:
  - name: s
    scop: kcp
    phases:
      - name: empty
      - name: p
        before: [{kind: Secret, for: Exists}]
        files:
          - {path: absent.yaml, kinds: [A], exceptKinds: [B]}
          - {path: t.yaml, each: Items}
          - {path: t.yaml, each: None, as: Item, template: x}
          - {path: /etc/hosts}
        after: [{kind: Secret, name: s, capture: {into: X, from: data}}]
      - {name: p, files: [{path: t.yaml}]}
  - {name: s, phases: []}
unapplied: [{path: sets.yaml}, {path: t.yaml, why: x}, {path: gone.yaml, why: x}]
#- values.yaml
s: {Map: {word: hunter2}}
t: {}
#- t.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: '{{.Name}}'}
data: {a: '{{ .Map }}', b: '{{ .Map.word | quote }}'}
#- stray/x.yml
#- values-prod.yaml"]);
    let expected = [
        "unknown key `scop` in a set; did you mean `scope`? sets.yaml:3",
        "a phase needs `before`, `files` or `after` sets.yaml:5",
        "a wait in `before` needs a `name`",
        "and not both sets.yaml:9",
        "the file `absent.yaml` is absent sets.yaml:9",
        "`each` and `as` go together",
        "`template` is not supported",
        "the input `None` of set s is absent, empty or no list",
        "`/etc/hosts` is outside the repository",
        "a wait needs `for`",
        "`from` must be a path",
        "two phases named `p`",
        "two sets named `s`",
        "at least one of `phases`",
        "needs `why`",
        "`t.yaml` is both",
        "`gone.yaml` is in `unapplied`, and is absent",
        "`stray/x.yml` is in no phase",
        "no set `t` values.yaml:2",
        "the input `Name` of set s is absent t.yaml:3",
        "`Map` of set s is a map or a list",
        "nothing else is allowed t.yaml:4",
    ];
    let expected = expected.map(|it| format!("error invalid: {it}"));
    let report = repository.check(&[]);
    assert_eq!(report.includes(&expected.each_ref().map(String::as_str)).errors(), expected.len());
    let listing = repository.run(&["plan"]).ends(
        1,
        &[
            "apply absent.yaml: the file `absent.yaml` is absent",
            "t.yaml: the input `Name` is absent",
        ],
    );
    listing.never_says(&["hunter2"]);
    repository.run(&["apply", "--yes"]).ends(1, &["nothing was written"]);
}

#[test]
fn a_template_has_fields_trim_marks_and_comments_and_keeps_its_lines() {
    let template = "{{/* a }} \n comment */ -}}\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: {{.A.B}}, namespace: absent}\r\ndata:\r\n  a: \"x  {{- .Zero -}}  y{{.Empty}}\"";
    let repository = one_set(
        "{name: p, files: [{path: t.yaml}]}",
        &["#- values.yaml\ns: {A: {B: name}, Zero: 0, Empty: ''}\n#- t.yaml", template],
    );
    repository.run(&["render"]).ends(0, &["name: name", "x0y"]);
    repository.check(&[]).has(&["error missing namespace: t.yaml:5"]);
}

#[test]
fn a_plan_with_no_workload_keeps_its_name_when_its_objects_change() {
    let repository =
        one_set("{name: p, files: [{path: all.yaml}]}", &["#- all.yaml", &config_map("b", "")]);
    let first = Plan::of(&repository, &[]).0["plan"].take();
    repository.write("all.yaml", &config_map("a", ""));
    assert_eq!(Plan::of(&repository, &[]).0["plan"], first);
}

#[test]
fn a_capture_of_best_effort_needs_a_fallback_if_it_is_used() {
    let check = |source: &str, word: &str, values: &str| {
        let phases = format!(
            "{{name: learn, files: [{{path: source.yaml}}], after: [{{kind: ConfigMap, name: {source}, for: Exists,
              bestEffort: true, capture: {{into: Word, from: .data.word}}}}]}}, {{name: use, files: [{{path: copy.yaml}}]}}"
        );
        let copy = config_map("copy", &format!("word: '{word}'"));
        let files = ["#- source.yaml", &config_map("source", ""), "#- copy.yaml", &copy, values];
        one_set(&phases, &files).check(&[])
    };
    let unsure = "warning missing: has no value if its `bestEffort` wait is given up";
    check("source", "{{.Word}}", "").has(&[unsure]);
    check("absent", "{{.Word}}", "").has(&["error missing: ConfigMap default/absent", unsure]);
    check("absent", "{{.Word}}", "#- values.yaml\ns: {Word: given}").has(&["warning silent"]);
    check("source", "unused", "").converges();
}

#[test]
fn a_filter_that_matches_nothing_is_told() {
    let check = |filter: &str| {
        let phase = format!("{{name: p, files: [{{path: all.yaml, {filter}}}]}}");
        one_set(&phase, &["#- all.yaml", &config_map("a", ""), &secret("a", "")]).check(&[])
    };
    for filter in ["kinds: [Secert]", "kinds: [ConfigMap, Secert]", "exceptKinds: [Secert]"] {
        check(filter).has(&["warning silent: has no Secert to filter; did you mean `Secret`?"]);
    }
    check("exceptKinds: [ConfigMap, Secret]").has(&["warning silent: drops all of all.yaml"]);
    check("kinds: [Secret]").converges();
}

#[test]
fn a_choice_that_would_do_nothing_is_refused() {
    let (plain, kcp) = (example("sets-plain"), example("sets-kcp"));
    plain.run(&["plan", "--phase=logging@debug"]).refused("without `--profile debug`");
    kcp.run(&["plan", "--phase=lending@demo", "--profile=live"]).refused("`--profile demo`");
    plain.run(&["plan", "--phase=api..namespace,groundwork..logging@debug"]).ends(0, &[]);
    plain.run(&["check", "--base-workspace=root:team"]).refused("the plan names no workspace");
    for base in ["bad path", "root:x:", "root:Team", "root/x", ""] {
        kcp.run(&["check", &format!("--base-workspace={base}")]).refused("is no path such as");
    }
}
