//! The data that would be lost with an object: its own, or that of whatever is deleted with it.

use groundup_catalogue::{CRD_GROUP, CRD_KIND, Catalogue};
use groundup_manifest::{GroupKind, Node, Object, ObjectId};
use rustc_hash::FxHashSet;

use crate::definition::Definition;
use crate::guard::{Engine, is_spared_by};
use crate::kinds::is_built_in;

const FLUX_KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";
const FLUX_HELM: &str = "helm.toolkit.fluxcd.io";
const FLUX_OPERATOR: &str = "fluxcd.controlplane.io";
const ARGO: &str = "argoproj.io";

/// Beside those of the catalogue, the kinds that hold data or that a deletion can pass through.
const KINDS: [(&str, &str); 10] = [
    ("", "PersistentVolumeClaim"),
    ("", "PersistentVolume"),
    ("", "Namespace"),
    ("apps", "StatefulSet"),
    (FLUX_KUSTOMIZE, "Kustomization"),
    (FLUX_HELM, "HelmRelease"),
    (FLUX_OPERATOR, "ResourceSet"),
    (FLUX_OPERATOR, "FluxInstance"),
    (ARGO, "Application"),
    (ARGO, "ApplicationSet"),
];

/// Data that a deletion would destroy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Loss {
    /// What this object holds.
    Object(ObjectId),
    /// The volume claims of this StatefulSet.
    Claims(ObjectId),
    /// Whatever this unit of an engine has installed on another cluster.
    Elsewhere(ObjectId),
}

/// Objects that the deletion of another may reach.
pub struct Cascade<'a> {
    catalogue: &'a Catalogue,
    objects: Vec<Object>,
    /// The names of all their owners. Most objects own nothing, and this rules them out quickly.
    owners: FxHashSet<String>,
}

impl<'a> Cascade<'a> {
    /// The kinds that are worth listing on a cluster.
    pub fn kinds(catalogue: &Catalogue) -> Vec<GroupKind> {
        let own = KINDS.iter().map(|(group, kind)| GroupKind::new(group, kind));
        let mut kinds: Vec<GroupKind> = own.chain(catalogue.data_kinds()).collect();
        kinds.sort();
        kinds.dedup();
        kinds
    }

    /// Indexes `objects`.
    pub fn new(catalogue: &'a Catalogue, objects: Vec<Object>) -> Self {
        let references = objects.iter().flat_map(owner_references);
        let owners = references.map(|reference| reference["name"].text().to_owned()).collect();
        Self { catalogue, objects, owners }
    }

    /// All the objects.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The first data that deleting `root` would destroy, apart from what `is_gone` by then.
    pub fn loss(&self, root: &Object, is_gone: &dyn Fn(&ObjectId) -> bool) -> Option<Loss> {
        let (mut pending, mut seen) = (vec![root], FxHashSet::default());
        while let Some(parent) = pending.pop() {
            if let Some(loss) = own_data(self.catalogue, parent) {
                return Some(loss);
            }
            let uninstaller = uninstaller(parent);
            if uninstaller.is_some() && installs_elsewhere(parent) {
                return Some(Loss::Elsewhere(parent.id()));
            }
            if uninstaller.is_none()
                && !is_container(parent)
                && !self.owners.contains(parent.name())
            {
                continue;
            }
            for (position, child) in self.objects.iter().enumerate() {
                let is_contained = contains(parent, child);
                let goes = is_contained
                    || owns(parent, child)
                    || (uninstaller.is_some()
                        && has_installed(parent, child)
                        && !is_spared_by(parent, child));
                if !goes || is_gone(&child.id()) {
                    continue;
                }
                // Whatever its retention policy says, its claims are in the same namespace.
                if is_contained && has_claim_templates(child) {
                    return Some(Loss::Claims(child.id()));
                }
                pending.extend(seen.insert(position).then_some(child));
            }
        }
        None
    }
}

/// The data that `object` itself holds.
pub fn own_data(catalogue: &Catalogue, object: &Object) -> Option<Loss> {
    let policy = object.at("spec.persistentVolumeClaimRetentionPolicy.whenDeleted");
    if policy.text() == "Delete" && has_claim_templates(object) {
        return Some(Loss::Claims(object.id()));
    }
    let is_template = |node: &Node| {
        !node["volumeClaimTemplate"].is_null() || !node["volumeClaimTemplates"].items().is_empty()
    };
    let holds_data = match is_built_in(object.group()) {
        true => is_volume(&object.id()),
        false if is_installer(object) => false,
        false => catalogue.holds_data(object) || object["spec"].find(&is_template).is_some(),
    };
    holds_data.then(|| Loss::Object(object.id()))
}

/// Whether `id` is a PersistentVolume or a claim of one.
pub fn is_volume(id: &ObjectId) -> bool {
    id.is("", "PersistentVolumeClaim") || id.is("", "PersistentVolume")
}

/// Whether `object` is a Namespace or a CRD, whose deletion takes all that is in it.
pub fn is_container(object: &Object) -> bool {
    object.is("", "Namespace") || object.is(CRD_GROUP, CRD_KIND)
}

/// Whether `child` is in the Namespace `parent`, or of the kind that the CRD `parent` defines.
pub fn contains(parent: &Object, child: &Object) -> bool {
    (parent.is("", "Namespace") && child.namespace() == parent.name())
        || defined_kind(parent).is_some_and(|kind| kind == child.group_kind())
}

/// The kind that `object` defines, if it is a CRD.
pub fn defined_kind(object: &Object) -> Option<GroupKind> {
    Definition::of(object).map(|definition| definition.kind)
}

/// The engine that uninstalls what `object` installed, once `object` is deleted.
pub fn uninstaller(object: &Object) -> Option<Engine> {
    let spec = &object["spec"];
    match (object.group(), object.kind()) {
        (FLUX_KUSTOMIZE | FLUX_HELM, _) if spec["suspend"].is_true() => None,
        (FLUX_KUSTOMIZE, "Kustomization") => match spec["deletionPolicy"].text() {
            "Orphan" => None,
            "Delete" | "WaitForTermination" => Some(Engine::Flux),
            _ => spec["prune"].is_true().then_some(Engine::Flux),
        },
        (FLUX_HELM, "HelmRelease") => Some(Engine::Helm),
        (FLUX_OPERATOR, "ResourceSet" | "FluxInstance") => Some(Engine::Flux),
        (ARGO, "ApplicationSet") => {
            let preserves = spec.at("syncPolicy.preserveResourcesOnDeletion").is_true();
            (!preserves || has_resources_finalizer(&spec["template"])).then_some(Engine::ArgoCd)
        }
        (ARGO, "Application") => has_resources_finalizer(object).then_some(Engine::ArgoCd),
        _ => None,
    }
}

/// The owners whose deletion `object` does not outlive. A pod's own claim holds only scratch data.
pub fn owner_references(object: &Object) -> impl Iterator<Item = &Node> {
    let references = object.at("metadata.ownerReferences").items().iter();
    references.filter(|owner| owner["kind"].text() != "Pod" || !owner["controller"].is_true())
}

/// Whether `object` installs others. Its spec then describes their data, and not its own.
fn is_installer(object: &Object) -> bool {
    matches!(object.group(), FLUX_KUSTOMIZE | FLUX_HELM | FLUX_OPERATOR | ARGO)
}

fn has_resources_finalizer(application: &Node) -> bool {
    let mut finalizers = application.at("metadata.finalizers").items().iter();
    finalizers.any(|name| name.text().starts_with("resources-finalizer.argocd.argoproj.io"))
}

fn installs_elsewhere(unit: &Object) -> bool {
    let destination = unit["spec"].get("template").unwrap_or(unit).at("spec.destination");
    let server = destination["server"].text().trim_end_matches('/');
    !unit.at("spec.kubeConfig").is_null()
        || !matches!(server, "" | "https://kubernetes.default.svc")
        || !matches!(destination["name"].text(), "" | "in-cluster")
}

/// Whether Helm has marked `child` as part of the release that the HelmRelease `parent` makes.
fn is_of_release(parent: &Object, child: &Object) -> bool {
    let target = parent.at("spec.targetNamespace").non_empty();
    let usual = target.map_or(parent.name().into(), |target| format!("{target}-{}", parent.name()));
    let name = parent.at("spec.releaseName").non_empty().unwrap_or(&usual);
    child.annotation("meta.helm.sh/release-name") == Some(name)
        && child.annotation("meta.helm.sh/release-namespace") == target.or(Some(parent.namespace()))
}

fn has_claim_templates(object: &Object) -> bool {
    !object.at("spec.volumeClaimTemplates").items().is_empty()
}

fn owns(parent: &Object, child: &Object) -> bool {
    owner_references(child).any(|owner| match parent.at("metadata.uid").non_empty() {
        Some(uid) => owner["uid"].text() == uid,
        None => {
            owner["kind"].text() == parent.kind()
                && owner["name"].text() == parent.name()
                && ["", child.namespace()].contains(&parent.namespace())
        }
    })
}

/// By the marks that the engine leaves on `child`, or by the list in the status of `parent`.
fn has_installed(parent: &Object, child: &Object) -> bool {
    let (namespace, name) = (parent.namespace(), parent.name());
    if parent.group() == ARGO {
        let tracked = child.annotation("argocd.argoproj.io/tracking-id");
        let mut applications = [
            tracked.and_then(|id| id.split(':').next()),
            child.label("argocd.argoproj.io/instance"),
            // The default before Argo CD 3.0.
            child.label("app.kubernetes.io/instance"),
        ]
        .into_iter()
        .flatten();
        let is_listed = |listed: &Node| {
            [("kind", child.kind()), ("namespace", child.namespace()), ("name", child.name())]
                .iter()
                .all(|(key, value)| listed[*key].text() == *value)
        };
        return applications.any(|found| found == name || found == format!("{namespace}_{name}"))
            || parent.at("status.resources").items().iter().any(is_listed);
    }
    if parent.group() == FLUX_HELM && is_of_release(parent, child) {
        return true;
    }
    let prefix = match parent.group() {
        FLUX_OPERATOR => "resourceset.fluxcd.controlplane.io",
        group => group,
    };
    let id = format!("{}_{}_{}_{}", child.namespace(), child.name(), child.group(), child.kind());
    (child.label(&format!("{prefix}/name")) == Some(name)
        && child.label(&format!("{prefix}/namespace")) == Some(namespace))
        || parent
            .at("status.inventory.entries")
            .items()
            .iter()
            .any(|entry| entry["id"].text() == id)
}
