//! What is kept between runs.

use std::fs;

use groundup_helm::{Helm, Release};
use groundup_manifest::File;
use groundup_testkit::tool_path;

use crate::{Case, config_map, names, yaml};

/// Only a cache can give the same answer twice.
fn random() -> Case {
    Case::template(&config_map("{{ randAlpha 20 }}"))
}

#[test]
fn a_render_is_not_repeated() {
    let case = random();
    assert_eq!(case.render().objects, case.render().objects);
}

#[test]
fn each_input_is_part_of_the_key() {
    let case = random();
    let (mut chart, values) = (case.chart.clone(), yaml("a: 1"));
    chart.insert("files/motd", File::new("files/motd", "hello"));
    case.with_release(|release| {
        for release in [
            release,
            Release { name: "test", ..release },
            Release { namespace: "test", ..release },
            Release { values: &values, ..release },
            Release { chart: &chart, ..release },
        ] {
            case.helm().render(&release).expect("a render");
        }
    });
    assert_eq!(case.cached().len(), 5);
}

#[test]
fn a_damaged_entry_is_replaced() {
    let case = random();
    let first = case.render();
    for entry in case.cache.path().read_dir().unwrap() {
        fs::write(entry.unwrap().path(), "{").unwrap();
    }
    let second = case.render();
    assert_ne!(second.objects, first.objects);
    assert_eq!(second.objects, case.render().objects);
}

#[test]
fn an_unwritable_cache_is_no_failure() {
    let case = Case::template(&config_map("a"));
    let file = case.cache.path().join("file");
    fs::write(&file, "").unwrap();
    let helm = Helm::new(tool_path("helm"), file.join("cache"));
    assert_eq!(names(&case.with_release(|release| helm.render(&release)).unwrap().objects), ["a"]);
}

#[test]
fn the_values_of_secrets_are_neither_kept_nor_returned() {
    let case = Case::template(
        "apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata: {name: login}
    data: {encoded: {{ b64enc .Values.password }} }
    stringData: {plain: {{ .Values.password }} }
",
    )
    .values("password: hunter2");
    let secret = &case.render().objects[0];
    assert_eq!(secret["data"], yaml("encoded: ''"));
    assert_eq!(secret["stringData"], yaml("plain: ''"));
    let cached = case.cached().concat();
    assert!(
        cached.contains("login") && !cached.contains("hunter2") && !cached.contains("aHVudGVy")
    );
}

#[test]
fn a_render_that_meets_a_limit_is_tried_once_a_run() {
    let case = Case::template("a: {{ repeat 2000000000 `a` }}");
    let scripts = groundup_testkit::folder("");
    let (counting, calls) = (scripts.path().join("helm"), scripts.path().join("calls"));
    let script = format!(
        "#!/bin/sh\necho >>{}\nexec {} \"$@\"\n",
        calls.display(),
        crate::tool_path("helm").display()
    );
    std::fs::write(&counting, script).unwrap();
    std::fs::set_permissions(&counting, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let helm = crate::Helm::new(counting, case.cache.path().into());
    for _ in 0..3 {
        let failure = case.with_release(|release| helm.render(&release)).unwrap_err();
        assert!(failure.to_string().contains("limit"), "{failure}");
    }
    assert_eq!(std::fs::read_to_string(calls).unwrap(), "\n");
}

#[test]
fn a_secret_within_a_string_is_returned_whole_and_never_kept() {
    let inner = "{kind: Secret, metadata: {name: login}, stringData: {word: hunter2}}";
    let case = Case::template(&format!("{}data: {{manifest: '{inner}'}}", crate::config_map("c")));
    assert_eq!(case.render().objects[0].at("data.manifest").text(), inner);
    assert!(case.cached().is_empty());
}

#[test]
fn a_confidential_render_is_never_kept() {
    let case = Case::template(&crate::config_map("c"));
    case.with_release(|release| {
        case.helm().render(&Release { is_confidential: true, ..release }).expect("a render");
    });
    assert!(case.cached().is_empty());
}
