//! The cluster generator: a set of parameters for each cluster that Argo CD knows.

use groundup_manifest::{Node, Object};
use groundup_needs::selects;
use groundup_template::{Failure, dns_name};

use super::generation::{Generation, Parameters, unsupported};
use crate::kinds::is_cluster_secret;
use crate::load::destinations::{OWN_NAME, OWN_SERVER, Registered};
use crate::load::loaded::LoadedUnit;
use crate::spec::ClusterGenerator;

const NO_CLUSTER: &str = "no cluster Secret in the repository has these labels";

pub(super) fn cluster_parameters(
    generation: &Generation,
    settings: &ClusterGenerator,
) -> Parameters {
    let (selector, at) = (&settings.selector, &settings.origin);
    let mut clusters: Vec<Registered> =
        cluster_secrets(generation).iter().map(Registered::of).collect();
    let has_its_own = clusters.iter().any(Registered::is_own);
    clusters.retain(|cluster| selects(selector, &cluster.metadata["labels"]));
    let selects_all = selector.leaves().all(Node::is_null);
    if selects_all && !clusters.iter().any(Registered::is_own) {
        let (name, server, metadata) = (OWN_NAME.into(), OWN_SERVER.into(), Node::null(at));
        clusters.push(Registered { name, server, project: String::new(), metadata });
    }
    if clusters.is_empty() {
        clusters.push(stand_in(generation, selector, !has_its_own)?);
    }
    let parameters = clusters.iter().map(|cluster| {
        let texts = [
            ("name", &cluster.name),
            ("nameNormalized", &dns_name(&cluster.name)),
            ("server", &cluster.server),
            ("project", &cluster.project),
        ];
        let mut parameters =
            Node::mapping(texts.map(|(key, text)| (key, Node::string(text, at))), at);
        for key in ["labels", "annotations"] {
            parameters.set(
                &["metadata", key],
                cluster.metadata.get(key).cloned().unwrap_or(Node::empty_mapping(at)),
            );
        }
        parameters
    });
    Ok(match settings.flat_list {
        true => vec![Node::mapping([("clusters", Node::sequence(parameters, at))], at)],
        false => parameters.collect(),
    })
}

/// Stands for a cluster that is registered from outside. If it `may_be_own`, it is taken to be
/// the one where Argo CD runs.
fn stand_in(
    generation: &Generation,
    selector: &Node,
    may_be_own: bool,
) -> Result<Registered, Failure> {
    if generation.spec.reads_cluster_metadata {
        return Err(unsupported(&selector.origin, NO_CLUSTER.into()));
    }
    generation.unmatched_selector.set(Some(selector.origin.clone()));
    let server = if may_be_own { OWN_SERVER } else { "${cluster}" }.into();
    Ok(Registered {
        name: "${cluster}".into(),
        server,
        project: String::new(),
        metadata: Node::null(&selector.origin),
    })
}

/// Those that are applied, or that an operator makes. Failing that, those in any file.
fn cluster_secrets(generation: &Generation) -> Vec<Object> {
    let loader = generation.loader;
    let applied = loader.units.iter().flat_map(LoadedUnit::objects).chain(&loader.by_hand);
    let made = |object: &Object| {
        loader.repository.catalogue.products(object).into_iter().chain([object.clone()])
    };
    let mut secrets: Vec<Object> = applied.flat_map(made).filter(is_cluster_secret).collect();
    if secrets.is_empty() {
        let is_ours = |secret: &&Object| {
            secret.origin.file().is_some_and(|file| loader.start.site().owns(file))
        };
        secrets.extend(loader.start.scan.cluster_secrets.iter().filter(is_ours).cloned());
    }
    secrets
}
