//! Which roots belong to one cluster.

use std::collections::BTreeSet;

use super::candidate::Candidate;

pub(super) struct Cluster<'c> {
    /// The first stands for its place.
    pub roots: Vec<&'c Candidate>,
    /// How many of those are its alone.
    pub own: usize,
    pub place: String,
    /// The words of its place that tell it from its nearest rival, such as `prod`.
    pub marks: BTreeSet<String>,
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

impl<'c> Cluster<'c> {
    fn add(&mut self, root: &'c Candidate, is_own: bool) {
        self.roots.insert(if is_own { self.own } else { self.roots.len() }, root);
        self.own += usize::from(is_own);
    }
}

fn shared_depth(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}

fn words(place: &str) -> BTreeSet<String> {
    place.split(['/', '-', '_', '.']).map(String::from).collect()
}
