//! What flows through a pipe, or lies in a file, and what applying it does.

use std::rc::Rc;

use groundup_catalogue::defaulted;
use groundup_manifest::{Dialect, Node, Object, Origin, parse};

use super::shell::Shell;
use crate::secrets::public_keys;
use crate::{Effect, Release};

/// Stands for each value of a Secret.
pub(super) const HIDDEN: &str = "${secret}";

pub(super) type Stream = Vec<Piece>;

/// A part of a command's output.
#[derive(Clone)]
pub(super) enum Piece {
    /// Text, and where it starts. Unless it `keeps_lines`, all of it is placed there.
    Text {
        text: Rc<str>,
        origin: Origin,
        keeps_lines: bool,
    },
    /// A file of the repository, or the manifests of a folder or a kustomization.
    Path(String),
    Url(String),
    Objects(Rc<[Object]>),
    /// The render of a chart.
    Chart(Rc<Release>),
    Unknown,
}

impl Piece {
    /// Text whose lines are those of a file, from `start` on.
    pub(super) fn lines(text: &str, start: &Origin) -> Self {
        Self::Text { text: text.into(), origin: start.clone(), keeps_lines: true }
    }

    /// Text that the command at `origin` prints.
    pub(super) fn printed(text: &str, origin: &Origin) -> Self {
        Self::Text { text: text.into(), origin: origin.clone(), keeps_lines: false }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text { text, .. } => Some(text),
            _ => None,
        }
    }
}

impl Shell<'_> {
    /// The text of `stream`, if all of it is known.
    pub(super) fn text_of(&mut self, stream: &[Piece]) -> Option<String> {
        let (tree, mut whole) = (self.tree, String::new());
        for piece in stream {
            let text = match piece {
                Piece::Path(name) => tree.file(name)?.text().ok()?,
                other => other.text()?,
            };
            self.spend_on(text).then(|| whole.push_str(text))?;
        }
        Some(whole)
    }

    /// The documents of `stream`, if all of it is text.
    pub(super) fn documents_of(&mut self, stream: &[Piece]) -> Option<Vec<Node>> {
        let text = self.text_of(stream)?;
        if let [Piece::Text { origin, keeps_lines: true, .. }] = stream {
            return parse(&text, origin, Dialect::Kubectl).ok();
        }
        let mut documents = parse(&text, &self.at, Dialect::Kubectl).ok()?;
        documents.iter_mut().for_each(|document| document.relocate(&|_| self.at.clone()));
        Some(documents)
    }

    /// Writes `stream` to the cluster. Objects that name no namespace go to `namespace`.
    pub(super) fn apply(&mut self, stream: &[Piece], namespace: Option<&str>) {
        // A file may be put together from lines, while each heredoc is whole.
        let belong_together = |a: &Piece, b: &Piece| {
            a.text().is_some() && b.text().is_some_and(|text| !text.starts_with("---"))
        };
        for pieces in stream.chunk_by(belong_together) {
            match &pieces[0] {
                Piece::Path(path) => self.record(Effect::Apply {
                    path: path.clone(),
                    namespace: namespace.map(String::from),
                }),
                Piece::Url(url) => self.record(Effect::ApplyUrl(without_credentials(url))),
                Piece::Objects(objects) => self.create(objects.to_vec(), namespace),
                Piece::Chart(release) => {
                    let mut release = Release::clone(release);
                    if let (Some(namespace), "default") = (namespace, &*release.namespace) {
                        release.namespace = namespace.into();
                    }
                    self.record(Effect::Install(release.into()));
                }
                Piece::Text { .. } => match self.documents_of(pieces) {
                    Some(documents) => self.create_all(&documents, namespace),
                    None => self.lose_track(),
                },
                Piece::Unknown => self.lose_track(),
            }
        }
    }

    /// Writes the objects of `documents`, and of the lists among them.
    pub(super) fn create_all(&mut self, documents: &[Node], namespace: Option<&str>) {
        let read = groundup_kustomize::objects(documents);
        if read.iter().any(Result::is_err) {
            self.lose_track();
        }
        self.create(read.into_iter().flatten().collect(), namespace);
    }

    pub(super) fn create(&mut self, objects: Vec<Object>, namespace: Option<&str>) {
        let placed = |object: Object| match namespace.filter(|_| !object.is("", "Namespace")) {
            Some(namespace) => defaulted(object, namespace),
            None => object,
        };
        if !objects.is_empty() && self.spend(objects.len()) {
            objects.iter().for_each(|object| self.program.secrets.add_those_of(object));
            let objects = objects.into_iter().map(without_values).map(placed);
            self.record(Effect::Create(objects.collect()));
        }
    }
}

/// A Secret keeps its keys, and only the values that are public.
fn without_values(mut object: Object) -> Object {
    if object.kind() == "Secret" {
        let mut take = |field| object.as_mapping_mut().and_then(|fields| fields.remove(field));
        for (data, is_plain) in [(take("data"), false), (take("stringData"), true)] {
            for (key, value) in data.iter().flat_map(Node::entries) {
                let text = match is_plain && public_keys(&object).contains(&key) {
                    true => without_credentials(value.text()),
                    false => HIDDEN.into(),
                };
                object.set(&["stringData", key], Node::string(text, &value.origin));
            }
        }
    }
    object
}

/// `url` without the user and password of an HTTP address.
pub(super) fn without_credentials(url: &str) -> String {
    match url.split_once("://") {
        Some((scheme @ ("http" | "https"), rest)) => {
            let host = rest.split('/').next().unwrap_or_default();
            format!("{scheme}://{}", &rest[host.rfind('@').map_or(0, |at| at + 1)..])
        }
        _ => url.into(),
    }
}
