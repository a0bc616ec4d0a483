//! `loop`, and the `with_` keywords.

use groundup_manifest::Node;

use super::Play;
use crate::pattern::fitting;
use crate::scripts::files::in_checkout;
use crate::scripts::shell::unknown;

impl Play<'_, '_> {
    /// What a task loops over. One that does not loop has one item, which is none.
    pub(super) fn items(&mut self, task: &Node) -> Vec<Option<Node>> {
        let is_loop = |(key, _): &(&str, &Node)| *key == "loop" || key.starts_with("with_");
        let Some((sort, list)) = task.entries().find(is_loop) else { return vec![None] };
        let list = self.render(list);
        let items: Option<Vec<Node>> = match sort {
            "loop" | "with_list" => list.as_sequence().map(Vec::from),
            "with_items" => list.as_sequence().map(|items| {
                items
                    .iter()
                    .flat_map(|it| it.as_sequence().unwrap_or(std::slice::from_ref(it)))
                    .cloned()
                    .collect()
            }),
            "with_dict" => list.as_mapping().map(|_| {
                let pair = |(key, value): (&str, &Node)| {
                    Node::mapping(
                        [("key", Node::string(key, &value.origin)), ("value", value.clone())],
                        &value.origin,
                    )
                };
                list.entries().map(pair).collect()
            }),
            "with_fileglob" => {
                let patterns: Vec<String> =
                    list.leaves().filter_map(|it| self.find(it, "files")).collect();
                let files = patterns.iter().flat_map(|pattern| fitting(self.shell.tree, pattern));
                Some(files.map(|file| Node::string(in_checkout(&file), &list.origin)).collect())
            }
            _ => None,
        };
        let items = items.unwrap_or_else(|| vec![Node::string(unknown("item"), &list.origin)]);
        items.into_iter().map(Some).collect()
    }
}
