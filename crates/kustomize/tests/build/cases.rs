//! Runs the fixtures in `tests/cases` through both this crate and the real tool.
//!
//! Each top folder of a fixture is a case, except those that start with `_`. If there is also a
//! file `<case>.flux`, which holds a Flux Kustomization's spec, the tool is flux.
//!
//! A case must give the tool's objects, unless lines of it end in `# error: <part of a message>`.
//! Then the tool must refuse it, and we must give just those errors on just those lines.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use groundup_kustomize::{Build, Kustomize};
use groundup_manifest::{Origin, Tree};
use rayon::prelude::*;

use crate::flux_kustomization;
use crate::oracle::{self, Verdict};

macro_rules! fixtures {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(stringify!($name));
        }
    )*};
}

fixtures!(
    loading,
    names,
    metadata,
    merge_patches,
    json_patches,
    targets,
    generators,
    images,
    replacements,
    builtins,
    flux,
    substitution
);

fn run(name: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/{name}.txt"));
    let fixture = fs::read_to_string(file).expect("the fixture exists");
    let tree = groundup_testkit::tree(&fixture);
    let cases = tree.files().filter_map(|(file, _)| case_of(file));
    let cases: BTreeSet<&str> = cases.filter(|case| !case.starts_with('_')).collect();
    assert!(!cases.is_empty());

    let (kustomize, on_disk) =
        (Kustomize::new(&tree, &|_| None), groundup_testkit::folder(&fixture));
    let check = |case: &&str| {
        let (ours, verdict) = match tree.file(&format!("{case}.flux")) {
            Some(spec) => {
                let owner = flux_kustomization(&spec.documents().expect("a spec")[0]);
                let ours = oracle::build_as_flux(&kustomize, &owner);
                // flux writes into the folder, so each case needs its own.
                let verdict =
                    oracle::flux(groundup_testkit::folder(&fixture).path(), &owner, &ours);
                (ours, verdict)
            }
            None => {
                let ours = kustomize.build(case);
                let verdict = oracle::kustomize(&on_disk.path().join(case), &ours);
                (ours, verdict)
            }
        };
        complaint(&expected_errors(&tree, case), &ours, verdict).map(|it| format!("{case}: {it}"))
    };
    let complaints: Vec<String> = cases.par_iter().filter_map(check).collect();
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n\n"));
}

fn case_of(file: &str) -> Option<&str> {
    file.split_once('/').map(|(folder, _)| folder).or_else(|| file.strip_suffix(".flux"))
}

fn expected_errors<'t>(tree: &'t Tree, case: &str) -> Vec<(Origin, &'t str)> {
    let mut expected = Vec::new();
    for (_, file) in tree.files().filter(|(file, _)| case_of(file) == Some(case)) {
        for (line, number) in file.text().expect("text").lines().zip(1..) {
            let message = line.split_once("# error: ").map(|(_, message)| message);
            expected.extend(message.map(|message| (file.origin().at_line(number), message)));
        }
    }
    expected
}

fn complaint(expected: &[(Origin, &str)], ours: &Build, verdict: Verdict) -> Option<String> {
    let is_given = |(origin, part): &(Origin, &str)| {
        ours.errors.iter().any(|error| error.origin == *origin && error.message.contains(part))
    };
    let errors_match = expected.len() == ours.errors.len() && expected.iter().all(is_given);
    match verdict {
        Verdict::Same(_) | Verdict::BothRefuse if errors_match => None,
        Verdict::Differs(how) => Some(how),
        verdict => Some(format!("{verdict:?}, with {:#?}", ours.errors)),
    }
}
