//! Reading a plan's own keys, and collecting all that is wrong with them.

use groundup_manifest::{Error, Node, ScalarKind};
use groundup_repo::config::did_you_mean;

/// The mistakes found so far. A value that has one reads as absent.
#[derive(Default)]
pub(crate) struct Shape {
    pub errors: Vec<Error>,
}

impl Shape {
    pub(crate) fn fault(&mut self, at: &Node, message: impl Into<String>) {
        self.errors.push(Error::new(&at.origin, message));
    }

    /// Whether `node` is a map. It is `what`, and may have only `keys`.
    pub(crate) fn record(&mut self, node: &Node, what: &str, keys: &[&str]) -> bool {
        for (key, value) in node.entries().filter(|(key, _)| !keys.contains(key)) {
            let hint = did_you_mean(key, keys.iter().copied());
            let hint = hint.unwrap_or_else(|| format!("it may have {}", keys.join(", ")));
            self.fault(value, format!("unknown key `{key}` in {what}; {hint}"));
        }
        if node.as_mapping().is_none() {
            self.fault(node, format!("{what} must be a map"));
        }
        node.as_mapping().is_some()
    }

    pub(crate) fn list<'n>(&mut self, record: &'n Node, key: &str) -> &'n [Node] {
        self.typed(record, key, "a list", Node::as_sequence).unwrap_or_default()
    }

    /// The node of a text that is not blank.
    pub(crate) fn text<'n>(&mut self, record: &'n Node, key: &str) -> Option<&'n Node> {
        self.typed(record, key, "text", |value| value.as_str().map(|_| value))
            .filter(|value| !value.text().trim().is_empty())
    }

    pub(crate) fn required<'n>(
        &mut self,
        record: &'n Node,
        what: &str,
        key: &str,
    ) -> Option<&'n Node> {
        let errors = self.errors.len();
        let found = self.text(record, key);
        if found.is_none() && self.errors.len() == errors {
            self.fault(record, format!("{what} needs `{key}`"));
        }
        found
    }

    pub(crate) fn flag(&mut self, record: &Node, key: &str) -> bool {
        self.typed(record, key, "true or false", Node::as_bool).unwrap_or(false)
    }

    pub(crate) fn whole(&mut self, record: &Node, key: &str) -> u64 {
        let whole = |node: &Node| {
            node.as_scalar()
                .filter(|scalar| scalar.kind == ScalarKind::Int)?
                .as_int()?
                .try_into()
                .ok()
        };
        self.typed(record, key, "a whole number, 0 or more", whole).unwrap_or(0)
    }

    pub(crate) fn typed<'n, T>(
        &mut self,
        record: &'n Node,
        key: &str,
        sort: &str,
        read: impl Fn(&'n Node) -> Option<T>,
    ) -> Option<T> {
        let node = record.get(key)?;
        let value = read(node);
        if value.is_none() {
            self.fault(node, format!("`{key}` must be {sort}"));
        }
        value
    }
}
