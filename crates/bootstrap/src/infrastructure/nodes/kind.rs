//! The configuration of kind, and of the kubeadm that it runs.

use groundup_manifest::{Node, Object};

use crate::infrastructure::recorder::Recorder;

pub(super) fn read(recorder: &mut Recorder, document: &Node) {
    let config = Object(document.clone());
    if config.is("kubeadm.k8s.io", "ClusterConfiguration") {
        read_kubeadm(recorder, document);
    }
    if !config.is("kind.x-k8s.io", "Cluster") {
        return;
    }
    recorder.distribution("kind", Vec::new(), &document.origin);
    for (name, value) in document["featureGates"].entries() {
        recorder.feature_gates(&format!("{name}={}", value.text()), &value.origin);
    }
    let owners = document["nodes"].items().iter().chain([document]);
    for patch in owners.flat_map(|owner| owner["kubeadmConfigPatches"].items()) {
        recorder.run.documents(patch).iter().flatten().for_each(|it| read_kubeadm(recorder, it));
    }
}

/// The arguments are a map, and since `v1beta4` a list.
fn read_kubeadm(recorder: &mut Recorder, config: &Node) {
    let arguments = config.at("apiServer.extraArgs");
    let listed = arguments.items().iter().filter(|it| it["name"].text() == "feature-gates");
    for gates in listed.map(|it| &it["value"]).chain(arguments.get("feature-gates")) {
        recorder.feature_gates(gates.text(), &gates.origin);
    }
}
