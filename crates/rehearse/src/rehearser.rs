//! Playing one scenario, from the baseline to its report.

use std::cell::RefCell;
use std::io;
use std::time::{Duration, Instant};

use groundup_manifest::ObjectId;
use groundup_plan::rehearsal::{Ending, Moment, Rehearsal, Scenario, StandIn, Work};

use crate::throwaway::ControlPlane;
use crate::timeline::Timeline;
use crate::world::World;
use crate::{engine, explain, planned, reports, turn};

/// One scenario on one control plane, which was started with no stand-ins of its own.
pub struct Rehearser<'a> {
    plane: &'a ControlPlane,
    world: World<'a>,
    /// What each unit's controller would have written, for a cluster that is kept.
    statuses: Vec<(ObjectId, serde_json::Value)>,
}

impl<'a> Rehearser<'a> {
    /// With a `seed`, units and pods start late by chance, and a lost race may be lost for good.
    pub async fn new(
        plane: &'a ControlPlane,
        scenario: &'a Scenario,
        seed: Option<u64>,
    ) -> io::Result<Self> {
        Ok(Self { plane, world: World::new(plane, scenario, seed).await?, statuses: Vec::new() })
    }

    /// Plays until all is ready, or nothing can move.
    pub async fn play(&mut self, emit: &dyn Fn(&Moment)) -> io::Result<Rehearsal> {
        let scenario = self.world.scenario;
        let scrubber = &scenario.scrubber;
        let timeline =
            Timeline { scrubber, started: Instant::now(), moments: RefCell::default(), emit };
        turn::prepare(&mut self.world).await;
        let mut units = match &scenario.work {
            Work::Engine(routines) => {
                engine::play(&mut self.world, self.plane, routines, &timeline, &mut self.statuses)
                    .await
            }
            Work::Plan(plan) => planned::play(&mut self.world, self.plane, plan, &timeline).await?,
        };
        let events = self.world.api.read("/api/v1/events").await.map_err(io::Error::other)?;
        for (.., ending) in &mut units {
            let Ending::Stuck(hold) = ending else { continue };
            let details =
                hold.awaited.iter().flat_map(|id| explain::explain(&self.world, id, &events));
            hold.details = hold
                .details
                .iter()
                .cloned()
                .chain(details)
                .map(|detail| scrubber.scrub(&detail))
                .collect();
            hold.message = scrubber.scrub(&hold.message);
            hold.awaited.clear();
        }
        let stand_ins = self.world.stand_ins.take().into_iter();
        let stand_ins = stand_ins
            .map(|stand_in| StandIn { subject: scrubber.scrub(&stand_in.subject), ..stand_in })
            .collect();
        let (elapsed, timeline): (Duration, _) =
            (timeline.started.elapsed(), timeline.moments.take());
        Ok(Rehearsal { start_up: self.plane.start_up(), elapsed, timeline, units, stand_ins })
    }

    /// Gives each unit the status that its controller would have.
    pub async fn write_statuses(&self) {
        futures::future::join_all(
            self.statuses.iter().map(|(id, status)| reports::write_status(&self.world, id, status)),
        )
        .await;
    }

    /// Keeps the stand-ins going, for as long as it is polled. No unit is tried again.
    pub async fn keep_running<T>(&mut self) -> T {
        loop {
            turn::turn(&mut self.world).await;
        }
    }
}
