//! Copies of each sort of input, as editors and other systems save them, give the clean result.

use std::fs;
use std::path::Path;

use groundup_testkit::workspace;

use crate::common::*;

/// The new text of a file, given its name and its clean text.
type Mess = fn(&str, &str) -> String;

/// Each keeps every value on its line, so that the whole report can be compared.
const MESSES: [(&str, Mess); 5] = [
    ("CRLF", |_, text| text.replace('\n', "\r\n")),
    ("a byte order mark", |_, text| format!("\u{FEFF}{text}")),
    ("no final newline", |_, text| text.trim_end().into()),
    ("empty documents and accents", |name, text| match name.contains(".yaml") {
        true => format!("{text}\n---\n# déjà vu, 日本\n---\n"),
        false => format!("{text}\n# déjà vu, 日本\n"),
    }),
    // What helm renders is placed by a search for `kind:` in its template, and so would move a line.
    ("anchors and merge keys", |name, text| {
        match name.contains(".yaml") && !name.contains("chart/templates/") {
            true => text.split_inclusive('\n').map(merged).collect(),
            false => text.into(),
        }
    }),
];

/// A `kind`, `name` or `upstream` near the top, by way of an anchor and a merge key.
fn merged(line: &str) -> String {
    let entry = line.trim_start_matches(' ').trim_end();
    let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
    let is_simple = |value: &str| value.chars().all(|c| c.is_alphanumeric() || c == '-');
    match (indent.len(), entry.split_once(": ")) {
        (0 | 2 | 4, Some(("kind" | "summary" | "upstream", value)))
        | (2, Some(("name", value)))
            if is_simple(value) =>
        {
            format!("{indent}<<: [&it {{{entry}}}, *it]\n")
        }
        _ => line.into(),
    }
}

fn files(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap().display().to_string();
        Some((name, fs::read_to_string(entry.path()).ok()?))
    };
    walkdir::WalkDir::new(folder).into_iter().flatten().filter_map(read).collect()
}

/// Compares the report on `folder` with those on its messy copies, each checked from elsewhere and
/// under an awkward name. Returns the report.
fn reads_alike(folder: &Path, flags: &[&str]) -> Report {
    let check = |mess: Mess, place: &str| {
        let repository = Repository::of(&[]);
        for (name, text) in files(folder) {
            repository.write(&format!("{place}/{name}"), &mess(&name, &text));
        }
        repository.check(&[flags, &["--", place]].concat())
    };
    let clean = check(|_, text| text.into(), ".");
    for (what, mess) in MESSES {
        assert_eq!(check(mess, "-my répo [1]/a b").0, clean.0, "{what}");
    }
    clean
}

fn example(name: &str, flags: &[&str]) -> Report {
    reads_alike(&workspace().join("crates/groundup/tests").join(name), flags)
}

#[test]
fn a_flux_repository() {
    assert_eq!(example("cases/core/eight-faults-in-one-repo/broken", &[]).errors(), 6);
}

#[test]
fn an_argo_cd_repository() {
    assert_eq!(example("cases/argo/argo-presync-needs-sync-secret/broken", &[]).errors(), 1);
}

#[test]
fn a_kit_and_its_charts() {
    let report = example("cases/core/kit-with-charts-from-its-own-repo/broken", &["--entry=kit"]);
    report.includes(&["error deadlock crd"]).misses(&[]);
}

#[test]
fn plain_manifests() {
    let report = reads_alike(&workspace().join("examples/fleet/platform"), &[]);
    report.includes(&["warning missing storage-class"]);
}

#[test]
fn phased_sets() {
    assert_eq!(example("plans/sets-plain", &[]).errors(), 0);
    assert_eq!(example("plans/sets-kcp", &[]).errors(), 0);
}

#[test]
#[cfg(feature = "nickel")]
fn a_nickel_plan() {
    assert_eq!(example("plans/nickel-proxy", &[]).errors(), 0);
    let empty = Repository::of(&["#- manifest_plan.ncl"]);
    empty.check(&[]).has(&["error invalid: end of file when parsing manifest_plan.ncl"]);
}

#[test]
fn a_configuration_a_catalogue_entry_and_what_they_name() {
    let repository = Repository::with(&[
        "#- groundup.toml\nstrict = true\ncatalogue = ['mes entrées']\n[baseline]\nmanifests = ['déjà là']",
        "#- mes entrées/gizmo é.yaml\nformat: 1\nupstream: example\ncharts:\n  - names: [gizmo]",
        "    needs:\n      - secret: login\n      - secret: absent",
        "#- déjà là/a b.yaml",
        &secret("default/login", ""),
        "#- .sourceignore\n# drafts\ncluster/draft.yaml\n#- cluster/draft.yaml\n[",
        "#- cluster/a.yaml",
        &kustomization("a", "path: './mes applis'"),
        "#- mes applis/kustomization.yaml\nresources:\n  - à part.yaml\n#- mes applis/à part.yaml",
        &release("gizmo", ""),
    ]);
    reads_alike(repository.files.path(), &[]).has(&["error missing secret: absent"]);
}

#[test]
fn a_file_in_another_encoding_is_named() {
    let repository = Repository::with(&[]);
    let utf16 =
        format!("\u{FEFF}{}", namespace("a")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, b"# caf\xE9\n".to_vec()] {
        fs::write(repository.files.path().join("cluster/a.yaml"), bytes).unwrap();
        repository
            .check(&[])
            .includes(&["error invalid: not UTF-8", "error invalid: cluster/a.yaml:1"]);
    }
}
