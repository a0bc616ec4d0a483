//! kustomize and Flux's build, in process, keeping origins.
#![allow(missing_docs, unused_variables, dead_code)]

use std::collections::BTreeMap;
use std::sync::Arc;

use groundup_manifest::{Error, File, Node, Object, Origin, Tree, path};

#[derive(Clone, Debug, Default)]
pub struct Build {
    pub objects: Vec<Object>,
    pub errors: Vec<Error>,
    pub unseen: Vec<Unseen>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unseen {
    pub what: String,
    pub why: String,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Remote {
    pub tree: Arc<Tree>,
    pub path: String,
}

pub struct Kustomize<'a> {
    tree: &'a Tree,
    remotes: &'a (dyn Fn(&str) -> Option<Remote> + Sync),
}

impl<'a> Kustomize<'a> {
    pub fn new(tree: &'a Tree, remotes: &'a (dyn Fn(&str) -> Option<Remote> + Sync)) -> Self {
        Self { tree, remotes }
    }

    pub fn build(&self, folder: &str) -> Build {
        unimplemented!()
    }

    pub fn build_for_flux(&self, kustomization: &Object) -> Build {
        unimplemented!()
    }
}

pub fn kustomization_file<'t>(tree: &'t Tree, folder: &str) -> Option<&'t Arc<File>> {
    ["kustomization.yaml", "kustomization.yml", "Kustomization"]
        .iter()
        .find_map(|name| tree.file(&path::join(folder, name)?))
}

pub fn transform(objects: Vec<Object>, spec: &Node) -> Build {
    unimplemented!()
}

pub fn add_common_metadata(objects: &mut [Object], common: &Node) {
    unimplemented!()
}

#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub values: BTreeMap<String, Option<String>>,
    pub open: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Substitution {
    pub errors: Vec<Error>,
    pub undefined: Vec<(String, Origin)>,
}

pub fn substitute(objects: &mut [Object], variables: &Variables) -> Substitution {
    unimplemented!()
}
