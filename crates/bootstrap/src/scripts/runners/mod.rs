//! Taskfiles, Makefiles and justfiles. Each task is a program, with the tasks that it calls.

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

use self::run::Run;
use super::program;
use super::shell::Shell;
use super::stream::{Piece, Stream};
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
        let text = tree.file(file).and_then(|file| file.text().ok()).unwrap_or_default();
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

/// Follows `make`, `task` or `just`.
pub(super) fn call(
    shell: &mut Shell,
    command: &str,
    arguments: &[String],
    input: &[Piece],
) -> Stream {
    let runner = match command {
        "make" => Runner::Make,
        "task" => Runner::Task,
        _ => Runner::Just,
    };
    let (mut place, mut operands, mut given) = (shell.absolute("."), Vec::new(), Vec::new());
    let mut words = arguments.iter().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        match (word.as_str(), word.split_once('=')) {
            ("-C" | "-d" | "--dir" | "--directory", _) => {
                place = shell.absolute(words.next().map_or(".", String::as_str));
            }
            ("-l" | "--list" | "-n" | "--dry-run", _) => return Stream::new(),
            _ if word.starts_with('-') && word != "-" => {}
            (_, Some((name, value))) => {
                given.push(Variable::new(name, Definition::Value(value.into())))
            }
            (_, None) => operands.push(word.clone()),
        }
    }
    let Some(book) = book_at(shell, runner, &place) else {
        return shell.filter(command, arguments, input);
    };
    let mut run = Run::new(shell, &book);
    if runner == Runner::Just {
        // The first words may name modules.
        let named =
            |count: usize| Some((book.task(&operands[..count].join("::"))?, &operands[count..]));
        let Some((task, rest)) = (1..=operands.len().min(4)).find_map(named) else {
            return input.to_vec();
        };
        return run.task(task, rest, given, input);
    }
    let tasks = operands.iter().filter_map(|name| book.task(name));
    tasks.flat_map(|task| run.task(task, &[], given.clone(), input)).collect()
}

/// Task and just look in the folders above too, where a module's file is none that they take.
fn book_at(shell: &mut Shell, runner: Runner, place: &str) -> Option<Arc<Book>> {
    let folder = shell.in_subshell(|shell| {
        shell.scope.folder.clear();
        shell.locate(place)
    })?;
    let above: Vec<&str> =
        [""].into_iter().chain(path::folders(&folder)).chain([&*folder]).collect();
    let tree = shell.tree;
    let mut files = above.into_iter().rev().filter_map(|folder| runner.file_in(tree, folder));
    let file = files.find(|file| !file.ends_with("mod.just"))?;
    let book = shell.books.entry(file.into()).or_insert_with(|| runner.parse(tree, file).into());
    Some(book.clone())
}
