//! A diagnosis repeats the names and messages of a cluster, which has the values of Secrets in clear.

use groundup_manifest::ObjectId;
use groundup_model::{Diagnosis, RootCause};

/// Hides those values in all that is printed as it is. Headlines, links and unseen parts are
/// scrubbed by the report, once it has worded them.
pub(super) fn scrub(diagnosis: &mut Diagnosis) {
    let scrubber = &diagnosis.scrubber;
    let text = |text: &mut String| *text = scrubber.scrub(text);
    let id = |id: &mut ObjectId| {
        [id.namespace, id.name] = [&id.namespace, &id.name].map(|part| scrubber.scrub(part).into());
    };
    for cause in &mut diagnosis.causes {
        let RootCause { cluster_message, next, waiters, blocks, victims, .. } = cause;
        next.words.iter_mut().skip(1).for_each(text);
        waiters.iter_mut().chain(blocks).chain(victims).for_each(id);
        if let Some(message) = cluster_message {
            // A server that refuses a Secret may quote the value at fault.
            *message = match message.contains("Secret") {
                true => scrubber.scrub_refusal(message.trim_end()),
                false => scrubber.scrub(message.trim_end()),
            };
        }
    }
    diagnosis.units.iter_mut().for_each(|(unit, ..)| id(unit));
}
