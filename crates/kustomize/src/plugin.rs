//! `generators`, `transformers` and `validators`. The built-in ones are run; no other can be.

use groundup_manifest::{Dialect, Node, Object, parse_embedded};
use groundup_model::{Obstacle, Part};

use crate::context::{Context, Host};
use crate::field_spec::FieldSpec;
use crate::finish::hash;
use crate::set::{Gap, Set};
use crate::shape::{BUILTIN, Decoder};
use crate::transform::{self, Affix, Namespace};
use crate::{Call, accumulate, fault, generate, patch};

pub(crate) fn generate(context: &Context, entries: &[Node], set: &mut Set) {
    for plugin in load(context, entries, set) {
        let call = Call::new(context, &plugin);
        if let Some(generated) = context.extension.and_then(|it| it.plugin(call)) {
            generated.add_to(set);
            continue;
        }
        let result = builtin(context, &plugin).and_then(|it| run_generator(context, it, set));
        result.unwrap_or_else(|gap| set.skip_objects(gap));
    }
}

pub(crate) fn transform(context: &Context, entries: &[Node], set: &mut Set) {
    for plugin in load(context, entries, set) {
        let result = builtin(context, &plugin).and_then(|it| run_transformer(context, &it, set));
        result.unwrap_or_else(|gap| set.skip_edits(gap));
    }
}

/// Validators change nothing, so all that matters is whether they could run.
pub(crate) fn validate(context: &Context, entries: &[Node], set: &mut Set) {
    for plugin in load(context, entries, set) {
        if let Err(gap) = builtin(context, &plugin) {
            set.skip_objects(gap);
        }
    }
}

/// What comes of asking kustomize to render a Helm chart.
pub(crate) fn chart(context: &Context, name: &str, entry: &Node) -> Gap {
    match context.host {
        Host::Flux { .. } => {
            fault(entry, format!("Flux builds without Helm, so chart `{name}` is refused")).into()
        }
        Host::Kustomize => Gap::unseen(Part::chart(name), Obstacle::ChartGenerator, entry),
    }
}

/// The configurations that `entries` hold or name, the inline ones first.
fn load(context: &Context, entries: &[Node], set: &mut Set) -> Vec<Object> {
    let mut plugins = Set::default();
    let mut paths = Vec::new();
    for entry in entries {
        match inline_documents(entry) {
            Some(documents) => plugins.add_documents(&documents),
            None => paths.push(entry),
        }
    }
    accumulate::add_resources(context, paths, &mut plugins);
    let objects = plugins.resources.drain(..).map(|resource| resource.object).collect();
    if plugins.is_incomplete() {
        set.doubt_all();
    }
    set.absorb_gaps(plugins);
    objects
}

/// The documents of an entry that is YAML and not a path.
pub(crate) fn inline_documents(entry: &Node) -> Option<Vec<Node>> {
    if entry.as_mapping().is_some() {
        // Flux's older APIs hold a patch as a tree.
        return Some(vec![entry.clone()]);
    }
    let documents = parse_embedded(entry, Dialect::Kustomize).ok()?;
    documents.iter().all(|document| document.as_mapping().is_some()).then_some(documents)
}

/// The decoded configuration of a built-in plugin.
fn builtin(context: &Context, plugin: &Object) -> Result<Node, Gap> {
    let kind = plugin.kind();
    if plugin.api_version() == "builtin" {
        let (config, errors) = BUILTIN.decode(plugin, Decoder::Lenient);
        return errors.into_iter().next().map_or(Ok(config), |error| Err(error.into()));
    }
    Err(match context.host {
        Host::Flux { .. } => {
            fault(plugin, format!("Flux builds without plugins, so {kind} is refused")).into()
        }
        Host::Kustomize => not_run(plugin),
    })
}

fn run_generator(context: &Context, mut config: Node, set: &mut Set) -> Result<(), Gap> {
    let kind = match config["kind"].text() {
        "ConfigMapGenerator" => "ConfigMap",
        "SecretGenerator" => "Secret",
        "HelmChartInflationGenerator" => {
            return Err(chart(context, config["name"].text(), &config));
        }
        "IAMPolicyGenerator" => return Err(not_run(&config)),
        other => return Err(fault(&config, format!("{other} is not a built-in generator")).into()),
    };
    for key in ["name", "namespace"] {
        if config[key].text().is_empty() {
            let fallback = config["metadata"][key].clone();
            config.set(&[key], fallback);
        }
    }
    generate::generate(context, kind, &config, &Node::null(&config.origin), set);
    Ok(())
}

fn run_transformer(context: &Context, config: &Node, set: &mut Set) -> Result<(), Gap> {
    let fields = &FieldSpec::list(&config["fieldSpecs"]);
    let mut affix = |affix, key| {
        let specs = config.get("fieldSpecs");
        let specs = specs.ok_or_else(|| fault(config, "the transformer needs `fieldSpecs`"));
        specs.map(|_| transform::affix(affix, &config[key], fields, set))
    };
    match config["kind"].text() {
        "PrefixTransformer" => affix(Affix::Prefix, "prefix")?,
        "SuffixTransformer" => affix(Affix::Suffix, "suffix")?,
        "PrefixSuffixTransformer" => {
            affix(Affix::Prefix, "prefix")?;
            affix(Affix::Suffix, "suffix")?;
        }
        "NamespaceTransformer" => Namespace::configured(config)?.apply(fields, set),
        "LabelTransformer" => transform::pairs(&config["labels"], fields, set),
        "AnnotationsTransformer" => transform::pairs(&config["annotations"], fields, set),
        "ImageTagTransformer" => transform::image(&config["imageTag"], fields, set)?,
        "ReplicaCountTransformer" => transform::replicas(&config["replica"], fields, set),
        "ReplacementTransformer" => transform::replacements(context, &config["replacements"], set),
        "HashTransformer" => hash::append_to_names(set),
        "PatchTransformer" => patch::any(context, config, set)?,
        "PatchJson6902Transformer" => patch::json_6902(context, config, &config["jsonOp"], set)?,
        "PatchStrategicMergeTransformer" => {
            let entries = config["paths"].items().iter().chain(config.get("patches"));
            patch::strategic_merge(context, entries, config, set);
        }
        "ValueAddTransformer" => return Err(not_run(config)),
        other => return Err(fault(config, format!("{other} is not a built-in transformer")).into()),
    }
    Ok(())
}

fn not_run(plugin: &Node) -> Gap {
    Gap::unseen(Part::Plugin(plugin["kind"].text().into()), Obstacle::Plugin, plugin)
}
