//! Compares this crate with the real kustomize and flux on whole repositories.
//!
//!     unshare -n cargo run --release -p groundup-kustomize --example compare -- FOLDER...
//!
//! Without `unshare -n` the tools fetch remote bases, which then show as differences.

#![allow(clippy::print_stdout)]

#[path = "../tests/build/oracle.rs"]
mod oracle;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs};

use groundup_kustomize::{Build, Kustomize, Variables, kustomization_file, substitute};
use groundup_manifest::{File, Node, Object, Tree, path, to_yaml};
use rayon::prelude::*;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::oracle::Verdict;

/// The fields of a Flux Kustomization that bear on its build, less those that need a cluster.
const BUILD_FIELDS: [&str; 9] = [
    "path",
    "targetNamespace",
    "namePrefix",
    "nameSuffix",
    "patches",
    "images",
    "components",
    "ignoreMissingComponents",
    "commonMetadata",
];

/// The comparisons with one tool.
#[derive(Default)]
struct Tally {
    seen: BTreeSet<u64>,
    counts: BTreeMap<&'static str, usize>,
    our_time: Duration,
}

fn main() -> ExitCode {
    let roots: Vec<String> = env::args().skip(1).collect();
    if roots.is_empty() || !roots.iter().all(|root| Path::new(root).is_dir()) {
        println!("usage: compare FOLDER...");
        return ExitCode::from(2);
    }
    let tallies: [Mutex<Tally>; 2] = Default::default();
    roots.par_iter().with_max_len(1).for_each(|root| compare_repository(root, &tallies));

    let mut agree = true;
    for (tool, tally) in ["kustomize", "flux"].into_iter().zip(tallies) {
        let Tally { counts, our_time, .. } = tally.into_inner().expect("no panic");
        println!("{tool}: {counts:?}; our builds took {our_time:.0?}");
        agree &= !counts.contains_key("differ");
    }
    if agree { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn compare_repository(root: &str, [with_kustomize, with_flux]: &[Mutex<Tally>; 2]) {
    let tree = read_tree(Path::new(root));
    let kustomize = Kustomize::new(&tree, &|_| None);
    let compare = |tally: &Mutex<Tally>, folder: &str, ours: &dyn Fn() -> Build, judge: Judge| {
        let start = Instant::now();
        let ours = ours();
        let (time, fingerprint) = (start.elapsed(), fingerprint(&tree, folder, &ours));
        let is_new = tally.lock().expect("no panic").seen.insert(fingerprint);
        let verdict = is_new.then(|| judge(&ours));
        if let Some(Verdict::Differs(how)) = &verdict {
            println!("{root}/{folder}: {how:.1000}");
        }
        tally.lock().expect("no panic").record(verdict, time);
    };

    let folders: BTreeSet<&str> = tree.files().map(|(file, _)| path::parent(file)).collect();
    folders.into_par_iter().filter(|it| kustomization_file(&tree, it).is_some()).for_each(
        |folder| {
            let judge = |ours: &Build| oracle::kustomize(&Path::new(root).join(folder), ours);
            compare(with_kustomize, folder, &|| kustomize.build(folder), &judge);
        },
    );

    // flux writes into the folder that it builds, so it gets a copy, and one build at a time.
    let copy = write_tree(&tree);
    for (folder, kustomization) in flux_kustomizations(&tree, &kustomize) {
        let judge = |ours: &Build| oracle::flux(copy.path(), &kustomization, ours);
        compare(with_flux, &folder, &|| oracle::build_as_flux(&kustomize, &kustomization), &judge);
    }
}

type Judge<'a> = &'a dyn Fn(&Build) -> Verdict;

impl Tally {
    fn record(&mut self, verdict: Option<Verdict>, our_time: Duration) {
        let mut add = |label, count| *self.counts.entry(label).or_default() += count;
        match verdict {
            None => add("repeats skipped", 1),
            Some(Verdict::Same(objects)) => {
                add("same", 1);
                add("objects in those", objects);
            }
            Some(Verdict::BothRefuse) => add("both refuse", 1),
            Some(Verdict::Unseen) => add("unseen", 1),
            Some(Verdict::Differs(_)) => add("differ", 1),
        }
        self.our_time += our_time;
    }
}

/// Each Flux Kustomization whose folder is in the tree, as its parent builds it if it has one.
fn flux_kustomizations(tree: &Tree, kustomize: &Kustomize) -> Vec<(String, Object)> {
    let is_flux = |object: &Object| object.is("kustomize.toolkit.fluxcd.io", "Kustomization");
    let files = tree.files().filter(|(name, _)| path::is_yaml(name));
    let documents = files.flat_map(|(_, file)| file.documents().unwrap_or_default());
    let written: Vec<Object> = documents.cloned().map(Object).filter(is_flux).collect();
    let built = written.iter().flat_map(|parent| kustomize.build_for_flux(parent).objects);
    let mut found = BTreeMap::new();
    for object in written.iter().cloned().chain(built.filter(is_flux)) {
        let folder = object.at("spec.path").as_str().and_then(|written| path::join("", written));
        if let Some(folder) = folder.filter(|folder| tree.is_folder(folder)) {
            found.insert((folder, object.name().to_owned()), object);
        }
    }
    found.into_iter().map(|((folder, _), it)| (folder, self_contained(&it, kustomize))).collect()
}

/// With no cluster to read variables from, each one that is used gets its own name as its value.
fn self_contained(kustomization: &Object, kustomize: &Kustomize) -> Object {
    let origin = &kustomization.origin;
    let mut result = kustomization.clone();
    let spec = kustomization["spec"].entries().filter(|(key, _)| BUILD_FIELDS.contains(key));
    result.set(&["spec"], Node::mapping(spec.map(|(key, value)| (key, value.clone())), origin));
    if let Some(post_build) = kustomization["spec"].get("postBuild") {
        let mut objects = kustomize.build_for_flux(&result).objects;
        let used = substitute(&mut objects, &Variables::default()).undefined;
        let names = used.iter().map(|(name, _)| name.as_str()).chain(["UNUSED"]);
        let valid = names.filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()));
        let made_up = valid.map(|name| (name, name.to_lowercase()));
        let inline = post_build["substitute"].entries().map(|(name, it)| (name, it.text().into()));
        let values = made_up.chain(inline).map(|(name, text)| (name, Node::string(text, origin)));
        result.set(&["spec", "postBuild", "substitute"], Node::mapping(values, origin));
    }
    result
}

/// Equal for the same folder at two commits, if its files and our result are the same.
fn fingerprint(tree: &Tree, folder: &str, ours: &Build) -> u64 {
    let mut hasher = DefaultHasher::new();
    tree.below(folder).for_each(|(name, file)| (name, file.bytes().ok()).hash(&mut hasher));
    ours.objects.iter().for_each(|object| to_yaml(object).hash(&mut hasher));
    (folder, ours.errors.len(), ours.unseen.len()).hash(&mut hasher);
    hasher.finish()
}

fn read_tree(root: &Path) -> Tree {
    let walk = WalkDir::new(root).into_iter().filter_entry(|it| it.file_name() != ".git");
    let files = walk.map(|entry| entry.expect("a readable folder").into_path());
    let read = |file: &Path| {
        let name = file.strip_prefix(root).expect("a path below the root").to_string_lossy();
        (name.to_string(), File::new(&name, fs::read(file).expect("a readable file")))
    };
    files.filter(|file| file.is_file()).map(|file| read(&file)).collect()
}

fn write_tree(tree: &Tree) -> TempDir {
    let copy = TempDir::new().expect("a temporary folder");
    for (name, file) in tree.files() {
        fs::create_dir_all(copy.path().join(path::parent(name))).expect("a writable folder");
        fs::write(copy.path().join(name), file.bytes().expect("a file in memory")).expect("room");
    }
    copy
}
