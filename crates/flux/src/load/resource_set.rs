//! ResourceSet: templates, rendered once for each input.

use groundup_kustomize::add_common_metadata;
use groundup_manifest::secret::same;
use groundup_manifest::{Error, Node, Object};
use groundup_model::{Part, Unseen};
use groundup_needs::selects;
use groundup_template::{Failure, render_resource, render_resources_template};
use rustc_hash::FxHashSet;

use super::loaded::Loaded;
use super::loader::Loader;
use crate::kinds::OPERATOR;
use crate::spec::{KindSpec, ProviderRef, ResourceSet, ResourceSetStep};

const PROVIDER: &str = "ResourceSetInputProvider";
/// The operator's own limit.
const MAX_PERMUTATIONS: usize = 10_000;

/// The providers of `inputsFrom`, or the entry that matches none.
pub(super) fn providers<'a>(
    loaded: &'a Loaded,
    set: &Object,
    spec: &'a ResourceSet,
) -> Result<Vec<&'a Object>, &'a ProviderRef> {
    let mut providers = Vec::new();
    for reference in &spec.inputs_from {
        let named = loaded.of_kind(OPERATOR, PROVIDER).filter(|provider| {
            same(provider.namespace(), set.namespace())
                && match reference.name.non_empty() {
                    Some(name) => same(provider.name(), name),
                    None => selects(&reference.selector, provider.at("metadata.labels")),
                }
        });
        let known = providers.len();
        providers.extend(named);
        if providers.len() == known {
            return Err(reference);
        }
    }
    Ok(providers)
}

pub(super) fn render_resource_set(loader: &mut Loader, index: usize) {
    let set = loader.loaded.units[index].object.clone();
    let KindSpec::ResourceSet(spec) = loader.loaded.units[index].spec.kind.clone() else { return };
    let (inputs, mut gaps) = inputs(&loader.loaded, &set, &spec);
    let unit = &mut loader.loaded.units[index];

    let mut seen = FxHashSet::default();
    let mut sets = Vec::new();
    for step in &spec.steps {
        let mut objects = Vec::new();
        let census = &loader.census;
        for rendered in renders(step, &inputs).take_while(|_| census.excess().is_none()) {
            // A render takes time and memory even if it gives no object.
            census.add_objects(rendered.as_ref().map_or(0, Vec::len).max(1));
            match rendered {
                Ok(documents) => objects.extend(documents.into_iter().map(Object)),
                Err(Failure::Invalid(error)) => unit.faults.push(error),
                Err(Failure::Unsupported(error)) => gaps.push(error),
            }
        }
        let disabled = |object: &Object| {
            object.annotation("fluxcd.controlplane.io/reconcile") == Some("disabled")
        };
        objects.retain(|object| !disabled(object) && seen.insert(object.id()));
        add_common_metadata(&mut objects, &unit.spec.common_metadata);
        sets.push(objects);
    }
    if let Some(gap) = gaps.into_iter().next() {
        unit.record_unseen(Unseen::failed(Part::SomeObjects.of(set.id()), gap), "", true);
    }
    loader.finish(index, sets);
}

fn renders<'a>(
    step: &'a ResourceSetStep,
    inputs: &'a [Node],
) -> impl Iterator<Item = Result<Vec<Node>, Failure>> {
    let resources = step.resources.items().iter();
    let listed =
        resources.flat_map(|resource| inputs.iter().map(|input| render_resource(resource, input)));
    let template = step.template.iter();
    listed.chain(
        template.flat_map(|text| inputs.iter().map(|input| render_resources_template(text, input))),
    )
}

/// The inputs that can be computed offline, and why there may be others.
fn inputs(loaded: &Loaded, set: &Object, spec: &ResourceSet) -> (Vec<Node>, Vec<Error>) {
    if spec.inputs.items().is_empty() && spec.inputs_from.is_empty() {
        return (vec![Node::empty_mapping(&spec.origin)], Vec::new());
    }
    let mut gaps = Vec::new();
    let mut lists = vec![(set, spec.inputs.items().to_vec())];
    match providers(loaded, set, spec) {
        Err(reference) => {
            gaps.push(Error::new(&reference.origin, "an input provider is not declared"))
        }
        Ok(providers) => {
            for provider in providers {
                match provider.at("spec.type") {
                    kind if kind.exposed_text() == "Static" => {
                        lists.push((provider, vec![provider.at("spec.defaultValues").clone()]))
                    }
                    kind => gaps.push(Error::new(
                        &kind.origin,
                        format!("its inputs come from a {} provider", kind.text()),
                    )),
                }
            }
        }
    }
    let lists =
        lists.into_iter().filter(|(_, inputs)| !inputs.is_empty()).map(|(provider, inputs)| {
            (
                provider,
                inputs.into_iter().map(|input| with_built_ins(input, provider)).collect::<Vec<_>>(),
            )
        });
    if !spec.permutes {
        return (lists.flat_map(|(_, inputs)| inputs).collect(), gaps);
    }
    let unit = Node::mapping([("id", Node::string("${id}", &spec.origin))], &spec.origin);
    let permutations = lists.fold(vec![unit], |so_far, (provider, inputs)| {
        let key = normalized(provider.name());
        let pairs =
            so_far.iter().flat_map(|base| inputs.iter().map(move |input| (base.clone(), input)));
        let extend = |(mut base, input): (Node, &Node)| {
            base.set(&[&key], input.clone());
            base
        };
        pairs.take(MAX_PERMUTATIONS).map(extend).collect()
    });
    (if gaps.is_empty() { permutations } else { Vec::new() }, gaps)
}

fn with_built_ins(mut input: Node, provider: &Object) -> Node {
    let text = |text| Node::string(text, provider.place());
    if input.get("id").is_none() {
        input.set(&["id"], text("${id}"));
    }
    let fields = [
        ("apiVersion", text(provider.api_version())),
        ("kind", text(provider.kind())),
        ("name", text(provider.name())),
        ("namespace", text(provider.namespace())),
    ];
    input.set(&["provider"], Node::mapping(fields, provider.place()));
    input
}

fn normalized(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}
