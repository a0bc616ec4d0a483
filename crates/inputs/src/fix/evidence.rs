//! What the chain of a finding speaks of.

use groundup_manifest::ObjectId;
use groundup_model::{Finding, Link};

pub(super) fn links(finding: &Finding) -> impl Iterator<Item = &Link> {
    finding.chain.iter().chain(&finding.also).map(|it| &it.link)
}

/// Whether it speaks of `id`, in full or as a unit is spoken of.
pub(super) fn names(finding: &Finding, id: &ObjectId) -> bool {
    let mut spellings = vec![format!("{id} "), format!("{} {} ", id.kind, id.name)];
    spellings.extend(id.is("", "Namespace").then(|| format!("into namespace {} ", id.name)));
    links(finding).any(|link| {
        spellings.iter().any(|it| format!("{} ", link.text.replace(',', "")).contains(it))
    })
}
