//! The structure of a Taskfile.

use std::sync::Arc;

use groundup_manifest::{Node, Tree, path};

use super::{Book, Definition, Runner, Step, Task, Variable};
use crate::scripts::files::in_checkout;

/// What an including file gives the tasks of another.
#[derive(Default)]
struct Inclusion {
    /// What their names start with.
    prefix: String,
    folder: String,
    /// The variables of the including files.
    outer: Vec<Variable>,
    /// The variables that win over the file's own.
    given: Vec<Variable>,
    is_private: bool,
}

pub(super) fn parse(tree: &Tree, file: &str, book: &mut Book) {
    include(tree, file, &Inclusion::default(), book);
}

fn include(tree: &Tree, file: &str, inclusion: &Inclusion, book: &mut Book) {
    let document = tree.file(file).and_then(|file| file.documents().ok()?.first());
    let Some(document) = document.filter(|_| book.include(file)) else { return };
    let outer: Arc<[Variable]> =
        [&inclusion.outer[..], &variables(document), &inclusion.given].concat().into();
    for (name, task) in document["tasks"].entries() {
        let commands = match task.as_mapping() {
            Some(_) => task.get("cmds").unwrap_or(&task["cmd"]),
            None => task,
        };
        let commands = commands.as_sequence().unwrap_or(std::slice::from_ref(commands));
        let dependencies = task["deps"].items().iter().map(|it| step(it, &inclusion.prefix, true));
        let commands = commands.iter().map(|it| step(it, &inclusion.prefix, false));
        let folder = match task["dir"].text() {
            own if inclusion.folder.is_empty() || own.starts_with(['/', '{']) => own.into(),
            own => format!("{}/{own}", inclusion.folder),
        };
        book.tasks.push(Task {
            name: format!("{}{name}", inclusion.prefix),
            origin: task.origin.clone(),
            is_private: inclusion.is_private || task["internal"].is_true(),
            folder,
            outer: outer.clone(),
            own: variables(task),
            steps: dependencies.chain(commands).flatten().collect(),
            ..Task::default()
        });
    }

    let (top, here) = (path::parent(&book.files[0]).to_owned(), path::parent(file));
    let place = |written: &str| match written.split_once("}}/") {
        Some((start, rest)) if start.contains(".ROOT_DIR") => path::join(&top, rest),
        Some((_, rest)) => path::join(here, rest),
        None => path::join(here, written),
    };
    for (name, entry) in document["includes"].entries() {
        let Some(named) = place(entry.get("taskfile").unwrap_or(entry).text()) else { continue };
        let own_prefix =
            if entry["flatten"].is_true() { String::new() } else { format!("{name}:") };
        let folder = entry["dir"].non_empty().and_then(place).map(|folder| in_checkout(&folder));
        let inner = Inclusion {
            prefix: format!("{}{own_prefix}", inclusion.prefix),
            folder: folder.unwrap_or_else(|| inclusion.folder.clone()),
            outer: outer.to_vec(),
            given: variables(entry),
            is_private: inclusion.is_private || entry["internal"].is_true(),
        };
        include(tree, Runner::Task.file_in(tree, &named).unwrap_or(&named), &inner, book);
    }
}

fn variables(owner: &Node) -> Vec<Variable> {
    let mut all = Vec::new();
    for (key, is_exported) in [("env", true), ("vars", false)] {
        for (name, value) in owner[key].entries() {
            let definition = match value["sh"].as_str() {
                Some(command) => Definition::Command(command.into()),
                None => Definition::Template(words(value)),
            };
            all.push(Variable { is_exported, ..Variable::new(name, definition) });
        }
    }
    all
}

/// A text, or the texts of a list with blanks between them.
fn words(value: &Node) -> String {
    value.leaves().map(Node::text).collect::<Vec<_>>().join(" ")
}

/// A bare text is a command, unless it `is_a_dependency`.
fn step(entry: &Node, prefix: &str, is_a_dependency: bool) -> Option<Step> {
    let call = |name: &str| {
        let name = name.strip_prefix(':').map_or_else(|| format!("{prefix}{name}"), String::from);
        Step::Call(name, Vec::new(), variables(entry))
    };
    let script = entry.get("cmd").unwrap_or(entry);
    let once = match entry["task"].as_str() {
        Some(name) => call(name),
        None if is_a_dependency => call(entry.as_str()?),
        None => {
            let start = script.first_line().unwrap_or_else(|| script.origin.clone());
            Step::Script(script.as_str()?.into(), start)
        }
    };
    let Some(each) = entry.get("for") else { return Some(once) };
    let list = match (each["var"].as_str(), each.as_sequence()) {
        (Some(name), _) => match each["split"].as_str() {
            Some(separator) => format!("{{{{.{name} | splitList {separator:?}}}}}"),
            None => format!("{{{{.{name}}}}}"),
        },
        (None, Some(_)) => words(each),
        (None, None) => "{{.ITEM}}".into(),
    };
    Some(Step::Each(each["as"].as_str().unwrap_or("ITEM").into(), list, once.into()))
}
