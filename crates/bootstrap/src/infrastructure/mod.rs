//! Terraform, OpenTofu and the configuration of nodes.

mod hcl;
mod lines;
mod manifests;
mod nodes;
mod recorder;
mod run;
mod terraform;
mod unknown;

use groundup_manifest::Tree;

use self::recorder::Reading;
use crate::Program;

pub(crate) fn read(tree: &Tree) -> Vec<Program> {
    let (mut readings, files) = rayon::join(|| terraform::read(tree), || nodes::read(tree));
    readings.extend(files);
    // A file that another program takes in was read there, with its inputs.
    let is_included = |Reading { program, .. }: &Reading| {
        readings
            .iter()
            .any(|it| it.program.name != program.name && it.files.contains(&program.name))
    };
    readings.iter().filter(|it| !is_included(it)).map(|it| it.program.clone()).collect()
}
