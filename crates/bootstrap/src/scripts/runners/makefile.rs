//! The structure of a Makefile: its variables, rules and recipes. Both arms of a conditional count.

use std::sync::Arc;

use groundup_manifest::{Origin, Tree, path};

use super::{Book, Definition, Step, Task, Variable};
use crate::pattern::fitting;

const CONDITIONALS: [&str; 6] = ["ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"];
/// No rule has more targets that are tasks.
const MAX_TARGETS: usize = 16;

struct Parser<'a> {
    tree: &'a Tree,
    book: &'a mut Book,
    variables: Vec<Variable>,
    exports_all: bool,
    /// Each recipe runs in one shell.
    is_one_shell: bool,
}

pub(super) fn parse(tree: &Tree, file: &str, book: &mut Book) {
    let mut parser =
        Parser { tree, book, variables: Vec::new(), exports_all: false, is_one_shell: false };
    parser.include(file);
    let Parser { mut variables, exports_all, .. } = parser;
    variables.iter_mut().for_each(|variable| variable.is_exported |= exports_all);
    let outer: Arc<[Variable]> = variables.into();
    book.tasks.iter_mut().for_each(|task| task.outer = outer.clone());
}

impl Parser<'_> {
    fn include(&mut self, name: &str) {
        let Some(file) = self.tree.file(name).filter(|_| self.book.include(name)) else { return };
        let mut lines = logical_lines(file.text().unwrap_or_default()).into_iter();
        // The tasks of the rule that is being read.
        let mut targets: Vec<usize> = Vec::new();
        while let Some((number, line)) = lines.next() {
            let origin = file.origin().at_line(number);
            if let Some(command) = line.strip_prefix('\t').filter(|_| !targets.is_empty()) {
                targets.iter().for_each(|task| self.add_command(*task, command, &origin));
                continue;
            }
            let line = line.replace("\\\n", " ");
            let line = line.split('#').next().unwrap_or_default().trim();
            let (word, rest) = line.split_once([' ', '\t', '(']).unwrap_or((line, ""));
            if line.is_empty() || CONDITIONALS.contains(&word) {
                continue;
            }
            targets.clear();
            match word {
                "define" => {
                    let body = lines.by_ref().take_while(|(_, line)| line.trim() != "endef");
                    let body: Vec<String> =
                        body.map(|(_, line)| unprefixed(&line).into()).collect();
                    let name = rest.trim_matches([' ', '=', ':']);
                    self.variables.push(Variable::new(name, Definition::Template(body.join("\n"))));
                }
                "include" | "-include" | "sinclude" => {
                    let folder = path::parent(&self.book.files[0]).to_owned();
                    for written in rest.split_whitespace() {
                        let written = written.rsplit_once(")/").map_or(written, |(_, end)| end);
                        let Some(pattern) = path::join(&folder, written) else { continue };
                        for file in fitting(self.tree, &pattern) {
                            if !self.book.files.contains(&file) {
                                self.include(&file);
                            }
                        }
                    }
                }
                "export" if !rest.contains('=') => {
                    self.exports_all |= rest.is_empty();
                    let is_named = |it: &&mut Variable| rest.split(' ').any(|name| name == it.name);
                    self.variables.iter_mut().filter(is_named).for_each(|it| it.is_exported = true);
                }
                ".EXPORT_ALL_VARIABLES:" => self.exports_all = true,
                ".ONESHELL:" => self.is_one_shell = true,
                _ => match assignment(line, &self.variables) {
                    Some(variable) => self.variables.extend(variable),
                    None => targets = self.add_rule(line, &origin),
                },
            }
        }
    }

    fn add_rule(&mut self, line: &str, origin: &Origin) -> Vec<usize> {
        let Some((names, rest)) = line.split_once(':') else { return Vec::new() };
        let rest = rest.trim_start_matches(':');
        let (prerequisites, command) = rest.split_once(';').unwrap_or((rest, ""));
        let mut tasks = Vec::new();
        for name in names.split_whitespace().take(MAX_TARGETS) {
            let known = self.book.tasks.iter().position(|task| task.name == name);
            let index = known.unwrap_or_else(|| {
                let is_private = name.starts_with('.');
                let task = Task {
                    name: name.into(),
                    origin: origin.clone(),
                    is_private,
                    ..Task::default()
                };
                self.book.tasks.push(task);
                self.book.tasks.len() - 1
            });
            let task = &mut self.book.tasks[index];
            match assignment(rest.trim(), &self.variables) {
                Some(variable) => task.own.extend(variable),
                None => {
                    task.steps.insert(0, Step::Call(prerequisites.into(), Vec::new(), Vec::new()))
                }
            }
            if !command.is_empty() {
                self.add_command(index, command, origin);
            }
            tasks.push(index);
        }
        tasks
    }

    fn add_command(&mut self, task: usize, command: &str, origin: &Origin) {
        let (steps, command) = (&mut self.book.tasks[task].steps, command.replace("\n\t", "\n"));
        match steps.last_mut() {
            Some(Step::Script(script, _)) if self.is_one_shell => script.extend(["\n", &command]),
            _ => steps.push(Step::Script(unprefixed(&command).into(), origin.clone())),
        }
    }
}

/// The variable that `line` sets, if it is an assignment. It sets none if it is a default for one
/// that is `known`.
fn assignment(line: &str, known: &[Variable]) -> Option<Option<Variable>> {
    let (left, value) = line.split_once('=')?;
    let (start, value) = (left.trim_end_matches([':', '?', '+', '!']), value.trim());
    let name = start.split_whitespace().last().filter(|_| !start.contains(':'))?;
    let is_known = known.iter().any(|variable| variable.name == name);
    let definition = match &left[start.len()..] {
        "?" if is_known => return Some(None),
        "?" => Definition::Default(value.into()),
        "+" if is_known => Definition::Template(format!("$({name}) {value}")),
        "!" => Definition::Command(value.into()),
        _ => Definition::Template(value.into()),
    };
    Some(Some(Variable {
        is_exported: line.starts_with("export "),
        ..Variable::new(name, definition)
    }))
}

/// A command, without the signs that tell make how to run it. An indented `-` is YAML's.
fn unprefixed(command: &str) -> &str {
    let bare = command.trim_start();
    let is_prefixed = bare.starts_with(['@', '+']) || (bare.starts_with('-') && bare == command);
    if is_prefixed { bare.trim_start_matches(['@', '-', '+']) } else { command }
}

/// Each line with its number, and with the lines that continue it.
pub(super) fn logical_lines(text: &str) -> Vec<(u32, String)> {
    let mut lines: Vec<(u32, String)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        match lines.last_mut() {
            Some((_, last)) if last.ends_with('\\') => last.extend(["\n", line]),
            _ => lines.push((number, line.into())),
        }
    }
    lines
}
