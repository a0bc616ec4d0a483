//! Literals, conditions and loops.

use groundup_manifest::{Dialect, Node, Origin, Scalar};
use hcl_edit::expr::{Conditional, Expression, ForExpr, Object, ObjectKey};
use hcl_edit::{Decorated, Ident};

use super::Scope;
use super::value::{as_bool, boolean, pairs};
use crate::infrastructure::lines::children;
use crate::infrastructure::unknown;

impl Scope<'_> {
    pub(in crate::infrastructure) fn value(&self, expression: &Expression) -> Node {
        let origin = self.source.origin(expression);
        let value = self.run.nested(|| self.evaluate(expression, &origin));
        value.unwrap_or_else(|| unknown::named("unknown", &origin))
    }

    /// The value of a key, on that key's line unless it has lines of its own.
    pub(in crate::infrastructure) fn value_at(&self, value: &Expression, key: Origin) -> Node {
        let value = self.value(value);
        let is_one_line = value.as_scalar().is_some() && value.first_line().is_none();
        if is_one_line { Node { origin: key, ..value } } else { value }
    }

    fn evaluate(&self, expression: &Expression, origin: &Origin) -> Option<Node> {
        let paid = |value: Node| self.run.spend_on(&value).map(|()| value);
        Some(match expression {
            Expression::Null(_) => Node::null(origin),
            Expression::Bool(value) => boolean(**value, origin),
            Expression::Number(value) => {
                Node::scalar(Scalar::plain(value.value().to_string(), Dialect::Kubectl), origin)
            }
            Expression::String(text) => paid(Node::string(text.as_str(), origin))?,
            Expression::Array(items) => {
                Node::sequence(items.iter().map(|item| self.value(item)), origin)
            }
            Expression::Object(object) => self.object(object, origin),
            Expression::StringTemplate(template) => self.quoted(template, origin),
            Expression::HeredocTemplate(heredoc) => self.heredoc(heredoc, origin),
            Expression::Parenthesis(inner) => self.value(inner.inner()),
            Expression::Variable(_) => paid(self.traverse(expression, &[], origin))?,
            Expression::Traversal(it) => paid(self.traverse(&it.expr, &it.operators, origin))?,
            Expression::Conditional(conditional) => self.conditional(conditional, origin),
            Expression::FuncCall(call) => paid(self.call(call, origin))?,
            Expression::UnaryOp(operation) => self.unary(operation, origin),
            Expression::BinaryOp(operation) => self.binary(operation, origin),
            Expression::ForExpr(each) => self.comprehension(each, origin),
        })
    }

    fn object(&self, object: &Object, origin: &Origin) -> Node {
        let mut map = Node::empty_mapping(origin);
        for (key, value) in object {
            let name = match key {
                ObjectKey::Ident(name) => Node::string(name.as_str(), origin),
                ObjectKey::Expression(name) => self.value(name),
            };
            map.set(&[name.text()], self.value_at(value.expr(), self.source.origin(key)));
        }
        map
    }

    /// Where the condition is unknown and chooses between a collection and nothing, the collection is
    /// taken: it is what may be made.
    fn conditional(&self, conditional: &Conditional, origin: &Origin) -> Node {
        let Conditional { cond_expr, true_expr, false_expr, .. } = conditional;
        let condition = self.value(cond_expr);
        if let Some(holds) = as_bool(&condition) {
            return self.value(if holds { true_expr } else { false_expr });
        }
        let faults = self.run.faults.get();
        let (yes, no) = (self.value(true_expr), self.value(false_expr));
        self.run.faults.set(faults);
        let has_items = |value: &Node| children(value).next().is_some();
        let is_nothing = |value: &Node| value.as_str().is_none() && !has_items(value);
        if yes == no || (has_items(&yes) && is_nothing(&no)) {
            yes
        } else if has_items(&no) && is_nothing(&yes) {
            no
        } else {
            unknown::derived([&yes, &no, &condition], "condition", origin)
        }
    }

    /// An item is kept unless its condition is known to be false.
    fn comprehension(&self, each: &ForExpr, origin: &Origin) -> Node {
        let intro = &each.intro;
        let collection = self.value(&intro.collection_expr);
        let mut result = match each.key_expr {
            Some(_) => Node::empty_mapping(origin),
            None => Node::sequence([], origin),
        };
        for scope in self.turns(&collection, intro.key_var.as_ref(), &intro.value_var) {
            if each.cond.as_ref().is_some_and(|it| as_bool(&scope.value(&it.expr)) == Some(false)) {
                continue;
            }
            let value = scope.value(&each.value_expr);
            match each.key_expr.as_ref().map(|key| scope.value(key)) {
                Some(key) if each.grouping => {
                    let group = result[key.text()].items().iter().cloned().chain([value]);
                    result.set(&[key.text()], Node::sequence(group, origin));
                }
                Some(key) => result.set(&[key.text()], value),
                None => result.as_sequence_mut().into_iter().for_each(|it| it.push(value.clone())),
            }
        }
        // How many items it has is unknown, and one unknown item says so.
        if let Some(items) = result.as_sequence_mut().filter(|_| unknown::is(&collection))
            && !items.iter().any(unknown::is)
        {
            items.push(unknown::derived([&collection], "items", origin));
        }
        result
    }

    /// The scope of each turn of a loop.
    pub(super) fn turns(
        &self,
        collection: &Node,
        key_name: Option<&Decorated<Ident>>,
        value_name: &Ident,
    ) -> impl Iterator<Item = Self> {
        pairs(self.run, collection).into_iter().map(move |(key, value)| {
            let scope = self.with(value_name, value);
            match key_name {
                Some(name) => scope.with(name, key),
                None => scope,
            }
        })
    }
}
