//! Choosing a cluster, as kubectl does.

use std::path::PathBuf;

use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use crate::error::CannotRun;

/// What the command line says of the cluster.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// One file, in place of `KUBECONFIG` and `~/.kube/config`.
    pub kubeconfig: Option<PathBuf>,
    /// A context other than the current one.
    pub context: Option<String>,
    /// A namespace other than the context's.
    pub namespace: Option<String>,
}

/// The configuration for reaching a cluster. Nothing has been sent yet.
#[derive(Clone)]
pub struct Connection {
    /// The name of the context.
    pub context: String,
    pub(crate) config: Config,
    /// The chosen context and nothing else, for scripts.
    pub(crate) kubeconfig: Kubeconfig,
}

impl Connection {
    /// Reads the kubeconfig. In a pod that has none, the pod's own account is used.
    pub async fn new(choice: &Choice) -> Result<Self, CannotRun> {
        let unusable =
            |error| CannotRun::new(format!("cannot use the kubeconfig: {}", describe(&error)));
        let kubeconfig = read(choice).map_err(unusable)?;
        let context = choice.context.clone().or_else(|| kubeconfig.current_context.clone());
        let (context, mut config) = match context.filter(|name| !name.is_empty()) {
            Some(context) => {
                let options =
                    KubeConfigOptions { context: Some(context.clone()), ..Default::default() };
                let config = Config::from_custom_kubeconfig(kubeconfig.clone(), &options).await;
                (context, config.map_err(unusable)?)
            }
            None => {
                let config = Config::incluster().ok().filter(|_| choice.kubeconfig.is_none());
                ("(this pod)".into(), config.ok_or_else(|| CannotRun::new(NO_CONTEXT.into()))?)
            }
        };
        // A run retries by itself, and says so.
        config.default_retry = false;
        config.default_namespace = choice.namespace.clone().unwrap_or(config.default_namespace);
        Ok(Self { kubeconfig: only(kubeconfig, &context), context, config })
    }

    /// The address of the API server.
    pub fn server(&self) -> String {
        self.config.cluster_url.to_string().trim_end_matches('/').into()
    }

    /// The default namespace, for objects that name none.
    pub fn namespace(&self) -> &str {
        &self.config.default_namespace
    }
}

const NO_CONTEXT: &str =
    "no cluster is chosen: set KUBECONFIG or --kubeconfig, and a current context or --context";

/// kubectl passes over the files of `KUBECONFIG` that do not exist.
fn read(choice: &Choice) -> Result<Kubeconfig, KubeconfigError> {
    if let Some(path) = &choice.kubeconfig {
        return Kubeconfig::read_from(path);
    }
    let paths: Vec<PathBuf> = match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).collect(),
        None => Vec::from_iter(std::env::home_dir().map(|home| home.join(".kube/config"))),
    };
    let mut present = paths.iter().filter(|path| path.is_file());
    present
        .try_fold(Kubeconfig::default(), |merged, path| merged.merge(Kubeconfig::read_from(path)?))
}

fn only(mut kubeconfig: Kubeconfig, context: &str) -> Kubeconfig {
    kubeconfig.contexts.retain(|named| named.name == context);
    let chosen = kubeconfig.contexts.first().and_then(|named| named.context.clone());
    kubeconfig
        .clusters
        .retain(|cluster| chosen.as_ref().is_some_and(|chosen| chosen.cluster == cluster.name));
    kubeconfig.auth_infos.retain(|user| {
        chosen.as_ref().is_some_and(|chosen| chosen.user.as_ref() == Some(&user.name))
    });
    Kubeconfig { current_context: chosen.map(|_| context.into()), ..kubeconfig }
}

/// The lines after the first quote the file, which holds credentials.
fn describe(error: &KubeconfigError) -> String {
    error.to_string().lines().next().unwrap_or_default().into()
}
