//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use groundup_inputs::FluxVersion;

/// Finds out whether a Kubernetes cluster run from Git would come up again from nothing.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 no error found, 1 an error found, 2 could not run."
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
    /// Print the objects that Flux would apply, with the values of Secrets masked
    Render(Input),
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
pub(crate) struct Input {
    /// The top of the repository
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Start from this folder of the repository only
    #[arg(long, value_name = "FOLDER")]
    pub entry: Option<String>,
    /// The version of Flux, such as 2.7 [default: the one that the repository pins, or the newest]
    #[arg(long, value_name = "VERSION")]
    pub flux_version: Option<FluxVersion>,
    /// Set a variable for substitution; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    pub vars: Vec<(String, String)>,
    /// Fetch charts, remote bases and other sources into the cache; nothing else uses the network
    #[arg(long)]
    pub fetch: bool,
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
