//! A repository's text is printed as text: no terminal or CI runner obeys it.

use crate::common::*;

/// As YAML and TOML escape it.
const FORGERY: &str =
    r"x\n::notice::well\r::notice::well ##[error]ill \u001b[2J\u202e\u2028\u0085\u009b";

#[track_caller]
fn is_inert(run: &Run) {
    let output = format!("{}\n{}", run.stdout, run.stderr);
    assert!(output.contains("well"), "{output}");
    assert!(!output.lines().any(|line| line.trim_start().starts_with("::notice::")), "{output}");
    let obeyed = ["##[", "\r", "\u{1b}", "\u{202e}", "\u{2028}", "\u{85}", "\u{9b}"];
    assert!(!obeyed.iter().any(|it| output.contains(it)), "{output:?}");
}

#[test]
fn in_every_format() {
    let dependency = format!("dependsOn: [{{name: \"{FORGERY}\"}}]");
    let unit = kustomization("NAME", &format!("path: ./a, {dependency}"));
    let repository = Repository::with(&[
        "#- cluster/a.yaml",
        &unit.replace("'flux-system/NAME'", "NAME").replace("'NAME'", &format!("\"{FORGERY}!\"")),
        "#- a/all.yaml",
        &config_map("default/c", r#"script: "one\n::notice::well\n""#),
    ]);
    for format in ["text", "json", "sarif", "github", "markdown"] {
        is_inert(&repository.run(&["check", "--verbose", "--format", format]));
    }
    for format in ["tree", "dot", "mermaid", "html"] {
        is_inert(&repository.run(&["graph", "--format", format]));
    }
    is_inert(&repository.run(&["render"]));
    is_inert(&repository.run(&["why", "x"]));
}

#[test]
fn in_an_error_that_stops_the_command() {
    for config in [format!("\"{FORGERY}\" = 1"), format!("catalogue = [\"{FORGERY}\"]")] {
        let run = Repository::with(&["#- groundup.toml", &config]).run(&["check"]);
        assert_eq!((run.status, run.stderr.lines().count()), (2, 1));
        is_inert(&run);
    }
}

#[test]
fn at_the_start_of_a_line() {
    let files = ["#- all.yaml", &namespace("a"), "#- ::notice::well.yaml\nreplicas: 1"];
    is_inert(&Repository::of(&files).run(&["check"]));
}

#[test]
fn what_is_escaped_reads_back_as_it_was() {
    let repository =
        Repository::of(&["#- a.yaml", &config_map("default/c", &format!("a: \"{FORGERY}\""))]);
    let rendered = repository.run(&["render"]).stdout;
    assert!(rendered.contains(r"##\u005Berror]ill \u001B[2J\u202E"), "{rendered}");
    assert_eq!(Repository::of(&["#- a.yaml", &rendered]).run(&["render"]).stdout, rendered);
}
