//! The list of engines, and choosing among them.

use groundup_manifest::{Node, split_api_version};
use groundup_repo::{Failure, Repository};

use crate::live::Controllers;
use crate::{Claim, Engine, Input};

/// Every engine that a program knows. One of them must take any repository, as a fallback.
#[derive(Clone, Copy)]
pub struct Engines(pub &'static [&'static dyn Engine]);

/// The engine of a repository, and what it starts from.
pub struct Detected {
    /// The engine.
    pub engine: &'static dyn Engine,
    /// What it has found.
    pub input: Box<dyn Input>,
}

impl Engines {
    /// The engine with the strongest evidence.
    pub fn detect(self, repository: &Repository) -> Result<Detected, Failure> {
        let mut claims = Vec::new();
        for &engine in self.0 {
            let claim = engine.detect(repository)?;
            claims.extend(
                claim.map(|Claim { evidence, input }| (evidence, Detected { engine, input })),
            );
        }
        let strongest = claims.into_iter().max_by_key(|(evidence, _)| *evidence);
        Ok(strongest.expect("one engine is a fallback").1)
    }

    /// The controllers of those that run on a cluster.
    pub fn controllers(self) -> impl Iterator<Item = &'static dyn Controllers> {
        self.0.iter().filter_map(|engine| engine.controllers())
    }

    /// The names of those, joined by "or".
    pub fn names(self) -> String {
        self.controllers().map(Controllers::name).collect::<Vec<_>>().join(" or ")
    }

    /// Whether `node` is an object of some engine's own kinds.
    pub fn own(self, node: &Node) -> bool {
        let group = split_api_version(node["apiVersion"].text()).0;
        let mut endings = self.0.iter().flat_map(|engine| engine.api_groups());
        node.get("kind").is_some() && endings.any(|ending| group.ends_with(ending))
    }

    /// A quick test of whether a file may hold something of an engine's, which spares most a parse.
    pub fn may_declare(self, name: &str, text: &str) -> bool {
        self.0.iter().any(|engine| engine.may_declare(name, text))
    }
}
