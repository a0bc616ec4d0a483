//! Terraform and OpenTofu: a program for each root module.

mod blocks;
mod data;
mod fields;
mod flux;
mod folder;
mod helm;
mod kubernetes;
mod machines;
mod module;
mod resources;
mod variables;

use std::collections::BTreeSet;

use groundup_manifest::Tree;
use rayon::prelude::*;

use self::folder::{Folder, Folders};
use self::module::Module;
use super::recorder::{Reading, Recorder};
use super::run::Run;

pub(super) fn read(tree: &Tree) -> Vec<Reading> {
    let folders = Folders::new(tree);
    let relevant = folders.relevant();
    let called: BTreeSet<String> = relevant.iter().flat_map(|folder| folder.callees()).collect();
    let roots = relevant.into_par_iter().filter(|folder| !called.contains(&folder.path));
    roots.flat_map_iter(|root| read_root(tree, &folders, root)).collect()
}

/// With several files for `-var-file`, the module is a program for each, which has that file's name.
fn read_root(tree: &Tree, folders: &Folders, root: &Folder) -> Vec<Reading> {
    let read = |name: &str, chosen: Option<&str>| {
        let run = Run::new(tree, &root.path);
        let mut recorder = Recorder::new(&run, name);
        let module = Module::root(&run, folders, root, variables::of_root(&run, chosen));
        resources::record(&mut recorder, &module, &[]);
        recorder.finish()
    };
    let name = if root.path.is_empty() { "." } else { &root.path };
    match &variables::optional_files(tree, folders, &root.path)[..] {
        files @ ([] | [_]) => vec![read(name, files.first().copied())],
        files => files.iter().map(|file| read(file, Some(file))).collect(),
    }
}
