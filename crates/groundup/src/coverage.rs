//! Whether a check read enough to pass.

use groundup_model::{Coverage, Outcome};
use groundup_report::{coverage, wording};

use crate::output::{FOUND_AN_ERROR, Listing, Status, say};

/// How many of the things that were not read are named.
const EXAMPLES: usize = 3;

/// The exit status of a check that no finding fails.
pub(crate) fn status(outcomes: &[Outcome], min_coverage: Option<u8>) -> Status {
    let Some(least) = min_coverage else {
        let all = Coverage::of(outcomes);
        return if all.is_next_to_nothing() {
            Err(too_little(all, outcomes).into())
        } else {
            Ok(0)
        };
    };
    let mut status = 0;
    for outcome in outcomes.iter().filter(|outcome| outcome.coverage().is_below(least)) {
        let (cluster, read) = (&outcome.cluster, coverage(outcome.coverage()));
        say(&format!("error: {cluster} has {read}, and --min-coverage asks for {least}%"));
        status = FOUND_AN_ERROR;
    }
    Ok(status)
}

fn too_little(all: Coverage, outcomes: &[Outcome]) -> Listing {
    let heading = format!(
        "too little to check: {}. Try --fetch for charts and remote sources, --source for a \
         checkout of another repository, or --entry for the root; --min-coverage 0 accepts this",
        coverage(all)
    );
    let unseen = outcomes.iter().flat_map(|outcome| &outcome.unseen);
    Listing { heading, items: unseen.take(EXAMPLES).map(wording::unseen).collect() }
}
