//! What the generators of one ApplicationSet share.

use std::cell::Cell;

use groundup_manifest::{Error, Node, Object, Origin};
use groundup_template::{Failure, render_strings};

use crate::load::loader::Loader;
use crate::spec::SetSpec;

pub(super) type Parameters = Result<Vec<Node>, Failure>;

/// The work on one ApplicationSet.
pub(super) struct Generation<'g, 'a> {
    pub loader: &'g Loader<'a>,
    pub set: &'g Object,
    pub spec: &'g SetSpec,
    /// The selector that matched no cluster, so that an unknown one stands in.
    pub unmatched_selector: Cell<Option<Origin>>,
}

impl Generation<'_, '_> {
    pub(super) fn render(&self, template: &Node, parameters: &Node) -> Result<Node, Failure> {
        render_strings(template, parameters, self.spec.syntax)
    }
}

pub(super) fn invalid(at: &Origin, message: &str) -> Failure {
    Failure::Invalid(Error::new(at, message))
}

pub(super) fn unsupported(at: &Origin, why: String) -> Failure {
    Failure::Unsupported(Error::new(at, why))
}
