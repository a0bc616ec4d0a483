//! Names for what is running, as catalogue entries provide and need them.

use groundup_manifest::Origin;
use groundup_model::{Fact, Provision, Yield};

use crate::{Owner, network};

/// That a name which catalogue entries provide holds.
pub fn provided(name: &str) -> Fact {
    Fact::Provided(match name {
        network::LOAD_BALANCER => Provision::LoadBalancerAddress,
        name => Provision::Controller(name.into()),
    })
}

pub(crate) fn yields(names: &[String], owner: &Owner, origin: &Origin) -> Vec<Yield> {
    let facts = names.iter().map(|name| provided(name));
    facts.map(|fact| Yield::shown(fact.clone(), owner.supplies(fact, origin))).collect()
}
