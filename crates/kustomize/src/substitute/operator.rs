//! What each operator of `${NAME...}` does to a value.

use self::Operator::{Case, Default, Replace, Substring, Trim, Unchanged};

/// How much the expressions of one scalar may write. Nested replacements multiply its length.
pub(super) const MAX_LENGTH: usize = 1 << 22;
/// Matching a pattern takes a step for each pair of its characters and the value's.
const MAX_MATCH_STEPS: usize = 1 << 26;

pub(super) const TOO_LONG: &str = "the value is too long";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    None,
    Length,
    /// Even `:+` and `:?` only give a default.
    Default,
    Substring,
    Case {
        upper: bool,
        all: bool,
    },
    /// `,^` and `^,` parse, and do nothing.
    Unchanged,
    Trim {
        suffix: bool,
        longest: bool,
    },
    Replace(Occurrence),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occurrence {
    First,
    Every,
    AtStart,
    AtEnd,
}

impl Operator {
    /// A spelling comes before any that it starts with.
    pub(super) const SPELLINGS: [(&str, Self); 20] = [
        (":=", Default),
        (":-", Default),
        (":+", Default),
        (":?", Default),
        ("=", Default),
        (":", Substring),
        ("^^", Case { upper: true, all: true }),
        (",,", Case { upper: false, all: true }),
        ("^,", Unchanged),
        (",^", Unchanged),
        ("^", Case { upper: true, all: false }),
        (",", Case { upper: false, all: false }),
        ("##", Trim { suffix: false, longest: true }),
        ("#", Trim { suffix: false, longest: false }),
        ("%%", Trim { suffix: true, longest: true }),
        ("%", Trim { suffix: true, longest: false }),
        ("//", Replace(Occurrence::Every)),
        ("/#", Replace(Occurrence::AtStart)),
        ("/%", Replace(Occurrence::AtEnd)),
        ("/", Replace(Occurrence::First)),
    ];

    /// `first` and `second` are the arguments.
    pub(super) fn apply(
        self,
        value: &str,
        first: &str,
        second: Option<&str>,
    ) -> Result<String, &'static str> {
        Ok(match self {
            Self::None | Default | Unchanged => value.to_owned(),
            Self::Length => value.len().to_string(),
            Substring => {
                substring(value, first, second).ok_or("a substring's length is negative")?
            }
            Case { upper, all } => {
                let first_length = value.chars().next().map_or(0, char::len_utf8);
                let (head, tail) = value.split_at(if all { value.len() } else { first_length });
                (if upper { head.to_uppercase() } else { head.to_lowercase() }) + tail
            }
            Trim { .. } if value.len().saturating_mul(first.len()) > MAX_MATCH_STEPS => {
                return Err(TOO_LONG);
            }
            Trim { suffix: false, longest } => {
                trim(value.chars(), first.chars(), longest).collect()
            }
            Trim { suffix: true, longest } => {
                trim(value.chars().rev(), first.chars().rev(), longest).rev().collect()
            }
            Replace(occurrence) => replace(value, first, second, occurrence)?,
        })
    }
}

fn replace(
    value: &str,
    old: &str,
    new: Option<&str>,
    occurrence: Occurrence,
) -> Result<String, &'static str> {
    let added = new.unwrap_or_default();
    if value.matches(old).count().saturating_mul(added.len()) > MAX_LENGTH {
        return Err(TOO_LONG);
    }
    // At either end, `${A/#x/}` does not remove the match.
    let replaced = match occurrence {
        Occurrence::First => Some(value.replacen(old, added, 1)),
        Occurrence::Every => Some(value.replace(old, added)),
        Occurrence::AtStart => new.zip(value.strip_prefix(old)).map(|(a, b)| [a, b].concat()),
        Occurrence::AtEnd => value.strip_suffix(old).zip(new).map(|(a, b)| [a, b].concat()),
    };
    Ok(replaced.unwrap_or_else(|| value.to_owned()))
}

/// Counts bytes. An argument that is no number leaves the value whole.
fn substring(value: &str, position: &str, length: Option<&str>) -> Option<String> {
    let length = length.map_or(Ok(isize::MAX), str::parse);
    let (Ok(position), Ok(length)) = (position.parse::<isize>(), length) else {
        return Some(value.to_owned());
    };
    let start = usize::try_from(position).unwrap_or(value.len().saturating_add_signed(position));
    let end = start.checked_add_signed(length)?;
    let range = if end >= value.len() { start.min(value.len())..value.len() } else { start..end };
    Some(String::from_utf8_lossy(value.as_bytes().get(range)?).into_owned())
}

/// The value without a prefix that matches `pattern`, which must take at least one character.
fn trim(
    value: impl Iterator<Item = char>,
    pattern: impl Iterator<Item = char>,
    longest: bool,
) -> impl DoubleEndedIterator<Item = char> {
    let value: Vec<char> = value.collect();
    let matches = matching_prefixes(&value, &pattern.collect::<Vec<_>>()).unwrap_or_default();
    let mut lengths = (1..matches.len()).filter(|&length| matches[length]);
    let length = if longest { lengths.next_back() } else { lengths.next() };
    value.into_iter().skip(length.unwrap_or(0))
}

/// For each length, whether that much of `value` matches the glob. `None` if it is malformed.
fn matching_prefixes(value: &[char], mut pattern: &[char]) -> Option<Vec<bool>> {
    let mut matches = vec![false; value.len() + 1];
    matches[0] = true;
    while let Some((&first, rest)) = pattern.split_first() {
        pattern = rest;
        let class = match first {
            '*' => {
                (1..matches.len()).for_each(|length| matches[length] |= matches[length - 1]);
                continue;
            }
            '?' => Class { negated: true, ranges: Vec::new() },
            '[' => Class::parse(&mut pattern)?,
            '\\' => Class::only(*pattern.split_off_first()?),
            c => Class::only(c),
        };
        for length in (1..matches.len()).rev() {
            matches[length] = matches[length - 1] && class.contains(value[length - 1]);
        }
        matches[0] = false;
    }
    Some(matches)
}

/// The characters that one position of a glob accepts.
struct Class {
    negated: bool,
    ranges: Vec<(char, char)>,
}

impl Class {
    fn only(c: char) -> Self {
        Self { negated: false, ranges: vec![(c, c)] }
    }

    /// Reads from after a `[` to after its `]`.
    fn parse(pattern: &mut &[char]) -> Option<Self> {
        let eat = |pattern: &mut &[char], c| {
            pattern.first() == Some(&c) && pattern.split_off_first().is_some()
        };
        let bound = |pattern: &mut &[char]| match *pattern.split_off_first()? {
            '-' | ']' => None,
            '\\' => pattern.split_off_first().copied(),
            c => Some(c),
        };
        let mut class = Self { negated: eat(pattern, '^'), ranges: Vec::new() };
        while class.ranges.is_empty() || !eat(pattern, ']') {
            let low = bound(pattern)?;
            class.ranges.push((low, if eat(pattern, '-') { bound(pattern)? } else { low }));
        }
        Some(class)
    }

    fn contains(&self, c: char) -> bool {
        self.negated != self.ranges.iter().any(|&(low, high)| (low..=high).contains(&c))
    }
}
