//! The fields of kustomize's own files, and a check that reads them as Go's decoders do.

use groundup_manifest::{Error, Node, ScalarKind, Value};

use self::Shape::{Any, Bool, Int, List, Record, Text, TextMap};
use crate::fault;

pub(crate) enum Shape {
    Any,
    Bool,
    Int,
    Text,
    TextMap,
    List(&'static Shape),
    /// Its fields come in groups, so that records can share them.
    Record(&'static [Fields]),
}

type Fields = &'static [(&'static str, Shape)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Decoder {
    /// Refuses unknown fields, and a number or boolean in place of text.
    Strict,
    /// Drops unknown fields, and turns numbers and booleans into text.
    Lenient,
}

pub(crate) const KUSTOMIZATION: Shape = Record(&[&[
    ("apiVersion", Text),
    ("kind", Text),
    ("metadata", METADATA),
    ("resources", TEXTS),
    ("bases", TEXTS),
    ("components", TEXTS),
    ("crds", TEXTS),
    ("openapi", TextMap),
    ("configurations", TEXTS),
    ("configMapGenerator", List(&Record(&[NAME, GENERATOR]))),
    ("secretGenerator", List(&Record(&[NAME, GENERATOR, &[("type", Text)]]))),
    ("generatorOptions", GENERATOR_OPTIONS),
    ("generators", TEXTS),
    ("helmGlobals", Any),
    ("helmCharts", List(&Any)),
    ("helmChartInflationGenerator", List(&Any)),
    ("patchesStrategicMerge", TEXTS),
    ("patches", List(&Record(&[PATCH]))),
    ("namespace", Text),
    ("namePrefix", Text),
    ("nameSuffix", Text),
    ("labels", List(&LABELS)),
    ("commonLabels", TextMap),
    ("commonAnnotations", TextMap),
    ("patchesJson6902", List(&Record(&[PATCH]))),
    ("replicas", List(&REPLICAS)),
    ("images", List(&IMAGE)),
    ("imageTags", List(&IMAGE)),
    ("replacements", List(&REPLACEMENT)),
    ("transformers", TEXTS),
    ("validators", TEXTS),
    ("vars", List(&VAR)),
    ("sortOptions", SORT_OPTIONS),
    ("buildMetadata", TEXTS),
]]);

/// A file named under `configurations`.
pub(crate) const CONFIGURATION: Shape = Record(&[&[
    ("namePrefix", FIELD_SPECS),
    ("nameSuffix", FIELD_SPECS),
    ("namespace", FIELD_SPECS),
    ("commonLabels", FIELD_SPECS),
    ("labels", FIELD_SPECS),
    ("templateLabels", FIELD_SPECS),
    ("commonAnnotations", FIELD_SPECS),
    ("varReference", FIELD_SPECS),
    ("images", FIELD_SPECS),
    ("replicas", FIELD_SPECS),
    ("nameReference", List(&Record(&[GVK, &[("fieldSpecs", FIELD_SPECS)]]))),
]]);

/// The fields of all built-in generators and transformers together.
pub(crate) const BUILTIN: Shape = Record(&[
    NAME,
    GENERATOR,
    &[
        ("kind", Text),
        ("metadata", METADATA),
        ("type", Text),
        ("fieldSpecs", FIELD_SPECS),
        ("prefix", Text),
        ("suffix", Text),
        ("labels", TextMap),
        ("annotations", TextMap),
        ("unsetOnly", Bool),
        ("setRoleBindingSubjects", Text),
        ("imageTag", IMAGE),
        ("replica", REPLICAS),
        ("replacements", List(&REPLACEMENT)),
        ("path", Text),
        ("paths", TEXTS),
        ("patch", Text),
        ("patches", Text),
        ("jsonOp", Text),
        ("target", SELECTOR),
        ("options", Record(&[GENERATOR_OPTION_FIELDS, PATCH_OPTIONS])),
    ],
]);

pub(crate) const REPLACEMENT: Shape = Record(&[&[
    ("path", Text),
    ("sourceValue", Text),
    ("source", Record(&[GVK, NAME, &[("fieldPath", Text), ("options", FIELD_OPTIONS)]])),
    ("targets", List(&REPLACEMENT_TARGET)),
]]);

const TEXTS: Shape = List(&Text);
const GVK: Fields = &[("group", Text), ("version", Text), ("kind", Text)];
const NAME: Fields = &[("name", Text), ("namespace", Text)];
const METADATA: Shape = Record(&[NAME, &[("labels", TextMap), ("annotations", TextMap)]]);
const SELECTOR: Shape =
    Record(&[GVK, NAME, &[("labelSelector", Text), ("annotationSelector", Text)]]);
const FIELD_SPECS: Shape = List(&Record(&[GVK, &[("path", Text), ("create", Bool)]]));
const GENERATOR: Fields = &[
    ("behavior", Text),
    ("literals", TEXTS),
    ("files", TEXTS),
    ("envs", TEXTS),
    ("env", Text),
    ("options", GENERATOR_OPTIONS),
];
const GENERATOR_OPTIONS: Shape = Record(&[GENERATOR_OPTION_FIELDS]);
const GENERATOR_OPTION_FIELDS: Fields = &[
    ("labels", TextMap),
    ("annotations", TextMap),
    ("disableNameSuffixHash", Bool),
    ("immutable", Bool),
];
const PATCH: Fields =
    &[("path", Text), ("patch", Text), ("target", SELECTOR), ("options", Record(&[PATCH_OPTIONS]))];
const PATCH_OPTIONS: Fields = &[("allowNameChange", Bool), ("allowKindChange", Bool)];
const LABELS: Shape = Record(&[&[
    ("pairs", TextMap),
    ("includeSelectors", Bool),
    ("includeTemplates", Bool),
    ("fields", FIELD_SPECS),
]]);
const REPLICAS: Shape = Record(&[&[("name", Text), ("count", Int)]]);
const IMAGE: Shape = Record(&[&[
    ("name", Text),
    ("newName", Text),
    ("newTag", Text),
    ("tagSuffix", Text),
    ("digest", Text),
]]);
const REPLACEMENT_TARGET: Shape = Record(&[&[
    ("select", SELECTOR),
    ("reject", List(&SELECTOR)),
    ("fieldPaths", TEXTS),
    ("options", FIELD_OPTIONS),
]]);
const FIELD_OPTIONS: Shape =
    Record(&[&[("delimiter", Text), ("index", Int), ("encoding", Text), ("create", Bool)]]);
const VAR: Shape = Record(&[&[
    ("name", Text),
    ("objref", Record(&[GVK, NAME, &[("apiVersion", Text)]])),
    ("fieldref", Record(&[&[("fieldPath", Text)]])),
]]);
const SORT_OPTIONS: Shape = Record(&[&[
    ("order", Text),
    ("legacySortOptions", Record(&[&[("orderFirst", TEXTS), ("orderLast", TEXTS)]])),
]]);

impl Shape {
    /// `node` with its field names in their proper case, and without what does not fit.
    pub(crate) fn decode(&self, node: &Node, decoder: Decoder) -> (Node, Vec<Error>) {
        let mut errors = Vec::new();
        let decoded = self.fit(node, "the document", decoder, &mut errors);
        (decoded.unwrap_or_else(|| Node::null(&node.origin)), errors)
    }

    fn fit(
        &self,
        node: &Node,
        name: &str,
        decoder: Decoder,
        errors: &mut Vec<Error>,
    ) -> Option<Node> {
        let kind = node.as_scalar().map(|scalar| scalar.kind);
        match (self, &node.value, kind) {
            (Any, ..)
            | (.., Some(ScalarKind::Null))
            | (Bool, _, Some(ScalarKind::Bool))
            | (Int, _, Some(ScalarKind::Int))
            | (Text, _, Some(ScalarKind::String)) => Some(node.clone()),
            (Text, Value::Scalar(_), _) if decoder == Decoder::Lenient => {
                let json = node.to_json();
                let text = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
                Some(Node::string(text, &node.origin))
            }
            (List(shape), Value::Sequence(items), _) => {
                let items = items.iter().filter_map(|item| shape.fit(item, name, decoder, errors));
                Some(Node::sequence(items, &node.origin))
            }
            (TextMap, Value::Mapping(map), _) => {
                let entries = map.iter().filter_map(|(key, value)| {
                    let value = Text.fit(value, key, decoder, errors)?;
                    Some((key, Node::string(value.text(), &value.origin)))
                });
                Some(Node::mapping(entries, &node.origin))
            }
            (Record(groups), Value::Mapping(map), _) => {
                let entries = map.iter().filter_map(|(key, value)| {
                    let mut fields = groups.iter().flat_map(|fields| fields.iter());
                    let field = fields.rfind(|(name, _)| name.eq_ignore_ascii_case(key));
                    if field.is_none() && decoder == Decoder::Strict {
                        errors.push(fault(value, format!("unknown field `{key}`")));
                    }
                    let (name, shape) = field?;
                    Some((*name, shape.fit(value, name, decoder, errors)?))
                });
                Some(Node::mapping(entries, &node.origin))
            }
            _ => {
                errors.push(fault(node, format!("{name}: expected {}", self.description())));
                None
            }
        }
    }

    fn description(&self) -> &'static str {
        match self {
            Bool => "true or false",
            Int => "a whole number",
            Text => "a string",
            List(_) => "a list",
            Any | TextMap | Record(_) => "a map",
        }
    }
}
