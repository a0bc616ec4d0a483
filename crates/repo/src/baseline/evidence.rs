//! What a program's name and sort say about whether it sets a cluster up.

use groundup_bootstrap::{Program, ProgramKind};
use groundup_manifest::path;

use super::Site;
use crate::layout::{is_for_no_cluster, names_a_preparation, names_another_purpose};

/// How sure it is that a program is run on a new cluster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    /// It is not, whatever it does.
    Against,
    /// Only what it does can tell.
    None,
    /// It may as well be run later, so it supplies nothing that the engine applies too.
    Weak,
    Strong,
}

impl Site<'_> {
    pub(super) fn evidence_of_name(&self, program: &Program) -> Evidence {
        let task = task_of(program);
        // A cluster may well be called `test`.
        let own: Vec<String> = words(self.entry).collect();
        let all = || words(&program.name).chain(words(task));
        let is_aside = is_for_no_cluster(path::parent(&program.name))
            && !is_for_no_cluster(self.entry)
            && program.kind != ProgramKind::Instructions;
        if is_aside || all().any(|word| names_another_purpose(&word) && !own.contains(&word)) {
            return Evidence::Against;
        }
        let mut last = words(path::file_name(&program.name)).chain(words(task));
        match program.kind {
            ProgramKind::Provisioning => Evidence::Strong,
            ProgramKind::Job | ProgramKind::Instructions => Evidence::None,
            _ if all().any(|word| word.starts_with("bootstrap")) => Evidence::Strong,
            _ if last.any(|word| names_a_preparation(&word)) => Evidence::Weak,
            _ => Evidence::None,
        }
    }

    /// Whether no other cluster is closer to the program's folders, or to the words of its name.
    pub(super) fn owns_program(&self, program: &Program) -> bool {
        let name = [path::file_name(&program.name), task_of(program)].join("/");
        let parts = [program.name.clone()].into_iter().chain(words(&name));
        self.owns(&parts.collect::<Vec<_>>().join("/"))
    }
}

fn task_of(program: &Program) -> &str {
    match &program.kind {
        ProgramKind::Task(task) => task,
        _ => "",
    }
}

pub(super) fn words(name: &str) -> impl Iterator<Item = String> {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
