//! Which roots belong to one cluster, and what that is called.

use std::collections::BTreeSet;

use groundup_manifest::path;

use super::candidate::Candidate;

pub(super) struct Cluster<'c> {
    /// The first stands for its place.
    pub roots: Vec<&'c Candidate>,
    /// How many of those are its alone.
    own: usize,
    place: String,
    /// The words of its place that tell it from its nearest rival, such as `prod`.
    marks: BTreeSet<String>,
}

/// Roots that bring Applications of the same name are for different clusters. Any other root
/// belongs to the clusters that it lies nearest to.
pub(super) fn group<'c>(roots: &[&'c Candidate]) -> Vec<Cluster<'c>> {
    let (mut clusters, mut common): (Vec<Cluster>, _) = (Vec::new(), Vec::new());
    for &root in roots {
        let place = root.root.place();
        let rivals = roots.iter().filter(|other| root.conflicts_with(other));
        let nearest =
            rivals.map(|rival| rival.root.place()).max_by_key(|it| shared_depth(&place, it));
        let Some(rival) = nearest else {
            common.push(root);
            continue;
        };
        let marks = &words(&place) - &words(&rival);
        let fits = |cluster: &&mut Cluster| {
            let is_nearer = shared_depth(&place, &cluster.place) > shared_depth(&place, &rival);
            (is_nearer || (!marks.is_empty() && marks == cluster.marks))
                && !cluster.roots.iter().any(|member| root.conflicts_with(member))
        };
        match clusters.iter_mut().find(fits) {
            Some(cluster) => cluster.add(root, true),
            None => clusters.push(Cluster { roots: vec![root], own: 1, place, marks }),
        }
    }
    for root in common {
        let nearest = nearest(&clusters, root);
        nearest.iter().for_each(|&index| clusters[index].add(root, nearest.len() == 1));
        if clusters.is_empty() {
            let (place, marks) = (root.root.place(), BTreeSet::new());
            clusters.push(Cluster { roots: vec![root], own: 1, place, marks });
        }
    }
    clusters
}

/// The positions of the clusters that `candidate` is named for, or else lies nearest to.
pub(super) fn nearest(clusters: &[Cluster], candidate: &Candidate) -> Vec<usize> {
    let place = candidate.root.place();
    let words = words(&place);
    let closeness = |cluster: &Cluster| {
        let is_named = !cluster.marks.is_empty() && cluster.marks.is_subset(&words);
        (is_named, shared_depth(&place, &cluster.place))
    };
    let best = clusters.iter().map(closeness).max();
    (0..clusters.len()).filter(|&index| Some(closeness(&clusters[index])) == best).collect()
}

/// A name for each, and no two alike.
pub(super) fn names(clusters: &[Cluster]) -> Vec<String> {
    let mut names: Vec<String> = clusters.iter().map(Cluster::name).collect();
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

impl<'c> Cluster<'c> {
    fn add(&mut self, root: &'c Candidate, is_own: bool) {
        self.roots.insert(if is_own { self.own } else { self.roots.len() }, root);
        self.own += usize::from(is_own);
    }

    /// That of its one root or its one parent, or else of the folder that its roots share.
    fn name(&self) -> String {
        let (first, own) = (self.roots[0], &self.roots[..self.own]);

        let is_shared =
            |folder: &&str| own.iter().all(|it| path::below(folder, it.path()).is_some());
        let is_chief = own.len() == 1
            || (first.is_a_parent() && !own[1..].iter().any(|root| root.is_a_parent()));
        match path::folders(first.path()).filter(is_shared).last() {
            _ if is_chief || first.root.environment().is_some() => first.root.name(),
            Some(folder) => folder.into(),
            None if self.marks.is_empty() => ".".into(),
            None => Vec::from_iter(self.marks.iter().map(String::as_str)).join("-"),
        }
    }
}

fn shared_depth(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}

fn words(place: &str) -> BTreeSet<String> {
    place.split(['/', '-', '_', '.']).map(String::from).collect()
}
