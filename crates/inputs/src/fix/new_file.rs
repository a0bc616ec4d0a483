//! Adding a file to a folder that an engine applies.

use groundup_kustomize::FILE_NAMES;
use groundup_manifest::edit::Key;
use groundup_manifest::path;

use super::draft::{Draft, Spot};
use super::nodes::{list, text};

impl Draft {
    pub(super) fn add_file(&mut self, folder: &str, name: &str, content: &str) -> Option<()> {
        let names =
            [name.to_owned()].into_iter().chain((2..10).map(|number| format!("{number}-{name}")));
        let (name, file) = names
            .filter_map(|it| Some((it.clone(), path::join(folder, &it)?)))
            .find(|(_, file)| !self.is_taken(file))?;
        // A folder with no kustomization is applied whole.
        let Some(index) = self.index_of(folder) else {
            self.replace(&file, content);
            return Some(());
        };
        self.create(&file, content, &index.file);
        let listed = self.get(&index).unwrap_or_else(|| list([]));
        let lead =
            if listed.items().iter().any(|it| it.text().starts_with("./")) { "./" } else { "" };
        match listed.items() {
            [] => self.set(&index, &list([text(&name)])),
            _ => self.append(&index, &text(&format!("{lead}{name}"))),
        }
    }

    /// The `resources` of a folder's kustomization.
    pub(super) fn index_of(&self, folder: &str) -> Option<Spot> {
        let file = FILE_NAMES
            .iter()
            .filter_map(|name| path::join(folder, name))
            .find(|it| self.text(it).is_some())?;
        Some(Spot { file, document: 0, path: Key::path("resources") })
    }
}
