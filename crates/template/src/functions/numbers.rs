//! Sprig's conversions and arithmetic. What is no number counts as zero, and sums wrap.

use gotmpl::Value;

use super::signature::{Parameter, wrong_count};
use super::{Lookup, apply};
use crate::budget::MAX_ITEMS;
use crate::fault::{Fault, Result};
use crate::value::list;

pub(super) fn call(name: &str, args: &[Value]) -> Lookup {
    let fold = |step: fn(i64, i64) -> i64| {
        args.iter().map(int).reduce(step).map(Value::Int).ok_or_else(wrong_count)
    };
    let divide = |step: fn(i64, i64) -> Option<i64>| {
        apply(args, |a: &Value, b: &Value| {
            step(int(a), int(b)).ok_or_else(|| Fault::invalid("division by zero"))
        })
    };
    Some(match name {
        "int" | "int64" => apply(args, int),
        "atoi" => apply(args, |text: &str| text.parse::<i64>().unwrap_or(0)),
        "float64" => apply(args, float),
        "floor" => apply(args, |number: &Value| float(number).floor()),
        "ceil" => apply(args, |number: &Value| float(number).ceil()),
        "add1" => apply(args, |number: &Value| int(number).wrapping_add(1)),
        "sub" => apply(args, |a: &Value, b: &Value| int(a).wrapping_sub(int(b))),
        "add" => fold(i64::wrapping_add),
        "mul" => fold(i64::wrapping_mul),
        "max" | "biggest" => fold(i64::max),
        "min" => fold(i64::min),
        "div" => divide(i64::checked_div),
        "mod" => divide(i64::checked_rem),
        "until" => apply(args, |end: i64| count(0, end, end.signum())),
        "untilStep" => apply(args, count),
        "seq" => sequence(args),
        "toDecimal" => {
            apply(args, |octal: &Value| i64::from_str_radix(&octal.to_string(), 8).unwrap_or(0))
        }
        _ => return fractions(name, args),
    })
}

fn fractions(name: &str, args: &[Value]) -> Lookup {
    let fold = |step: fn(f64, f64) -> f64| {
        decimal(args.iter().map(float).reduce(step).ok_or_else(wrong_count)?)
    };
    Some(match name {
        "add1f" => apply(args, |number: &Value| decimal(float(number) + 1.0)),
        "addf" => fold(|a, b| a + b),
        "subf" => fold(|a, b| a - b),
        "mulf" => fold(|a, b| a * b),
        "divf" => fold(|a, b| a / b),
        "maxf" => fold(f64::max),
        "minf" => fold(f64::min),
        "round" => round(args),
        _ => return None,
    })
}

/// Sprig computes in decimals, where 0.1 and 0.2 make 0.3. Fifteen digits hide the binary error.
fn decimal(number: f64) -> Result<Value> {
    let rounded = format!("{number:.14e}").parse().ok().filter(|_| number.is_finite());
    rounded.map(Value::Float).ok_or_else(|| Fault::invalid("the result is no number"))
}

fn round(args: &[Value]) -> Result<Value> {
    let [number, places, threshold @ ..] = args else { return Err(wrong_count()) };
    let scale = 10_f64.powf(i64::read(places)? as f64);
    let scaled = float(number) * scale;
    let goes_up = scaled.fract() >= threshold.first().map_or(0.5, float);
    Ok(Value::Float(if goes_up { scaled.ceil() } else { scaled.floor() } / scale))
}

/// As the command `seq`, on one line.
fn sequence(args: &[Value]) -> Result<Value> {
    let (start, step, end) = match args.iter().map(i64::read).collect::<Result<Vec<_>>>()?[..] {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return Ok("".into()),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = count(start, end.saturating_add(direction), step.unwrap_or(direction))?;
    Ok(numbers.to_string().trim_matches(['[', ']']).into())
}

fn int(value: &Value) -> i64 {
    match value {
        Value::String(text) => text.parse().unwrap_or(0),
        Value::Bool(flag) => i64::from(*flag),
        other => other.as_int().unwrap_or(0),
    }
}

fn float(value: &Value) -> f64 {
    match value {
        Value::String(text) => text.parse().unwrap_or(0.0),
        Value::Float(number) => *number,
        other => int(other) as f64,
    }
}

fn count(start: i64, end: i64, step: i64) -> Result<Value> {
    let numbers: Vec<_> = std::iter::successors(Some(start), |number| number.checked_add(step))
        .take_while(|number| step != 0 && end.cmp(number) == step.cmp(&0))
        .take(MAX_ITEMS + 1)
        .map(Value::Int)
        .collect();
    if numbers.len() > MAX_ITEMS { Err(Fault::too_large()) } else { Ok(list(numbers)) }
}
