//! The client with which the stand-ins reach a control plane.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use groundup_cluster::api::Api;
use groundup_cluster::{Choice, Connection};

pub(crate) async fn connect(kubeconfig: PathBuf) -> io::Result<Api> {
    let choice = Choice { kubeconfig: Some(kubeconfig), ..Choice::default() };
    let connection = Connection::new(&choice).await.map_err(io::Error::other)?;
    Api::new(&connection, 16, Duration::from_secs(65)).map_err(io::Error::other)
}
