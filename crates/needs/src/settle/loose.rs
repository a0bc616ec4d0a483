//! Wildcard yields, which meet needs that they do not name: a CRD at any version, a Secret in every
//! namespace. Likewise a need for a Secret in whichever namespace.

use groundup_manifest::secret::expose;
use groundup_manifest::{ObjectId, SmolStr};
use groundup_model::{Api, Fact, Graph, Link, Statement, Term, Yield};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

const ANY_NAMESPACE: &str = "*";

/// Adds to each wildcard yield the wanted facts that it covers.
pub(super) fn spell_out(graph: &mut Graph) {
    let mut apis: FxHashMap<SmolStr, Vec<Api>> = FxHashMap::default();
    // By name, and by whether they may be in any namespace.
    let mut namesakes: FxHashMap<(SmolStr, bool), Vec<ObjectId>> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let wanted = graph.steps.iter().flat_map(|step| &step.needs).map(|need| &need.fact);
    for fact in wanted
        .filter(|fact| matches!(fact, Fact::Served(_) | Fact::Exists(_)) && seen.insert(*fact))
    {
        match fact {
            Fact::Served(api) => apis.entry(api.group.clone()).or_default().push(api.clone()),
            Fact::Exists(id) => namesakes
                .entry((expose(&id.name).into(), id.namespace == ANY_NAMESPACE))
                .or_default()
                .push(id.clone()),
            _ => {}
        }
    }
    graph.steps.par_iter_mut().for_each(|step| {
        let mut more = Vec::new();
        for Yield { fact, link } in &step.yields {
            match fact {
                Fact::Served(offered) => {
                    let wanted = apis
                        .get(&offered.group)
                        .into_iter()
                        .flatten()
                        .filter(|api| covers(offered, api));
                    more.extend(wanted.map(|api| Yield {
                        fact: Fact::Served(api.clone()),
                        link: link.as_ref().map(|link| for_api(link, offered, api)),
                    }));
                }
                Fact::Exists(offered) => {
                    let wanted = namesakes
                        .get(&(expose(&offered.name).into(), offered.namespace != ANY_NAMESPACE))
                        .into_iter()
                        .flatten()
                        .filter(|id| id.is(&offered.group, &offered.kind));
                    more.extend(
                        wanted
                            .map(|id| Yield { fact: Fact::Exists(id.clone()), link: link.clone() }),
                    );
                }
                _ => {}
            }
        }
        step.yields.extend(more);
    });
}

fn covers(offered: &Api, wanted: &Api) -> bool {
    offered != wanted
        && (offered.version.is_empty() || offered.version == wanted.version)
        && (offered.kind.is_empty() || wanted.kind.is_empty() || offered.kind == wanted.kind)
}

/// Whoever tests for a whole API does not care which of its kinds comes first.
fn for_api(link: &Link, offered: &Api, wanted: &Api) -> Link {
    if !wanted.kind.is_empty() || link.subject != Term::Crd(offered.kind.clone()) {
        return link.clone();
    }
    link.restated(Statement { subject: wanted.into(), ..Statement::clone(link) })
}
