//! Workspaces: entering one, what a new one holds, and when it is ready.

use groundup_manifest::{Object, ObjectId};
use groundup_model::{
    Absent, Api, Fact, Need, NeedKind, Provision, Relation, Step, Supply, Symptom, Term, Unmet,
};
use groundup_needs::{Owner, is_built_in, is_built_in_namespace, namespace_id};

use super::bindings::bind;
use super::objects::{Kcp, path_or};
use super::types::default_bindings;

/// What kcp serves of Kubernetes' own APIs: these groups, and these kinds of the core group.
const GROUPS: [&str; 8] = [
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "certificates.k8s.io",
    "coordination.k8s.io",
    "events.k8s.io",
    "rbac.authorization.k8s.io",
];
const CORE_KINDS: [&str; 6] =
    ["ConfigMap", "Event", "Namespace", "ResourceQuota", "Secret", "ServiceAccount"];

/// What an ordinary cluster would have for `object`, and the workspace at `path` lacks.
pub(super) fn lacks(kcp: &Kcp, path: &str, id: &ObjectId, object: &Object) -> Vec<Need> {
    let mut needs = Vec::new();
    let is_served = GROUPS.contains(&id.group.as_str())
        || (id.group.is_empty() && CORE_KINDS.contains(&id.kind.as_str()));
    if is_built_in(&id.group) && !is_served {
        let statement = Relation::NotServedByKcp.about(id);
        let need = Need::inferred(
            NeedKind::Crd,
            Fact::Served(Api::of(object)),
            statement,
            &object["kind"].origin,
        );
        needs.push(need.if_absent(Absent::Prerequisite));
    }
    let comes_with_it =
        matches!(id.namespace.as_str(), "default" | "kube-system") && kcp.is_universal(path);
    if is_built_in_namespace(&id.namespace) && !comes_with_it {
        let statement = Relation::LacksNamespaceIn.between(id, Term::Name(path.into()));
        needs.push(kcp.need(
            NeedKind::Namespace,
            path,
            namespace_id(&id.namespace),
            statement,
            object.place(),
        ));
    }
    needs
}

/// A type is refused until the workspaces of its exports exist.
pub(super) fn default_binding_needs(kcp: &Kcp, path: &str, own: &Object) -> Vec<Need> {
    let need = |binding: &groundup_manifest::Node| {
        let need = kcp.entering(own.id(), path_or(&binding["path"], path), &binding.origin)?;
        Some(need.showing(Symptom::BindingDenied))
    };
    own.at("spec.defaultAPIBindings").items().iter().filter_map(need).collect()
}

/// A workspace binds its type's exports, and is then `ready`.
pub(super) fn initialization(
    kcp: &Kcp,
    parent: &str,
    workspace: &Object,
    mut ready: Step,
    owner: &Owner,
) -> Vec<Step> {
    let (lineage, path) =
        (kcp.lineage(parent, workspace), format!("{parent}:{}", workspace.name()));
    let (who, mut steps) = (Term::Short(workspace.id()), Vec::new());
    let maker = Owner { provenance: Supply::BoundByType.by(who.clone()), ..owner.clone() };
    for (export_path, export, at) in default_bindings(&lineage) {
        let bound = Fact::from(Provision::DefaultBinding(export.into(), path.as_str().into()));
        let step = Step::of(owner.unit)
            .after(Fact::Exists(workspace.group_kind().named("", workspace.name())));
        steps.push(bind(
            kcp,
            step.yielding([bound.clone()]).promptly(),
            &who,
            &path,
            (export_path, export),
            at,
            &maker,
        ));
        ready = ready.after(bound);
    }
    let initializers = lineage.iter().filter(|ancestor| {
        ancestor.object.is_some_and(|object| object.at("spec.initializer").is_true())
    });
    ready.needs.extend(initializers.map(|own| {
        let controller = Provision::Initializer(own.name.as_str().into()).into();
        let statement = Relation::AwaitsInitializer.about(who.clone());
        Need::inferred(NeedKind::Other, controller, statement, &own.origin)
            .if_unmet(Unmet::Waits)
            .if_absent(Absent::Prerequisite)
    }));
    steps.push(ready);
    steps
}
