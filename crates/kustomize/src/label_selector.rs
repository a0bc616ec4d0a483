//! Kubernetes' label selector syntax, which kustomize also uses for annotations.

use groundup_manifest::{Error, Node};

use crate::{edit, fault};

pub(crate) struct LabelSelector<'a>(Vec<(&'a str, Test<'a>)>);

enum Test<'a> {
    Present,
    Absent,
    In(Vec<&'a str>),
    NotIn(Vec<&'a str>),
    Above(i64),
    Below(i64),
}

impl<'a> LabelSelector<'a> {
    pub(crate) fn parse(node: &'a Node) -> Result<Self, Error> {
        let text = node.text().trim();
        let mut in_set = false;
        let requirements = text.split(|c| {
            in_set = c == '(' || (in_set && c != ')');
            c == ',' && !in_set
        });
        let parsed: Option<_> =
            requirements.filter(|_| !text.is_empty()).map(requirement).collect();
        parsed.map(Self).ok_or_else(|| fault(node, format!("`{text}` is not a label selector")))
    }

    pub(crate) fn matches(&self, labels: &Node) -> bool {
        self.0.iter().all(|(key, test)| {
            let value = labels.as_mapping().and_then(|map| map.get(key)).map(edit::written);
            let number = || value?.parse::<i64>().ok();
            match test {
                Test::Present => value.is_some(),
                Test::Absent => value.is_none(),
                Test::In(values) => value.is_some_and(|value| values.contains(&value)),
                Test::NotIn(values) => value.is_none_or(|value| !values.contains(&value)),
                Test::Above(bound) => number().is_some_and(|number| number > *bound),
                Test::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }
}

fn requirement(text: &str) -> Option<(&str, Test<'_>)> {
    let text = text.trim();
    if let Some(key) = text.strip_prefix('!').map(str::trim) {
        return is_key(key).then_some((key, Test::Absent));
    }
    let key_end = text.find(|c: char| c.is_whitespace() || "=!<>(".contains(c));
    let (key, rest) = text.split_at(key_end.unwrap_or(text.len()));
    let rest = rest.trim_start();
    let operators = ["notin", "in", "==", "!=", "=", ">", "<", ""];
    let operator = operators.into_iter().find(|operator| rest.starts_with(operator))?;
    let operand = rest[operator.len()..].trim_start();
    let set = || values(operand.strip_prefix('(')?.strip_suffix(')')?);
    let test = match operator {
        "in" => Test::In(set()?),
        "notin" => Test::NotIn(set()?),
        "=" | "==" => Test::In(values(operand)?),
        "!=" => Test::NotIn(values(operand)?),
        ">" => Test::Above(operand.parse().ok()?),
        "<" => Test::Below(operand.parse().ok()?),
        _ => operand.is_empty().then_some(Test::Present)?,
    };
    is_key(key).then_some((key, test))
}

fn values(list: &str) -> Option<Vec<&str>> {
    let valid = |value: &&str| value.is_empty() || is_name(value);
    list.split(',').map(|value| Some(value.trim()).filter(valid)).collect()
}

fn is_key(key: &str) -> bool {
    match key.split_once('/') {
        Some((domain, name)) => domain.split('.').all(is_name) && is_name(name),
        None => is_name(key),
    }
}

fn is_name(name: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    name.len() <= 63
        && name.starts_with(is_alphanumeric)
        && name.ends_with(is_alphanumeric)
        && name.chars().all(|c| is_alphanumeric(c) || "-_.".contains(c))
}
