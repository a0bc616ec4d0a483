//! Why a control plane did not start.

use std::io;

/// Why a control plane did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// A program is not installed.
    #[error(
        "{0} is in neither KUBEBUILDER_ASSETS nor PATH; `conda install -c conda-forge etcd \
        kubernetes-server` brings all the servers"
    )]
    Absent(&'static str),
    /// A server ended, or never answered.
    #[error("{name} did not start: {said}")]
    Failed {
        /// The program.
        name: &'static str,
        /// The end of its log.
        said: String,
    },
    /// The machine refused something.
    #[error("cannot start the control plane: {0}")]
    System(#[from] io::Error),
}
