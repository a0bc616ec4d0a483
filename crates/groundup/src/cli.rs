//! The commands and their flags.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use groundup_inputs::{FluxVersion, Options, Progress, Purge};
use groundup_report::Detail;

use crate::output::say;

/// Finds out whether a Kubernetes cluster run from Git would come up again from nothing.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 success, 1 an error was found or the run failed, 2 could not run."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Where fetched and rendered charts are kept [default: groundup in the user's cache folder]
    #[arg(long, global = true, env = "GROUNDUP_CACHE", value_name = "FOLDER")]
    pub cache: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say whether an empty cluster would come up, and every reason why not
    Check(Check),
    /// Print the objects that would be applied, with the values of Secrets masked
    Render(Input),
    /// Show what `apply` would do, in order; needs no cluster
    Plan(Plan),
    /// Bring manifests up on a cluster, each object as soon as its needs hold
    Apply(Apply),
    /// Take manifests down, in the reverse order
    Delete(Delete),
    /// Work on the catalogue of charts and operators
    #[command(subcommand)]
    Catalogue(Catalogue),
}

#[derive(Subcommand)]
pub(crate) enum Catalogue {
    /// Print a first catalogue entry for a chart; needs helm
    Draft {
        /// The folder that holds Chart.yaml
        chart: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    pub input: Input,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Show every finding in full, and fold nothing
    #[arg(short, long)]
    pub verbose: bool,
    /// First compare a bootstrap kit's dependsOn with this file of expected dependencies
    #[arg(long, value_name = "FILE")]
    pub expect_deps: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Plan {
    #[command(flatten)]
    pub source: Source,
    /// Show what `delete` would do
    #[arg(long)]
    pub delete: bool,
    #[command(flatten)]
    pub purge: PurgeFlag,
    /// Wait only for what a later write needs
    #[arg(long)]
    pub no_wait: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Give the reason for every order
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
pub(crate) struct Apply {
    #[command(flatten)]
    pub execution: Execution,
    /// Wait only for what a later write needs
    #[arg(long)]
    pub no_wait: bool,
    /// Take over the fields that another manager owns
    #[arg(long)]
    pub force_conflicts: bool,
}

#[derive(Args)]
pub(crate) struct Delete {
    #[command(flatten)]
    pub execution: Execution,
    #[command(flatten)]
    pub purge: PurgeFlag,
}

#[derive(Args)]
pub(crate) struct PurgeFlag {
    /// Also delete what takes data with it: all three sorts, or those listed
    #[arg(long, value_name = "SORTS", value_delimiter = ',', require_equals = true, num_args = 0..)]
    purge: Option<Vec<Sort>>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sort {
    Namespaces,
    Crds,
    Volumes,
}

impl PurgeFlag {
    pub(crate) fn sorts(&self) -> Vec<Purge> {
        let sorts = match self.purge.as_deref() {
            Some([]) => Sort::value_variants(),
            listed => listed.unwrap_or_default(),
        };
        let purge = |sort: &Sort| match sort {
            Sort::Namespaces => Purge::Namespaces,
            Sort::Crds => Purge::Crds,
            Sort::Volumes => Purge::Volumes,
        };
        sorts.iter().map(purge).collect()
    }
}

#[derive(Args)]
pub(crate) struct Execution {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub cluster: Cluster,
    /// Do not ask
    #[arg(short, long)]
    pub yes: bool,
    /// Show what the server says would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// How long each task may wait
    #[arg(long, default_value = "5m", value_name = "DURATION", value_parser = duration)]
    pub timeout: Duration,
    /// How many requests may be under way at once
    #[arg(long, default_value_t = 16, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub concurrency: u16,
    /// Ignore what an unfinished run has recorded
    #[arg(long)]
    pub from_start: bool,
    /// Where the Lease and the record are kept [default: default, or else the context's namespace]
    #[arg(long, value_name = "NAMESPACE")]
    pub state_namespace: Option<String>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
}

#[derive(Args)]
pub(crate) struct Cluster {
    /// The kubeconfig [default: KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The context [default: the current one]
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
}

/// Anything that groundup reads, a repository for Flux included.
#[derive(Args)]
pub(crate) struct Input {
    #[command(flatten)]
    pub source: Source,
    /// The version of Flux, such as 2.7 [default: the one that the repository pins, or the newest]
    #[arg(long, value_name = "VERSION")]
    pub flux_version: Option<FluxVersion>,
    /// Set a variable for substitution; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    pub vars: Vec<(String, String)>,
}

impl Input {
    pub(crate) fn options(&self, cache: &Path) -> Options {
        let vars = self.vars.iter().cloned().collect();
        Options { flux_version: self.flux_version, vars, ..self.source.options(cache) }
    }
}

#[derive(Args)]
pub(crate) struct Source {
    /// The top of the repository, or a folder or file of manifests
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Start from this folder of the repository only
    #[arg(long, value_name = "FOLDER")]
    pub entry: Option<String>,
    /// The namespace of manifests that name none
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Fetch charts, remote bases and other sources into the cache
    #[arg(long)]
    pub fetch: bool,
}

impl Source {
    pub(crate) fn options(&self, cache: &Path) -> Options {
        Options {
            entry: self.entry.clone(),
            namespace: self.namespace.clone(),
            cache: cache.into(),
            fetch: self.fetch.then(|| Box::new(say) as Progress),
            ..Options::default()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_hours(24 * 365);
    let duration = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    Ok(duration.min(LONGEST))
}

pub(crate) fn detail(verbose: bool) -> Detail {
    if verbose { Detail::Full } else { Detail::Folded }
}
