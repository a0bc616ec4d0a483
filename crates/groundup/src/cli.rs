//! The commands and their flags.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use groundup_inputs::{Choices, FluxVersion, Operation, Options, Progress, Purge};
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
    /// Show the smallest edits that mend the findings, each proved by solving again
    Fix(crate::fix::Fix),
    /// Show what a unit or object waits for, and what waits for it
    Why(Why),
    /// Draw the boot order
    Graph(Graph),
    /// Show what `apply` would do, in order; needs no cluster
    Plan(Plan),
    /// Bring manifests up on a cluster, each object as soon as its needs hold
    Apply(Apply),
    /// Take manifests down, in the reverse order
    Delete(Delete),
    /// Carry out one operation of a Nickel plan
    Run(Run),
    /// Say why a running cluster is not ready; only reads
    Doctor(crate::doctor::Arguments),
    /// Try the cold start on a throwaway control plane, and say where it sticks
    Rehearse(crate::rehearse::Rehearse),
    /// Work on the catalogue of charts and operators
    #[command(subcommand)]
    Catalogue(Catalogue),
    /// Print a script that completes groundup's commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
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
    #[arg(long, value_enum, default_value_t = CheckFormat::Text)]
    pub format: CheckFormat,
    /// Fail only on findings that this Git revision does not have
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// The least severity that gives exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = FailOn::Error)]
    pub fail_on: FailOn,
    /// Show every finding in full, and fold nothing
    #[arg(short, long)]
    pub verbose: bool,
    /// First compare a bootstrap kit's dependsOn with this file of expected dependencies
    #[arg(long, value_name = "FILE")]
    pub expect_deps: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum CheckFormat {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

#[derive(Args)]
pub(crate) struct Why {
    /// A unit or object: NAME, NAMESPACE/NAME, KIND/NAME or KIND/NAMESPACE/NAME
    pub thing: String,
    #[command(flatten)]
    pub input: Input,
    /// Show every wait, and fold nothing
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
pub(crate) struct Graph {
    #[command(flatten)]
    pub input: Input,
    /// How to draw it
    #[arg(long, value_enum, default_value_t = GraphFormat::Tree)]
    pub format: GraphFormat,
    /// Fold none of the lists below the tree
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum GraphFormat {
    Tree,
    Dot,
    Mermaid,
    Html,
}

#[derive(Args)]
pub(crate) struct Plan {
    #[command(flatten)]
    pub source: Source,
    /// Show this operation only
    #[arg(long, value_parser = operation())]
    pub operation: Option<Operation>,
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
pub(crate) struct Run {
    /// What to do; `init` is the same as `apply`
    #[arg(value_parser = operation())]
    pub operation: Operation,
    #[command(flatten)]
    pub execution: Execution,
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
    /// How long each task may wait [default: 5m, or 1m for a sets.yaml]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub timeout: Option<Duration>,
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

/// Anything that groundup reads, a repository for Flux or Argo CD included.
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
    /// The top of the repository, a folder or file of manifests, or a plan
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
    /// The inputs of the plan's templates [default: values.yaml beside it]
    #[arg(long, value_name = "FILE", help_heading = PLANS)]
    pub values: Option<PathBuf>,
    /// The sets to run, in this order [default: all, in the order of their needs]
    #[arg(long = "set", alias = "sets", value_name = "NAMES", value_delimiter = ',', help_heading = PLANS)]
    pub sets: Vec<String>,
    /// The phases to run: names, or ranges such as first..last [default: all]
    #[arg(long = "phase", alias = "phases", value_name = "NAMES", value_delimiter = ',', help_heading = PLANS)]
    pub phases: Vec<String>,
    /// Also run the phases whose names end in @NAME
    #[arg(long, value_name = "NAME", help_heading = PLANS)]
    pub profile: Option<String>,
    /// The kcp workspace that stands for root
    #[arg(long, value_name = "PATH", help_heading = PLANS)]
    pub base_workspace: Option<String>,
}

const PLANS: &str = "Plans";

impl Source {
    pub(crate) fn options(&self, cache: &Path) -> Options {
        Options {
            entry: self.entry.clone(),
            namespace: self.namespace.clone(),
            plan: Choices {
                values: self.values.clone(),
                sets: self.sets.clone(),
                phases: self.phases.clone(),
                profile: self.profile.clone(),
                base_workspace: self.base_workspace.clone(),
            },
            program: std::env::current_exe().unwrap_or_default(),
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

pub(crate) fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

fn operation() -> impl TypedValueParser<Value = Operation> {
    let named = |name: String| {
        Operation::ALL.into_iter().find(|it| it.name() == name).ok_or("no operation")
    };
    PossibleValuesParser::new(Operation::ALL.map(Operation::name)).try_map(named)
}

fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_hours(24 * 365);
    let duration = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    Ok(duration.min(LONGEST))
}

pub(crate) fn detail(verbose: bool) -> Detail {
    if verbose { Detail::Full } else { Detail::Folded }
}
