//! Terraform's expressions and templates, as far as they can be evaluated without a run.
//!
//! Evaluation never fails. What cannot be worked out is [unknown](super::unknown), and the rest of the
//! expression keeps its value.

mod expression;
mod functions;
mod operators;
mod template;
mod traversal;
pub(super) mod value;

use groundup_manifest::{Node, Origin};
use hcl_edit::Span;

pub(super) use self::functions::matching_files;
pub(super) use self::template::render;
use super::run::Run;
use super::unknown;

/// The text that was parsed, to find lines in.
pub(super) struct Source {
    pub(super) text: String,
    first: Origin,
    line_ends: Vec<usize>,
}

impl Source {
    pub(super) fn new(text: &str, first: &Origin) -> Self {
        let text = text.replace("\r\n", "\n");
        let line_ends = text.match_indices('\n').map(|(end, _)| end).collect();
        Self { text, first: first.clone(), line_ends }
    }

    /// The line on which `syntax` starts.
    pub(super) fn origin(&self, syntax: &impl Span) -> Origin {
        let start = syntax.span().map_or(0, |span| span.start);
        let below = self.line_ends.partition_point(|end| *end < start);
        self.first.at_line(self.first.line() + below as u32)
    }
}

/// What a reference starts with.
pub(super) struct Referent {
    pub(super) value: Node,
    /// How many of the reference's names it took to find.
    pub(super) length: usize,
    /// A provider may add attributes to it.
    pub(super) is_computed: bool,
}

/// Gives references their values.
pub(super) trait Names {
    /// What the first few of `names`, as in `var.region.name`, refer to.
    fn resolve(&self, names: &[&str], origin: &Origin) -> Option<Referent>;
}

/// The variables of a template.
impl Names for Node {
    fn resolve(&self, names: &[&str], _: &Origin) -> Option<Referent> {
        let value = self.as_mapping()?.get(names.first()?)?.clone();
        Some(Referent { value, length: 1, is_computed: false })
    }
}

/// Where an expression is evaluated.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) source: &'a Source,
    names: &'a dyn Names,
    /// The variables of the loops around it, the innermost last.
    bindings: Vec<(String, Node)>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(run: &'a Run<'a>, source: &'a Source, names: &'a dyn Names) -> Self {
        Self { run, source, names, bindings: Vec::new() }
    }

    pub(super) fn with(&self, name: &str, value: Node) -> Self {
        let mut scope = self.clone();
        scope.bindings.push((name.into(), value));
        scope
    }

    /// The value of what Terraform would refuse.
    fn fault(&self, name: &str, origin: &Origin) -> Node {
        self.run.faults.update(|faults| faults + 1);
        unknown::named(name, origin)
    }
}
