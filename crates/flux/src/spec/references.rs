//! The ways in which one of Flux's objects names another object.

use groundup_manifest::{Node, Object, ObjectId, Origin, split_api_version};

use crate::kinds::SOURCE;

/// A `sourceRef` or `chartRef`.
pub(crate) struct SourceRef {
    pub id: ObjectId,
    /// As written. In `id`, an absent kind is HelmRepository.
    pub kind: Node,
    pub name: Node,
    pub origin: Origin,
    /// Whether the field is there at all.
    pub is_set: bool,
}

impl SourceRef {
    /// The `spec.sourceRef` of `object`.
    pub(crate) fn of(object: &Object) -> Self {
        Self::parse(object, &object["spec"]["sourceRef"])
    }

    pub(super) fn parse(from: &Object, reference: &Node) -> Self {
        Self::with_kind(from, reference, &reference["kind"])
    }

    pub(super) fn with_kind(from: &Object, reference: &Node, kind: &Node) -> Self {
        let namespace = reference["namespace"].non_empty().unwrap_or(from.namespace());
        let name = reference["name"].clone();
        let id = ObjectId::new(
            SOURCE,
            kind.non_empty().unwrap_or("HelmRepository"),
            namespace,
            name.text(),
        );
        Self {
            id,
            kind: kind.clone(),
            name,
            origin: reference.origin.clone(),
            is_set: !reference.is_null(),
        }
    }

    /// Whether it names what an ArtifactGenerator makes.
    pub(crate) fn is_generated(&self) -> bool {
        self.id.kind == "ExternalArtifact"
    }
}

/// A reference to an object of any kind.
pub(crate) struct ObjectRef {
    pub api_version: Node,
    pub kind: Node,
    pub namespace: Node,
    pub name: Node,
    /// The whole list entry, for its line and for edits that copy it.
    pub entry: Node,
}

/// An entry of `healthChecks`.
pub(crate) type HealthCheck = ObjectRef;

impl ObjectRef {
    pub(super) fn parse(entry: &Node) -> Self {
        let [api_version, kind, namespace, name] =
            ["apiVersion", "kind", "namespace", "name"].map(|key| entry[key].clone());
        Self { api_version, kind, namespace, name, entry: entry.clone() }
    }

    /// The object, with `apps/v1` for an absent `apiVersion`, as in a health check.
    pub(crate) fn id(&self) -> ObjectId {
        self.id_or("apps/v1")
    }

    fn id_or(&self, default_api_version: &str) -> ObjectId {
        let (group, _) =
            split_api_version(self.api_version.non_empty().unwrap_or(default_api_version));
        ObjectId::new(group, self.kind.text(), self.namespace.text(), self.name.text())
    }
}

/// An entry of `dependsOn`.
pub(crate) struct Dependency {
    /// The unit of the dependent's own kind that it names. A ResourceSet may name any object: see
    /// [`Self::any_object`].
    pub id: ObjectId,
    pub target: ObjectRef,
    pub ready_expr: Node,
    /// Whether a ResourceSet waits for readiness, and not only for existence.
    pub ready: bool,
}

impl Dependency {
    pub(crate) fn list(unit: &Object) -> Vec<Self> {
        let parse = |entry: &Node| {
            let target = ObjectRef::parse(entry);
            let namespace = target.namespace.non_empty().unwrap_or(unit.namespace());
            let id = unit.group_kind().named(namespace, target.name.text());
            Self {
                id,
                target,
                ready_expr: entry["readyExpr"].clone(),
                ready: entry["ready"].is_true(),
            }
        };
        Self::entries(unit).iter().map(parse).collect()
    }

    /// The kind and name of each dependency of `unit`, borrowed from it.
    pub(crate) fn kinds_and_names(unit: &Object) -> Vec<(&str, &str)> {
        let entries = Self::entries(unit).iter();
        entries
            .map(|entry| (entry["kind"].non_empty().unwrap_or(unit.kind()), entry["name"].text()))
            .collect()
    }

    fn entries(unit: &Object) -> &[Node] {
        unit["spec"]["dependsOn"].items()
    }

    /// The object that it names in a ResourceSet.
    pub(crate) fn any_object(&self) -> ObjectId {
        self.target.id_or("v1")
    }

    /// Whether it names a CRD of Flux itself, which no manifest declares.
    pub(crate) fn is_on_a_flux_crd(&self) -> bool {
        self.target.kind.text() == "CustomResourceDefinition" && self.id.name.ends_with("fluxcd.io")
    }

    /// A `readyExpr` that reads no status asks only that the dependency exists.
    pub(crate) fn reads_status(&self) -> bool {
        self.ready_expr.as_str().is_none_or(|expression| expression.contains("status"))
    }
}

/// An entry of `substituteFrom` or `valuesFrom`: a ConfigMap or a Secret.
#[derive(Clone)]
pub(crate) struct ConfigRef {
    pub id: ObjectId,
    pub name: Node,
    pub optional: bool,
    pub values_key: Node,
    pub target_path: Node,
    pub literal: bool,
    /// The whole list entry.
    pub entry: Node,
}

impl ConfigRef {
    pub(super) fn list(unit: &Object, list: &Node) -> Vec<Self> {
        let parse = |entry: &Node| Self {
            id: ObjectId::new("", entry["kind"].text(), unit.namespace(), entry["name"].text()),
            name: entry["name"].clone(),
            optional: entry["optional"].is_true(),
            values_key: entry["valuesKey"].clone(),
            target_path: entry["targetPath"].clone(),
            literal: entry["literal"].is_true(),
            entry: entry.clone(),
        };
        list.items().iter().map(parse).collect()
    }

    /// Those of `references` without which the unit does not act.
    pub(crate) fn required(references: &[Self]) -> impl Iterator<Item = &Self> {
        references.iter().filter(|reference| !reference.optional)
    }
}
