//! Taking documents out of their files, and putting them in another folder.

use groundup_engine::edit::nodes::list;
use groundup_engine::edit::{Candidate, Draft};
use groundup_manifest::edit::with_endings_of;
use groundup_manifest::{Node, path};
use groundup_repo::layout::kustomization_folders;

use super::guard::{add_guard, is_guarded, prunes};
use super::load::Load;
use super::{Scene, layout};
use crate::kinds::is_unit;

impl Scene<'_> {
    /// Moves the documents of each file of `load` to its `destination`, in the draft of `candidate`.
    pub(super) fn carry(
        &self,
        load: &Load,
        destination: impl Fn(&str) -> Option<String>,
        mut candidate: Candidate,
    ) -> Option<Candidate> {
        let draft = &mut candidate.draft;
        for holder in &load.holders {
            for (document, object) in &holder.objects {
                if prunes(&holder.unit.object) {
                    if !is_guarded(object) {
                        add_guard(draft, &load.documents[*document].0)?;
                    }
                    candidate.guarded.push((holder.cluster, object.id()));
                }
                if !candidate.moved.contains(&object.id()) {
                    candidate.moved.push(object.id());
                }
                candidate.stands_alone |= is_unit(&object.id());
            }
        }
        for file in load.files() {
            let sources = load.documents.iter().map(|(it, _)| it).filter(|it| it.file == file);
            let documents: Vec<usize> = sources.map(|it| it.document).collect();
            let (content, comment) = self.take_out(draft, file, &documents)?;
            let new = draft.add_remarked(
                &destination(file)?,
                path::file_name(file),
                &content,
                comment,
            )?;
            draft.trace(&new, file);
        }
        Some(candidate)
    }

    /// The text of `documents`, which are in order, and the comment on the entry of a file that goes whole.
    fn take_out(
        &self,
        draft: &mut Draft,
        file: &str,
        documents: &[usize],
    ) -> Option<(String, Option<String>)> {
        let original = draft.text(file)?;
        if draft.read(file, |editor| Some(editor.documents.len()))? == documents.len() {
            return Some((original, self.remove_file(draft, file)?));
        }
        let mut content = String::new();
        for &document in documents.iter().rev() {
            draft.edit(file, |editor| {
                // Blank lines at its end may belong to a block scalar.
                let (rest, own) = editor.cut(document)?;
                let end = if own.ends_with('\n') { "" } else { "\n" };
                content = format!("---\n{own}{end}{content}");
                Some(rest)
            })?;
        }
        Some((with_endings_of(&original, &content), None))
    }

    /// Deletes `file`, and its entry in each kustomization. Returns the comment on such an entry.
    fn remove_file(&self, draft: &mut Draft, file: &str) -> Option<Option<String>> {
        let (tree, mut comment) = (&self.fleet.tree, None);
        for folder in kustomization_folders(tree) {
            let is_it = |it: &Node| path::join(folder, it.text()).as_deref() == Some(file);
            let lists_it = |index: &Node| index["resources"].items().iter().any(is_it);
            if !layout::index(tree, folder).is_some_and(lists_it) {
                continue;
            }
            let resources = draft.index_of(folder)?;
            let listed = draft.get(&resources)?;
            let entry = resources.clone().item(listed.items().iter().position(is_it)?);
            comment = comment.or(draft.comment_on(&entry));
            match listed.items() {
                [_] => {
                    draft.set_comment(&entry, None);
                    draft.set(&resources, &list([]))?
                }
                _ => draft.remove(&entry)?,
            }
        }
        draft.delete(file);
        Some(comment)
    }
}
