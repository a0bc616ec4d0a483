//! Names for what is running, as catalogue entries provide and need them.

use groundup_manifest::Origin;
use groundup_model::{Fact, Yield};

use crate::{Owner, network};

const CONTROLLER: &str = "controller ";

/// That a name which catalogue entries provide holds.
pub fn provided(name: &str) -> Fact {
    Fact::Provided(match name {
        network::LOAD_BALANCER => "a LoadBalancer address".into(),
        name => format!("{CONTROLLER}{name}").into(),
    })
}

/// The name that `fact` is about, if it is a controller's.
pub(crate) fn controller_name(fact: &Fact) -> Option<&str> {
    let Fact::Provided(what) = fact else { return None };
    what.strip_prefix(CONTROLLER)
}

pub(crate) fn yields(names: &[String], owner: &Owner, origin: &Origin) -> Vec<Yield> {
    let facts = names.iter().map(|name| provided(name));
    facts.map(|fact| Yield::shown(fact.clone(), owner.supplies(fact, origin))).collect()
}
