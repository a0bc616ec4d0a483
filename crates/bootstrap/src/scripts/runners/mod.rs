//! Taskfiles, Makefiles and justfiles. Each task is a program, with the tasks that it calls.

mod command;
mod just_expressions;
mod justfile;
mod make_expansions;
mod makefile;
mod run;
mod task_templates;
mod taskfile;

use std::collections::BTreeSet;
use std::sync::Arc;

use groundup_manifest::{Origin, Tree, path};
use rayon::prelude::*;

pub(super) use self::command::call;
use self::run::Run;
use super::program;
use crate::{Program, ProgramKind};

/// How many files one may include, directly or not.
const MAX_INCLUDES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runner {
    Task,
    Make,
    Just,
}

/// The tasks of a file, and of those that it includes.
pub(super) struct Book {
    runner: Runner,
    /// The file itself comes first.
    files: Vec<String>,
    tasks: Vec<Task>,
}

#[derive(Default)]
struct Task {
    name: String,
    /// Where it is defined.
    origin: Origin,
    /// Only other tasks call it.
    is_private: bool,
    /// Where it runs, as seen from the book's folder.
    folder: String,
    /// The variables of its file, which a caller may override.
    outer: Arc<[Variable]>,
    /// Those that a caller may give by position.
    parameters: Vec<Variable>,
    own: Vec<Variable>,
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Variable {
    name: String,
    definition: Definition,
    /// Commands have it in their environment.
    is_exported: bool,
}

/// Except in a `Value`, texts are in the runner's language.
#[derive(Clone)]
enum Definition {
    Value(String),
    Template(String),
    /// It holds unless the user gives another.
    Default(String),
    /// What this command prints.
    Command(String),
}

enum Step {
    Script(String, Origin),
    /// A task, with arguments by position and by name.
    Call(String, Vec<String>, Vec<Variable>),
    /// The step, with the variable set to each word of the list.
    Each(String, String, Box<Step>),
}

impl Variable {
    fn new(name: &str, definition: Definition) -> Self {
        Self { name: name.into(), definition, is_exported: false }
    }
}

impl Step {
    /// A quick test that spares following most tasks.
    fn may_write(&self) -> bool {
        const SIGNS: &str =
            "apply create install upgrade bootstrap push / .sh make MAKE task just call k3";
        match self {
            Self::Script(text, _) => {
                text.starts_with(['$', '{']) || SIGNS.split(' ').any(|sign| text.contains(sign))
            }
            Self::Call(names, ..) => !names.trim().is_empty(),
            Self::Each(.., inner) => inner.may_write(),
        }
    }
}

impl Runner {
    fn of(file: &str) -> Option<Self> {
        match &*path::file_name(file).to_lowercase() {
            "taskfile.yml" | "taskfile.yaml" | "taskfile.dist.yml" | "taskfile.dist.yaml" => {
                Some(Self::Task)
            }
            "makefile" | "gnumakefile" => Some(Self::Make),
            name if name.ends_with(".just") => Some(Self::Just),
            name => (name.trim_start_matches('.') == "justfile").then_some(Self::Just),
        }
    }

    fn parse(self, tree: &Tree, file: &str) -> Book {
        let mut book = Book { runner: self, files: Vec::new(), tasks: Vec::new() };
        match self {
            Self::Task => taskfile::parse(tree, file, &mut book),
            Self::Make => makefile::parse(tree, file, &mut book),
            Self::Just => justfile::parse(tree, file, &mut book),
        }
        book
    }

    /// Its file in `folder`.
    fn file_in<'t>(self, tree: &'t Tree, folder: &str) -> Option<&'t str> {
        let names: &[&str] = match self {
            Self::Task => &["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"],
            Self::Make => &["GNUmakefile", "makefile", "Makefile"],
            Self::Just => &["mod.just", "justfile", "Justfile", ".justfile"],
        };
        names.iter().find_map(|name| tree.file(&path::join(folder, name)?)?.origin().file())
    }
}

impl Book {
    /// Takes `file` in, unless there are too many.
    fn include(&mut self, file: &str) -> bool {
        self.files.push(file.into());
        self.files.len() <= MAX_INCLUDES
    }

    fn task(&self, name: &str) -> Option<&Task> {
        self.tasks.iter().find(|task| task.name == name)
    }
}

pub(super) fn read(tree: &Tree) -> Vec<Program> {
    let files: Vec<_> =
        tree.files().filter_map(|(file, _)| Some((Runner::of(file)?, file))).collect();
    let books: Vec<Book> =
        files.into_par_iter().map(|(runner, file)| runner.parse(tree, file)).collect();
    let included: BTreeSet<&String> =
        books.iter().flat_map(|book| book.files.iter().skip(1)).collect();
    let may_write = |file: &String| {
        let text = &*tree.file(file).map(|file| file.lossy_text()).unwrap_or_default();
        super::tools::may_be_used_in(text) || text.contains(".sh")
    };
    let whole =
        books.iter().filter(|book| book.files.first().is_some_and(|it| !included.contains(it)));
    let writing = whole.filter(|book| book.files.iter().any(may_write));
    let tasks = writing.flat_map(|book| book.tasks.iter().map(move |task| (book, task)));
    let tasks: Vec<_> = tasks
        .filter(|(_, task)| !task.is_private && task.steps.iter().any(Step::may_write))
        .collect();
    let read = |(book, task): (&Book, &Task)| {
        let (name, kind) =
            (task.origin.file().unwrap_or_default(), ProgramKind::Task(task.name.clone()));
        program(tree, name, kind, |shell| {
            _ = Run::new(shell, book).task(task, &[], Vec::new(), &[])
        })
    };
    tasks.into_par_iter().map(read).collect()
}
