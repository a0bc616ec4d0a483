//! The keys, the token and the kubeconfig of one control plane.

use std::path::Path;
use std::{fs, io};

use rcgen::{CertifiedKey, KeyPair};
use serde_json::json;

pub(super) const CERTIFICATE: &str = "server.crt";
pub(super) const KEY: &str = "server.key";
pub(super) const ACCOUNT_KEY: &str = "accounts.key";
pub(super) const ACCOUNT_PUBLIC_KEY: &str = "accounts.pub";
pub(super) const TOKENS: &str = "tokens.csv";
pub(super) const KUBECONFIG: &str = "kubeconfig";

/// Writes them all to `folder`, which only the user can read.
pub(super) fn write(folder: &Path, port: u16) -> io::Result<()> {
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    let CertifiedKey { cert, signing_key } =
        rcgen::generate_simple_self_signed(["127.0.0.1".into()]).map_err(io::Error::other)?;
    let accounts = KeyPair::generate().map_err(io::Error::other)?;
    let (token, name) = (uuid::Uuid::new_v4().to_string(), "groundup-throwaway");
    let cluster = json!({"server": format!("https://127.0.0.1:{port}"), "certificate-authority": folder.join(CERTIFICATE)});
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": {"token": token}}],
    });
    let files = [
        (CERTIFICATE, cert.pem()),
        (KEY, signing_key.serialize_pem()),
        (ACCOUNT_KEY, accounts.serialize_pem()),
        (ACCOUNT_PUBLIC_KEY, accounts.public_key_pem()),
        (TOKENS, format!("{token},admin,admin,system:masters\n")),
        (KUBECONFIG, format!("{kubeconfig:#}\n")),
    ];
    files.into_iter().try_for_each(|(name, content)| fs::write(folder.join(name), content))
}
