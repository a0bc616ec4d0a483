//! The spec of an ArtifactGenerator.

use groundup_manifest::{Node, Object};

use super::references::SourceRef;

pub(crate) struct ArtifactGenerator {
    /// Each source, with its alias.
    pub sources: Vec<(String, SourceRef)>,
    pub path_pattern: Node,
    pub artifacts: Vec<Artifact>,
}

pub(crate) struct Artifact {
    pub name: String,
    pub copy: Vec<CopyOperation>,
}

pub(crate) struct CopyOperation {
    pub from: String,
    pub to: String,
    pub strategy: String,
    pub exclude: Node,
}

impl ArtifactGenerator {
    pub(crate) fn parse(object: &Object) -> Self {
        let spec = &object["spec"];
        let source = |entry: &Node| (entry["alias"].text().into(), SourceRef::parse(object, entry));
        let operation = |entry: &Node| CopyOperation {
            from: entry["from"].text().into(),
            to: entry["to"].text().into(),
            strategy: entry["strategy"].exposed_text().into(),
            exclude: entry["exclude"].clone(),
        };
        let artifact = |entry: &Node| Artifact {
            name: entry["name"].text().into(),
            copy: entry["copy"].items().iter().map(operation).collect(),
        };
        Self {
            sources: spec["sources"].items().iter().map(source).collect(),
            path_pattern: spec["pathPattern"].clone(),
            artifacts: spec["artifacts"].items().iter().map(artifact).collect(),
        }
    }

    pub(crate) fn source(&self, alias: &str) -> Option<&SourceRef> {
        self.sources.iter().find(|(own, _)| own == alias).map(|(_, source)| source)
    }
}
