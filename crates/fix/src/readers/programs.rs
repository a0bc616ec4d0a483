//! The scripts, playbooks and Terraform that apply single files of the repository.

use groundup_bootstrap::{Action, Effect};
use groundup_engine::readers::{Folders, Method, Reader, Survey};
use groundup_manifest::path;
use groundup_model::ReaderName;

/// A folder is left out: a cluster builds it, or it is an overlay and so a reader already.
pub(super) fn readers(Survey { analysis, surroundings, .. }: &Survey) -> Vec<Reader> {
    let repository = &analysis.repository;
    let mut readers = Vec::new();
    for action in repository.programs().iter().flat_map(|program| &program.actions) {
        let mut files = applied_files(action);
        files.retain(|file| path::is_yaml(file) && repository.tree.file(file).is_some());
        files.dedup();
        readers.extend(files.into_iter().map(|file| {
            let name = ReaderName::Program(action.origin.clone());
            Reader::new(name, Folders::only(&surroundings.place(file)), Method::Plain)
        }));
    }
    readers
}

fn applied_files(action: &Action) -> Vec<&str> {
    match &action.effect {
        Effect::Apply { path, .. } => vec![path],
        Effect::Create(objects) => {
            let files = objects.iter().filter_map(|object| object.place().file());
            files.filter(|file| Some(*file) != action.origin.file()).collect()
        }
        _ => Vec::new(),
    }
}
