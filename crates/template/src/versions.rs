//! Version ranges as Masterminds/semver reads them, and so as Sprig, Helm and Flux do.
//!
//! Cargo's syntax differs: there a bare version means `^`, and there is no `||`.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;
use semver::{BuildMetadata, Prerelease, Version};

/// Reads a version leniently: `v1.2` is 1.2.0.
pub fn parse_version(text: &str) -> Option<Version> {
    let partial = Partial::parse(text)?;
    (!partial.has_wildcard).then_some(partial.floor)
}

/// A range such as `>=1.2 <2 || 3.x`.
#[derive(Clone, Debug)]
pub struct VersionRange(Vec<Vec<Bound>>);

impl VersionRange {
    /// `None` if `text` is not a range.
    pub fn parse(text: &str) -> Option<Self> {
        text.split("||").map(parse_bounds).collect::<Option<_>>().map(Self)
    }

    /// Whether `version` is in the range. A prerelease is only if the range names one.
    pub fn contains(&self, version: &Version) -> bool {
        self.0.iter().any(|bounds| {
            (version.pre.is_empty() || bounds.iter().any(|bound| !bound.at.floor.pre.is_empty()))
                && bounds.iter().all(|bound| bound.admits(version))
        })
    }
}

fn parse_bounds(text: &str) -> Option<Vec<Bound>> {
    static BOUND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\s-\s+)?([=!<>~^]*)\s*([^\s,=!<>~^]+)").expect("a valid pattern")
    });
    let mut bounds: Vec<Bound> = Vec::new();
    for found in BOUND.captures_iter(text) {
        let mut operator = Operator::parse(&found[2])?;
        if found.get(1).is_some() {
            bounds.last_mut()?.operator = Operator::AtLeast;
            operator = Operator::AtMost;
        }
        bounds.push(Bound { operator, at: Partial::parse(&found[3])? });
    }
    (!bounds.is_empty()).then_some(bounds)
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    Is,
    IsNot,
    Above,
    AtLeast,
    Below,
    AtMost,
    Tilde,
    Caret,
}

impl Operator {
    fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "" | "=" => Self::Is,
            "!=" => Self::IsNot,
            ">" => Self::Above,
            ">=" | "=>" => Self::AtLeast,
            "<" => Self::Below,
            "<=" | "=<" => Self::AtMost,
            "~" | "~>" => Self::Tilde,
            "^" => Self::Caret,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
struct Bound {
    operator: Operator,
    at: Partial,
}

impl Bound {
    fn admits(&self, version: &Version) -> bool {
        let Partial { floor, given, .. } = &self.at;
        let (ours, theirs) = (numbers(floor), numbers(version));
        let exact = version.cmp_precedence(floor);
        let coarse = if *given == 3 { exact } else { theirs[..*given].cmp(&ours[..*given]) };
        let shares = |count: usize| {
            let count = count.min(*given);
            exact != Ordering::Less && theirs[..count] == ours[..count]
        };
        match self.operator {
            Operator::Is => exact.is_ge() && coarse.is_eq(),
            Operator::IsNot => coarse.is_ne(),
            Operator::Above => coarse.is_gt(),
            Operator::AtLeast => exact.is_ge(),
            Operator::Below => exact.is_lt(),
            Operator::AtMost => coarse.is_le(),
            Operator::Tilde if *given == 3 && ours == [0; 3] => exact.is_ge(),
            Operator::Tilde => shares(2),
            Operator::Caret => shares(1 + ours.iter().take_while(|&&number| number == 0).count()),
        }
    }
}

fn numbers(version: &Version) -> [u64; 3] {
    [version.major, version.minor, version.patch]
}

/// A version whose last numbers may be left out, or be `x`, `X` or `*`.
#[derive(Clone, Debug)]
struct Partial {
    floor: Version,
    /// How many of the three numbers are written.
    given: usize,
    has_wildcard: bool,
}

impl Partial {
    fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (text, build) = text.split_once('+').unwrap_or((text, ""));
        let (text, pre) = text.split_once('-').unwrap_or((text, ""));
        let parts: Vec<_> = text.splitn(3, '.').collect();
        let given = parts.iter().take_while(|part| !matches!(**part, "x" | "X" | "*")).count();
        let number = |index| parts[..given].get(index).map_or(Some(0), |n: &&str| n.parse().ok());
        let floor = Version {
            major: number(0)?,
            minor: number(1)?,
            patch: number(2)?,
            pre: Prerelease::new(pre).ok()?,
            build: BuildMetadata::new(build).ok()?,
        };
        Some(Self { floor, given, has_wildcard: given < parts.len() })
    }
}
