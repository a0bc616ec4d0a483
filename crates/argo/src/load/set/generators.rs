//! The parameters that generators give. For plain templates they are flat, with dotted keys.

use std::collections::BTreeSet;

use groundup_manifest::{Dialect, Error, Node, Object, parse_embedded};
use groundup_needs::{selects, symbol};
use groundup_template::{Failure, SetSyntax, dns_name};

use super::{Generation, asks_for_clusters};
use crate::load::destinations::{OWN_NAME, OWN_SERVER, Registered};
use crate::load::{LoadedUnit, MAX_UNITS, is_cluster_secret};

pub(super) const NO_CLUSTER: &str = "no cluster Secret in the repository has these labels";

pub(super) type Parameters = Result<Vec<Node>, Failure>;

impl Generation<'_, '_> {
    /// `outer` holds the parameters of the generator before it in a matrix.
    pub(super) fn parameters(&self, generator: &Node, outer: &Node) -> Parameters {
        let mut all = Vec::new();
        for (kind, written) in generator.entries().filter(|(key, _)| *key != "selector") {
            let settings = || match outer.entries().next() {
                None => Ok(written.clone()),
                Some(_) => {
                    let early =
                        written.entries().filter(|(key, _)| !matches!(*key, "values" | "template"));
                    self.render(
                        &Node::mapping(early.map(|(key, it)| (key, it.clone())), &written.origin),
                        outer,
                    )
                }
            };
            let found = match kind {
                "list" => list(&settings()?)?,
                "git" => self.git(&settings()?)?,
                "clusters" => self.clusters(&settings()?)?,
                "matrix" => self.matrix(written, outer)?,
                "merge" => self.merge(written, outer)?,
                _ => {
                    return Err(unsupported(
                        written,
                        format!("a {kind} generator cannot be computed offline"),
                    ));
                }
            };
            for parameters in found {
                let mut parameters = self.shaped(&parameters);
                if let Some(values) = written.get("values") {
                    let mut known = outer.clone();
                    known.overlay(&parameters);
                    let values =
                        Node::mapping([("values", self.render(values, &known)?)], &values.origin);
                    parameters.overlay(&self.shaped(&values));
                }
                all.push(parameters);
            }
        }
        all.retain(|it| selects(&generator["selector"], &flat(it)));
        Ok(all)
    }

    fn shaped(&self, parameters: &Node) -> Node {
        if self.syntax == SetSyntax::Plain { flat(parameters) } else { parameters.clone() }
    }

    fn matrix(&self, settings: &Node, outer: &Node) -> Parameters {
        let [first, second] = settings["generators"].items() else {
            return Err(invalid(settings, "a matrix generator must have exactly two generators"));
        };
        let mut all = Vec::new();
        for left in self.parameters(first, outer)? {
            let mut known = outer.clone();
            known.overlay(&left);
            for mut right in self.parameters(second, &known)? {
                if let Some(key) = clash(&left, &right).filter(|_| self.syntax == SetSyntax::Plain)
                {
                    return Err(invalid(
                        settings,
                        &format!("both generators of a matrix set `{key}`"),
                    ));
                }
                right.overlay(&left);
                all.push(right);
            }
            if all.len() > MAX_UNITS {
                return Err(unsupported(settings, format!("it gives more than {MAX_UNITS}")));
            }
        }
        Ok(all)
    }

    fn merge(&self, settings: &Node, outer: &Node) -> Parameters {
        let [base, overrides @ ..] = settings["generators"].items() else {
            return Err(invalid(settings, "a merge generator has no generators"));
        };
        let key = |it: &Node| {
            let flat = flat(it);
            settings["mergeKeys"]
                .items()
                .iter()
                .map(|key| flat[key.text()].text().to_owned())
                .collect::<Vec<_>>()
        };
        let unique = |found: Vec<Node>| {
            let mut seen = BTreeSet::new();
            let is_known = |key: &Vec<String>| !key.iter().any(|it| symbol::is_in(it));
            // Which cluster Secrets count is partly a guess.
            match asks_for_clusters(self.set)
                || found.iter().map(key).filter(is_known).all(|it| seen.insert(it))
            {
                true => Ok(found),
                false => Err(invalid(settings, "a generator repeats a value of the merge keys")),
            }
        };
        let mut all = unique(self.parameters(base, outer)?)?;
        for generator in overrides {
            let found = match self.parameters(generator, outer) {
                // An override for clusters that the repository does not have changes nothing.
                Err(Failure::Unsupported(_)) if generator.get("clusters").is_some() => Vec::new(),
                found => unique(found?)?,
            };
            for over in found {
                all.iter_mut().filter(|it| key(it) == key(&over)).for_each(|it| it.overlay(&over));
            }
        }
        Ok(all)
    }

    fn clusters(&self, settings: &Node) -> Parameters {
        let (selector, at) = (&settings["selector"], &settings.origin);
        let mut clusters: Vec<Registered> =
            self.cluster_secrets().iter().map(Registered::of).collect();
        let has_its_own = clusters.iter().any(Registered::is_own);
        clusters.retain(|it| selects(selector, &it.metadata["labels"]));
        let selects_all = selector.leaves().all(Node::is_null);
        if selects_all && !clusters.iter().any(Registered::is_own) {
            let (name, server, metadata) = (OWN_NAME.into(), OWN_SERVER.into(), Node::null(at));
            clusters.push(Registered { name, server, project: String::new(), metadata });
        }
        if clusters.is_empty() {
            clusters.push(self.stand_in(selector, !has_its_own)?);
        }
        let parameters = clusters.iter().map(|it| {
            let texts = [
                ("name", &it.name),
                ("nameNormalized", &dns_name(&it.name)),
                ("server", &it.server),
                ("project", &it.project),
            ];
            let mut parameters =
                Node::mapping(texts.map(|(key, it)| (key, Node::string(it, at))), at);
            for key in ["labels", "annotations"] {
                parameters.set(
                    &["metadata", key],
                    it.metadata.get(key).cloned().unwrap_or(Node::empty_mapping(at)),
                );
            }
            parameters
        });
        Ok(match settings["flatList"].is_true() {
            true => vec![Node::mapping([("clusters", Node::sequence(parameters, at))], at)],
            false => parameters.collect(),
        })
    }

    /// Any cluster that is registered from outside. It `may_be_own`, and is then taken to be.
    fn stand_in(&self, selector: &Node, may_be_own: bool) -> Result<Registered, Failure> {
        let reads_its_metadata = |it: &Node| {
            ["metadata.labels", "metadata.annotations"].iter().any(|key| it.text().contains(key))
        };
        if self.set["spec"].find(&reads_its_metadata).is_some() {
            return Err(unsupported(selector, NO_CLUSTER.into()));
        }
        self.stood_in.set(Some(selector.origin.clone()));
        let server = if may_be_own { OWN_SERVER } else { "${cluster}" }.into();
        Ok(Registered {
            name: "${cluster}".into(),
            server,
            project: String::new(),
            metadata: Node::null(&selector.origin),
        })
    }

    /// Those that are applied, or that an operator makes. Failing that, those in any file.
    fn cluster_secrets(&self) -> Vec<Object> {
        let loader = self.loader;
        let applied = loader.units.iter().flat_map(LoadedUnit::objects).chain(&loader.by_hand);
        let made =
            |it: &Object| loader.repository.catalogue.products(it).into_iter().chain([it.clone()]);
        let mut secrets: Vec<Object> = applied.flat_map(made).filter(is_cluster_secret).collect();
        if secrets.is_empty() {
            let is_ours =
                |it: &&Object| it.origin.file().is_some_and(|file| loader.start.site().owns(file));
            secrets.extend(loader.start.clues.cluster_secrets.iter().filter(is_ours).cloned());
        }
        secrets
    }
}

fn list(settings: &Node) -> Parameters {
    let embedded = settings.get("elementsYaml").map(|it| parse_embedded(it, Dialect::Kubectl));
    let embedded = embedded.transpose().map_err(Failure::Invalid)?.unwrap_or_default();
    Ok(settings["elements"]
        .items()
        .iter()
        .chain(embedded.iter().flat_map(Node::items))
        .cloned()
        .collect())
}

/// A key to which both give a value, and not the same.
fn clash<'n>(left: &'n Node, right: &Node) -> Option<&'n str> {
    let known = |it: &Node| it.non_empty().filter(|it| !symbol::is_in(it)).map(String::from);
    let differs = |(key, value): &(&str, &Node)| {
        known(value).zip(known(&right[key])).is_some_and(|(a, b)| a != b)
    };
    left.entries().find(differs).map(|(key, _)| key)
}

fn flat(parameters: &Node) -> Node {
    fn collect(prefix: &str, node: &Node, leaves: &mut Vec<(String, Node)>) {
        let items = node.items().iter().enumerate().map(|(index, it)| (index.to_string(), it));
        for (key, value) in node.entries().map(|(key, it)| (key.to_owned(), it)).chain(items) {
            match value.as_scalar() {
                Some(_) => leaves.push((format!("{prefix}{key}"), value.clone())),
                None => collect(&format!("{prefix}{key}."), value, leaves),
            }
        }
    }
    let mut leaves = Vec::new();
    collect("", parameters, &mut leaves);
    Node::mapping(leaves, &parameters.origin)
}

pub(super) fn invalid(at: &Node, message: &str) -> Failure {
    Failure::Invalid(Error::new(&at.origin, message))
}

pub(super) fn unsupported(at: &Node, why: String) -> Failure {
    Failure::Unsupported(Error::new(&at.origin, why))
}
