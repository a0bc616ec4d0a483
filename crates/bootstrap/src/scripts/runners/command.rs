//! A runner, as a script or another task calls it.

use std::sync::Arc;

use groundup_manifest::path;

use super::run::Run;
use super::{Book, Definition, Runner, Variable};
use crate::scripts::shell::Shell;
use crate::scripts::stream::{Piece, Stream};

/// Follows `make`, `task` or `just`.
pub(in crate::scripts) fn call(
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
