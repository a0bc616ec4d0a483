//! Field specs: which field of which kinds a transformer touches.

use std::sync::Arc;

use groundup_manifest::{Error, Node, Object, Origin, SmolStr, Value};

use crate::edit::{self, Edit};
use crate::fault;
use crate::resource::Id;

/// A group, version and kind. An empty part matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gvk {
    pub(crate) group: SmolStr,
    pub(crate) version: SmolStr,
    pub(crate) kind: SmolStr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FieldSpec {
    pub(crate) gvk: Gvk,
    /// Lists on the way are entered. A key that ends in `[]` is a list, and is never created.
    path: Arc<[SmolStr]>,
    create: bool,
}

impl Gvk {
    pub(crate) fn from_node(node: &Node) -> Self {
        let part = |key| node[key].text().into();
        Self { group: part("group"), version: part("version"), kind: part("kind") }
    }

    /// Reads `Kind.version.group`, where any part may be empty or left off.
    pub(crate) fn parse(text: &str) -> Self {
        let mut parts = text.splitn(3, '.').map(SmolStr::from);
        let mut next = || parts.next().unwrap_or_default();
        Self { kind: next(), version: next(), group: next() }
    }

    pub(crate) fn matches(&self, id: &Id) -> bool {
        self.accepts(id.group, id.version, id.kind)
    }

    fn accepts(&self, group: &str, version: &str, kind: &str) -> bool {
        let accepts = |wanted: &SmolStr, part: &str| wanted.is_empty() || wanted == part;
        accepts(&self.kind, kind) && accepts(&self.group, group) && accepts(&self.version, version)
    }
}

impl FieldSpec {
    pub(crate) fn new(gvk: Gvk, path: &str, create: bool) -> Self {
        Self { gvk, path: split(path, '/').into_iter().map(SmolStr::from).collect(), create }
    }

    pub(crate) fn from_node(node: &Node) -> Self {
        Self::new(Gvk::from_node(node), node["path"].text(), node["create"].is_true())
    }

    pub(crate) fn list(node: &Node) -> Vec<Self> {
        node.items().iter().map(Self::from_node).collect()
    }

    pub(crate) fn has_path(&self, path: &[&str]) -> bool {
        self.path.iter().eq(path)
    }

    pub(crate) fn ends_with(&self, path: &[&str]) -> bool {
        self.path.iter().rev().take(path.len()).eq(path.iter().rev())
    }

    /// Whether kustomize would drop `later` for repeating this spec, though it may be wider.
    pub(crate) fn shadows(&self, later: &Self) -> bool {
        let Gvk { group, version, kind } = &self.gvk;
        self.path == later.path && later.gvk.accepts(group, version, kind)
    }

    /// Whether `later` repeats this spec, but disagrees on creating the field.
    pub(crate) fn contradicts(&self, later: &Self) -> bool {
        self.shadows(later) && self.create != later.create
    }

    /// Edits the field wherever it occurs in an object of the right kind. If the spec says so, an
    /// absent field is created at `creator`, and `edit` is given null.
    pub(crate) fn update(
        &self,
        object: &mut Object,
        creator: Option<&Origin>,
        edit: &mut dyn FnMut(&Node) -> Edit,
    ) -> Result<(), Error> {
        if self.gvk.accepts(object.group(), object.version(), object.kind())
            && let Some(new) = self.edited(object, creator, edit)?
        {
            object.0 = new;
        }
        Ok(())
    }

    /// `node` with the field edited, whatever its kind.
    pub(crate) fn edited(
        &self,
        node: &Node,
        creator: Option<&Origin>,
        edit: &mut dyn FnMut(&Node) -> Edit,
    ) -> Edit {
        descend(node, &self.path, creator.filter(|_| self.create), edit)
    }
}

fn descend(
    node: &Node,
    path: &[SmolStr],
    creator: Option<&Origin>,
    edit: &mut dyn FnMut(&Node) -> Edit,
) -> Edit {
    let Some((step, rest)) = path.split_first() else {
        return edit(node);
    };
    let mapping = match &node.value {
        Value::Mapping(mapping) => mapping,
        Value::Sequence(_) => {
            return edit::children(node, |_, item| descend(item, path, creator, edit));
        }
        Value::Scalar(_) if node.is_null() => return Ok(None),
        Value::Scalar(_) => return Err(fault(node, format!("expected a map to hold `{step}`"))),
    };
    let (key, is_list) = step.strip_suffix("[]").map_or((step.as_str(), false), |key| (key, true));
    let new = match (mapping.get(key), creator) {
        (Some(child), _) if is_list && child.is_null() => Some(edit::empty_sequence(&child.origin)),
        (Some(child), _) if !child.is_null() => descend(child, rest, creator, edit)?,
        (_, Some(origin)) if !is_list && rest.is_empty() => edit(&Node::null(origin))?,
        (_, Some(origin)) if !is_list => {
            let empty = Node::empty_mapping(origin);
            descend(&empty, rest, creator, edit)?.or(Some(empty))
        }
        _ => None,
    };
    Ok(new.map(|new| {
        let mut copy = node.clone();
        copy.set(&[key], new);
        copy
    }))
}

/// Splits a path at each `separator` that has no backslash before it.
pub(crate) fn split(path: &str, separator: char) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for part in path.strip_prefix(separator).unwrap_or(path).split(separator) {
        match parts.last_mut() {
            Some(last) if last.ends_with('\\') => {
                last.pop();
                last.push(separator);
                last.push_str(part);
            }
            _ => parts.push(part.to_owned()),
        }
    }
    parts
}
