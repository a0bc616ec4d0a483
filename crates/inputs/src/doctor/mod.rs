//! Why a running cluster is not ready. Each thing that is not is asked what it waits for, which gives
//! a graph of the model. Its dead ends and its cycles are the root causes.

mod absent;
mod argo;
mod causes;
mod claims;
mod contents;
mod declared;
mod end;
mod examiner;
mod foreseen;
mod kustomization;
mod live;
mod next;
mod release;
mod scrub;
mod status;
mod units;
mod unseen;
mod waits;
mod words;
mod workloads;

use std::path::Path;
use std::sync::Arc;

use groundup_manifest::secret::Scrubber;
use groundup_manifest::{GroupKind, Object, ObjectId, Origin};
use groundup_model::{Diagnosis, Prospect, Snapshot, Standing, Unseen};
use groundup_needs::Catalogue;
use rustc_hash::FxHashSet;

use self::contents::Contents;
use self::declared::Declared;
use self::examiner::Examiner;
use self::live::Live;
use self::waits::Waits;
use crate::detect::Input;
use crate::repository::Repository;
use crate::{Failure, Options};

/// Diagnoses snapshots, with what a repository adds to them.
pub struct Doctor {
    catalogue: Arc<Catalogue>,
    /// Each cluster of the repository.
    clusters: Vec<Declared>,
    unseen: Vec<Unseen>,
}

impl Doctor {
    /// Reads the repository at `path`, if there is one.
    pub fn new(path: Option<&Path>, options: &Options) -> Result<Self, Failure> {
        let Some(path) = path else {
            let catalogue = Catalogue::built_in()?.into();
            return Ok(Self { catalogue, clusters: Vec::new(), unseen: Vec::new() });
        };
        let repository = Repository::open(path, options)?;
        let mut contents = Vec::new();
        match Input::detect(path, &repository)? {
            Input::Flux(clusters) => {
                for cluster in &clusters {
                    contents.push(Contents::of_flux(&repository, cluster)?);
                }
            }
            Input::Argo(starts) => {
                for start in &starts {
                    contents.extend(
                        crate::argo::load(&repository, start)?.0.iter().map(Contents::of_argo),
                    );
                }
            }
            _ => {
                return Err(Failure::Request(format!(
                    "{} is no repository for Flux or Argo CD; leave it out to read the cluster alone",
                    path.display()
                )));
            }
        }
        let clusters = Declared::all(path, &repository, contents)?;
        let why = "its Applications all apply to other clusters";
        let what = format!("the repository at {}", path.display());
        let unseen =
            Vec::from_iter(clusters.is_empty().then(|| Unseen::new(what, why, &Origin::default())));
        Ok(Self { catalogue: repository.catalogue, clusters, unseen })
    }

    /// Those of `kinds` that are worth listing: the units among `objects` or in the repository name
    /// them, or the catalogue knows their operator.
    pub fn worth_listing(&self, objects: &[Object], mut kinds: Vec<GroupKind>) -> Vec<GroupKind> {
        let units = objects.iter().filter(|it| units::is_unit(&it.id()));
        let declared = self.clusters.iter().flat_map(Declared::objects);
        let named: FxHashSet<GroupKind> =
            units.flat_map(units::named).chain(declared).map(|id| id.group_kind()).collect();
        kinds.retain(|kind| named.contains(kind) || self.catalogue.describes(kind));
        kinds
    }

    /// The root causes behind all in `snapshot` that is not ready.
    pub fn diagnose(&self, snapshot: &Snapshot) -> Result<Diagnosis, Failure> {
        let live = Live::new(snapshot);
        let declared = Declared::best_match(&self.clusters, &live)?;
        let examiner = Examiner::new(&live, &self.catalogue, declared);
        let waits = Waits::follow(&examiner);
        let mut suspects = causes::suspects(&waits);
        if let Some(declared) = declared {
            suspects = foreseen::merge(declared, &live, &waits, suspects);
        }
        let unseen = examiner.unseen(!suspects.is_empty());
        let mut diagnosis = Diagnosis {
            cluster: snapshot.source.clone(),
            entry: declared.map(|it| it.name.clone()),
            causes: causes::judge(suspects),
            unapplied: declared.map(|it| it.unapplied(&live)).unwrap_or_default(),
            unseen: [&snapshot.unseen[..], &unseen, &self.unseen].concat(),
            units: Vec::new(),
        };
        diagnosis.units = standings(&examiner, &diagnosis);
        scrub::scrub(&mut diagnosis, declared.map_or(&Scrubber::default(), Declared::scrubber));
        Ok(diagnosis)
    }
}

fn standings(examiner: &Examiner, diagnosis: &Diagnosis) -> Vec<(ObjectId, Origin, Standing)> {
    let Examiner { live, declared, .. } = examiner;
    let standing = |unit: &Object| {
        let id = unit.id();
        let mut stuck = diagnosis.causes.iter().filter(|it| it.prospect == Prospect::Stuck);
        match () {
            _ if units::is_suspended(unit) => Standing::Suspended,
            _ if live.is_ready(unit) => Standing::Ready,
            _ if stuck.any(|it| it.victims.contains(&id) || it.waiters.contains(&id)) => {
                Standing::Unready(Prospect::Stuck)
            }
            _ => Standing::Unready(Prospect::Working),
        }
    };
    let present = live.objects().filter(|it| units::is_unit(&it.id()));
    let absent = declared.iter().flat_map(|it| it.absent_units(live));
    let mut all: Vec<_> = present
        .map(|unit| (unit.id(), standing(unit)))
        .chain(absent.map(|id| (id.clone(), Standing::Unapplied)))
        .map(|(id, standing)| (id.clone(), examiner.place(&id), standing))
        .collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}
