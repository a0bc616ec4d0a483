//! A controller at work on one unit.

use std::time::{Duration, Instant};

use futures::future::join_all;
use groundup_cluster::api::Refusal;
use groundup_manifest::ObjectId;
use groundup_model::{Api, Fact, Progress};
use groundup_plan::Target;
use groundup_plan::rehearsal::{Hold, Move, Payload, Routine};

use crate::health::{slash_separated, unhealthy};
use crate::helm::{Attempt, Helm};
use crate::send;
use crate::timeline::Timeline;
use crate::world::{TICK, World};

/// Well below the time without progress that ends a rehearsal.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub(crate) struct Reconciler<'a> {
    pub routine: &'a Routine,
    /// How many moves have been made.
    pub made: usize,
    /// Why the next move cannot be made.
    pub hold: Option<Hold>,
    /// Failures count from here on.
    pub committed: bool,
    pub failures: u32,
    /// The progress of the cluster at the last failure that counted. An attempt counts only if the
    /// cluster has changed since.
    failed_at: Option<usize>,
    not_before: Instant,
    pause: Duration,
    /// The object that was refused last. While it still is, the others are not sent again.
    refused: Option<&'a Payload>,
    attempt: Option<Attempt>,
}

impl<'a> Reconciler<'a> {
    pub(crate) fn new(routine: &'a Routine) -> Self {
        let (made, hold, committed, failures, failed_at, pause, refused, attempt) =
            Default::default();
        Self {
            routine,
            made,
            hold,
            committed,
            failures,
            failed_at,
            not_before: Instant::now(),
            pause,
            refused,
            attempt,
        }
    }

    /// Every routine has a move.
    pub(crate) fn is_open(&self) -> bool {
        !self.routine.suspended && self.made < self.routine.moves.len()
    }

    fn has_given_up(&self) -> bool {
        self.routine.attempts.is_some_and(|attempts| self.failures >= attempts)
    }

    /// Makes moves until one fails or writes. The stand-ins see what is written before it is judged.
    pub(crate) async fn advance(
        &mut self,
        world: &World<'_>,
        helm: &Helm<'_>,
        timeline: &Timeline<'_>,
    ) {
        let Routine { id, name, moves, .. } = self.routine;
        if !world.holds(&Fact::Exists(id.clone())) || self.has_given_up() {
            return;
        }
        while let Some(next) = moves.get(self.made) {
            if Instant::now() < self.not_before {
                return;
            }
            if let Err(mut hold) = self.make(next, world, helm).await {
                // The server may quote a Secret, or whatever a template has made of one's value.
                if self.routine.reads_secrets || hold.message.contains("Secret") {
                    hold.message = world.scenario.scrubber.scrub_refusal(&hold.message);
                }
                if hold.awaited.is_empty() && !hold.message.is_empty() {
                    timeline.note(name, Some(&hold.message));
                    self.count_a_failure(world);
                }
                self.hold = Some(hold);
                return;
            }
            (self.made, self.hold, self.pause) = (self.made + 1, None, Duration::ZERO);
            world.note_progress();
            if matches!(next, Move::ApplyAllOrNone(all) | Move::ApplyEach(all) if !all.is_empty())
                && self.made < moves.len()
            {
                return;
            }
        }
        timeline.note(name, None);
        world.establish(Fact::Ready(id.clone()));
    }

    fn count_a_failure(&mut self, world: &World) {
        self.pause = (self.pause + TICK).min(LONGEST_PAUSE);
        self.not_before = Instant::now() + self.pause;
        let now = Some(world.progress());
        if self.committed
            && world.seed.is_some()
            && std::mem::replace(&mut self.failed_at, now) != now
        {
            self.failures += 1;
        }
    }

    async fn make(
        &mut self,
        next: &'a Move,
        world: &World<'_>,
        helm: &Helm<'_>,
    ) -> Result<(), Hold> {
        match next {
            Move::Require(fact, _) if world.holds(fact) => {}
            Move::Require(_, hold) | Move::Fail(hold) => return Err(hold.clone()),
            Move::Reach(fact) => {
                world.establish(fact.clone());
                if matches!(fact, Fact::Stage(_, Progress::BEGUN)) {
                    self.not_before = Instant::now() + world.lag(&self.routine.id);
                }
            }
            Move::Commit => self.committed = true,
            Move::Know(apis) => {
                for api in apis {
                    require_api(world, api).await?;
                }
            }
            Move::ApplyAllOrNone(payloads) => {
                self.send(world, payloads.iter(), true).await?;
                self.apply(world, payloads).await?;
            }
            Move::ApplyEach(payloads) => self.apply(world, payloads).await?,
            Move::Await(tests) => return unhealthy(world, tests.iter()).map_or(Ok(()), Err),
            Move::Install(release) => {
                let result = helm.install(release, &mut self.attempt, world);
                self.committed = world.holds(&release.stored);
                return result;
            }
        }
        Ok(())
    }

    /// Webhooks go last, so that a set does not trip on its own.
    async fn apply(&mut self, world: &World<'_>, payloads: &'a [Payload]) -> Result<(), Hold> {
        let is_a_webhook =
            |payload: &&Payload| payload.target.id.group == "admissionregistration.k8s.io";
        self.send(world, payloads.iter().filter(|payload| !is_a_webhook(payload)), false).await?;
        self.send(world, payloads.iter().filter(is_a_webhook), false).await
    }

    async fn send(
        &mut self,
        world: &World<'_>,
        payloads: impl Iterator<Item = &'a Payload>,
        dry_run: bool,
    ) -> Result<(), Hold> {
        let send = async |payload: &'a Payload| {
            send::send(world, payload, dry_run).await.err().map(|refusal| (payload, refusal))
        };
        let mut failure = match self.refused {
            Some(payload) => send(payload).await,
            None => None,
        };
        if failure.is_none() {
            failure = join_all(payloads.map(send)).await.into_iter().flatten().next();
        }
        self.refused = failure.as_ref().map(|(payload, _)| *payload);
        let Some((Payload { target, .. }, refusal)) = failure else { return Ok(()) };
        let action = if dry_run { "dry-run" } else { "apply" };
        Err(Hold::new(
            "ReconciliationFailed",
            format!(
                "{} {action} failed: {}",
                slash_separated(&target.id),
                client_message(&refusal)
            ),
        ))
    }
}

async fn require_api(world: &World<'_>, api: &Api) -> Result<(), Hold> {
    let refused = |message: String| Hold::new("InstallFailed", message);
    if api.kind.is_empty() {
        let path = if api.group.is_empty() {
            format!("/api/{}", api.version)
        } else {
            format!("/apis/{}/{}", api.group, api.version)
        };
        return world.api.reach(&path).await.map_err(|_| {
            refused(format!("the chart does not render: the server does not serve {api}"))
        });
    }
    let target = Target {
        version: api.version.clone(),
        ..ObjectId::new(&api.group, &api.kind, "", "").into()
    };
    world.api.resource(&target).await.map(drop).map_err(|refusal| refused(client_message(&refusal)))
}

/// An unknown kind is the client's error, and is worded as Kubernetes' own client does.
fn client_message(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Unserved { kind, version } => {
            format!(
                "no matches for kind \"{}\" in version \"{}\"",
                kind.kind,
                format!("{}/{version}", kind.group).trim_start_matches('/')
            )
        }
        other => other.to_string(),
    }
}
