//! What each cluster is called.

use groundup_manifest::path;
use groundup_repo::config::Config;
use groundup_repo::layout::names_only_tools;

use super::candidate::Candidate;
use super::clusters::Cluster;

/// A name for each, and no two alike.
pub(super) fn of(clusters: &[Cluster], config: &Config) -> Vec<String> {
    let name = |cluster| accepted_name(cluster, config).unwrap_or_else(|| name(cluster));
    let mut names: Vec<String> = clusters.iter().map(name).collect();
    let fallbacks: [fn(&Cluster) -> String; 2] = [
        |cluster| cluster.place.clone(),
        |cluster| cluster.roots[0].root.values().last().unwrap_or(&cluster.place).clone(),
    ];
    for fallback in fallbacks {
        let before = names.clone();
        for (name, cluster) in names.iter_mut().zip(clusters) {
            if before.iter().filter(|other| *other == name).count() > 1 {
                *name = fallback(cluster);
            }
        }
    }
    names
}

/// The root that an `[[accept]]` calls the cluster by. A second root must not undo what is accepted.
fn accepted_name(cluster: &Cluster, config: &Config) -> Option<String> {
    let is_used = |entry: &&str| {
        config.clusters_with_acceptances().any(|name| name.split(" -> ").next() == Some(entry))
    };
    let plain = cluster.roots[..cluster.own].iter().filter(|it| it.root.values().is_empty());
    plain.map(|it| it.root.entry()).find(is_used).map(String::from)
}

/// That of its one root or its one parent, or else of the folder that its roots share.
fn name(cluster: &Cluster) -> String {
    let (first, own) = (cluster.roots[0], &cluster.roots[..cluster.own]);
    let is_shared = |folder: &&str| own.iter().all(|it| path::below(folder, it.path()).is_some());
    let is_chief =
        own.len() == 1 || (first.is_a_parent() && !own[1..].iter().any(|root| root.is_a_parent()));
    match path::folders(first.path()).chain([first.path()]).filter(is_shared).last() {
        _ if is_chief || first.root.environment().is_some() => {
            synced_by_a_tool(first).unwrap_or_else(|| first.name())
        }
        Some(folder) if !folder.is_empty() => folder.into(),
        _ if cluster.marks.is_empty() => ".".into(),
        _ => Vec::from_iter(cluster.marks.iter().map(String::as_str)).join("-"),
    }
}

/// The folder that `root` syncs, if its own name, such as `terraform`, says nothing of the cluster.
fn synced_by_a_tool(root: &Candidate) -> Option<String> {
    let is_nameless = root.is_a_bootstrap() && names_only_tools(root.path());
    root.top_folder.clone().filter(|folder| is_nameless && !folder.is_empty())
}
