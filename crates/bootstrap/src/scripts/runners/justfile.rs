//! The structure of a justfile: its variables, recipes, imports and modules.

use std::sync::Arc;

use groundup_manifest::{Origin, Tree, path};

use super::just_expressions::tokens;
use super::makefile::logical_lines;
use super::{Book, Definition, Runner, Step, Task, Variable};
use crate::scripts::files::in_checkout;
use crate::scripts::has_shell_shebang;
use crate::scripts::shell::unknown;

/// A file with those that it imports.
#[derive(Default)]
struct Module {
    /// What the names of its recipes start with.
    prefix: String,
    folder: String,
    variables: Vec<Variable>,
    tasks: Vec<Task>,
    exports_all: bool,
    /// Each recipe is one script, and not a command for each line.
    has_scripts: bool,
}

pub(super) fn parse(tree: &Tree, file: &str, book: &mut Book) {
    add_module(tree, file, String::new(), book);
}

fn add_module(tree: &Tree, file: &str, prefix: String, book: &mut Book) {
    let mut module =
        Module { prefix, folder: in_checkout(path::parent(file)), ..Module::default() };
    module.import(tree, file, book);
    let Module { mut variables, tasks, exports_all, folder, .. } = module;
    variables.iter_mut().for_each(|variable| variable.is_exported |= exports_all);
    let outer: Arc<[Variable]> = variables.into();
    for mut task in tasks {
        task.parameters.iter_mut().for_each(|parameter| parameter.is_exported |= exports_all);
        let folder = format!("{folder}/{}", task.folder);
        book.tasks.push(Task { outer: outer.clone(), folder, ..task });
    }
}

impl Module {
    fn import(&mut self, tree: &Tree, name: &str, book: &mut Book) {
        let Some(file) = tree.file(name).filter(|_| book.include(name)) else { return };
        let mut lines = logical_lines(file.text().unwrap_or_default()).into_iter().peekable();
        let beside =
            |quoted: &str| path::join(path::parent(name), quoted.trim_matches(['"', '\'']));
        let mut attributes = String::new();
        while let Some((number, line)) = lines.next() {
            let is_inside =
                |(_, line): &(u32, String)| line.is_empty() || line.starts_with([' ', '\t']);
            let body: Vec<_> = std::iter::from_fn(|| lines.next_if(is_inside)).collect();
            let words = tokens(&line);
            match words[..] {
                [] => continue,
                ["[", ..] => {
                    attributes.push_str(&line);
                    continue;
                }
                ["set", "export", ..] => self.exports_all = true,
                ["set", "default-script", ..] => self.has_scripts = true,
                ["set", "working-directory", ":=", folder] => {
                    self.folder.extend(["/", folder.trim_matches(['"', '\''])]);
                }
                ["set" | "alias", ..] => {}
                ["import", .., file] if !words.contains(&":") => {
                    beside(file).into_iter().for_each(|file| self.import(tree, &file, book));
                }
                ["mod", "?", module, ref given @ ..] | ["mod", module, ref given @ ..] => {
                    let Some(place) = beside(given.first().unwrap_or(&module)) else { continue };
                    let files = [format!("{place}.just"), place.clone()];
                    let found =
                        files.iter().map(String::as_str).find(|file| tree.file(file).is_some());
                    if let Some(found) = found.or(Runner::Just.file_in(tree, &place)) {
                        add_module(tree, found, format!("{}{module}::", self.prefix), book);
                    }
                }
                ["export", name, ":=", ref value @ ..] | [name, ":=", ref value @ ..] => {
                    let rest = body.iter().map(|(_, line)| line.as_str());
                    let value: Vec<&str> = value.iter().copied().chain(rest).collect();
                    let variable = Variable::new(name, Definition::Template(template(&value)));
                    self.variables.push(Variable { is_exported: words[0] == "export", ..variable });
                }
                _ => {
                    let origin = file.origin().at_line(number);
                    self.tasks.extend(self.recipe(&words, &attributes, &body, &origin));
                }
            }
            attributes.clear();
        }
    }

    fn recipe(
        &self,
        header: &[&str],
        attributes: &str,
        body: &[(u32, String)],
        origin: &Origin,
    ) -> Option<Task> {
        let header = header.strip_prefix(&["@"]).unwrap_or(header);
        let (signature, dependencies) = header.split_at(header.iter().position(|it| *it == ":")?);
        let (name, signature) = signature.split_first()?;
        let mut parameters: Vec<Variable> = Vec::new();
        for (index, word) in signature.iter().enumerate() {
            match (index.checked_sub(1).map(|before| signature[before]), parameters.last_mut()) {
                (Some("="), Some(last)) => last.definition = Definition::Default(template(&[word])),
                (before, _) if word.starts_with(|it: char| it.is_alphabetic() || it == '_') => {
                    let value = if before == Some("*") { String::new() } else { unknown(word) };
                    let parameter = Variable::new(word, Definition::Value(value));
                    parameters.push(Variable { is_exported: before == Some("$"), ..parameter });
                }
                _ => {}
            }
        }
        let attributes = tokens(attributes);
        let folder = attributes.iter().skip_while(|it| **it != "working-directory").nth(2);
        let mut lists = dependencies[1..].splitn(2, |word| *word == "&&").map(|it| self.calls(it));
        let mut steps = lists.next().unwrap_or_default();
        steps.extend(commands(body, self.has_scripts || attributes.contains(&"script"), origin));
        steps.extend(lists.flatten());
        Some(Task {
            name: format!("{}{name}", self.prefix),
            origin: origin.clone(),
            is_private: name.starts_with('_') || attributes.contains(&"private"),
            folder: folder.unwrap_or(&"").trim_matches(['"', '\'']).into(),
            parameters,
            steps,
            ..Task::default()
        })
    }

    /// Each is a name, or a name and its arguments in parentheses.
    fn calls(&self, mut words: &[&str]) -> Vec<Step> {
        let mut calls = Vec::new();
        while let Some((first, rest)) = words.split_first() {
            let (call, after) = match rest.iter().position(|word| *word == ")") {
                Some(end) if *first == "(" => (&rest[..end], &rest[end + 1..]),
                _ => (&words[..1], rest),
            };
            if let Some((name, arguments)) = call.split_first() {
                let arguments = arguments.iter().map(|argument| template(&[argument])).collect();
                calls.push(Step::Call(format!("{}{name}", self.prefix), arguments, Vec::new()));
            }
            words = after;
        }
        calls
    }
}

fn template(expression: &[&str]) -> String {
    format!("{{{{ {} }}}}", expression.join(" "))
}

fn commands(body: &[(u32, String)], is_a_script: bool, origin: &Origin) -> Vec<Step> {
    let Some((start, first)) = body.first() else { return Vec::new() };
    let indent = &first[..first.len() - first.trim_start().len()];
    let lines =
        body.iter().map(|(number, line)| (*number, line.strip_prefix(indent).unwrap_or(line)));
    match first.trim_start() {
        line if line.starts_with("#!") && !has_shell_shebang(line) => Vec::new(),
        line if line.starts_with("#!") || is_a_script => {
            let script = lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n");
            vec![Step::Script(script, origin.at_line(*start))]
        }
        _ => {
            let command = |(number, line): (u32, &str)| {
                Step::Script(line.trim_start_matches(['@', '-']).into(), origin.at_line(number))
            };
            lines.filter(|(_, line)| !line.is_empty()).map(command).collect()
        }
    }
}
