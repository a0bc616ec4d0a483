//! The command that explains a running cluster.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use clap::Args;
use groundup_cluster::live::{self, Reader};
use groundup_cluster::{Choice, Connection};
use groundup_doctor::Doctor;
use groundup_flux::FluxVersion;
use groundup_model::{Diagnosis, Headline, Prospect, RootCause};
use groundup_repo::Options;
use groundup_report::doctor as report;
use tokio::signal::unix::{SignalKind, signal};

use crate::cli::{Cluster, Format, VARIABLE, detail, source_folder};
use crate::engines::ENGINES;
use crate::output::{FOUND_AN_ERROR, Status, print, say};

/// The least time between two readings of a watch.
const PAUSE: Duration = Duration::from_secs(2);
/// A watch rests this many times as long as a reading took, to spare a large or ailing cluster.
const REST: u32 = 3;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The cluster's repository; adds files and lines, and what is not applied yet
    path: Option<PathBuf>,
    /// The folder that the cluster starts from [default: the one that matches its units]
    #[arg(long, value_name = "FOLDER", requires = "path")]
    entry: Option<String>,
    /// The version of Flux, as for `check`
    #[arg(long, value_name = "VERSION", requires = "path")]
    flux_version: Option<FluxVersion>,
    /// Set a variable for substitution; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = VARIABLE, requires = "path")]
    vars: Vec<(String, String)>,
    /// Read the source of this name or URL from a folder; may be repeated
    #[arg(long = "source", value_name = "NAME=FOLDER", value_parser = source_folder(), requires = "path")]
    sources: Vec<(String, PathBuf)>,
    /// Report each change, until all is ready
    #[arg(short, long)]
    watch: bool,
    /// Read a saved `kubectl get -o yaml` in place of a cluster; - is the standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "kubeconfig", "context", "namespace"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    cluster: Cluster,
    /// Where to list the kinds that may not be listed everywhere [default: the context's namespace]
    #[arg(short, long)]
    namespace: Option<String>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Show every cause in full, and fold nothing
    #[arg(short, long)]
    verbose: bool,
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn doctor(arguments: &Arguments, cache: &Path) -> Status {
    let options = Options {
        entry: arguments.entry.clone(),
        engine_version: arguments.flux_version.map(|version| version.to_string()),
        vars: arguments.vars.iter().cloned().collect(),
        sources: arguments.sources.iter().cloned().collect(),
        program: std::env::current_exe().unwrap_or_default(),
        cache: cache.into(),
        ..Options::default()
    };
    let doctor = match &arguments.path {
        Some(path) => Doctor::comparing(
            ENGINES,
            ENGINES.open(path, options)?,
            groundup_fix::with_help_for_errors,
        )?,
        None => Doctor::new(ENGINES),
    };
    if let Some(file) = &arguments.from {
        return print_report(arguments, &doctor.diagnose(&live::saved(file)?)?);
    }

    let Cluster { kubeconfig, context } = &arguments.cluster;
    let namespace = arguments.namespace.clone();
    let choice = Choice { kubeconfig: kubeconfig.clone(), context: context.clone(), namespace };
    let connection = Connection::new(&choice).await?;
    let reader = Reader::new(&connection)?;
    let examine = async || -> Result<Diagnosis, Box<dyn Error>> {
        let snapshot = reader
            .read(
                |kind| doctor.is_of_an_engine(kind),
                |objects, kinds| doctor.worth_listing(objects, kinds),
            )
            .await?;
        Ok(with_cluster_flags(doctor.diagnose(&snapshot)?, &arguments.cluster))
    };
    let first = examine().await?;
    if !arguments.watch {
        return print_report(arguments, &first);
    }

    let (mut ctrl_c, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut status = print_report(arguments, &first)?;
    tokio::select! {
        ended = watch(arguments, first, &mut status, examine) => ended?,
        _ = ctrl_c.recv() => {}
        _ = terminate.recv() => {}
    }
    Ok(status)
}

/// Reports each change until no cause is left. A cluster that is being rebuilt may not answer at times.
async fn watch(
    arguments: &Arguments,
    mut last: Diagnosis,
    status: &mut u8,
    examine: impl AsyncFn() -> Result<Diagnosis, Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    let (mut pause, mut last_error) = (PAUSE, String::new());
    while last.prospect().is_some() {
        tokio::time::sleep(pause).await;
        let started = Instant::now();
        match examine().await {
            Ok(diagnosis) => {
                pause = PAUSE.max(started.elapsed() * REST);
                last_error.clear();
                if differs(&diagnosis, &last) {
                    *status = print_report(arguments, &diagnosis)?;
                }
                last = diagnosis;
            }
            Err(error) if error.to_string() == last_error => {}
            Err(error) => {
                last_error = error.to_string();
                say(&format!("warning: {last_error}; trying again"));
            }
        }
    }
    Ok(())
}

/// Ignores the cluster's own messages, since they hold times and counts.
fn differs(a: &Diagnosis, b: &Diagnosis) -> bool {
    fn summary(cause: &RootCause) -> (Prospect, &Headline) {
        (cause.prospect, &cause.headline)
    }
    a.causes.iter().map(summary).ne(b.causes.iter().map(summary)) || a.units != b.units
}

fn print_report(arguments: &Arguments, diagnosis: &Diagnosis) -> Status {
    let text = || report::text(diagnosis, detail(arguments.verbose));
    print(&match (arguments.format, arguments.watch) {
        (Format::Json, false) => report::json(diagnosis),
        (Format::Json, true) => report::json_line(diagnosis),
        (Format::Text, false) => text(),
        (Format::Text, true) => {
            format!("--- {}\n{}\n", humantime::format_rfc3339_seconds(SystemTime::now()), text())
        }
    })?;
    Ok(if diagnosis.prospect() == Some(Prospect::Stuck) { FOUND_AN_ERROR } else { 0 })
}

/// Makes the suggested commands go to the cluster that was read.
fn with_cluster_flags(mut diagnosis: Diagnosis, cluster: &Cluster) -> Diagnosis {
    let kubeconfig = cluster.kubeconfig.as_ref().map(|path| path.to_string_lossy().into_owned());
    let flags = [("--kubeconfig", kubeconfig), ("--context", cluster.context.clone())];
    let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
    let flags: Vec<String> = flags.collect();
    for next in diagnosis.causes.iter_mut().map(|cause| &mut cause.next) {
        if next.takes_kubeconfig {
            next.words.extend_from_slice(&flags);
        }
    }
    diagnosis
}
