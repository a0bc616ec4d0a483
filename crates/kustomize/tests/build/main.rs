//! The crate's tests. Most compare it with the real kustomize and flux.

mod cases;
mod fuzz;
mod limits;
mod oracle;
mod origins;
mod properties;
mod symbols;
mod unseen;

use groundup_kustomize::{Build, Kustomize};
use groundup_manifest::{Dialect, Error, Node, Object, Origin, parse};
use groundup_testkit::tree;

/// Builds the root of a fixture.
fn build(fixture: &str) -> Build {
    Kustomize::new(&tree(fixture), &|_| None).build("")
}

/// Builds a fixture for the Flux Kustomization with this spec, which is placed in `spec.yaml`.
fn build_for_flux(fixture: &str, spec: &str) -> Build {
    let owner = flux_kustomization(&document("spec.yaml", spec));
    Kustomize::new(&tree(fixture), &|_| None).build_for_flux(&owner)
}

fn flux_kustomization(spec: &Node) -> Object {
    let header = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization}";
    let mut owner = document("spec.yaml", header);
    owner.set(&["spec"], spec.clone());
    Object(owner)
}

fn document(file: &str, text: &str) -> Node {
    parse(text, &Origin::new(file, 1), Dialect::Kustomize).expect("valid YAML").remove(0)
}

fn messages(errors: &[Error]) -> Vec<String> {
    errors.iter().map(ToString::to_string).collect()
}
