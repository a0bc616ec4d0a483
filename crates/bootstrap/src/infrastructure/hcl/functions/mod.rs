//! Terraform's functions. One that is not here gives an unknown value.

mod collections;
mod files;
mod strings;

use groundup_manifest::{Node, Origin};
use hcl_edit::expr::{Expression, FuncCall};

pub(in crate::infrastructure) use self::files::matching_files;
use super::Scope;
use super::value::boolean;
use crate::infrastructure::run::Run;
use crate::infrastructure::unknown;

/// A call, with its arguments evaluated. Each family of functions answers `None` to what it does not
/// have, or cannot work out.
struct Call<'a> {
    run: &'a Run<'a>,
    name: &'a str,
    arguments: &'a [Node],
    origin: &'a Origin,
}

impl Scope<'_> {
    pub(super) fn call(&self, call: &FuncCall, origin: &Origin) -> Node {
        let name = call.name.name.as_str();
        match name {
            "try" => {
                let first = call.args.iter().find_map(|argument| self.attempt(argument));
                return first.unwrap_or_else(|| self.fault(name, origin));
            }
            "can" => {
                return match call.args.get(0).and_then(|argument| self.attempt(argument)) {
                    Some(value) if unknown::is(&value) => value,
                    value => boolean(value.is_some(), origin),
                };
            }
            _ => {}
        }
        let mut arguments: Vec<Node> = call.args.iter().map(|it| self.value(it)).collect();
        if let Some(last) = arguments.pop_if(|last| call.args.expand_final() && !unknown::is(last))
        {
            arguments.extend_from_slice(last.items());
        }
        let call = Call { run: self.run, name, arguments: &arguments, origin };
        let result = collections::call(&call).or_else(|| strings::call(&call));
        let result = result.or_else(|| files::call(&call));
        result.unwrap_or_else(|| unknown::derived(&arguments, name, origin))
    }

    /// The value of `expression`, unless Terraform would refuse it.
    fn attempt(&self, expression: &Expression) -> Option<Node> {
        let faults = self.run.faults.get();
        let value = self.value(expression);
        (self.run.faults.replace(faults) == faults).then_some(value)
    }
}

impl Call<'_> {
    fn list(&self, items: impl IntoIterator<Item = Node>) -> Node {
        Node::sequence(items, self.origin)
    }

    fn string(&self, text: &str) -> Node {
        Node::string(text, self.origin)
    }

    fn boolean(&self, value: bool) -> Node {
        boolean(value, self.origin)
    }

    /// Terraform would refuse the call.
    fn fault(&self) -> Option<Node> {
        self.run.faults.update(|faults| faults + 1);
        None
    }
}
