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

use groundup_manifest::{Node, Tree};
use rayon::prelude::*;

use self::folder::{Folder, Folders};
use self::module::Module;
use super::recorder::{Reading, Recorder};
use super::run::Run;
use crate::Action;

pub(super) fn read(tree: &Tree) -> Vec<Reading> {
    let folders = Folders::new(tree);
    let relevant = folders.relevant();
    let called: BTreeSet<String> = relevant.iter().flat_map(|folder| folder.callees()).collect();
    let roots = relevant.into_par_iter().filter(|folder| !called.contains(&folder.path));
    roots.flat_map_iter(|root| read_root(tree, &folders, root)).collect()
}

/// With several files for `-var-file`, the module is a program for each, which has that file's name.
/// It is one more with none of them, if that starts another cluster.
fn read_root(tree: &Tree, folders: &Folders, root: &Folder) -> Vec<Reading> {
    let read = |name: &str, chosen: Option<&str>| {
        let run = Run::new(tree, &root.path);
        let mut recorder = Recorder::new(&run, name);
        let module = Module::root(&run, folders, root, variables::of_root(&run, chosen));
        resources::record(&mut recorder, &module, &[]);
        recorder.finish()
    };
    let name = if root.path.is_empty() { "." } else { &root.path };
    let files = variables::optional_files(tree, folders, &root.path);
    if files.is_empty() {
        return vec![read(name, None)];
    }
    let mut readings: Vec<Reading> = files.iter().map(|file| read(file, Some(file))).collect();
    let plain = variables::are_optional(tree, root, &files).then(|| read(name, None));
    let is_another_cluster = |plain: &Reading| {
        let own = targets(plain);
        !own.is_empty() && readings.iter().all(|other| targets(other) != own)
    };
    match (plain.filter(is_another_cluster), &mut readings[..]) {
        (Some(plain), _) => readings.push(plain),
        (None, [only]) => only.program.name = name.into(),
        (None, _) => {}
    }
    readings
}

/// The paths and variables that a program gives an engine, which tell one cluster from another.
fn targets(reading: &Reading) -> Vec<String> {
    fn within(node: &Node) -> Vec<String> {
        let own = ["path", "postBuild", "valueFiles"].iter().filter_map(|key| node.get(key));
        let children = node.items().iter().chain(node.entries().map(|(_, child)| child));
        own.map(|it| it.to_json().to_string()).chain(children.flat_map(within)).collect()
    }
    reading.program.actions.iter().flat_map(Action::contents).flat_map(within).collect()
}
