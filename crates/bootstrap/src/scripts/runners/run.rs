//! Follows a task, and works out its variables when they are asked for.

use std::mem;

use groundup_manifest::path;

use super::{Book, Definition, Runner, Step, Task, Variable};
use crate::scripts::files::in_checkout;
use crate::scripts::shell::{Shell, unknown};
use crate::scripts::stream::{Piece, Stream};

/// How deep variables may refer to each other, and expressions nest.
const MAX_NESTING: usize = 40;

pub(super) struct Run<'r, 's> {
    pub shell: &'r mut Shell<'s>,
    book: &'r Book,
    /// The task that is running.
    pub task: Option<&'r Task>,
    /// A later one hides an earlier one.
    variables: Vec<Variable>,
    /// The variables that are being worked out, by index. Within, their names mean earlier ones.
    resolving: Vec<usize>,
    /// The tasks that ran without arguments, which need not run again.
    done: Vec<&'r str>,
    nesting: usize,
}

impl<'r, 's> Run<'r, 's> {
    pub(super) fn new(shell: &'r mut Shell<'s>, book: &'r Book) -> Self {
        let (variables, resolving, done) = Default::default();
        Self { shell, book, task: None, variables, resolving, done, nesting: 0 }
    }

    /// The absolute path of the book's own file.
    pub(super) fn root_file(&self) -> String {
        in_checkout(self.book.files.first().map_or("", String::as_str))
    }

    /// The absolute path of the file that holds the task.
    pub(super) fn own_file(&self) -> String {
        in_checkout(self.task.and_then(|task| task.origin.file()).unwrap_or_default())
    }

    pub(super) fn task(
        &mut self,
        task: &'r Task,
        arguments: &[String],
        given: Vec<Variable>,
        input: &[Piece],
    ) -> Stream {
        if arguments.is_empty() && given.is_empty() {
            if self.done.contains(&&*task.name) {
                return Stream::new();
            }
            self.done.push(&task.name);
        }
        let mut parameters = task.parameters.clone();
        for (parameter, argument) in parameters.iter_mut().zip(arguments) {
            parameter.definition = Definition::Value(argument.clone());
        }
        let variables = [&task.outer[..], &parameters, &given, &task.own].concat();
        if !self.shell.spend(1 + variables.len() / 4) || !self.shell.descend() {
            self.shell.lose_track();
            return Stream::new();
        }
        let caller = (self.task.replace(task), mem::replace(&mut self.variables, variables));
        let scope = self.shell.scope.clone();
        self.shell.at = task.origin.clone();
        self.shell.scope.folder = path::parent(&self.root_file()).into();
        let folder = match self.book.runner {
            Runner::Task => self.expand(&task.folder),
            Runner::Make | Runner::Just => task.folder.clone(),
        };
        self.shell.scope.folder = self.shell.absolute(&folder);
        let exported = self.variables.iter().filter(|variable| variable.is_exported);
        for name in exported.map(|variable| variable.name.clone()).collect::<Vec<_>>() {
            let value = self.value(&name).unwrap_or_else(|| unknown(&name));
            self.shell.scope.set(&name, &value);
        }
        let output = task.steps.iter().flat_map(|step| self.step(step, &given, input)).collect();
        self.shell.scope = scope;
        (self.task, self.variables) = caller;
        self.shell.ascend();
        output
    }

    fn step(&mut self, step: &Step, given: &[Variable], input: &[Piece]) -> Stream {
        match step {
            Step::Script(script, start) => {
                self.shell.at = start.clone();
                let script = self.expand(script);
                self.shell.in_subshell(|shell| shell.run(&script, start, input))
            }
            Step::Call(names, arguments, named) => {
                let arguments: Vec<String> = arguments.iter().map(|it| self.expand(it)).collect();
                let settled = |variable: &Variable| {
                    let value = self.evaluate(&variable.definition);
                    Variable { definition: Definition::Value(value), ..variable.clone() }
                };
                let named: Vec<Variable> = named.iter().map(settled).collect();
                // Only Task keeps what a caller was given from the tasks that it calls.
                let named = if self.book.runner == Runner::Task { &named } else { given };
                let (book, names) = (self.book, self.expand(names));
                let tasks = names.split_whitespace().filter_map(|name| book.task(name));
                tasks.flat_map(|task| self.task(task, &arguments, named.to_vec(), input)).collect()
            }
            Step::Each(name, list, inner) => {
                let mut output = Stream::new();
                for item in self.expand(list).split_whitespace() {
                    let item = vec![Variable::new(name, Definition::Value(item.into()))];
                    output.extend(self.with(item, |run| run.step(inner, given, input)));
                }
                output
            }
        }
    }

    /// Does `work` with more variables.
    pub(super) fn with<T>(&mut self, more: Vec<Variable>, work: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.variables.len();
        self.variables.extend(more);
        let result = work(self);
        self.variables.truncate(count);
        result
    }

    /// The value of a variable of the file or of the environment, if it has one.
    pub(super) fn value(&mut self, name: &str) -> Option<String> {
        let is_it =
            |index: &usize| self.variables[*index].name == name && !self.resolving.contains(index);
        let Some(index) = (0..self.variables.len()).rev().find(is_it) else {
            return self.shell.scope.text(name).map(String::from);
        };
        self.resolving.push(index);
        let value = self.evaluate(&self.variables[index].definition.clone());
        self.resolving.pop();
        Some(if value == unknown("output") { unknown(name) } else { value })
    }

    fn evaluate(&mut self, definition: &Definition) -> String {
        match definition {
            Definition::Value(value) => self.nested(|_| value.clone()),
            Definition::Template(text) => self.expand(text),
            Definition::Default(text) => {
                let value = self.expand(text);
                self.shell.note_default(&value);
                value
            }
            Definition::Command(command) => {
                let command = self.expand(command);
                self.shell.substitute(&command)
            }
        }
    }

    pub(super) fn expand(&mut self, text: &str) -> String {
        self.nested(|run| match run.book.runner {
            _ if !run.shell.spend_on(text) => String::new(),
            Runner::Task => run.task_template(text),
            Runner::Make => run.make_expansion(text),
            Runner::Just => run.just_template(text),
        })
    }

    /// The text that `work` gives, unless expansion has gone too far.
    pub(super) fn nested(&mut self, work: impl FnOnce(&mut Self) -> String) -> String {
        if self.nesting >= MAX_NESTING || !self.shell.spend(1) {
            return unknown("output");
        }
        self.nesting += 1;
        let text = work(self);
        self.nesting -= 1;
        if self.shell.spend_on(&text) { text } else { String::new() }
    }
}
