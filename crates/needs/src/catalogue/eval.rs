//! The meaning of expressions. A result keeps the origin of the value that decided it.

use std::cell::Cell;

use groundup_manifest::{Dialect, Node, Origin, Scalar, ScalarKind, SmolStr, Value};
use semver::Version;

use super::expr::{Expr, Function, Segment};
use crate::symbol;

/// What an expression can see.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    /// The values, or the resource.
    pub root: &'a Node,
    /// `Release` and `Fullname`, or `Operator`.
    pub globals: &'a Node,
    pub version: Option<&'a Version>,
    /// The best place so far for what a rule makes.
    pub origin: Origin,
    /// Set once a condition has turned on an unknown value.
    pub undecided: &'a Cell<bool>,
    pub item: Option<Match>,
}

/// A value, and its key in the nearest map.
#[derive(Clone)]
pub(super) struct Match {
    key: SmolStr,
    node: Node,
}

impl Scope<'_> {
    /// One scope for each time that a rule applies.
    pub(super) fn matches(&self, each: &Option<Expr>, when: &Option<Expr>) -> Vec<Self> {
        let scopes = match each {
            None => vec![self.clone()],
            Some(each) => self.items(each).into_iter().map(|item| self.with_item(item)).collect(),
        };
        scopes.into_iter().filter_map(|scope| scope.provided(when)).collect()
    }

    /// This scope, placed at the deciding value, if the condition holds.
    pub(super) fn provided(mut self, when: &Option<Expr>) -> Option<Self> {
        let Some(when) = when else { return Some(self) };
        let verdict = self.eval(when);
        self.origin = verdict.origin.or(&self.origin).clone();
        self.is_true(&verdict).then_some(self)
    }

    pub(super) fn eval(&self, expr: &Expr) -> Node {
        match expr {
            Expr::Literal(scalar) => Node::scalar(scalar.clone(), &Origin::default()),
            Expr::Path(segments) if has_wildcard(segments) => Node::sequence(
                self.follow(segments).into_iter().map(|it| it.node),
                &Origin::default(),
            ),
            Expr::Path(segments) => self.follow(segments).pop().map_or_else(null, |it| it.node),
            Expr::Not(operand) => {
                let operand = self.eval(operand);
                plain(!self.is_true(&operand), &operand.origin)
            }
            Expr::And(operands) => self.first_that_is(false, operands),
            Expr::Or(operands) => self.first_that_is(true, operands),
            Expr::Equal(operands) => {
                let [left, right] = [self.eval(&operands[0]), self.eval(&operands[1])];
                let equal = left.text() == right.text();
                self.doubt_if(
                    !equal && (symbol::is_whole(left.text()) || symbol::is_whole(right.text())),
                );
                plain(equal, left.origin.or(&right.origin))
            }
            Expr::Call(function, arguments) => {
                self.call(*function, &arguments.iter().map(|it| self.eval(it)).collect::<Vec<_>>())
            }
        }
    }

    fn with_item(&self, item: Match) -> Self {
        Self { origin: item.node.origin.or(&self.origin).clone(), item: Some(item), ..self.clone() }
    }

    fn is_true(&self, node: &Node) -> bool {
        self.doubt_if(symbol::is_whole(node.text()));
        is_truthy(node)
    }

    fn doubt_if(&self, undecided: bool) {
        self.undecided.set(self.undecided.get() || undecided);
    }

    /// `and` and `or`: the first operand that settles it, or else the last.
    fn first_that_is(&self, settling: bool, operands: &[Expr]) -> Node {
        let mut result = null();
        for operand in operands {
            let mut next = self.eval(operand);
            if !settling {
                next.origin = next.origin.or(&result.origin).clone();
            }
            result = next;
            if is_truthy(&result) == settling {
                break;
            }
        }
        result
    }

    fn call(&self, function: Function, arguments: &[Node]) -> Node {
        let mut origins = arguments.iter().map(|argument| &argument.origin);
        let origin = origins.find(|it| it.file().is_some()).unwrap_or(&arguments[0].origin);
        match (function, arguments) {
            (Function::If, [test, yes, no]) => if self.is_true(test) { yes } else { no }.clone(),
            (Function::Concat, parts) => {
                Node::string(parts.iter().map(Node::text).collect::<String>(), origin)
            }
            (Function::Split, [text, separator]) => {
                let parts = text.text().split(separator.text()).map(str::trim);
                Node::sequence(
                    parts.filter(|it| !it.is_empty()).map(|it| Node::string(it, origin)),
                    origin,
                )
            }
            (Function::Contains, [whole, part]) => {
                let in_text = whole.as_str().is_some_and(|text| text.contains(part.text()));
                plain(
                    in_text || whole.items().iter().any(|item| item.text() == part.text()),
                    origin,
                )
            }
            (Function::Count, [all]) => plain(children(&Match::top(all.clone())).len(), origin),
            (Function::Trunc, [text, length]) => {
                let length = length.as_int().and_then(|it| it.try_into().ok()).unwrap_or(0);
                Node::string(
                    text.text().chars().take(length).collect::<String>().trim_end_matches('-'),
                    origin,
                )
            }
            (Function::Since, [first]) => {
                let known = self.version.zip(lenient_version(first.text()));
                plain(known.is_none_or(|(version, first)| *version >= first), origin)
            }
            _ => null(),
        }
    }

    fn items(&self, each: &Expr) -> Vec<Match> {
        match each {
            Expr::Path(segments) if has_wildcard(segments) => self.follow(segments),
            _ => children(&Match::top(self.eval(each))),
        }
    }

    /// All that the path leads to, other than null.
    fn follow(&self, segments: &[Segment]) -> Vec<Match> {
        let item = || self.item.clone().unwrap_or_else(|| Match::top(null()));
        let (start, segments) = match segments {
            [Segment::Key(name), rest @ ..] if name == "Item" => (item(), rest),
            [Segment::Key(name), rest @ ..] if name == "Key" => {
                (Match::top(Node::string(item().key, &Origin::default())), rest)
            }
            [Segment::Key(name), ..] if self.globals.get(name).is_some() => {
                (Match::top(self.globals.clone()), segments)
            }
            _ => (Match::top(self.root.clone()), segments),
        };
        segments.iter().fold(vec![start], |found, segment| match segment {
            Segment::Key(key) => found.iter().filter_map(|it| it.child(key)).collect(),
            Segment::Computed(key) => {
                let key = self.eval(key);
                found.iter().filter_map(|it| it.child(key.text())).collect()
            }
            Segment::Each => found.iter().flat_map(children).collect(),
            Segment::AnyDepth => found.into_iter().flat_map(descendants).collect(),
        })
    }
}

impl Match {
    fn top(node: Node) -> Self {
        Self { key: SmolStr::default(), node }
    }

    fn child(&self, key: &str) -> Option<Self> {
        let at_index = || self.node.items().get(key.parse::<usize>().ok()?);
        let node = self.node.get(key).or_else(at_index)?.clone();
        Some(Self { key: self.key.clone(), node })
    }
}

/// Reads `v1.2` and `1.2.3-rc.1` alike, without the suffix. A range is no version.
pub(super) fn lenient_version(text: &str) -> Option<Version> {
    let core = text.trim_start_matches('v').split(['-', '+', '_', '@']).next()?;
    let mut numbers = core.split('.').map(str::parse::<u64>);
    let mut next = || numbers.next().unwrap_or(Ok(0)).ok();
    Some(Version::new(next()?, next()?, next()?))
}

fn has_wildcard(segments: &[Segment]) -> bool {
    segments.iter().any(|segment| matches!(segment, Segment::Each | Segment::AnyDepth))
}

fn children(parent: &Match) -> Vec<Match> {
    let items = parent.node.items().iter().map(|node| (parent.key.as_str(), node));
    items
        .chain(parent.node.entries())
        .filter(|(_, node)| !node.is_null() && node["enabled"].as_bool() != Some(false))
        .map(|(key, node)| Match { key: key.into(), node: node.clone() })
        .collect()
}

fn descendants(top: Match) -> Vec<Match> {
    let mut all = vec![top];
    let mut next = 0;
    while let Some(parent) = all.get(next) {
        let below = children(parent).into_iter().filter(|it| it.node.as_scalar().is_none());
        all.extend(below);
        next += 1;
    }
    all
}

fn is_truthy(node: &Node) -> bool {
    match &node.value {
        Value::Sequence(items) => !items.is_empty(),
        Value::Mapping(entries) => !entries.is_empty(),
        Value::Scalar(scalar) => match scalar.kind {
            ScalarKind::Bool => node.is_true(),
            ScalarKind::Int => node.as_int() != Some(0),
            _ => node.non_empty().is_some(),
        },
    }
}

fn plain(value: impl ToString, origin: &Origin) -> Node {
    Node::scalar(Scalar::plain(value.to_string(), Dialect::Kustomize), origin)
}

fn null() -> Node {
    Node::null(&Origin::default())
}
