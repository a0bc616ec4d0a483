//! Runs a command with `KUBECONFIG` set to a fresh control plane.
//!
//! Usage: `throwaway api-server|cluster COMMAND [ARGUMENT...]`

use std::error::Error;
use std::process::{Command, ExitCode};

use groundup_rehearse::throwaway::{ControlPlane, Extent};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (extent, program, rest) = match arguments.as_slice() {
        [extent, program, rest @ ..] if extent == "api-server" => {
            (Extent::ApiServer, program, rest)
        }
        [extent, program, rest @ ..] if extent == "cluster" => (Extent::Cluster, program, rest),
        _ => return Err("usage: throwaway api-server|cluster COMMAND [ARGUMENT...]".into()),
    };
    let plane = ControlPlane::start(extent, None).map_err(|error| error.to_string())?;
    let status = Command::new(program).args(rest).env("KUBECONFIG", plane.kubeconfig()).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
