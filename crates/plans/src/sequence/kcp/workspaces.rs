//! Workspaces: entering one, what a new one holds, and when it is ready.

use groundup_manifest::{Object, ObjectId, Origin};
use groundup_model::{
    Absent, Api, Fact, Need, NeedKind, Provision, Relation, Step, Supply, Symptom, Term, Unmet,
};
use groundup_needs::{Owner, is_built_in, is_built_in_namespace, namespace_id};

use super::types::Type;
use super::{CORE, Kcp, ROOT, TENANCY, path_or};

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

impl Kcp {
    /// The workspaces that exist from the start.
    pub(in crate::sequence) fn given(&self) -> Step {
        let facts = self.given.iter().flat_map(|path| {
            let own =
                Fact::Exists(ObjectId::new(CORE, "LogicalCluster", "", "cluster")).within(path);
            let lineage = std::iter::successors(split(path), |(parent, _)| split(parent));
            lineage
                .flat_map(|(parent, id)| {
                    [Fact::Exists(id.clone()), Fact::Ready(id)].map(|it| it.within(parent))
                })
                .chain([own])
        });
        Step::of(None).yielding(facts)
    }

    /// The Workspace at `path` and the path of its parent, if the plan writes it.
    pub(super) fn workspace<'p>(&self, path: &'p str) -> Option<(&'p str, &Object)> {
        let (parent, id) = split(path)?;
        Some((parent, self.get(parent, &id)?))
    }

    /// Whether all that is in the workspace comes from the plan.
    pub(in crate::sequence) fn is_known(&self, path: &str) -> bool {
        path == ROOT || self.workspace(path).is_some()
    }

    /// Whether it has the namespace `default` and can have children, as far as is known.
    pub(super) fn is_universal(&self, path: &str) -> bool {
        let lineage = self.lineage_at(path);
        lineage.is_empty() || lineage.iter().any(|it| it.object.is_none())
    }

    /// That `who` can reach the workspace at `path`.
    pub(in crate::sequence) fn entering(
        &self,
        who: impl Into<Term>,
        path: &str,
        at: &Origin,
    ) -> Option<Need> {
        let (parent, id) = split(path)?;
        let need = self.need(
            NeedKind::Namespace,
            parent,
            id,
            Relation::UsesWorkspace.between(who, Term::Name(path.into())),
            at,
        );
        // The user may well mean one that someone else has made.
        let absent = need.absent.min(Absent::Prerequisite);
        Some(need.if_absent(absent).showing(Symptom::WorkspaceDenied))
    }

    /// What an ordinary cluster would have for `object`, and the workspace at `path` lacks.
    pub(super) fn lacks(&self, path: &str, id: &ObjectId, object: &Object) -> Vec<Need> {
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
            matches!(id.namespace.as_str(), "default" | "kube-system") && self.is_universal(path);
        if is_built_in_namespace(&id.namespace) && !comes_with_it {
            let statement = Relation::LacksNamespaceIn.between(id, Term::Name(path.into()));
            needs.push(self.need(
                NeedKind::Namespace,
                path,
                namespace_id(&id.namespace),
                statement,
                object.place(),
            ));
        }
        needs
    }

    /// The exports that a workspace of this lineage binds, each as path and name, with its line.
    pub(super) fn default_bindings<'k>(
        lineage: &'k [Type],
    ) -> impl Iterator<Item = (&'k str, &'k str, &'k Origin)> {
        lineage.iter().flat_map(|it| {
            let listed = it
                .object
                .into_iter()
                .flat_map(|object| object.at("spec.defaultAPIBindings").items());
            listed.map(|binding| {
                (path_or(&binding["path"], &it.path), binding["export"].text(), &binding.origin)
            })
        })
    }

    /// A type is refused until the workspaces of its exports exist.
    pub(super) fn default_binding_needs(&self, path: &str, own: &Object) -> Vec<Need> {
        let need = |binding: &groundup_manifest::Node| {
            let need = self.entering(own.id(), path_or(&binding["path"], path), &binding.origin)?;
            Some(need.showing(Symptom::BindingDenied))
        };
        own.at("spec.defaultAPIBindings").items().iter().filter_map(need).collect()
    }

    /// A workspace binds its type's exports, and is then `ready`.
    pub(super) fn initialization(
        &self,
        parent: &str,
        workspace: &Object,
        mut ready: Step,
        owner: &Owner,
    ) -> Vec<Step> {
        let (lineage, path) =
            (self.lineage(parent, workspace), format!("{parent}:{}", workspace.name()));
        let (who, mut steps) = (Term::Short(workspace.id()), Vec::new());
        let maker = Owner { provenance: Supply::BoundByType.by(who.clone()), ..owner.clone() };
        for (export_path, export, at) in Self::default_bindings(&lineage) {
            let bound = Fact::from(Provision::DefaultBinding(export.into(), path.as_str().into()));
            let step = Step::of(owner.unit)
                .after(Fact::Exists(workspace.group_kind().named("", workspace.name())));
            steps.push(self.bind(
                step.yielding([bound.clone()]).promptly(),
                &who,
                &path,
                (export_path, export),
                at,
                &maker,
            ));
            ready = ready.after(bound);
        }
        let initializers = lineage
            .iter()
            .filter(|it| it.object.is_some_and(|it| it.at("spec.initializer").is_true()));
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
}

/// The path of a workspace's parent, and the Workspace in it.
pub(super) fn split(path: &str) -> Option<(&str, ObjectId)> {
    path.rsplit_once(':')
        .map(|(parent, name)| (parent, ObjectId::new(TENANCY, "Workspace", "", name)))
}
