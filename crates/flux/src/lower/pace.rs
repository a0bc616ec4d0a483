//! The timers of Flux's controllers.

use std::time::Duration;

use groundup_model::Pace;

use crate::installation::Installation;
use crate::spec::{KindSpec, UnitSpec};

const POLL: Duration = Duration::from_secs(30);
const RESOURCE_SET_POLL: Duration = Duration::from_secs(5);

pub(super) fn of(spec: &UnitSpec, installation: &Installation) -> Pace {
    let flag = installation.arguments.rsplit_once("--requeue-dependency=");
    let poll =
        flag.and_then(|(_, rest)| duration(rest.split([' ', '"', '\'', ',', ']', '}']).next()?));
    let poll = poll.unwrap_or(POLL);
    match &spec.kind {
        KindSpec::Kustomization(spec) => {
            Pace { poll, retry: spec.retry_interval.or(spec.interval) }
        }
        KindSpec::HelmRelease(_) => Pace { poll, retry: None },
        KindSpec::ResourceSet(_) => Pace { poll: RESOURCE_SET_POLL, retry: None },
    }
}

fn duration(text: &str) -> Option<Duration> {
    humantime::parse_duration(text).ok()
}
