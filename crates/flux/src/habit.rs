//! A repository that leaves many namespaces undeclared shows that it gets them from outside.

use std::collections::BTreeSet;

use groundup_engine::stages::solve;
use groundup_manifest::{Tree, path};
use groundup_model::{Class, Doubt, Graph, Need, NeedKind, Outcome, Severity};

use crate::near_miss::is_near_miss;

/// How many undeclared namespaces make a habit.
const MANY: usize = 3;
/// They must also be one in this many of the namespaces in use.
const SHARE: usize = 4;

/// Where the clusters together show that habit, solves again with those lacks in doubt. A namespace
/// that is misspelt, or that some file declares, is still an error.
pub(crate) fn allow_for_outside_namespaces(tree: &Tree, outcomes: &mut [Outcome]) {
    let mut undeclared: BTreeSet<String> = outcomes.iter().flat_map(lacking).collect();
    if undeclared.len() < MANY {
        return;
    }
    let steps = outcomes.iter().flat_map(|outcome| &outcome.graph.steps);
    let in_use: BTreeSet<&str> = steps.flat_map(|step| &step.needs).filter_map(namespace).collect();
    let declared = declared(tree);
    undeclared.retain(|name| !declared.iter().any(|it| it == name || is_near_miss(it, name)));
    if undeclared.len() < MANY || undeclared.len() * SHARE < in_use.len() {
        return;
    }
    for outcome in outcomes {
        let own: BTreeSet<String> = lacking(outcome).filter(|it| undeclared.contains(it)).collect();
        let mut graph = Graph::clone(&outcome.graph);
        for need in graph.steps.iter_mut().flat_map(|step| &mut step.needs) {
            let is_own = namespace(need).is_some_and(|name| own.contains(name));
            if let Some(link) = need.link.as_mut().filter(|_| is_own) {
                link.doubt.get_or_insert(Doubt::UndeclaredNamespaces(undeclared.len()));
            }
        }
        let Outcome { units, findings, graph, .. } = solve(&graph).retaining(graph);
        (outcome.units, outcome.findings, outcome.graph) = (units, findings, graph);
    }
}

/// The namespaces whose lack is an error.
fn lacking(outcome: &Outcome) -> impl Iterator<Item = String> {
    let errors = outcome.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let lacks = errors.filter(|it| it.class == Class::Missing && it.need == NeedKind::Namespace);
    lacks.filter_map(|finding| Some(finding.wanted_object()?.name.to_string()))
}

fn namespace(need: &Need) -> Option<&str> {
    Some(&need.fact.object().filter(|_| need.kind == NeedKind::Namespace)?.name)
}

/// The name of every Namespace in the repository, applied or not.
fn declared(tree: &Tree) -> BTreeSet<&str> {
    let files = tree.files().filter(|(name, file)| {
        path::is_yaml(name) && file.text().is_ok_and(|text| text.contains("Namespace"))
    });
    let documents = files.flat_map(|(_, file)| file.documents().unwrap_or_default());
    let namespaces = documents.filter(|document| document["kind"].text() == "Namespace");
    namespaces.map(|namespace| namespace.at("metadata.name").text()).collect()
}
