//! The real `helm install`, running beside the rehearsal.

use std::cell::OnceCell;
use std::io;

use groundup_helm::{Installation, Installer};
use groundup_manifest::ObjectId;
use groundup_plan::rehearsal::{Hold, Release};
use tempfile::TempDir;

use crate::health::unhealthy;
use crate::throwaway::ControlPlane;
use crate::throwaway::process::Server;
use crate::world::World;

pub(crate) struct Helm<'a> {
    plane: &'a ControlPlane,
    installer: OnceCell<io::Result<Installer>>,
}

/// One run of helm.
pub(crate) struct Attempt {
    process: Server,
    _home: TempDir,
    /// The progress of the cluster when it began. Until there is more, another attempt would fail
    /// alike.
    begun_at: usize,
}

impl<'a> Helm<'a> {
    pub(crate) fn new(plane: &'a ControlPlane) -> Self {
        Self { plane, installer: OnceCell::new() }
    }

    /// Polls `attempt`, or starts one. A hold with no message means that helm is still running.
    pub(crate) fn install(
        &self,
        release: &Release,
        attempt: &mut Option<Attempt>,
        world: &World,
    ) -> Result<(), Hold> {
        let failed = |message: String| Hold::new("InstallFailed", message);
        let record = ObjectId::new(
            "",
            "Secret",
            &release.namespace,
            &format!("sh.helm.release.v1.{}.v1", release.name),
        );
        if world.exists(&record) {
            world.establish(release.stored.clone());
        }
        let progress = world.progress();
        let ended = attempt
            .as_mut()
            .map(|attempt| attempt.process.ended())
            .transpose()
            .map_err(|error| failed(error.to_string()))?;
        match ended {
            Some(Some((status, _))) if status.success() => {
                world.establish(release.stored.clone());
                return Ok(());
            }
            // Report the failure once before the next attempt, so that it counts.
            Some(Some((_, log)))
                if attempt.as_ref().is_some_and(|attempt| attempt.begun_at == progress)
                    || world.seed.is_some() && attempt.take().is_some() =>
            {
                return Err(failed(error_in(&log)));
            }
            Some(None) => {
                if let Some(wait) =
                    unhealthy(world, release.awaited.iter().filter(|(id, _)| world.exists(id)))
                {
                    return Err(wait);
                }
            }
            _ => {
                *attempt = Some(
                    self.begin(release, progress)
                        .map_err(|error| failed(format!("cannot run helm: {error}")))?,
                )
            }
        }
        world.note_progress();
        Err(Hold::default())
    }

    fn begin(&self, release: &Release, begun_at: usize) -> io::Result<Attempt> {
        let kubeconfig = self.plane.kubeconfig();
        // Whatever removes the control plane's folder removes this too.
        let home = TempDir::new_in(kubeconfig.with_file_name(""))?;
        let installer = self.installer.get_or_init(|| Installer::find(home.path()));
        let Release { chart, name, namespace, values, flags, .. } = release;
        let installation = Installation { chart, name, namespace, values, flags };
        let command = installer
            .as_ref()
            .map_err(|error| io::Error::other(error.to_string()))?
            .command(&installation, &kubeconfig, home.path())?;
        Ok(Attempt { process: Server::start("helm", command, home.path())?, _home: home, begun_at })
    }
}

/// helm's error on one line, without the warnings before it.
fn error_in(log: &str) -> String {
    let error = log.split_once("Error: ").map_or(log, |(_, error)| error);
    error
        .trim_start_matches("INSTALLATION FAILED: ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
