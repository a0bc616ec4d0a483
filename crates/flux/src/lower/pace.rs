//! The timers of Flux's controllers.

use std::time::Duration;

use groundup_manifest::Object;
use groundup_model::Pace;

use crate::installation::Installation;
use crate::kinds::{HELM, KUSTOMIZE};

const POLL: Duration = Duration::from_secs(30);
const RESOURCE_SET_POLL: Duration = Duration::from_secs(5);

pub(super) fn of(unit: &Object, installation: &Installation) -> Pace {
    let field = |path| duration(unit.at(path).text());
    let flag = installation.arguments.rsplit_once("--requeue-dependency=");
    let poll =
        flag.and_then(|(_, rest)| duration(rest.split([' ', '"', '\'', ',', ']', '}']).next()?));
    let poll = poll.unwrap_or(POLL);
    match unit.group() {
        KUSTOMIZE => Pace { poll, retry: field("spec.retryInterval").or(field("spec.interval")) },
        HELM => Pace { poll, retry: None },
        _ => Pace { poll: RESOURCE_SET_POLL, retry: None },
    }
}

fn duration(text: &str) -> Option<Duration> {
    humantime::parse_duration(text).ok()
}
