//! What the tools that run before Argo CD may create: Terraform, Ansible, a script, or a person
//! who follows the README.

use groundup_manifest::{Tree, path};
use groundup_model::{Doubt, Fact, Graph};
use groundup_needs::Inventory;

use crate::kinds::GROUP;

const COMMANDS: [&str; 5] =
    ["create namespace", "create ns", "create-namespace", "create secret", "proj create"];
const PROSE: [&str; 6] = [".md", ".sh", ".just", "justfile", "Makefile", "Taskfile.yaml"];

/// Doubts each need of a Namespace, AppProject or Secret that such a tool names. Nothing else
/// hinges on a Secret that the repository lacks, so that one is left alone.
pub(super) fn allow_for_other_tools(graph: &mut Graph, tree: &Tree, inventory: &Inventory) {
    let passages = passages(tree);
    for need in graph.steps.iter_mut().flat_map(|step| &mut step.needs) {
        let (Fact::Exists(id), Some(link)) = (&need.fact, &mut need.link) else { continue };
        let word = match id.kind.as_str() {
            "Namespace" => "",
            "AppProject" if id.group == GROUP => "proj",
            "Secret" if inventory.get(id).is_some() => "secret",
            _ => continue,
        };
        let names_it = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric() && c != '-').any(|token| token == id.name)
        };
        let found = passages.iter().find(|(_, text)| {
            text.contains(id.name.as_str()) && text.contains(word) && names_it(text)
        });
        if let Some((file, _)) = found {
            link.doubt.get_or_insert_with(|| Doubt::OtherTool((*file).into()));
        }
    }
}

/// The texts that may create something, in lower case, each with its file.
fn passages(tree: &Tree) -> Vec<(&str, String)> {
    let mut passages = Vec::new();
    for (name, file) in tree.files() {
        let is_a_play = path::is_yaml(name)
            && ["ansible", "playbook", "roles/"].iter().any(|hint| name.contains(hint));
        if is_a_play || name.ends_with(".tf") || name.ends_with(".tofu") {
            let text = file.text().unwrap_or_default().to_lowercase();
            let talks_to_it = ["kubernetes", "kubectl", "k8s", "helm", "argocd"]
                .iter()
                .any(|tool| text.contains(tool));
            passages.extend(talks_to_it.then_some((name, text)));
        } else if PROSE.iter().any(|ending| name.ends_with(ending)) {
            let text = file.text().unwrap_or_default().replace("\\\n", " ");
            let commands =
                text.lines().filter(|line| COMMANDS.iter().any(|command| line.contains(command)));
            passages.extend(commands.map(|line| (name, line.to_lowercase())));
        }
    }
    passages
}
