//! A diagnosis repeats the names and messages of a cluster, which has the values of Secrets in clear.

use groundup_engine::live::messages::sentence;
use groundup_manifest::ObjectId;
use groundup_manifest::secret::Scrubber;
use groundup_model::{ChainLink, Diagnosis, RootCause};
use groundup_report::wording;

pub(super) fn scrub(diagnosis: &mut Diagnosis, scrubber: &Scrubber) {
    let text = |text: &mut String| *text = scrubber.scrub(text);
    let id = |id: &mut ObjectId| {
        [id.namespace, id.name] = [&id.namespace, &id.name].map(|it| scrubber.scrub(it).into());
    };
    for cause in &mut diagnosis.causes {
        let RootCause { message, chain, also, said, why, next, waiters, blocks, victims, .. } =
            cause;
        for ChainLink { link, .. } in chain.iter_mut().chain(also) {
            *link = link.restated(sentence(scrubber.scrub(&wording::link(link))));
        }
        [message, why].into_iter().chain(next.iter_mut().skip(1)).for_each(text);
        waiters.iter_mut().chain(blocks).chain(victims).for_each(id);
        // A server that refuses a Secret may quote the value at fault.
        *said = said.as_deref().map(str::trim_end).map(|said| match said.contains("Secret") {
            true => scrubber.scrub_refusal(said),
            false => scrubber.scrub(said),
        });
    }
    diagnosis.units.iter_mut().for_each(|(unit, ..)| id(unit));
    diagnosis.unseen.iter_mut().for_each(|unseen| text(&mut unseen.what));
}
