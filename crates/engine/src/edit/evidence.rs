//! What the chain of a finding speaks of.

use groundup_manifest::ObjectId;
use groundup_model::{Finding, Link};

/// The links of its chain, and of the other needs that are caught in it.
pub fn links(finding: &Finding) -> impl Iterator<Item = &Link> {
    finding.chain.iter().chain(&finding.also).map(|step| &step.link)
}

/// Whether it speaks of `id`, in full or as a unit is spoken of.
pub fn names(finding: &Finding, id: &ObjectId) -> bool {
    links(finding).any(|link| link.names(id))
}
