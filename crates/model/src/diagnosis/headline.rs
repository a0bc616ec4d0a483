//! What the first line of a root cause states.

use std::sync::Arc;

use crate::{Fact, Finding, Statement, Term};

/// What goes wrong.
#[derive(Clone, Debug)]
pub enum Headline {
    /// What the solver has found.
    Finding(Box<Finding>),
    /// The state of one object.
    Statement(Arc<Statement>),
    /// Something is needed and absent.
    Missing {
        /// The nearest object that needs it.
        waiter: Term,
        /// How many others need it.
        others: usize,
        /// What they need.
        fact: Box<Fact>,
    },
}

/// The evidence of a finding is left out, since it may change while the problem stays the same.
impl PartialEq for Headline {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Finding(a), Self::Finding(b)) => {
                (&a.problem, &a.waiters, &a.wanted, &a.supplier)
                    == (&b.problem, &b.waiters, &b.wanted, &b.supplier)
            }
            (Self::Statement(a), Self::Statement(b)) => a == b,
            (
                Self::Missing { waiter, others, fact },
                Self::Missing { waiter: w, others: o, fact: f },
            ) => (waiter, others, fact) == (w, o, f),
            _ => false,
        }
    }
}
