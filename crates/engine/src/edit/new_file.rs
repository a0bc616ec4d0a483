//! Adding a file to a folder that an engine applies.

use groundup_kustomize::FILE_NAMES;
use groundup_manifest::edit::{Key, with_endings_of};
use groundup_manifest::path;

use super::nodes::{list, text};
use super::{Draft, Spot};

impl Draft {
    /// Adds a file to `folder`, and lists it in the folder's kustomization if there is one.
    pub fn add_file(&mut self, folder: &str, name: &str, content: &str) -> Option<()> {
        self.add_remarked(folder, name, content, None).map(drop)
    }

    /// Adds a file, with `comment` on its entry, or else at its top. Returns its path.
    pub fn add_remarked(
        &mut self,
        folder: &str,
        name: &str,
        content: &str,
        comment: Option<String>,
    ) -> Option<String> {
        let name = self.free_name(folder, name)?;
        let file = path::join(folder, &name)?;
        // A folder with no kustomization is applied whole.
        let index = self.index_of(folder);
        let mut is_on_its_entry = false;
        if let Some(index) = &index {
            self.list(folder, &name)?;
            let entry = index.clone().item(self.get(index)?.items().len() - 1);
            is_on_its_entry = self.set_comment(&entry, comment.as_deref()).is_some();
        }
        let top = comment.filter(|_| !is_on_its_entry && path::is_yaml(&file));
        let whole = top.map_or(content.into(), |comment| format!("{comment}\n{content}"));
        match index {
            Some(index) => self.create(&file, &whole, &index.file),
            None => self.replace(&file, &with_endings_of(content, &whole)),
        }
        Some(file)
    }

    /// `name`, or the like of it that `folder` does not hold yet.
    pub fn free_name(&self, folder: &str, name: &str) -> Option<String> {
        let numbered = (2..10).map(|number| format!("{number}-{name}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names.find(|name| path::join(folder, name).is_some_and(|file| !self.is_taken(&file)))
    }

    /// Makes the kustomization of `folder` list `entry`.
    pub fn list(&mut self, folder: &str, entry: &str) -> Option<()> {
        let index = self.index_of(folder)?;
        let listed = self.get(&index).unwrap_or_else(|| list([]));
        let lead = if listed.items().iter().any(|listed| listed.text().starts_with("./")) {
            "./"
        } else {
            ""
        };
        match listed.items() {
            [] => self.set(&index, &list([text(entry)])),
            _ => self.include(&index, &text(&format!("{lead}{entry}"))),
        }
    }

    /// The `resources` of a folder's kustomization.
    pub fn index_of(&self, folder: &str) -> Option<Spot> {
        let file = FILE_NAMES
            .iter()
            .filter_map(|name| path::join(folder, name))
            .find(|file| self.text(file).is_some())?;
        Some(Spot { file, document: 0, path: Key::path("resources") })
    }

    /// The comment that ends the line of an entry of `resources`.
    pub fn comment_on(&self, entry: &Spot) -> Option<String> {
        let (_, comment, _) = self.around_the_comment(entry)?;
        Some(comment.trim().to_owned()).filter(|comment| !comment.is_empty())
    }

    /// Fails unless the entry has a line to itself.
    pub fn set_comment(&mut self, entry: &Spot, comment: Option<&str>) -> Option<()> {
        let (before, _, after) = self.around_the_comment(entry)?;
        let comment = comment.map(|comment| format!(" {comment}")).unwrap_or_default();
        self.replace(&entry.file, &[before, comment, after].concat());
        Some(())
    }

    fn around_the_comment(&self, entry: &Spot) -> Option<(String, String, String)> {
        let (text, number) = (self.text(&entry.file)?, self.get(entry)?.origin.line() as usize);
        let start: usize =
            text.split_inclusive('\n').take(number.checked_sub(1)?).map(str::len).sum();
        let line =
            text[start..].lines().next().filter(|line| line.trim_start().starts_with("- "))?;
        let (own, end) = (start + line.find(" #").unwrap_or(line.len()), start + line.len());
        Some((text[..own].into(), text[own..end].into(), text[end..].into()))
    }
}
