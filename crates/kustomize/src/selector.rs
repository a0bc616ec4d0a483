//! The `target` of a patch, and the `select` and `reject` of a replacement.

use groundup_manifest::{Error, Node, Object};

use crate::label_selector::LabelSelector;
use crate::pattern::Pattern;
use crate::resource::{Id, Resource};

pub(crate) struct Selector<'a> {
    group: Pattern,
    version: Pattern,
    kind: Pattern,
    name: Pattern,
    namespace: Pattern,
    /// kustomize finds these malformed only when an object gets as far as being tested.
    labels: Result<LabelSelector<'a>, Error>,
    annotations: Result<LabelSelector<'a>, Error>,
}

impl<'a> Selector<'a> {
    pub(crate) fn parse(node: &'a Node) -> Result<Self, Error> {
        Ok(Self {
            group: Pattern::whole(&node["group"])?,
            version: Pattern::whole(&node["version"])?,
            kind: Pattern::whole(&node["kind"])?,
            name: Pattern::whole(&node["name"])?,
            namespace: Pattern::whole(&node["namespace"])?,
            labels: LabelSelector::parse(&node["labelSelector"]),
            annotations: LabelSelector::parse(&node["annotationSelector"]),
        })
    }

    /// Whether a patch applies. It may use the first or the current name and namespace.
    pub(crate) fn targets(&self, resource: &Resource) -> Result<bool, Error> {
        if !self.kind.matches(resource.object.kind()) {
            return Ok(false);
        }
        let ids = [resource.id(), resource.original_id()];
        Ok(self.matches_type(&ids[0])
            && ids.iter().any(|id| self.name.matches(id.name))
            && ids.iter().any(|id| self.namespace.matches(id.namespace))
            && self.matches_metadata(&resource.object)?)
    }

    pub(crate) fn matches_id(&self, id: &Id) -> bool {
        self.matches_type(id) && self.name.matches(id.name) && self.namespace.matches(id.namespace)
    }

    pub(crate) fn matches_metadata(&self, object: &Object) -> Result<bool, Error> {
        let metadata = &object["metadata"];
        Ok(self.labels.as_ref().map_err(Error::clone)?.matches(&metadata["labels"])
            && self.annotations.as_ref().map_err(Error::clone)?.matches(&metadata["annotations"]))
    }

    fn matches_type(&self, id: &Id) -> bool {
        self.kind.matches(id.kind)
            && self.group.matches(id.group)
            && self.version.matches(id.version)
    }
}
