//! Moving objects to a namespace.

use std::sync::LazyLock;

use groundup_manifest::{Error, Node, Object};

use super::scalar_text;
use crate::edit::{self, Edit};
use crate::fault;
use crate::field_spec::{FieldSpec, Gvk};
use crate::resource::Id;
use crate::set::Set;

static OWN_NAMESPACE: LazyLock<FieldSpec> =
    LazyLock::new(|| FieldSpec::new(Gvk::default(), "metadata/namespace", true));

pub(crate) struct Namespace<'a> {
    name: &'a Node,
    unset_only: bool,
    /// The key and value that mark the subjects of a role binding which move too.
    subjects: Option<(&'static str, &'static str)>,
}

impl<'a> Namespace<'a> {
    /// As the `namespace` field does it.
    pub(crate) fn new(name: &'a Node) -> Self {
        Self { name, unset_only: false, subjects: Some(("name", "default")) }
    }

    /// As a NamespaceTransformer says.
    pub(crate) fn configured(config: &'a Node) -> Result<Self, Error> {
        let usual = Self::new(&config["metadata"]["namespace"]);
        let mode = &config["setRoleBindingSubjects"];
        let subjects = match mode.text() {
            "" | "defaultOnly" => usual.subjects,
            "allServiceAccounts" => Some(("kind", "ServiceAccount")),
            "none" => None,
            _ => return Err(fault(mode, "expected defaultOnly, allServiceAccounts or none")),
        };
        Ok(Self { unset_only: config["unsetOnly"].is_true(), subjects, ..usual })
    }

    pub(crate) fn apply(&self, fields: &[FieldSpec], set: &mut Set) {
        if self.name.text().is_empty() {
            return;
        }
        set.edit_each(|resource| {
            resource.remember_id();
            self.move_object(&mut resource.object, fields)
        });
        set.refuse_duplicates();
    }

    fn move_object(&self, object: &mut Object, fields: &[FieldSpec]) -> Result<(), Error> {
        let creator = Some(&self.name.origin);
        if !Id::of(object).is_cluster_scoped() {
            OWN_NAMESPACE.update(object, creator, &mut |old| self.replace(old))?;
        }
        if is_binding(object.kind())
            && let Some(subjects) = edit::children(&object["subjects"], |_, it| self.subject(it))?
        {
            object.set(&["subjects"], subjects);
        }
        for field in fields {
            let is_handled = field.has_path(&["metadata", "namespace"])
                || (field.has_path(&["subjects", "namespace"]) && is_binding(&field.gvk.kind));
            let renames = field.has_path(&["metadata", "name"]);
            if is_handled || (renames && object.api_version() != "v1") {
                continue;
            }
            field.update(object, creator, &mut |old| {
                // A name that stays the same keeps its place, which stands for the whole object.
                if renames && old == self.name { Ok(None) } else { self.replace(old) }
            })?;
        }
        Ok(())
    }

    fn subject(&self, subject: &Node) -> Edit {
        if self.subjects.is_none_or(|(key, value)| subject[key].text() != value) {
            return Ok(None);
        }
        Ok(self.replace(&subject["namespace"])?.map(|namespace| {
            let mut moved = subject.clone();
            moved.set(&["namespace"], namespace);
            moved
        }))
    }

    fn replace(&self, old: &Node) -> Edit {
        Ok((scalar_text(old)?.is_empty() || !self.unset_only).then(|| self.name.clone()))
    }
}

fn is_binding(kind: &str) -> bool {
    matches!(kind, "RoleBinding" | "ClusterRoleBinding")
}
