//! The expansion of `$name` and `${name…}`.

use brush_parser::word::{Parameter, ParameterExpr, SpecialParameter, SubstringMatchKind};
use groundup_catalogue::symbol;

use super::words::OUTPUT;
use super::{Shell, unknown};
use crate::pattern::matches;
use crate::scripts::files::in_checkout;

/// Trimming tries every length, and no path is longer than this.
const MAX_TRIMMED: usize = 1024;

/// Cuts a text at one of these places, where the part that goes fits the pattern.
type Trim = for<'t> fn(&'t str, &[usize], &dyn Fn(&str) -> bool) -> Option<&'t str>;

impl Shell<'_> {
    /// The items that an expansion gives: one, unless it is of a whole array.
    pub(super) fn parameter(&mut self, expression: &ParameterExpr) -> Vec<String> {
        use ParameterExpr as E;
        match expression {
            E::Parameter { parameter, indirect: true } => {
                let name = self.items(parameter).concat();
                self.items(&Parameter::Named(name))
            }
            E::Parameter { parameter, .. }
            | E::IndicateErrorIfNullOrUnset { parameter, .. }
            | E::Transform { parameter, .. } => self.items(parameter),
            E::UseDefaultValues { parameter, default_value, .. } => {
                self.or_default(parameter, default_value)
            }
            E::AssignDefaultValues { parameter, default_value, .. } => {
                let items = self.or_default(parameter, default_value);
                if let Parameter::Named(name) = parameter {
                    self.scope.set(name, &items.concat());
                }
                items
            }
            E::UseAlternativeValue { parameter, alternative_value, .. } => {
                let is_set = self.known(parameter).is_some_and(|items| !items.concat().is_empty());
                let word = alternative_value.as_deref().filter(|_| is_set);
                vec![self.text(word.unwrap_or_default())]
            }
            E::RemoveSmallestSuffixPattern { parameter, pattern, .. } => {
                self.trimmed(parameter, pattern, |text, cuts, fits| {
                    Some(&text[..*cuts.iter().rev().find(|cut| fits(&text[**cut..]))?])
                })
            }
            E::RemoveLargestSuffixPattern { parameter, pattern, .. } => {
                self.trimmed(parameter, pattern, |text, cuts, fits| {
                    Some(&text[..*cuts.iter().find(|cut| fits(&text[**cut..]))?])
                })
            }
            E::RemoveSmallestPrefixPattern { parameter, pattern, .. } => {
                self.trimmed(parameter, pattern, |text, cuts, fits| {
                    Some(&text[*cuts.iter().find(|cut| fits(&text[..**cut]))?..])
                })
            }
            E::RemoveLargestPrefixPattern { parameter, pattern, .. } => {
                self.trimmed(parameter, pattern, |text, cuts, fits| {
                    Some(&text[*cuts.iter().rev().find(|cut| fits(&text[..**cut]))?..])
                })
            }
            E::ReplaceSubstring { parameter, pattern, replacement, match_kind, .. } => {
                let (old, text) = (self.text(pattern), self.items(parameter).join(" "));
                let new = self.text(replacement.as_deref().unwrap_or_default());
                let is_plain = !old.is_empty() && !old.contains(['*', '?', '[']);
                vec![match match_kind {
                    _ if !is_plain || symbol::is_in(&text) => OUTPUT.into(),
                    _ if text.len().max(new.len()) > MAX_TRIMMED => OUTPUT.into(),
                    SubstringMatchKind::Anywhere => text.replace(&old, &new),
                    SubstringMatchKind::FirstOccurrence => text.replacen(&old, &new, 1),
                    _ => OUTPUT.into(),
                }]
            }
            E::LowercasePattern { parameter, .. } => {
                let lower =
                    |item: String| if symbol::is_in(&item) { item } else { item.to_lowercase() };
                self.items(parameter).into_iter().map(lower).collect()
            }
            E::MemberKeys { variable_name, .. } => match self.scope.get(variable_name) {
                Some(items) => items.iter().map(|(key, _)| key.clone()).collect(),
                None => vec![unknown(variable_name)],
            },
            E::Substring {
                parameter: list @ Parameter::Special(_), offset, length: None, ..
            } => match (self.known(list), offset.value.trim().parse::<usize>()) {
                (Some(items), Ok(first @ 1..)) => items.into_iter().skip(first - 1).collect(),
                _ => vec![OUTPUT.into()],
            },
            _ => vec![OUTPUT.into()],
        }
    }

    fn items(&mut self, parameter: &Parameter) -> Vec<String> {
        self.known(parameter).unwrap_or_else(|| vec![unknown(&parameter.to_string())])
    }

    fn known(&mut self, parameter: &Parameter) -> Option<Vec<String>> {
        let one = |text: &str| Some(vec![text.to_owned()]);
        let all =
            |items: Vec<String>, joins: bool| if joins { vec![items.join(" ")] } else { items };
        match parameter {
            Parameter::Named(name) | Parameter::NamedWithIndex { name, .. }
                if name == "BASH_SOURCE" =>
            {
                one(&in_checkout(self.start.file()?))
            }
            Parameter::Named(name) if name == "PWD" => one(&self.absolute(".")),
            Parameter::Named(name) => one(self.scope.text(name)?),
            Parameter::NamedWithIndex { name, index } => {
                let index = self.text(index);
                let key = self.scope.text(&index).unwrap_or(&index);
                one(&self.scope.get(name)?.iter().find(|(known, _)| known == key)?.1)
            }
            Parameter::NamedWithAllIndices { name, concatenate } => {
                let items = self.scope.get(name)?.iter().map(|(_, item)| item.clone());
                Some(all(items.collect(), *concatenate))
            }
            Parameter::Positional(position) => {
                let index = usize::try_from(*position).ok()?.checked_sub(1)?;
                one(self.scope.arguments.as_ref()?.get(index).map_or("", String::as_str))
            }
            Parameter::Special(SpecialParameter::AllPositionalParameters { concatenate }) => {
                Some(all(self.scope.arguments.as_ref()?.to_vec(), *concatenate))
            }
            Parameter::Special(SpecialParameter::ShellName) => one(&self.scope.script),
            Parameter::Special(_) => None,
        }
    }

    fn or_default(&mut self, parameter: &Parameter, default: &Option<String>) -> Vec<String> {
        let known = self.known(parameter);
        if let Some(items) = known.as_ref().filter(|items| !items.concat().is_empty()) {
            return items.clone();
        }
        let default = self.text(default.as_deref().unwrap_or_default());
        if known.is_none() && default.is_empty() {
            return self.items(parameter);
        }
        if known.is_none() {
            self.note_default(&default);
        }
        vec![default]
    }

    /// Each item as `trim` leaves it.
    fn trimmed(
        &mut self,
        parameter: &Parameter,
        pattern: &Option<String>,
        trim: Trim,
    ) -> Vec<String> {
        let pattern = self.text(pattern.as_deref().unwrap_or_default());
        let trimmed = |item: String| {
            if pattern.contains(['?', '[']) || item.len().max(pattern.len()) > MAX_TRIMMED {
                return OUTPUT.into();
            }
            let cuts: Vec<_> = (0..=item.len()).filter(|cut| item.is_char_boundary(*cut)).collect();
            trim(&item, &cuts, &|part| matches(&pattern, part)).unwrap_or(&item).to_owned()
        };
        self.items(parameter).into_iter().map(trimmed).collect()
    }
}
