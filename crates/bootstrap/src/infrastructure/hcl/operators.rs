//! Arithmetic, comparison and logic.

use groundup_catalogue::symbol;
use groundup_manifest::{Node, Origin};
use hcl_edit::expr::{BinaryOp, BinaryOperator, UnaryOp, UnaryOperator};

use super::Scope;
use super::value::{as_bool, as_number, boolean, number};
use crate::infrastructure::unknown;

impl Scope<'_> {
    pub(super) fn unary(&self, operation: &UnaryOp, origin: &Origin) -> Node {
        let operand = self.value(&operation.expr);
        let result = match *operation.operator {
            UnaryOperator::Not => as_bool(&operand).map(|it| boolean(!it, origin)),
            UnaryOperator::Neg => as_number(&operand).map(|it| number(-it, origin)),
        };
        result.unwrap_or_else(|| unknown::derived([&operand], "result", origin))
    }

    pub(super) fn binary(&self, operation: &BinaryOp, origin: &Origin) -> Node {
        let (left, right) = (self.value(&operation.lhs_expr), self.value(&operation.rhs_expr));
        let numbers = as_number(&left).zip(as_number(&right));
        let truth = |truth: Option<bool>| truth.map(|it| boolean(it, origin));
        let compare =
            |compare: fn(&f64, &f64) -> bool| truth(numbers.map(|(a, b)| compare(&a, &b)));
        let compute =
            |compute: fn(f64, f64) -> f64| numbers.map(|(a, b)| number(compute(a, b), origin));
        // One side that is `decisive` settles it, whatever the other is.
        let logic = |decisive: bool| match [as_bool(&left), as_bool(&right)] {
            sides if sides.contains(&Some(decisive)) => truth(Some(decisive)),
            [first, second] => truth(first.and(second)),
        };
        let result = match *operation.operator {
            BinaryOperator::Eq => truth(equal(&left, &right)),
            BinaryOperator::NotEq => truth(equal(&left, &right).map(|it| !it)),
            BinaryOperator::Less => compare(f64::lt),
            BinaryOperator::LessEq => compare(f64::le),
            BinaryOperator::Greater => compare(f64::gt),
            BinaryOperator::GreaterEq => compare(f64::ge),
            BinaryOperator::Plus => compute(|a, b| a + b),
            BinaryOperator::Minus => compute(|a, b| a - b),
            BinaryOperator::Mul => compute(|a, b| a * b),
            BinaryOperator::Div => compute(|a, b| a / b),
            BinaryOperator::Mod => compute(|a, b| a % b),
            BinaryOperator::And => logic(false),
            BinaryOperator::Or => logic(true),
        };
        result.unwrap_or_else(|| unknown::derived([&left, &right], "result", origin))
    }
}

/// Whether the two are equal, if that can be told.
pub(super) fn equal(left: &Node, right: &Node) -> Option<bool> {
    if !unknown::is_within(left) && !unknown::is_within(right) {
        return Some(left == right);
    }
    if unknown::is(left) || unknown::is(right) {
        return None;
    }
    let differ = match (left.as_str(), right.as_str()) {
        (Some(a), Some(b)) => !symbol::may_equal(&unknown::as_symbols(a), &unknown::as_symbols(b)),
        _ => left.is_null() || right.is_null(),
    };
    differ.then_some(false)
}
