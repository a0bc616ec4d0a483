//! Make's `$(…)`: variables, and the functions that give paths and commands.

use groundup_manifest::path;

use super::run::Run;
use super::{Definition, Step, Variable};
use crate::pattern::fitting;
use crate::scripts::files::in_checkout;
use crate::scripts::shell::unknown;

impl Run<'_, '_> {
    pub(super) fn make_expansion(&mut self, template: &str) -> String {
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let Some(first) = after.chars().next() else { return text };
            let (reference, length) = match first {
                '(' | '{' => {
                    let inside = up_to(&after[1..], if first == '(' { ')' } else { '}' });
                    (inside, after.len().min(inside.len() + 2))
                }
                _ => (&after[..first.len_utf8()], first.len_utf8()),
            };
            text.push_str(&self.nested(|run| run.reference(reference)));
            rest = &after[length..];
        }
        text + rest
    }

    fn reference(&mut self, reference: &str) -> String {
        let (function, rest) = reference.split_once([' ', '\t']).unwrap_or((reference, ""));
        let (task, folder) = (self.task, path::parent(&self.root_file()).to_owned());
        match function {
            "$" => "$".into(),
            "@" => task.map(|task| task.name.clone()).unwrap_or_default(),
            "<" | "^" => match task.and_then(|task| task.steps.first()) {
                Some(Step::Call(names, ..)) => self.expand(names).trim().into(),
                _ => String::new(),
            },
            "MAKE" => "make".into(),
            "CURDIR" | "PWD" => folder,
            "MAKEFILE_LIST" => self.own_file(),
            _ if rest.is_empty() => {
                let name = self.expand(reference);
                self.value(&name).unwrap_or_else(|| unknown(&name))
            }
            "shell" => {
                let command = self.expand(rest);
                self.shell.substitute(&command)
            }
            _ => self.function(function, &arguments(rest)).unwrap_or_else(|| unknown("output")),
        }
    }

    fn function(&mut self, name: &str, arguments: &[&str]) -> Option<String> {
        let first = self.expand(arguments.first()?);
        let (words, first) = (first.split_whitespace(), first.trim());
        let joined = |words: Vec<String>| words.join(" ");
        Some(match (name, &arguments[1..]) {
            ("info" | "warning" | "error" | "eval", _) => String::new(),
            ("strip" | "sort", []) => first.into(),
            ("abspath" | "realpath", []) => {
                joined(words.map(|it| self.shell.absolute(it)).collect())
            }
            ("dir", []) => joined(
                words
                    .map(|it| format!("{}/", it.rsplit_once('/').map_or(".", |it| it.0)))
                    .collect(),
            ),
            ("notdir", []) => joined(words.map(|it| path::file_name(it).into()).collect()),
            ("firstword", []) => first.split_whitespace().next()?.into(),
            ("lastword", []) => words.last()?.into(),
            ("wildcard", []) => {
                let patterns: Vec<String> = words.filter_map(|it| self.shell.locate(it)).collect();
                let found = patterns.iter().flat_map(|pattern| fitting(self.shell.tree, pattern));
                joined(found.map(|file| in_checkout(&file)).collect())
            }
            ("patsubst", [to, text]) if first == "%/" && to.trim() == "%" => {
                self.expand(text).trim().trim_end_matches('/').into()
            }
            ("if", [then, ..]) if !first.is_empty() => self.expand(then),
            ("if", [_, otherwise @ ..]) => self.expand(otherwise.first().unwrap_or(&"")),
            ("foreach", [list, body]) => {
                let items = self.expand(list);
                let each = items.split_whitespace().map(|item| {
                    let item = Variable::new(first, Definition::Value(item.into()));
                    self.with(vec![item], |run| run.expand(body))
                });
                joined(each.collect())
            }
            ("call", given) => {
                let numbered = |(argument, number): (&&str, usize)| {
                    Variable::new(&number.to_string(), Definition::Value(self.expand(argument)))
                };
                let given = given.iter().zip(1..).map(numbered).collect();
                self.with(given, |run| run.value(first))?
            }
            _ => return None,
        })
    }
}

/// The start of `text`, up to the first `end` outside brackets.
fn up_to(text: &str, end: char) -> &str {
    let mut depth = 0_usize;
    let found = text.find(|letter| {
        let is_end = letter == end && depth == 0;
        match letter {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_end
    });
    &text[..found.unwrap_or(text.len())]
}

fn arguments(text: &str) -> Vec<&str> {
    let (mut arguments, mut rest) = (Vec::new(), Some(text));
    while let Some(text) = rest {
        let argument = up_to(text, ',');
        arguments.push(argument);
        rest = text.get(argument.len() + 1..);
    }
    arguments
}
