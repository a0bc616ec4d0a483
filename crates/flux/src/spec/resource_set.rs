//! The spec of a ResourceSet.

use groundup_manifest::{Node, Object, Origin};

pub(crate) struct ResourceSet {
    pub inputs: Node,
    pub inputs_from: Vec<ProviderRef>,
    /// Whether the inputs are combined, and not concatenated.
    pub permutes: bool,
    /// Without `steps`, the spec itself is the only step.
    pub steps: Vec<ResourceSetStep>,
    pub origin: Origin,
}

/// An entry of `inputsFrom`, which has a name or a label selector.
pub(crate) struct ProviderRef {
    pub name: Node,
    pub selector: Node,
    pub origin: Origin,
}

pub(crate) struct ResourceSetStep {
    pub resources: Node,
    pub template: Option<Node>,
    pub origin: Origin,
}

impl ResourceSet {
    pub(super) fn parse(object: &Object) -> Self {
        let spec = &object["spec"];
        let provider = |entry: &Node| ProviderRef {
            name: entry["name"].clone(),
            selector: entry["selector"].clone(),
            origin: entry.origin.clone(),
        };
        let step = |step: &Node| ResourceSetStep {
            resources: step["resources"].clone(),
            template: step.get("resourcesTemplate").cloned(),
            origin: step.origin.clone(),
        };
        let steps = spec.get("steps").map_or(std::slice::from_ref(spec), Node::items);
        Self {
            inputs: spec["inputs"].clone(),
            inputs_from: spec["inputsFrom"].items().iter().map(provider).collect(),
            permutes: spec["inputStrategy"]["name"].exposed_text() == "Permute",
            steps: steps.iter().map(step).collect(),
            origin: spec.origin.clone(),
        }
    }
}
