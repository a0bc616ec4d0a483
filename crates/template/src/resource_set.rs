//! The templates of flux-operator's ResourceSets.

use groundup_manifest::secret::Marker;
use groundup_manifest::{Error, Node, Origin};

use crate::budget::Budget;
use crate::source::Source;
use crate::{Failure, engine, unknown, value, yaml};

/// Applies one input to one item of `resources`, which gives one object.
///
/// As in the operator, the item is written out as YAML, rendered, and read again.
pub fn render_resource(resource: &Node, inputs: &Node) -> Result<Vec<Node>, Failure> {
    keeping_marks(resource, inputs, one_object)
}

fn one_object(resource: &Node, inputs: &Node) -> Result<Vec<Node>, Failure> {
    value::pay_for(resource, &mut Budget::default()).map_err(|fault| fault.at(&resource.origin))?;
    let first = render(&yaml::emit(resource), inputs)?.into_iter().next();
    let object = first.unwrap_or_else(|| Node::null(&resource.origin));
    require_kind(&object)?;
    Ok(vec![object])
}

/// Applies one input to the string `resourcesTemplate`.
///
/// As in the operator, lists are unpacked, and what has no name or `apiVersion` is dropped.
pub fn render_resources_template(template: &Node, inputs: &Node) -> Result<Vec<Node>, Failure> {
    keeping_marks(template, inputs, all_objects)
}

fn all_objects(template: &Node, inputs: &Node) -> Result<Vec<Node>, Failure> {
    let mut objects = Vec::new();
    for document in render(&Source::of_string(template), inputs)? {
        require_kind(&document)?;
        if let Some(items) = document["items"].as_sequence() {
            objects.extend_from_slice(items);
        } else if is_applicable(&document) {
            objects.push(document);
        }
    }
    Ok(objects)
}

/// Renders with the values of Secrets, since a template may test them, and marks them in the result.
fn keeping_marks(
    template: &Node,
    inputs: &Node,
    render: fn(&Node, &Node) -> Result<Vec<Node>, Failure>,
) -> Result<Vec<Node>, Failure> {
    let witness = render(template, inputs);
    if !template.has_marks() && !inputs.has_marks() {
        return witness;
    }
    let marker = Marker::new([], &[template, inputs]);
    let hidden = |error: Error| Error::new(&error.origin, marker.text(&error.message));
    match (render(&template.exposed(), &inputs.exposed()), witness) {
        (Ok(objects), witness) => {
            let [objects, witness] = [objects, witness.unwrap_or_default()]
                .map(|objects| Node::sequence(objects, &template.origin));
            Ok(marker.node_like(&objects, &witness).items().to_vec())
        }
        (Err(_), Err(failure)) => Err(failure),
        (Err(Failure::Invalid(error)), Ok(_)) => Err(Failure::Invalid(hidden(error))),
        (Err(Failure::Unsupported(error)), Ok(_)) => Err(Failure::Unsupported(hidden(error))),
    }
}

fn require_kind(document: &Node) -> Result<(), Failure> {
    match document["kind"].non_empty() {
        Some(_) => Ok(()),
        None => Err(Failure::Invalid(Error::new(&document.origin, "the object has no `kind`"))),
    }
}

fn is_applicable(document: &Node) -> bool {
    let api_version = document["apiVersion"].text();
    let configures_kustomize = api_version.starts_with("kustomize.config.k8s.io/")
        && document["kind"].text().eq_ignore_ascii_case("kustomization");
    !api_version.is_empty()
        && document.at("metadata.name").non_empty().is_some()
        && !configures_kustomize
}

fn render(source: &Source, inputs: &Node) -> Result<Vec<Node>, Failure> {
    let nothing = Node::empty_mapping(&Origin::default());
    let inputs = if inputs.is_null() { &nothing } else { inputs };
    let dialect = engine::Dialect::ResourceSet {
        inputs: value::from_node(inputs).map_err(|fault| fault.at(&inputs.origin))?,
    };
    let output = engine::render(source, &dialect, &nothing, &|_| None).map_err(|failure| {
        let is_about_a_value = |error: &Error| {
            !["bad template", "map has no entry"].iter().any(|s| error.message.starts_with(s))
        };
        let has_unknown = inputs.find(&|node| unknown::is_in(node.text())).is_some();
        match failure {
            // An unknown value is a string here, and may be of any type on the cluster.
            Failure::Invalid(error) if has_unknown && is_about_a_value(&error) => {
                Failure::Unsupported(error)
            }
            failure => failure,
        }
    })?;
    output.documents().map_err(|(error, line)| match unknown::is_in(line) {
        // `[${NAME}]` is bad YAML only until the variable is replaced.
        true => Failure::Unsupported(error),
        false => Failure::Invalid(error),
    })
}
