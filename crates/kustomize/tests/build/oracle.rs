//! Runs the real kustomize and flux, and says how our result differs from theirs.

use std::fs;
use std::path::Path;
use std::process::Command;

use groundup_kustomize::{Build, Kustomize, Variables, add_common_metadata, substitute};
use groundup_manifest::{Dialect, Node, Object, Origin, parse, to_yaml};
use groundup_testkit::tool;
use serde_json::{Value as Json, json};
use tempfile::NamedTempFile;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The same objects, this many, in the same order.
    Same(usize),
    BothRefuse,
    /// The tool refuses, and we say that a part is out of reach.
    Unseen,
    Differs(String),
}

/// Compares `ours` with `kustomize build` of a folder on disk.
pub(crate) fn kustomize(folder: &Path, ours: &Build) -> Verdict {
    let mut command = tool("kustomize");
    command.args(["build", "--load-restrictor", "LoadRestrictionsNone"]).arg(folder);
    judge(ours, run(command), |_, _| {})
}

/// All that kustomize-controller does before it applies, with only the inline variables.
pub(crate) fn build_as_flux(kustomize: &Kustomize, kustomization: &Object) -> Build {
    let mut build = kustomize.build_for_flux(kustomization);
    let inline = kustomization.at("spec.postBuild.substitute").entries();
    let values = inline.map(|(name, value)| (name.into(), Some(value.text().replace('\n', ""))));
    let variables = Variables { values: values.collect(), open: false };
    if !variables.values.is_empty() {
        build.errors.extend(substitute(&mut build.objects, &variables).errors);
    }
    add_common_metadata(&mut build.objects, kustomization.at("spec.commonMetadata"));
    build
}

/// Compares `ours` with `flux build kustomization`, which writes below `root` while it runs.
pub(crate) fn flux(root: &Path, kustomization: &Object, ours: &Build) -> Verdict {
    let mut renamed = kustomization.clone();
    let name = Node::string("compared", &Origin::default());
    renamed.set(&["metadata"], Node::mapping([("name", name)], &Origin::default()));
    let file = NamedTempFile::new().expect("a temporary file");
    fs::write(&file, to_yaml(&renamed)).expect("a writable file");

    let mut command = tool("flux");
    command.args(["build", "kustomization", "compared", "--dry-run", "--kustomization-file"]);
    let path = kustomization.at("spec.path").text().trim_start_matches('/');
    command.arg(file.path()).arg("--path").arg(root.join(path));
    judge(ours, run(command), |ours, theirs| {
        for object in [&mut *ours, &mut *theirs] {
            remove_owner_labels(object);
        }
        copy_masks(ours, theirs);
    })
}

fn run(mut command: Command) -> Result<Vec<Node>, String> {
    let output = command.output().expect("the tool starts");
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let text = String::from_utf8(output.stdout).expect("the tool prints UTF-8");
    Ok(parse(&text, &Origin::new("output", 1), Dialect::Kubectl).expect("the tool prints YAML"))
}

fn judge(
    ours: &Build,
    theirs: Result<Vec<Node>, String>,
    align: impl Fn(&mut Json, &mut Json),
) -> Verdict {
    let theirs = match (theirs, ours.errors.first()) {
        (Err(_), Some(_)) => return Verdict::BothRefuse,
        (Err(_), None) if !ours.unseen.is_empty() => return Verdict::Unseen,
        (Err(error), None) => return Verdict::Differs(format!("only the tool refuses: {error}")),
        (Ok(_), Some(error)) => return Verdict::Differs(format!("only we refuse: {error}")),
        (Ok(theirs), None) => theirs,
    };
    if ours.objects.len() != theirs.len() {
        return Verdict::Differs(format!("{} objects, not {}", ours.objects.len(), theirs.len()));
    }
    for (object, expected) in ours.objects.iter().zip(&theirs) {
        let (mut ours, mut theirs) = (object.to_json(), expected.to_json());
        align(&mut ours, &mut theirs);
        if let Some(difference) = difference(&ours, &theirs) {
            return Verdict::Differs(format!("{} at {difference}", object.id()));
        }
    }
    Verdict::Same(theirs.len())
}

/// The path of the first value that differs, and both values.
fn difference(ours: &Json, theirs: &Json) -> Option<String> {
    let below = |step: &dyn std::fmt::Display, ours, theirs| {
        difference(ours, theirs).map(|rest| format!("/{step}{rest}"))
    };
    let deeper = match (ours, theirs) {
        _ if ours == theirs => return None,
        (Json::Object(a), Json::Object(b)) => {
            a.keys().chain(b.keys()).find_map(|key| below(key, &ours[key], &theirs[key]))
        }
        (Json::Array(a), Json::Array(b)) if a.len() == b.len() => {
            (0..a.len()).find_map(|index| below(&index, &a[index], &b[index]))
        }
        _ => None,
    };
    deeper.or_else(|| Some(format!("\n  ours:   {ours}\n  theirs: {theirs}")))
}

/// The command line adds the labels that the controller sets when it applies, and in doing so
/// makes strings of the others.
fn remove_owner_labels(object: &mut Json) {
    let mut labels = object["metadata"]["labels"].as_object().cloned().unwrap_or_default();
    labels.remove("kustomize.toolkit.fluxcd.io/name");
    labels.remove("kustomize.toolkit.fluxcd.io/namespace");
    labels.values_mut().filter(|it| !it.is_string()).for_each(|it| *it = json!(it.to_string()));
    object["metadata"]["labels"] = json!(labels);
}

/// The command line hides encrypted values and drops their `sops` key.
fn copy_masks(ours: &mut Json, theirs: &Json) {
    const MASKS: [&str; 3] = ["**SOPS**", "KipTT1BTKio=", "eyJtYXNrIjoiKipTT1BTKioifQ=="];
    if ours["kind"] != "Secret" {
        return;
    }
    for field in ["data", "stringData"] {
        for (key, value) in theirs[field].as_object().into_iter().flatten() {
            let is_mask =
                value.as_str().is_some_and(|it| MASKS.iter().any(|mask| it.contains(mask)));
            if let Some(hidden) = ours.get_mut(field).and_then(|it| it.get_mut(key))
                && is_mask
            {
                *hidden = value.clone();
            }
        }
    }
    ours.as_object_mut().map(|fields| fields.remove("sops"));
}
