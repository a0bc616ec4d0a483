//! Reads a repository and lowers it to groundup's model.
//!
//! This is the only library crate that decides what to read, fetch or run.

mod argo;
mod baseline;
mod census;
mod charts;
mod config;
mod detect;
mod disk;
mod doctor;
mod documents;
mod fix;
mod flux;
#[cfg(test)]
mod fuzz;
mod git_url;
mod intent;
mod kit;
mod legacy_name;
mod nickel;
mod plain;
mod plan_name;
mod rehearsal;
mod remote;
mod repository;
mod sequence;
mod sets;
mod shape;
mod sops;
mod stages;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use groundup_helm::Helm;
use groundup_manifest::{Error, Object, ObjectId, Tree};
use groundup_model::{Outcome, Unseen};
use rayon::prelude::*;

use crate::detect::Input;
pub use crate::doctor::Doctor;
pub use crate::fix::{Change, Mending, Refusal, Repair, WriteError, check_writable, fix, write};
pub use crate::flux::FluxVersion;
pub use crate::intent::{Choices, Intent, Operation, Planned};
pub use crate::kit::{Audit, AuditStatus, audit_kit};
pub use crate::plan_name::PlanName;
pub use crate::rehearsal::scenarios;
use crate::repository::Repository;

/// What the command line can say. It wins over `groundup.toml`.
#[derive(Default)]
pub struct Options {
    /// The one folder to start from, relative to the repository.
    pub entry: Option<String>,
    /// The version of Flux.
    pub flux_version: Option<FluxVersion>,
    /// Values for substitution.
    pub vars: BTreeMap<String, String>,
    /// The namespace of manifests that name none. One that names another is at fault.
    pub namespace: Option<String>,
    /// What is chosen of a plan.
    pub plan: Choices,
    /// The program that evaluates Nickel when it is started as `groundup_nickel::WORKER` says.
    pub program: PathBuf,
    /// The folder of fetched things and rendered charts.
    pub cache: PathBuf,
    /// If set, what is not at hand is fetched, and this is told of each thing as it starts.
    pub fetch: Option<Progress>,
}

/// Receives one line of progress.
pub type Progress = Box<dyn Fn(&str) + Send + Sync>;

/// Why a repository could not be checked at all.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The folder is not readable.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// `groundup.toml`, or a file that it names, is wrong.
    #[error(transparent)]
    Config(#[from] Error),
    /// There is nothing to check, or the request makes no sense.
    #[error("{0}")]
    Request(String),
}

/// What the engine would apply to one cluster. Secret values are hidden.
pub struct Rendering {
    /// The cluster's name.
    pub cluster: String,
    /// Each unit, with its objects.
    pub units: Vec<(ObjectId, Vec<Object>)>,
    /// Why some units do not build.
    pub errors: Vec<Error>,
    /// What is left out because it could not be read.
    pub unseen: Vec<Unseen>,
}

/// The cold start of each cluster in the repository at `path`.
pub fn check(path: &Path, options: &Options) -> Result<Vec<Outcome>, Failure> {
    fix::check(path, &Repository::open(path, options)?)
}

/// The objects of each cluster in the repository at `path`.
pub fn render(path: &Path, options: &Options) -> Result<Vec<Rendering>, Failure> {
    let repository = Repository::open(path, options)?;
    let intent = Intent { operation: Some(Operation::Init), ..Intent::default() };
    match Input::detect(path, &repository)? {
        Input::Flux(clusters) => {
            Ok(clusters.par_iter().map(|cluster| flux::render(&repository, cluster)).collect())
        }
        Input::Argo(starts) => {
            let starts = argo::some_of(starts)?;
            let all = starts.par_iter().map(|start| argo::render(&repository, start));
            Ok(all.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
        }
        input => Ok(vec![input.plan(&repository, &intent)?.into()]),
    }
}

/// What groundup would do with the manifests or the plan at `path`, and what it thinks of that.
pub fn plan(path: &Path, options: &Options, intent: &Intent) -> Result<Planned, Failure> {
    let repository = Repository::open(path, options)?;
    let input = Input::detect(path, &repository)?;
    let mut planned = input.plan(&repository, intent)?;
    plan_name::assign(&mut planned.plan, &repository, &input, intent.name.as_ref())?;
    Ok(planned)
}

/// A first catalogue entry for the chart in the folder `chart`.
pub fn draft_catalogue_entry(chart: &Path, cache: &Path) -> Result<String, Failure> {
    let tree = groundup_fetch::read_folder(chart, "");
    let tree = tree.map_err(|cause| Failure::Unreadable { path: chart.into(), cause })?;
    let draft = groundup_helm::draft_entry(&helm(cache), &tree);
    draft
        .map_err(|failure| Failure::Request(format!("cannot draft {}: {failure}", chart.display())))
}

fn no_such_entry(entry: &str) -> Failure {
    Failure::Request(format!("{entry} is not in this repository"))
}

/// kustomize builds an object that has none, and no server takes it.
fn with_api_version(object: Object) -> Result<Object, Error> {
    match object.api_version() {
        "" => Err(Error::new(&object.origin, format!("{} has no `apiVersion`", object.id()))),
        _ => Ok(object),
    }
}

/// The files at `path`. Of the folders that Git ignores, only those that are `named` are read.
fn read_tree(path: &Path, named: &[&str]) -> Result<Tree, Failure> {
    groundup_fetch::read_checkout(path, named)
        .map_err(|cause| Failure::Unreadable { path: path.into(), cause })
}

fn helm(cache: &Path) -> Helm {
    Helm::new("helm".into(), cache.join("renders"))
}
