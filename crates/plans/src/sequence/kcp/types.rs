//! WorkspaceTypes: where they are found, what they extend, and where they may be used.

use groundup_manifest::{Error, Node, Object, ObjectId, Origin};
use groundup_model::{Need, NeedKind, Relation, Symptom, Term};

use super::objects::{Kcp, ROOT, TENANCY, path_or};
use crate::sequence::stages::invalid;

/// The types in `root` of a new server. All extend `universal`.
const BUILT_IN: [&str; 5] = ["root", "universal", "home", "organization", "team"];

/// A type, by its workspace and name.
#[derive(Clone)]
pub(super) struct Type<'k> {
    pub path: String,
    pub name: String,
    /// Unset if it is built in, or not of this plan.
    pub object: Option<&'k Object>,
    /// The line that names it.
    pub origin: Origin,
}

impl Type<'_> {
    pub(super) fn is_built_in(&self) -> bool {
        self.path == ROOT && self.object.is_none() && BUILT_IN.contains(&self.name.as_str())
    }

    pub(super) fn is_read(&self) -> bool {
        self.object.is_some() || self.is_built_in()
    }

    /// The types that `field` limits its parents or children to, if it does.
    fn limit(&self, field: &str) -> Option<Vec<(&str, &str)>> {
        match (self.object, self.name.as_str(), field) {
            (Some(object), ..) => {
                let limit = &object["spec"][field];
                let types = limit["types"]
                    .items()
                    .iter()
                    .map(|allowed| (path_or(&allowed["path"], &self.path), allowed["name"].text()));
                (limit["none"].is_true() || !limit["types"].items().is_empty())
                    .then(|| types.collect())
            }
            (None, "organization", "limitAllowedParents") if self.is_built_in() => {
                Some(vec![(ROOT, "root")])
            }
            (None, "organization", "limitAllowedChildren") if self.is_built_in() => {
                Some(vec![(ROOT, "universal")])
            }
            (None, "root" | "home", "limitAllowedParents") if self.is_built_in() => {
                Some(Vec::new())
            }
            (None, "team", "limitAllowedParents") if self.is_built_in() => {
                Some(vec![(ROOT, "organization"), (ROOT, "team")])
            }
            _ => None,
        }
    }
}

impl Kcp {
    /// Whether it has the namespace `default` and can have children, as far as is known.
    pub(super) fn is_universal(&self, path: &str) -> bool {
        let lineage = self.lineage_at(path);
        lineage.is_empty() || lineage.iter().any(|ancestor| ancestor.object.is_none())
    }

    /// The type of `workspace`, which is written in `parent`, and all that it extends. It is empty if
    /// the type is not known.
    pub(super) fn lineage(&self, parent: &str, workspace: &Object) -> Vec<Type<'_>> {
        let own = match workspace["spec"].get("type") {
            Some(reference) => Some(self.resolve(parent, reference)),
            None => self
                .lineage_at(parent)
                .first()
                .and_then(|parent_type| self.default_child(parent_type, workspace.place())),
        };
        self.with_ancestors(own)
    }

    pub(super) fn lineage_at(&self, path: &str) -> Vec<Type<'_>> {
        match self.workspace(path) {
            Some((parent, workspace)) => self.lineage(parent, workspace),
            None => self.with_ancestors(
                (path == ROOT).then(|| self.named(ROOT, "root", &Origin::default())),
            ),
        }
    }

    /// That the types of a new workspace exist, and allow it where it is.
    pub(super) fn type_needs(&self, parent: &str, workspace: &Object) -> Vec<Need> {
        let (own, above) = (self.lineage(parent, workspace), self.lineage_at(parent));
        let exists = |Type { path, name, origin, .. }: &Type| {
            let wanted = Term::Within(path.into(), Box::new(type_id(name).into()));
            let statement = Relation::Needs.between(Term::Short(workspace.id()), wanted);
            let need = self.need(NeedKind::Other, path, type_id(name), statement, origin);
            need.showing(Symptom::WorkspaceTypeUnresolved)
        };
        let mut needs: Vec<Need> =
            own.iter().filter(|own_type| !own_type.is_built_in()).map(exists).collect();
        if !above.is_empty() && own.iter().chain(&above).all(Type::is_read) {
            let forbids = |limiting: &[Type], field, other: &[Type]| {
                let is_allowed = |allowed: Vec<(&str, &str)>| {
                    other
                        .iter()
                        .any(|candidate| allowed.contains(&(&candidate.path, &candidate.name)))
                };
                limiting
                    .iter()
                    .find(|limiter| !limiter.limit(field).is_none_or(is_allowed))
                    .map(|limiter| format!("type {} has {field}", limiter.name))
            };
            let cause = match own.is_empty() {
                true => Some(format!(
                    "it names no type, and type {} has no defaultChildWorkspaceType",
                    above[0].name
                )),
                false => forbids(&own, "limitAllowedParents", &above)
                    .or_else(|| forbids(&above, "limitAllowedChildren", &own)),
            };
            let refusal =
                |cause| format!("Workspace {} is refused in {parent}: {cause}", workspace.name());
            needs
                .extend(cause.map(|cause| invalid(&Error::new(workspace.place(), refusal(cause)))));
        }
        needs
    }

    fn with_ancestors<'k>(&'k self, own: Option<Type<'k>>) -> Vec<Type<'k>> {
        let mut lineage = Vec::from_iter(own);
        let mut next = 0;
        while let Some(current) = lineage.get(next).cloned() {
            next += 1;
            let declared =
                current.object.into_iter().flat_map(|object| object.at("spec.extend.with").items());
            let implied = current.is_built_in();
            let bases = declared.map(|base| self.resolve(&current.path, base));
            for base in bases.chain(implied.then(|| self.named(ROOT, "universal", &current.origin)))
            {
                if !lineage
                    .iter()
                    .any(|known| (&known.path, &known.name) == (&base.path, &base.name))
                {
                    lineage.push(base);
                }
            }
        }
        lineage
    }

    /// With no path, a name is looked up from `from` to the root.
    fn resolve(&self, from: &str, reference: &Node) -> Type<'_> {
        let (name, at) = (reference["name"].text(), &reference.origin);
        let mut upwards = std::iter::successors(Some(from), |path| Some(path.rsplit_once(':')?.0));
        let found = reference["path"]
            .non_empty()
            .or_else(|| upwards.find(|path| self.named(path, name, at).is_read()));
        self.named(found.unwrap_or(from), name, at)
    }

    fn default_child(&self, parent: &Type, at: &Origin) -> Option<Type<'_>> {
        match (parent.object, parent.name.as_str()) {
            (Some(object), _) => {
                Some(self.resolve(&parent.path, object["spec"].get("defaultChildWorkspaceType")?))
            }
            (None, "root") => Some(self.named(ROOT, "organization", at)),
            _ => parent.is_built_in().then(|| self.named(ROOT, "universal", at)),
        }
    }

    fn named(&self, path: &str, name: &str, origin: &Origin) -> Type<'_> {
        Type {
            path: path.into(),
            name: name.into(),
            object: self.get(path, &type_id(name)),
            origin: origin.clone(),
        }
    }
}

fn type_id(name: &str) -> ObjectId {
    ObjectId::new(TENANCY, "WorkspaceType", "", name)
}

/// The exports that a workspace of this lineage binds, each as path and name, with its line.
pub(super) fn default_bindings<'k>(
    lineage: &'k [Type],
) -> impl Iterator<Item = (&'k str, &'k str, &'k Origin)> {
    lineage.iter().flat_map(|ancestor| {
        let listed = ancestor
            .object
            .into_iter()
            .flat_map(|object| object.at("spec.defaultAPIBindings").items());
        listed.map(|binding| {
            (path_or(&binding["path"], &ancestor.path), binding["export"].text(), &binding.origin)
        })
    })
}
