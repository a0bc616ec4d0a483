//! Terraform, OpenTofu and the configuration of nodes.

use groundup_manifest::Tree;

use crate::Program;

pub(crate) fn read(_: &Tree) -> Vec<Program> {
    Vec::new()
}
