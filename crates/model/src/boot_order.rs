//! A cold start as users see it: units, and no steps.

use std::time::Duration;

use groundup_manifest::{ObjectId, Origin};

use crate::{Basis, Link, NeedKind, UnitState};

/// The order in which units come up once every deadlock is broken. A unit is known by its position
/// in [`Self::units`].
#[derive(Debug)]
pub struct BootOrder {
    /// Every unit.
    pub units: Vec<Placed>,
    /// One for each waiter, supplier and basis.
    pub edges: Vec<Edge>,
    /// The chain with the most hand-overs from one unit to another.
    pub critical_path: Chain,
    /// Unset if the engine has no timers.
    pub costs: Option<Costs>,
}

/// A unit, and its place in the order.
#[derive(Debug)]
pub struct Placed {
    /// The object that declares it.
    pub id: ObjectId,
    /// Where that is written.
    pub origin: Origin,
    /// How it ends.
    pub state: UnitState,
    /// How many hand-overs precede it. Unset if it is suspended.
    pub wave: Option<usize>,
    /// Whether it lies on a wait cycle.
    pub deadlocked: bool,
    /// The longest chain that it waits on.
    pub chain: Chain,
    /// How long it lies idle after a lost race, if it has one that is retried on a timer.
    pub race_cost: Option<Duration>,
}

/// Waits, each of which is behind the next.
#[derive(Debug, Default)]
pub struct Chain {
    /// The units on the way, the last to come up first.
    pub units: Vec<usize>,
    /// The evidence, in the same order.
    pub links: Vec<Link>,
}

/// All that one unit needs of another, on one basis.
#[derive(Debug)]
pub struct Edge {
    /// The unit that has the needs.
    pub waiter: usize,
    /// The first unit to meet them.
    pub supplier: usize,
    /// How they are known.
    pub basis: Basis,
    /// Their sorts.
    pub kinds: Vec<NeedKind>,
    /// The evidence for each, the gravest first.
    pub reasons: Vec<Vec<Link>>,
    /// It lies on a wait cycle.
    pub deadlock: bool,
    /// Nothing guarantees that the supplier comes first.
    pub race: bool,
    /// It lies on the critical path.
    pub critical: bool,
    /// It is harmless, and adds nothing to a picture: other edges show the same order, or a parent
    /// waits for its child.
    pub redundant: bool,
    /// Set if it is declared and gates nothing.
    pub idle: Option<Idle>,
}

/// Why a declared dependency gates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Idle {
    /// The supplier turns ready before it has supplied what is needed of it.
    ReadyTooSoon,
    /// No known need, of the waiter or of what follows it, is met by waiting.
    Unneeded,
    /// The waiter's other waits already put it after the supplier.
    Implied,
}

/// The longest that timers can add to a cold start, each along its own worst path.
#[derive(Debug)]
pub struct Costs {
    /// If every dependency turns ready just after it was polled.
    pub polling: Duration,
    /// If every race that is retried on a timer is lost.
    pub races: Duration,
}

/// The answer to `why`.
#[derive(Debug)]
pub struct Explanation {
    /// The unit or object.
    pub id: ObjectId,
    /// The unit that it is or belongs to, if any.
    pub unit: Option<ObjectId>,
    /// Where it comes from. Empty if nothing supplies it, or if it stands from the start.
    pub provenance: Vec<Link>,
    /// Whether anything that runs, or the baseline, supplies it.
    pub supplied: bool,
    /// The longest chain that it waits on.
    pub chain: Vec<Link>,
    /// What it needs of other units, or of nothing.
    pub waits_for: Vec<Wait>,
    /// What needs it.
    pub awaited_by: Vec<Wait>,
    /// How many other units cannot come up before it, directly or not.
    pub units_behind: usize,
}

/// The needs between the thing explained and one unit.
#[derive(Debug)]
pub struct Wait {
    /// That unit. Unset for what nothing supplies, and for the baseline.
    pub unit: Option<ObjectId>,
    /// How they are known.
    pub basis: Basis,
    /// One of them lies on a wait cycle.
    pub deadlock: bool,
    /// One of them is met in some orders only.
    pub race: bool,
    /// A link for each, the gravest first.
    pub links: Vec<Link>,
}
