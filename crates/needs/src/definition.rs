//! Reading a CRD.

use groundup_catalogue::{CRD_GROUP, CRD_KIND};
use groundup_manifest::{GroupKind, Object};

/// What a CRD says of its kind.
pub(crate) struct Definition {
    pub kind: GroupKind,
    pub plural: String,
    pub cluster_scoped: bool,
}

impl Definition {
    pub(crate) fn of(object: &Object) -> Option<Self> {
        let spec = object.is(CRD_GROUP, CRD_KIND).then(|| &object["spec"])?;
        // Every object of the kind spells these out.
        let [group, kind] = ["group", "names.kind"].map(|path| spec.at(path).exposed_text());
        Some(Self {
            kind: GroupKind::new(&group, &kind),
            plural: spec.at("names.plural").text().into(),
            cluster_scoped: spec["scope"].exposed_text() == "Cluster",
        })
    }
}
