//! kcp: workspaces, and the APIs that are bound into them. A fact of another workspace is named
//! [within](Fact::within) it.

mod bindings;
mod types;
mod workspaces;

use std::collections::BTreeMap;

use groundup_manifest::{GroupKind, Node, Object, ObjectId, Origin, SmolStr};
use groundup_model::{Absent, Fact, Need, NeedKind, Statement, Step, Unmet};
use groundup_needs::{Owner, Platform, symbol};
use groundup_plan::Manifest;

pub(crate) const ROOT: &str = "root";
pub(crate) const TENANCY: &str = "tenancy.kcp.io";
pub(crate) const APIS: &str = "apis.kcp.io";
pub(crate) const CORE: &str = "core.kcp.io";
const TOPOLOGY: &str = "topology.kcp.io";

/// All are cluster-scoped.
const KINDS: [(&str, &str); 7] = [
    (TENANCY, "Workspace"),
    (TENANCY, "WorkspaceType"),
    (APIS, "APIResourceSchema"),
    (APIS, "APIExport"),
    (APIS, "APIExportEndpointSlice"),
    (APIS, "APIBinding"),
    (CORE, "LogicalCluster"),
];

/// What a plan says of kcp's own kinds.
pub(super) struct Kcp {
    /// By workspace and identity. Of several writes of one object, the last counts.
    objects: BTreeMap<(SmolStr, ObjectId), Object>,
    given: Vec<String>,
}

pub(crate) fn is_own(id: &ObjectId) -> bool {
    id.group.ends_with(".kcp.io")
}

/// Whether a wait for `word` is one for all that the object needs.
pub(super) fn waits_for_readiness(id: &ObjectId, word: &str) -> bool {
    is_own(id)
        && matches!(
            (id.kind.as_str(), word),
            ("Workspace", "Ready")
                | ("APIExport", "IdentityValid")
                | ("APIBinding", "Ready" | "Bound" | "InitialBindingCompleted")
        )
}

/// The states of the kinds of which all are known.
pub(super) fn states(id: &ObjectId) -> Option<Vec<&'static str>> {
    id.is(APIS, "APIResourceSchema").then(Vec::new)
}

impl Kcp {
    pub(super) fn new(objects: &BTreeMap<SmolStr, Vec<&Object>>, given: &[String]) -> Self {
        let all =
            objects.iter().flat_map(|(path, objects)| objects.iter().map(move |it| (path, *it)));
        let entry = |(path, it): (&SmolStr, &Object)| {
            ((path.clone(), it.group_kind().named("", it.name())), it.clone())
        };
        Self {
            objects: all.filter(|(_, it)| is_own(&it.id())).map(entry).collect(),
            given: given.to_vec(),
        }
    }

    fn get(&self, path: &str, id: &ObjectId) -> Option<&Object> {
        self.objects.get(&(path.into(), id.clone()))
    }

    /// What is served in the workspace at `path` as soon as it exists.
    pub(super) fn platform(&self, path: &str) -> Platform {
        let groups = [APIS, CORE]
            .into_iter()
            .chain([TENANCY, TOPOLOGY].into_iter().filter(|_| self.is_universal(path)));
        let schemas = self.objects.values().filter(|it| it.is(APIS, "APIResourceSchema"));
        let defined = schemas.map(|it| {
            let kind = GroupKind::new(it.at("spec.group").text(), it.at("spec.names.kind").text());
            (kind, it.at("spec.scope").text() == "Cluster")
        });
        Platform {
            groups: groups.map(String::from).collect(),
            kinds: KINDS
                .iter()
                .map(|(group, kind)| (GroupKind::new(group, kind), true))
                .chain(defined)
                .collect(),
            ..Platform::default()
        }
    }

    /// What kcp asks of a write, beyond what any API server does.
    pub(super) fn write_needs(&self, Manifest { target, object, .. }: &Manifest) -> Vec<Need> {
        let (path, id) = (target.workspace.as_str(), &target.id);
        let mut needs = match (id.group.as_str(), id.kind.as_str()) {
            (TENANCY, "Workspace") => self.type_needs(path, object),
            (TENANCY, "WorkspaceType") => self.default_binding_needs(path, object),
            (APIS, "APIBinding") => Vec::from_iter(self.admission(object)),
            _ => Vec::new(),
        };
        needs.extend(bindings::misnamed(object).iter().map(super::invalid));
        needs.extend(self.lacks(path, id, object));
        needs
    }

    /// What kcp goes on to do once the object exists.
    pub(super) fn aftermath(
        &self,
        Manifest { target, object, .. }: &Manifest,
        owner: &Owner,
    ) -> Vec<Step> {
        let (path, id) = (target.workspace.as_str(), &target.id);
        let ready = Step::of(owner.unit)
            .after(Fact::Exists(id.clone()))
            .yielding([Fact::Ready(id.clone())])
            .promptly();
        match (id.group.as_str(), id.kind.as_str()) {
            (TENANCY, "Workspace") => self.initialization(path, object, ready, owner),
            (APIS, "APIExport") => vec![ready.needing(bindings::identity(id, object))],
            (APIS, "APIBinding") => vec![self.binding(path, object, ready, owner)],
            _ => Vec::new(),
        }
    }

    /// That `id` exists in the workspace at `path`. Only the plan could create it, if it makes that
    /// workspace.
    fn need(
        &self,
        kind: NeedKind,
        path: &str,
        id: ObjectId,
        statement: Statement,
        at: &Origin,
    ) -> Need {
        let absent = match path {
            _ if symbol::is_in(path) || symbol::is_in(&id.name) => Absent::Assumed,
            path if self.is_known(path) => Absent::Error,
            _ => Absent::Prerequisite,
        };
        Need::inferred(kind, Fact::Exists(id).within(path), statement, at)
            .if_absent(absent)
            .if_unmet(Unmet::Waits)
    }
}

/// A path that an object names, or else that of its own workspace.
fn path_or<'a>(named: &'a Node, own: &'a str) -> &'a str {
    named.non_empty().unwrap_or(own)
}

/// Whether kcp allows `path`: DNS labels, with colons between them.
pub(crate) fn is_a_path(path: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    path.split(':').all(|name| {
        (1..=63).contains(&name.len())
            && name.chars().all(is_allowed)
            && name.trim_matches('-') == name
    })
}
