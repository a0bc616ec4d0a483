//! The command that installs a chart for real, on a cluster that is groundup's own.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use groundup_manifest::{Node, Tree, to_yaml};

use crate::chart::Chart;
use crate::process::{self, Binary, Exit, LIMITS};
use crate::stage;

/// Only Helm 4 applies on the server, where it may meet another manager's fields.
const FOR_HELM_4: &str = "--force-conflicts";

/// The `helm` on the `PATH`.
pub struct Installer {
    binary: Binary,
    is_helm_3: bool,
}

/// A chart, and how to install it.
pub struct Installation<'a> {
    /// The chart's files, with `Chart.yaml` at the root.
    pub chart: &'a Tree,
    /// The release's name.
    pub name: &'a str,
    /// The namespace that it goes into.
    pub namespace: &'a str,
    /// The user's values.
    pub values: &'a Node,
    /// More flags, as Helm 4 spells them.
    pub flags: &'a [&'static str],
}

impl Installer {
    /// Finds helm, and asks it for its version. `home` is an empty folder.
    pub fn find(home: &Path) -> io::Result<Self> {
        let binary = Binary::find(Path::new("helm")).map_err(io::Error::other)?;
        let mut version = binary.command("version", home);
        version.arg("--short");
        let said = process::run(version, String::new(), LIMITS)?;
        Ok(Self {
            binary,
            is_helm_3: matches!(said, Exit::Success { stdout } if stdout.starts_with("v3")),
        })
    }

    /// Writes a checked copy of the chart into the empty folder `home`, and gives the command that
    /// installs it. As in Flux, it takes over what exists, and may follow a failed attempt.
    pub fn command(
        &self,
        installation: &Installation,
        kubeconfig: &Path,
        home: &Path,
    ) -> io::Result<Command> {
        let Installation { chart, name, namespace, values, flags } = installation;
        let (folder, values_file) = (home.join("chart"), home.join("values.yaml"));
        stage::write(&Chart::load(chart).map_err(io::Error::other)?, None, &folder)?;
        fs::write(&values_file, to_yaml(&values.exposed()))?;
        let flags = flags.iter().chain(&["--replace", "--take-ownership", FOR_HELM_4]);
        let flags = flags.filter(|it| !self.is_helm_3 || **it != FOR_HELM_4);
        let mut command = self.binary.command("install", home);
        command
            .env("KUBECONFIG", kubeconfig)
            .env("KUBECACHEDIR", home.join("discovery"))
            .args(flags.map(|it| if self.is_helm_3 { it.trim_end_matches("=legacy") } else { it }))
            .arg(format!("--namespace={namespace}"))
            .arg("--values")
            .arg(values_file)
            .args(["--", name])
            .arg(folder);
        Ok(command)
    }
}
