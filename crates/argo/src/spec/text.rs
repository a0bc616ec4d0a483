//! A field that holds a string.

use groundup_manifest::{Node, Origin, SmolStr};

/// A string, and where it is written. One that is unset is empty.
#[derive(Clone)]
pub(crate) struct Text {
    value: SmolStr,
    /// The key is there, and is not null.
    pub is_set: bool,
    pub origin: Origin,
}

impl Text {
    pub(super) fn parse(node: &Node) -> Self {
        Self { value: node.text().into(), is_set: !node.is_null(), origin: node.origin.clone() }
    }

    pub(super) fn parse_list(list: &Node) -> Vec<Self> {
        list.items().iter().map(Self::parse).collect()
    }

    pub(crate) fn text(&self) -> &str {
        &self.value
    }

    pub(crate) fn non_empty(&self) -> Option<&str> {
        Some(self.text()).filter(|text| !text.is_empty())
    }
}
