//! The files of each module, parsed once and only if they are needed.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use groundup_manifest::{File, Tree, path};
use hcl_edit::expr::Expression;
use hcl_edit::parser::parse_body;
use hcl_edit::structure::Block;
use rayon::prelude::*;
use regex::{Regex, regex};

use crate::infrastructure::hcl::Source;

/// Every folder that holds Terraform's files.
pub(super) struct Folders<'a>(BTreeMap<&'a str, (Vec<&'a File>, OnceLock<Folder>)>);

impl<'a> Folders<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        let mut folders: BTreeMap<_, (Vec<&File>, OnceLock<_>)> = BTreeMap::new();
        for (name, file) in tree.files() {
            // OpenTofu reads `main.tofu` in place of `main.tf`.
            let is_read = match name.strip_suffix(".tf") {
                Some(stem) => tree.file(&format!("{stem}.tofu")).is_none(),
                None => name.ends_with(".tofu"),
            };
            if is_read && !name.contains(".terraform/") {
                folders.entry(path::parent(name)).or_default().0.push(file);
            }
        }
        Self(folders)
    }

    pub(super) fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub(super) fn get(&self, path: &str) -> Option<&Folder> {
        let (files, folder) = self.0.get(path)?;
        Some(folder.get_or_init(|| Folder::parse(path, files)))
    }

    /// Those that may make a cluster or write to one, or that call a module.
    pub(super) fn relevant(&self) -> Vec<&Folder> {
        let others = regex!(
            r"(?m)^\s*module\s|provisioner|templatefile|user_?data|custom_data|cloud-?(init|config)|talos_|_cluster\b"
        );
        let is_relevant = |file: &&File| {
            file.text().is_ok_and(|text| writers().is_match(text) || others.is_match(text))
        };
        let relevant = self.0.par_iter().filter(|(_, (files, _))| files.iter().any(is_relevant));
        relevant.filter_map(|(path, _)| self.get(path)).collect()
    }
}

/// Finds the providers that write to a cluster, and their resources.
fn writers() -> &'static Regex {
    regex!(
        r#"(resource|provider)\s+"?(kubernetes|kubectl|kustomization|helm|flux|argocd|azurerm_\w+_flux)"#
    )
}

/// A block at the top of a file.
pub(super) struct Declaration {
    pub(super) source: Arc<Source>,
    pub(super) block: Block,
}

impl Declaration {
    pub(super) fn label(&self) -> &str {
        self.block.labels.first().map_or("", |label| label.as_str())
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&Expression> {
        Some(&self.block.body.get_attribute(name)?.value)
    }
}

/// What one module declares.
#[derive(Default)]
pub(super) struct Folder {
    pub(super) path: String,
    /// In the order of the files.
    pub(super) declarations: Vec<Declaration>,
    /// The place of each of those, by its type and labels, as in `resource.helm_release.app`.
    addresses: BTreeMap<String, usize>,
    pub(super) locals: BTreeMap<String, (Arc<Source>, Expression)>,
    /// A file that writes to the cluster did not parse.
    pub(super) is_partial: bool,
}

impl Folder {
    fn parse(path: &str, files: &[&File]) -> Self {
        let mut folder = Self { path: path.into(), ..Self::default() };
        for file in files {
            let source = Arc::new(Source::new(file.text().unwrap_or_default(), file.origin()));
            match parse_body(&source.text) {
                Ok(body) => body.into_blocks().for_each(|block| folder.declare(&source, block)),
                Err(_) => folder.is_partial |= writers().is_match(&source.text),
            }
        }
        folder
    }

    fn declare(&mut self, source: &Arc<Source>, block: Block) {
        if block.has_ident("locals") {
            for local in block.body.into_attributes() {
                self.locals.insert(local.key.as_str().into(), (Arc::clone(source), local.value));
            }
            return;
        }
        let labels = block.labels.iter().map(|label| label.as_str());
        let address: Vec<&str> = [block.ident.as_str()].into_iter().chain(labels).collect();
        self.addresses.entry(address.join(".")).or_insert(self.declarations.len());
        self.declarations.push(Declaration { source: Arc::clone(source), block });
    }

    /// The position of a declaration.
    pub(super) fn find(&self, address: &[&str]) -> Option<usize> {
        self.addresses.get(&address.join(".")).copied()
    }

    pub(super) fn get(&self, address: &[&str]) -> Option<&Declaration> {
        Some(&self.declarations[self.find(address)?])
    }

    pub(super) fn all(&self, sort: &str) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(move |it| it.block.has_ident(sort))
    }

    /// The folder that a `module` block calls, if it is in the repository.
    pub(super) fn callee(&self, call: &Declaration) -> Option<String> {
        let source = call.attribute("source")?.as_str()?;
        let is_local = source.starts_with("./") || source.starts_with("../") || source == "..";
        path::join(&self.path, source).filter(|_| is_local)
    }

    pub(super) fn callees(&self) -> impl Iterator<Item = String> {
        self.all("module").filter_map(|call| self.callee(call)).filter(|it| *it != self.path)
    }

    /// Whether it sets up a provider that writes to a cluster.
    pub(super) fn reaches_a_cluster(&self) -> bool {
        let providers = ["kubernetes", "kubectl", "kustomization", "helm", "flux", "argocd"];
        self.all("provider").any(|provider| providers.contains(&provider.label()))
    }
}
