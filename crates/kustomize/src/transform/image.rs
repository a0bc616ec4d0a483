//! Changing the name, tag or digest of images.

use groundup_manifest::{Error, Node};

use super::scalar_text;
use crate::edit::{self, Edit};
use crate::field_spec::FieldSpec;
use crate::pattern::Pattern;
use crate::set::Set;

struct Change<'a> {
    entry: &'a Node,
    name: Pattern,
}

/// Applies one entry of `images` to containers at any depth, and to `fields`.
pub(crate) fn image(entry: &Node, fields: &[FieldSpec], set: &mut Set) -> Result<(), Error> {
    if entry["name"].text().is_empty() {
        return Ok(());
    }
    let change = Change { entry, name: Pattern::whole(&entry["name"])? };
    set.edit_each(|resource| {
        let object = &mut resource.object;
        if object.kind() == "CustomResourceDefinition" {
            return Ok(());
        }
        if let Some(new) = change.containers_below(object)? {
            object.0 = new;
        }
        fields.iter().try_for_each(|field| field.update(object, None, &mut |it| change.image(it)))
    });
    Ok(())
}

impl Change<'_> {
    fn containers_below(&self, node: &Node) -> Edit {
        edit::children(node, |key, child| {
            let deeper = self.containers_below(child)?;
            if !matches!(key, "containers" | "initContainers") || child.as_sequence().is_none() {
                return Ok(deeper);
            }
            let list = deeper.as_ref().unwrap_or(child);
            Ok(edit::children(list, |_, container| self.container(container))?.or(deeper))
        })
    }

    fn container(&self, container: &Node) -> Edit {
        edit::children(container, |key, value| match key {
            "image" => self.image(value),
            _ => Ok(None),
        })
    }

    fn image(&self, node: &Node) -> Edit {
        let image = scalar_text(node)?;
        if !self.matches(image) {
            return Ok(None);
        }
        let (name, tag, digest) = split(image);
        let field = |key| self.entry[key].text();
        let (tag, digest) = match (field("newTag"), field("digest"), field("tagSuffix")) {
            ("", "", "") => (tag.to_owned(), digest),
            ("", "", suffix) => (format!("{tag}{suffix}"), ""),
            (tag, digest, _) => (tag.to_owned(), digest),
        };
        let mut new = self.entry["newName"].non_empty().unwrap_or(name).to_owned();
        for (mark, part) in [(":", tag.as_str()), ("@", digest)] {
            if !part.is_empty() {
                new.extend([mark, part]);
            }
        }
        Ok(Some(Node::string(new, self.entry["newName"].origin.or(&self.entry.origin))))
    }

    /// The pattern may leave out the digest, or the tag and digest, if they are well formed.
    fn matches(&self, image: &str) -> bool {
        let before = |text: &'_ str, mark: &str| {
            let (start, rest) = text.rsplit_once(mark)?;
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.{}-".contains(c);
            rest.chars().all(is_plain).then_some(start.len())
        };
        let tagged = &image[..before(image, "@sha256:").unwrap_or(image.len())];
        let bare = &tagged[..before(tagged, ":").unwrap_or(tagged.len())];
        [bare, tagged, image].iter().any(|name| self.name.matches(name))
    }
}

/// The name, tag and digest. A colon before the first slash belongs to the registry's port.
fn split(image: &str) -> (&str, &str, &str) {
    let (tagged, digest) = image.split_once('@').unwrap_or((image, ""));
    let path = tagged.find('/').unwrap_or(0);
    match tagged[path..].split_once(':') {
        Some((repository, tag)) => (&tagged[..path + repository.len()], tag, digest),
        None => (tagged, "", digest),
    }
}
