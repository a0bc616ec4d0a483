//! The tree, and the ways to read and change it.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use smol_str::SmolStr;

use crate::{Dialect, Mapping, Origin, Scalar, ScalarKind, Style};

/// A value and the place that wrote it. The value of a key is placed on that key's line.
///
/// Indexing never panics: what is absent reads as null, so `node["spec"]["path"].as_str()` is safe.
#[derive(Clone, Debug)]
pub struct Node {
    /// The content.
    pub value: Value,
    /// Where it was written.
    pub origin: Origin,
}

/// The content of a [`Node`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A leaf, null included.
    Scalar(Scalar),
    /// A list.
    Sequence(Arc<Vec<Node>>),
    /// A map.
    Mapping(Mapping),
}

static ABSENT: LazyLock<Node> = LazyLock::new(|| Node::null(&Origin::default()));

impl Node {
    /// Null.
    pub fn null(origin: &Origin) -> Self {
        Self::scalar(
            Scalar {
                text: SmolStr::new_static("null"),
                kind: ScalarKind::Null,
                style: Style::Plain,
            },
            origin,
        )
    }

    /// A string.
    pub fn string(text: impl Into<SmolStr>, origin: &Origin) -> Self {
        Self::scalar(Scalar::string(text), origin)
    }

    /// Any leaf.
    pub fn scalar(scalar: Scalar, origin: &Origin) -> Self {
        Self { value: Value::Scalar(scalar), origin: origin.clone() }
    }

    /// A list.
    pub fn sequence(items: impl IntoIterator<Item = Node>, origin: &Origin) -> Self {
        let items = Arc::new(items.into_iter().collect());
        Self { value: Value::Sequence(items), origin: origin.clone() }
    }

    /// A map.
    pub fn mapping<K: Into<SmolStr>>(
        entries: impl IntoIterator<Item = (K, Node)>,
        origin: &Origin,
    ) -> Self {
        Self { value: Value::Mapping(entries.into_iter().collect()), origin: origin.clone() }
    }

    /// A map with no entries.
    pub fn empty_mapping(origin: &Origin) -> Self {
        Self { value: Value::Mapping(Mapping::default()), origin: origin.clone() }
    }

    /// The value of `key`, unless it is absent or null.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_mapping()?.get(key).filter(|value| !value.is_null())
    }

    /// The value at a dotted path of keys, or null.
    pub fn at(&self, path: &str) -> &Node {
        // For keys this short, a set of characters is found faster than one.
        path.split(['.']).fold(self, |node, key| &node[key])
    }

    /// Whether this is null, as everything absent is.
    pub fn is_null(&self) -> bool {
        self.as_scalar().is_some_and(|scalar| scalar.kind == ScalarKind::Null)
    }

    /// Whether this is the boolean `true`.
    pub fn is_true(&self) -> bool {
        self.as_bool() == Some(true)
    }

    /// The leaf, if this is one.
    #[inline]
    pub fn as_scalar(&self) -> Option<&Scalar> {
        match &self.value {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The text of any scalar but null.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        let scalar = self.as_scalar().filter(|scalar| scalar.kind != ScalarKind::Null)?;
        Some(&scalar.text)
    }

    /// The text of a scalar, unless it is empty: Go programs cannot tell empty from unset.
    pub fn non_empty(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.is_empty())
    }

    /// The text of a scalar, or the empty string.
    #[inline]
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// Where the text starts, for a string whose lines are lines of a file.
    pub fn first_line(&self) -> Option<Origin> {
        match self.as_scalar()?.style {
            Style::Literal => Some(self.origin.at_line(self.origin.line().saturating_add(1))),
            Style::Verbatim => Some(self.origin.clone()),
            Style::Plain | Style::Quoted | Style::Folded => None,
        }
    }

    /// The value of a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_scalar()?.as_bool()
    }

    /// The value of a whole number.
    pub fn as_int(&self) -> Option<i64> {
        self.as_scalar()?.as_int()?.try_into().ok()
    }

    /// The map, if this is one.
    #[inline]
    pub fn as_mapping(&self) -> Option<&Mapping> {
        match &self.value {
            Value::Mapping(mapping) => Some(mapping),
            _ => None,
        }
    }

    /// The map, to change.
    pub fn as_mapping_mut(&mut self) -> Option<&mut Mapping> {
        match &mut self.value {
            Value::Mapping(mapping) => Some(mapping),
            _ => None,
        }
    }

    /// The list, if this is one.
    #[inline]
    pub fn as_sequence(&self) -> Option<&[Node]> {
        match &self.value {
            Value::Sequence(items) => Some(items),
            _ => None,
        }
    }

    /// The list, to change.
    pub fn as_sequence_mut(&mut self) -> Option<&mut Vec<Node>> {
        match &mut self.value {
            Value::Sequence(items) => Some(Arc::make_mut(items)),
            _ => None,
        }
    }

    /// The items of a list; none for anything else.
    #[inline]
    pub fn items(&self) -> &[Node] {
        self.as_sequence().unwrap_or_default()
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.as_mapping().into_iter().flat_map(Mapping::iter)
    }

    /// The first node, depth first from this one, that `wanted` accepts.
    pub fn find(&self, wanted: &impl Fn(&Node) -> bool) -> Option<&Node> {
        if wanted(self) {
            return Some(self);
        }
        let mut children = self.items().iter().chain(self.entries().map(|(_, value)| value));
        children.find_map(|child| child.find(wanted))
    }

    /// Every scalar in it, depth first.
    pub fn leaves(&self) -> Box<dyn Iterator<Item = &Node> + '_> {
        let children = self.items().iter().chain(self.entries().map(|(_, value)| value));
        Box::new(self.as_scalar().map(|_| self).into_iter().chain(children.flat_map(Node::leaves)))
    }

    /// A copy with the text of each key and scalar changed. A plain scalar then has the type that
    /// kubectl gives its new text.
    pub fn respelled(&self, change: &impl Fn(&str) -> String) -> Self {
        self.map_text(&|key| change(key).into(), &|scalar| match change(&scalar.text) {
            text if text == scalar.text => scalar.clone(),
            text if scalar.style == Style::Plain => Scalar::plain(text, Dialect::Kubectl),
            text => Scalar { text: text.into(), ..scalar.clone() },
        })
    }

    /// A copy with each key and each scalar changed.
    pub fn map_text(
        &self,
        key: &impl Fn(&str) -> SmolStr,
        scalar: &impl Fn(&Scalar) -> Scalar,
    ) -> Self {
        let child = |node: &Node| node.map_text(key, scalar);
        match &self.value {
            Value::Scalar(own) => Self::scalar(scalar(own), &self.origin),
            Value::Sequence(items) => Self::sequence(items.iter().map(child), &self.origin),
            Value::Mapping(map) => {
                Self::mapping(map.iter().map(|(name, it)| (key(name), child(it))), &self.origin)
            }
        }
    }

    /// Sets the value below `keys`. Whatever is in the way and is no map becomes one.
    pub fn set(&mut self, keys: &[&str], value: Node) {
        let Some((key, rest)) = keys.split_first() else {
            *self = value;
            return;
        };
        if self.as_mapping().is_none() {
            *self = Self::empty_mapping(&value.origin);
        }
        if let Some(mapping) = self.as_mapping_mut() {
            mapping.get_or_insert_with(key, || Self::null(&value.origin)).set(rest, value);
        }
    }

    /// Lays `over` on this value: maps merge key by key, and anything else replaces.
    pub fn overlay(&mut self, over: &Node) {
        let (Some(base), Some(entries)) = (self.as_mapping_mut(), over.as_mapping()) else {
            *self = over.clone();
            return;
        };
        for (key, value) in entries.iter() {
            base.get_or_insert_with(key, || Self::null(&value.origin)).overlay(value);
        }
        self.origin = over.origin.or(&self.origin).clone();
    }

    /// Replaces the origin of this node and of all below it.
    pub fn relocate(&mut self, place: &impl Fn(&Node) -> Origin) {
        self.origin = place(self);
        match &mut self.value {
            Value::Scalar(_) => {}
            Value::Sequence(items) => {
                Arc::make_mut(items).iter_mut().for_each(|item| item.relocate(place));
            }
            Value::Mapping(mapping) => {
                mapping.iter_mut().for_each(|(_, value)| value.relocate(place));
            }
        }
    }
}

/// Origins do not count.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Index<&str> for Node {
    type Output = Node;

    #[inline]
    fn index(&self, key: &str) -> &Node {
        self.as_mapping().and_then(|mapping| mapping.get(key)).unwrap_or(&ABSENT)
    }
}
