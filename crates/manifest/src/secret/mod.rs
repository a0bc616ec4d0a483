//! The values of Secrets: how they travel without being shown, and the one way to print them.
//!
//! Where a value is read out of a Secret, [`mark`] swaps it for a short stand-in. A mark is
//! ordinary text, so it survives every patch, template and sentence, and nothing that holds one can
//! give the value away. Code that must compare, compute or send asks for it with [`expose`]. All
//! output goes through [`hide`], which prints a mark as its label.
//!
//! A server knows no marks, so its messages alone are searched for values, by a [`Scrubber`].

mod echo;
mod login;
mod mark;
mod marker;
mod name;
mod places;
mod scrub;

use std::borrow::Cow;

pub use self::login::bare_urls;
pub(crate) use self::mark::{OPEN, compare};
pub use self::mark::{expose, is_in, labelled, map, mark, same};
pub use self::marker::Marker;
pub use self::name::Name;
pub use self::places::{lines_with_values, marked_in};
pub use self::scrub::Scrubber;
use crate::{Node, Scalar};

/// The label of a value that has no name of its own.
pub const HIDDEN: &str = "(hidden)";

/// `text` as it may be shown: with each mark as its label, and no login in any URL.
pub fn hide(text: &str) -> Cow<'_, str> {
    match mark::labelled(text) {
        Cow::Borrowed(text) => login::hide(text),
        Cow::Owned(text) => login::hide(&text).into_owned().into(),
    }
}

impl Node {
    /// Whether any key or scalar holds a mark.
    pub fn has_marks(&self) -> bool {
        let is_marked = |node: &Node| {
            node.as_scalar().is_some_and(|scalar| is_in(&scalar.text))
                || node.entries().any(|(key, _)| is_in(key))
        };
        self.find(&is_marked).is_some()
    }

    /// Whether it is a Secret with data, holds one, or has a mark.
    pub fn holds_secrets(&self) -> bool {
        marked_in(self).has_marks()
    }

    /// The text of a scalar with its marks exposed, to compare and never to show.
    pub fn exposed_text(&self) -> Cow<'_, str> {
        expose(self.text())
    }

    /// A copy with the value of each mark in its place.
    pub fn exposed(&self) -> Self {
        if !self.has_marks() {
            return self.clone();
        }
        self.map_text(&|key| expose(key).into(), &|scalar| Scalar {
            text: expose(&scalar.text).into(),
            ..scalar.clone()
        })
    }

    /// A copy in which each scalar is a mark with this label, and keeps its type.
    pub fn marked(&self, label: &str) -> Self {
        self.map_text(&|key| key.into(), &|scalar| scalar.marked(label))
    }

    /// A copy that may be shown: the values of the Secrets in it, and all marks, are labels.
    pub fn hidden(&self) -> Self {
        marked_in(self).map_text(&|key| hide(key).into(), &|scalar| match hide(&scalar.text) {
            Cow::Borrowed(_) => scalar.clone(),
            Cow::Owned(label) => Scalar::string(label),
        })
    }
}

impl Scalar {
    /// The same value of the same type, as a mark with this label.
    pub fn marked(&self, label: &str) -> Self {
        Self { text: mark(&self.text, label).into(), ..self.clone() }
    }
}
