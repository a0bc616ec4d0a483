//! Scalars, typed as the Go libraries behind Kubernetes type them.

use std::borrow::Cow;

use smol_str::SmolStr;

use crate::secret::{self, expose};

/// Which tool's reading of YAML to imitate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// kustomize: `yes` is a string, `2024-01-01` a timestamp, and a repeated key an error.
    Kustomize,
    /// kubectl, Helm and Flux's second parse: `yes` is a boolean, dates are strings, and the last
    /// of a repeated key wins.
    Kubectl,
}

/// The type that a scalar resolved to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    /// `null`, `~` or nothing.
    Null,
    /// A boolean.
    Bool,
    /// A whole number, in any base.
    Int,
    /// A number with a fraction or an exponent.
    Float,
    /// A date, with or without a time. Only [`Dialect::Kustomize`] has these.
    Timestamp,
    /// Text.
    String,
}

/// How a scalar was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Without quotes.
    Plain,
    /// In single or double quotes.
    Quoted,
    /// As a `|` block, whose lines are lines of the file.
    Literal,
    /// As a `>` block.
    Folded,
    /// As a whole file, such as one that a generator reads.
    Verbatim,
}

/// A leaf of the tree: its text as written, and what that text means.
#[derive(Clone, Debug)]
pub struct Scalar {
    /// The text, with quotes and escapes undone.
    pub text: SmolStr,
    /// The resolved type.
    pub kind: ScalarKind,
    /// How it was written.
    pub style: Style,
}

impl Scalar {
    /// Text that stays a string, whatever it looks like.
    pub fn string(text: impl Into<SmolStr>) -> Self {
        Self { text: text.into(), kind: ScalarKind::String, style: Style::Plain }
    }

    /// What `text` means when written without quotes.
    pub fn plain(text: impl Into<SmolStr>, dialect: Dialect) -> Self {
        let text = text.into();
        Self { kind: resolve(&text, dialect), text, style: Style::Plain }
    }

    /// The value of a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        (self.kind == ScalarKind::Bool)
            .then(|| parse_bool(&expose(&self.text), Dialect::Kubectl))?
    }

    /// The value of a whole number.
    pub fn as_int(&self) -> Option<i128> {
        (self.kind == ScalarKind::Int).then(|| parse_int(&expose(&self.text)))?
    }

    /// The value of a finite number with a fraction or an exponent.
    pub fn as_float(&self) -> Option<f64> {
        (self.kind == ScalarKind::Float).then(|| parse_float(&expose(&self.text)))?
    }
}

/// Scalars are equal when they mean the same, however they were written.
impl PartialEq for Scalar {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
            && (secret::same(&self.text, &other.text)
                || match self.kind {
                    ScalarKind::Null => true,
                    ScalarKind::Bool => self.as_bool() == other.as_bool(),
                    ScalarKind::Int => self.as_int() == other.as_int(),
                    ScalarKind::Float => {
                        self.as_float().is_some_and(|x| Some(x) == other.as_float())
                    }
                    ScalarKind::Timestamp | ScalarKind::String => false,
                })
    }
}

pub(crate) fn resolve(text: &str, dialect: Dialect) -> ScalarKind {
    if matches!(text, "" | "~" | "null" | "Null" | "NULL") {
        return ScalarKind::Null;
    }
    if parse_bool(text, dialect).is_some() {
        return ScalarKind::Bool;
    }
    if !text
        .starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.' | secret::OPEN))
    {
        return ScalarKind::String;
    }
    if let Cow::Owned(value) = expose(text) {
        return resolve(&value, dialect);
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if dialect == Dialect::Kustomize && is_timestamp(text) {
        ScalarKind::Timestamp
    } else if parse_int(text).is_some() {
        ScalarKind::Int
    } else if parse_float(text).is_some()
        || matches!(unsigned, ".inf" | ".Inf" | ".INF")
        || matches!(text, ".nan" | ".NaN" | ".NAN")
    {
        ScalarKind::Float
    } else {
        ScalarKind::String
    }
}

fn parse_bool(text: &str, dialect: Dialect) -> Option<bool> {
    match (text, dialect) {
        ("true" | "True" | "TRUE", _) => Some(true),
        ("false" | "False" | "FALSE", _) => Some(false),
        ("y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON", Dialect::Kubectl) => Some(true),
        ("n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF", Dialect::Kubectl) => Some(false),
        _ => None,
    }
}

/// Go's `ParseInt` with base 0, in the range of an `int64` or a `uint64`.
fn parse_int(text: &str) -> Option<i128> {
    let digits = text.replace('_', "");
    let unsigned = digits.strip_prefix(['+', '-']).unwrap_or(&digits);
    let (radix, magnitude) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if magnitude.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(magnitude, radix).ok()?);
    let value = if digits.starts_with('-') { -magnitude } else { magnitude };
    (value >= i128::from(i64::MIN)).then_some(value)
}

fn parse_float(text: &str) -> Option<f64> {
    text.replace('_', "").parse().ok().filter(|value: &f64| value.is_finite())
}

/// The layouts that go-yaml tries: a date, a date and time with a zone, or one with a space.
fn is_timestamp(text: &str) -> bool {
    let fields = |text: &str, separator, limits: [(u32, u32); 3]| -> Option<[u32; 3]> {
        let mut parts = text.split(separator);
        let mut values = [0; 3];
        for (value, (low, high)) in values.iter_mut().zip(limits) {
            let part = parts.next().filter(|part| part.bytes().all(|b| b.is_ascii_digit()))?;
            *value = part.parse().ok().filter(|value| (low..=high).contains(value))?;
        }
        parts.next().is_none().then_some(values)
    };
    let is_date = |date: &str| {
        date.find('-') == Some(4)
            && fields(date, '-', [(0, 9999), (1, 12), (1, 31)])
                .is_some_and(|[year, month, day]| day <= days_in(year, month))
    };
    let is_time = |time: &str| {
        let (whole, fraction) = time.split_once('.').unwrap_or((time, "0"));
        fraction.bytes().all(|b| b.is_ascii_digit())
            && fields(whole, ':', [(0, 23), (0, 59), (0, 59)]).is_some()
    };
    if let Some((date, zoned)) = text.split_once(['T', 't']) {
        let offset = || zoned.rsplit_once(['+', '-']).filter(|(_, zone)| zone.len() == 5);
        let time = zoned.strip_suffix('Z').or_else(|| offset().map(|(time, _)| time));
        is_date(date) && time.is_some_and(is_time)
    } else if let Some((date, time)) = text.split_once(' ') {
        is_date(date) && is_time(time)
    } else {
        is_date(text)
    }
}

fn days_in(year: u32, month: u32) -> u32 {
    let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u32::from(leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[cfg(test)]
mod tests {
    use super::ScalarKind::*;
    use super::*;

    #[test]
    fn each_dialect_types_scalars_as_its_tool_does() {
        for (text, kustomize, kubectl) in [
            ("yes", String, Bool),
            ("True", Bool, Bool),
            ("~", Null, Null),
            ("0644", Int, Int),
            ("089", Float, Float),
            ("1_000", Int, Int),
            ("1e3", Float, Float),
            ("1e999", String, String),
            ("-inf", String, String),
            ("1.2.3", String, String),
            ("100m", String, String),
            ("2024-01-01", Timestamp, String),
            ("2024-01-01T10:00:00Z", Timestamp, String),
            ("2023-02-29", String, String),
        ] {
            assert_eq!(resolve(text, Dialect::Kustomize), kustomize, "{text}");
            assert_eq!(resolve(text, Dialect::Kubectl), kubectl, "{text}");
        }
    }

    #[test]
    fn a_leading_zero_is_octal() {
        assert_eq!(Scalar::plain("0644", Dialect::Kustomize).as_int(), Some(420));
    }
}
