//! A cluster of another engine, which applies the roots of this one.

use groundup_manifest::{Object, path};
use groundup_model::{Fact, Unseen};

use super::Reader;

/// All that the other engine brings to the cluster.
pub struct Host {
    /// The cluster's name.
    pub name: String,
    /// The files of the guest's units that it applies.
    pub roots: Vec<String>,
    /// Its objects.
    pub objects: Vec<Object>,
    /// What holds once it is up.
    pub facts: Vec<Fact>,
    /// The first thing of it that was not read.
    pub unseen: Option<Unseen>,
}

impl Reader<'_> {
    /// Adds the hosts that apply this cluster's entry, or else all of them: an overlay may stand for
    /// files that lie elsewhere.
    pub(super) fn add_hosts(&mut self) {
        let (hosts, entry) = (&self.repository.hosts, self.site.entry);
        let applies =
            |host: &Host| host.roots.iter().any(|file| path::below(entry, file).is_some());
        let is_known = hosts.iter().any(applies);
        for host in hosts.iter().filter(|host| !is_known || applies(host)) {
            self.add_manifests(&format!("the cluster {}", host.name), host.objects.clone());
            self.baseline.facts.extend_from_slice(&host.facts);
            host.unseen.iter().for_each(|unseen| self.miss(unseen.clone()));
        }
    }
}
