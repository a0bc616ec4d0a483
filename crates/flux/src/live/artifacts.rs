//! A download from a controller of Flux that does not answer.

use groundup_engine::live::{Live, messages};
use groundup_manifest::{Object, ObjectId};
use groundup_model::{Fact, Milestone, Need, NeedKind, Relation};

pub(super) fn needs_in(live: &Live, object: &Object, message: &str) -> Vec<Need> {
    let artifacts =
        messages::after(message, "http://").filter_map(|rest| artifact_server(live, rest));
    let artifacts = artifacts.map(|server| {
        messages::need(live, object, NeedKind::Source, Relation::DownloadsArtifactFrom, server)
    });
    artifacts.collect()
}

/// That the controller of Flux at `address` answers: by its Service, or else by its Deployment.
fn artifact_server(live: &Live, address: &str) -> Option<Fact> {
    let host: Vec<&str> = address.split([':', '/']).next()?.split('.').collect();
    let [name @ ("source-controller" | "source-watcher"), namespace, "svc", ..] = host[..] else {
        return None;
    };
    let service = Fact::Reached(Milestone::Usable, ObjectId::new("", "Service", namespace, name));
    if live.get(service.object()?).is_some() && live.holds(&service).is_some() {
        return Some(service);
    }
    Some(Fact::Ready(live.get(&ObjectId::new("apps", "Deployment", namespace, name))?.id()))
}
