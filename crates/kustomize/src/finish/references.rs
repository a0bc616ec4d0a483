//! Pointing references at the objects that were renamed or moved.

use groundup_manifest::{Error, Node, SmolStr, Value};
use rustc_hash::FxHashMap;

use super::order;
use crate::config::Reference;
use crate::edit::{self, Edit};
use crate::fault;
use crate::field_spec::Gvk;
use crate::resource::{Id, Resource};
use crate::set::Set;

/// Resources by each name that they once had.
type FormerNames<'a> = FxHashMap<&'a str, Vec<&'a Resource>>;

pub(super) fn follow_renames(set: &mut Set) {
    let mut names = FormerNames::default();
    for resource in &set.resources {
        for id in resource.former_ids() {
            let bearers = names.entry(id.name).or_default();
            if bearers.last().is_none_or(|&last| !std::ptr::eq(last, resource)) {
                bearers.push(resource);
            }
        }
    }
    let follow = |referrer: &Resource| -> Edit {
        let id = referrer.original_id();
        let mut references: Vec<_> =
            set.config.references().filter(|it| it.field.gvk.matches(&id)).collect();
        // A field that may name several kinds goes to the first that has such an object.
        references.sort_by_cached_key(|reference| order::rank(&reference.target.kind));
        let mut edited = None;
        for reference in references {
            let search = Search { referrer, reference, names: &names, all: &set.resources };
            let object = edited.as_ref().unwrap_or(&referrer.object.0);
            edited = reference.field.edited(object, None, &mut |it| search.follow(it))?.or(edited);
        }
        Ok(edited)
    };
    let edits: Vec<Edit> = set.resources.iter().map(follow).collect();
    let mut edits = edits.into_iter();
    set.edit_each(|resource| {
        if let Some(object) = edits.next().transpose()?.flatten() {
            resource.object.0 = object;
        }
        Ok(())
    });
}

/// kustomize reads the namespaces of a RoleBinding's accounts, and each must be a string.
pub(super) fn check_subjects(object: &Node) -> Result<(), Error> {
    if object["kind"].text() != "RoleBinding" {
        return Ok(());
    }
    let accounts =
        object["subjects"].items().iter().filter(|it| it["kind"].text() == "ServiceAccount");
    let mut namespaces = accounts.filter_map(|account| account.as_mapping()?.get("namespace"));
    let blank = namespaces.find(|namespace| namespace.is_null());
    blank.map_or(Ok(()), |blank| Err(fault(blank, "the subject's namespace is blank")))
}

/// The search for what one field of one object refers to.
struct Search<'a> {
    referrer: &'a Resource,
    reference: &'a Reference,
    names: &'a FormerNames<'a>,
    all: &'a [Resource],
}

impl<'a> Search<'a> {
    /// The field is a name, a map with a name and perhaps a namespace, or a list of either.
    fn follow(&self, field: &Node) -> Edit {
        match &field.value {
            Value::Sequence(_) => edit::children(field, |_, item| self.follow(item)),
            Value::Scalar(_) => Ok(self.find(field, None)?.and_then(|it| renamed(field, it))),
            Value::Mapping(mapping) => {
                let name = mapping.get("name").ok_or_else(|| fault(field, "expected a `name`"))?;
                let namespace = mapping.get("namespace").map(Node::text);
                let Some(target) = self.find(name, Some(namespace))? else { return Ok(None) };
                let mut edited = field.clone();
                if let Some(name) = renamed(name, target) {
                    edited.set(&["name"], name);
                }
                if !["", namespace.unwrap_or_default()].contains(&target.object.namespace()) {
                    edited.set(&["namespace"], target.object["metadata"]["namespace"].clone());
                }
                Ok(Some(edited))
            }
        }
    }

    /// `namespace` is there if the reference has room for one, and holds it if it gives one.
    fn find(
        &self,
        name: &Node,
        namespace: Option<Option<&str>>,
    ) -> Result<Option<&'a Resource>, Error> {
        let Some(bearers) = self.names.get(name.text()) else { return Ok(None) };
        let mut found = bearers.clone();
        found.retain(|candidate| self.is_of_kind(candidate) && self.can_see(candidate));
        if let Some(Some(namespace)) = namespace.filter(|_| !found.is_empty()) {
            let began_there = |it: &Resource| it.original_id().namespace == namespace;
            if self.all.iter().any(|other| began_there(other) && self.can_see(other)) {
                found.retain(|candidate| began_there(candidate));
            } else {
                found.retain(|candidate| candidate.id().namespace == namespace);
            }
        }
        for allow_none in [true, false] {
            if found.len() > 1 {
                found.retain(|candidate| self.shares_affixes(candidate, allow_none));
            }
        }
        let agree = |a: &Resource, b: &Resource| {
            a.object.name() == b.object.name()
                && (namespace.is_none() || a.object.namespace() == b.object.namespace())
        };
        match found.iter().find(|other| !agree(found[0], other)) {
            None => Ok(found.first().copied()),
            Some(other) => {
                let (one, other) = (found[0].id(), other.id());
                Err(fault(name, format!("the reference could mean {one} or {other}")))
            }
        }
    }

    fn is_of_kind(&self, candidate: &Resource) -> bool {
        let was = |gvk: &Gvk| candidate.former_ids().any(|id| gvk.matches(&id));
        let role = &self.referrer.object["roleRef"];
        let (group, kind) = (role["apiGroup"].as_str(), role["kind"].as_str());
        let role = group.zip(kind).filter(|_| self.reference.field.ends_with(&["roleRef", "name"]));
        was(&self.reference.target)
            && role.is_none_or(|(group, kind)| {
                was(&Gvk { group: group.into(), kind: kind.into(), ..Gvk::default() })
            })
    }

    /// A namespaced object reaches other namespaces only for the accounts that it binds.
    fn can_see(&self, candidate: &Resource) -> bool {
        let (from, to): (Id, Id) = (self.referrer.id(), candidate.id());
        let binds = |subject: &Node| {
            subject["kind"].text() == "ServiceAccount"
                && subject["namespace"].as_str() == Some(candidate.object.namespace())
        };
        from.is_cluster_scoped()
            || to.is_cluster_scoped()
            || from.namespace == to.namespace
            || ((from.kind, to.kind) == ("RoleBinding", "ServiceAccount")
                && self.referrer.object["subjects"].items().iter().any(binds))
    }

    /// Whether both went through the same outermost prefixes and suffixes.
    fn shares_affixes(&self, candidate: &Resource, allow_none: bool) -> bool {
        let agree = |a: &[SmolStr], b: &[SmolStr]| match a.is_empty() == b.is_empty() {
            true => a.ends_with(b) || b.ends_with(a),
            false => allow_none,
        };
        agree(&self.referrer.prefixes, &candidate.prefixes)
            && agree(&self.referrer.suffixes, &candidate.suffixes)
    }
}

/// A reference keeps its own place when its target's name changes.
fn renamed(name: &Node, target: &Resource) -> Option<Node> {
    let new = target.object.name();
    (name.text() != new).then(|| Node::string(new, &name.origin))
}
