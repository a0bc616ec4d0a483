//! Which files hold the settings of one Argo CD.

use groundup_bootstrap::{Effect, Program};
use groundup_kustomize::{FILE_NAMES, Kustomize, kustomization_file};
use groundup_manifest::{File, Node, Tree, path};
use groundup_repo::Repository;
use groundup_repo::baseline::Site;
use groundup_repo::layout::{is_aside, is_for_no_cluster};

use super::embedded;
use super::keys::{PARAMETERS_MAP, SETTINGS_MAP, Settings, may_hold_settings};
use super::objects::{of_built, read_document, read_pieces};

/// The endings of YAML files, and of templates that may make some.
const YAML: [&str; 6] = [".yaml", ".yml", ".gotmpl", ".j2", ".tftpl", ".tpl"];
const OTHER_LANGUAGES: [&str; 2] = [".env", ".nix"];

/// The settings that are written in the repository for the Argo CD of `site`.
pub(crate) fn find(repository: &Repository, site: &Site) -> Settings {
    let may_be_in_use = |name: &str| {
        // A chart's or a role's templates are in use.
        let place = name.split("templates/").next().unwrap_or(name);
        YAML.iter().chain(&OTHER_LANGUAGES).any(|ending| name.ends_with(ending))
            && (!is_aside(place) || is_aside(site.entry))
    };
    let mut settings = Settings::default();
    for (name, file) in repository.tree.files().filter(|(name, _)| may_be_in_use(name)) {
        let Some(text) = file.text().ok().filter(|text| may_hold_settings(text)) else { continue };
        let written = of_file(name, file, text);
        if site.owns(name) && !is_commented_out(&repository.tree, name) {
            settings.add(of_generators(repository, name, file));
            settings.add(written);
        } else {
            settings.add_of_a_neighbour(&written);
        }
    }
    for program in repository.programs() {
        let written = of_program(program);
        let is_in_use = !is_for_no_cluster(&program.name) || is_aside(site.entry);
        match site.owns(&program.name) {
            true if is_in_use => settings.add(written),
            false if is_in_use => settings.add_of_a_neighbour(&written),
            _ => {}
        }
    }
    settings
}

/// The settings in the objects that `program` creates, and in the values that it gives inline.
fn of_program(program: &Program) -> Settings {
    let mut settings = Settings::default();
    for action in &program.actions {
        match &action.effect {
            Effect::Create(objects) => {
                objects.iter().for_each(|object| read_document(&mut settings, object));
            }
            Effect::Install(release) => {
                settings.note_name(&release.address);
                read_document(&mut settings, &release.values);
            }
            Effect::ApplyUrl(url) => settings.note_name(url),
            _ => {}
        }
    }
    settings
}

fn of_file(name: &str, file: &File, text: &str) -> Settings {
    let documents = match path::is_yaml(name).then(|| file.documents()) {
        _ if OTHER_LANGUAGES.iter().any(|ending| name.ends_with(ending)) => None,
        Some(Ok(parsed)) => Some(parsed.to_vec()),
        _ => embedded::yaml(text, file.origin()),
    };
    let mut settings = Settings::default();
    match documents {
        Some(documents) => {
            documents.iter().for_each(|document| read_document(&mut settings, document));
        }
        None => read_pieces(&mut settings, text, file.origin(), 0),
    }
    settings
}

/// The settings that `file` builds, if it is a kustomization that generates Argo CD's ConfigMaps.
fn of_generators(repository: &Repository, name: &str, file: &File) -> Settings {
    let generates_one = |kustomization: &Node| {
        let mut generators = kustomization["configMapGenerator"].items().iter();
        generators.any(|map| [SETTINGS_MAP, PARAMETERS_MAP].contains(&map["name"].text()))
    };
    if !FILE_NAMES.contains(&path::file_name(name))
        || !file.documents().unwrap_or_default().iter().any(generates_one)
    {
        return Settings::default();
    }
    let remotes = |entry: &str| repository.remotes.base(entry);
    of_built(&Kustomize::new(&repository.tree, &remotes).build(path::parent(name)).objects)
}

/// Whether the kustomization beside the file `name` names it only in a comment.
fn is_commented_out(tree: &Tree, name: &str) -> bool {
    let Some(kustomization) = kustomization_file(tree, path::parent(name)) else { return false };
    let name = path::file_name(name);
    let lists_it = |document: &Node| document.leaves().any(|leaf| leaf.text().contains(name));
    kustomization.text().is_ok_and(|text| text.contains(name))
        && kustomization.documents().is_ok_and(|documents| !documents.iter().any(lists_it))
}
