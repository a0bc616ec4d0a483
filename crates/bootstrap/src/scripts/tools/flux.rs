//! The flux command, as the objects that it makes.

use groundup_catalogue::symbol;
use groundup_manifest::{Object, path};
use serde_json::{Value as Json, json};

use super::{Flags, deliver, namespace, object};
use crate::Effect;
use crate::scripts::files::from_top;
use crate::scripts::shell::{Shell, unknown};
use crate::scripts::stream::{Piece, Stream, without_credentials};

const SOURCE: &str = "source.toolkit.fluxcd.io/v1";
const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io/v1";

pub(super) fn run(shell: &mut Shell, flags: &Flags, input: &[Piece]) -> Option<Stream> {
    let home = flags.namespace().or(shell.scope.text("FLUX_SYSTEM_NAMESPACE"));
    let home = &home.unwrap_or("flux-system").to_owned();
    let objects = match flags.operands[..] {
        ["envsubst", ..] => return Some(input.to_vec()),
        ["push", "artifact", url, ..] => {
            publish(shell, url, flags.get(&["-f", "--path"])?);
            return None;
        }
        ["install", ..] => vec![namespace(shell, home)],
        ["bootstrap", provider, ..] => bootstrap(shell, provider, home, flags),
        ["create", "secret", _, name, ..] => {
            vec![object(shell, "v1", "Secret", (home, name), Json::Null)]
        }
        ["create", "source", sort, name, ..] => {
            let kind = match sort {
                "git" => "GitRepository",
                "oci" => "OCIRepository",
                "helm" => "HelmRepository",
                "bucket" => "Bucket",
                _ => return None,
            };
            let spec = json!({
                "interval": flags.get(&["--interval"]).unwrap_or("1m"),
                "url": flags.get(&["--url"]).map(without_credentials),
                "ref": {
                    "branch": flags.get(&["--branch"]),
                    "tag": flags.get(&["--tag"]),
                    "semver": flags.get(&["--tag-semver"]),
                },
                "secretRef": {"name": flags.get(&["--secret-ref"])},
            });
            vec![source(shell, kind, (home, name), spec)]
        }
        ["create", "kustomization" | "ks", name, ..] => {
            vec![kustomization(shell, (home, name), kustomization_spec(flags))]
        }
        ["create", "tenant", name, ..] => {
            let account = flags.get(&["--with-service-account"]).unwrap_or(name);
            let of = |home| {
                [
                    namespace(shell, home),
                    object(shell, "v1", "ServiceAccount", (home, account), Json::Null),
                ]
            };
            flags.items(&["--with-namespace"]).into_iter().flat_map(of).collect()
        }
        ["create", "helmrelease" | "hr", ..] => {
            shell.program.is_partial |= !flags.is_on("--export");
            return None;
        }
        _ => return None,
    };
    Some(deliver(shell, objects, flags.is_on("--export")))
}

pub(super) fn source(shell: &Shell, kind: &str, id: (&str, &str), spec: Json) -> Object {
    object(shell, SOURCE, kind, id, json!({"spec": spec}))
}

pub(super) fn kustomization(shell: &Shell, id: (&str, &str), spec: Json) -> Object {
    object(shell, KUSTOMIZE, "Kustomization", id, json!({"spec": spec}))
}

/// A path in a source, as Flux writes it.
pub(super) fn source_path(given: Option<&str>) -> String {
    let given = from_top(given.unwrap_or_default());
    format!("./{}", path::join("", given).as_deref().unwrap_or(given))
}

fn bootstrap(shell: &Shell, provider: &str, home: &str, flags: &Flags) -> Vec<Object> {
    let given = |flag: &str| flags.get(&[flag]).map_or_else(|| unknown(flag), String::from);
    let host = match (flags.get(&["--hostname"]), provider) {
        (None, "github" | "gitlab" | "gitea") => format!("{provider}.com"),
        _ => given("--hostname"),
    };
    let url = match (provider, flags.is_on("--token-auth")) {
        ("git", _) => without_credentials(&given("--url")),
        (_, true) => format!("https://{host}/{}/{}.git", given("--owner"), given("--repository")),
        (_, false) => format!("ssh://git@{host}/{}/{}", given("--owner"), given("--repository")),
    };
    let secret = flags.get(&["--secret-name"]).unwrap_or("flux-system");
    let repository = json!({
        "interval": flags.get(&["--interval"]).unwrap_or("1m"),
        "url": url,
        "ref": {"branch": flags.get(&["--branch"]).unwrap_or("main")},
        "secretRef": {"name": secret},
    });
    let root = json!({
        "interval": "10m",
        "path": source_path(flags.get(&["--path"])),
        "prune": true,
        "sourceRef": {"kind": "GitRepository", "name": home},
    });
    vec![
        namespace(shell, home),
        object(shell, "v1", "Secret", (home, secret), Json::Null),
        source(shell, "GitRepository", (home, home), repository),
        kustomization(shell, (home, home), root),
    ]
}

fn kustomization_spec(flags: &Flags) -> Json {
    let source = flags.get(&["--source"]).unwrap_or_default();
    let (kind, source) = source.split_once('/').unwrap_or(("GitRepository", source));
    let mut kinds = ["GitRepository", "OCIRepository", "Bucket"].into_iter();
    let kind = kinds.find(|known| known.eq_ignore_ascii_case(kind)).unwrap_or(kind);
    let (name, namespace) = source.rsplit_once('.').map_or((source, None), |(a, b)| (a, Some(b)));
    let dependency = |listed: &str| match listed.split_once('/') {
        Some((namespace, name)) => json!({"namespace": namespace, "name": name}),
        None => json!({"name": listed}),
    };
    json!({
        "interval": flags.get(&["--interval"]).unwrap_or("1m"),
        "retryInterval": flags.get(&["--retry-interval"]),
        "path": source_path(flags.get(&["--path"])),
        "prune": flags.is_on("--prune"),
        "wait": flags.is_on("--wait").then_some(true),
        "sourceRef": {"kind": kind, "name": name, "namespace": namespace},
        "dependsOn": flags.items(&["--depends-on"]).into_iter().map(dependency).collect::<Json>(),
        "targetNamespace": flags.get(&["--target-namespace"]),
        "serviceAccountName": flags.get(&["--service-account"]),
        "decryption": {
            "provider": flags.get(&["--decryption-provider"]),
            "secretRef": {"name": flags.get(&["--decryption-secret"])},
        },
    })
}

fn publish(shell: &mut Shell, url: &str, given: &str) {
    let name = path::file_name(url);
    let tag = name.find([':', '@']).map_or(0, |start| name.len() - start);
    let open = symbol::is_in(given).then(|| from_top(&shell.absolute(given)).to_owned());
    // An unknown value that the address has too is no mere prefix: it tells artifacts apart.
    let is_shared = |open: &String| open.split('/').any(|it| symbol::is_in(it) && url.contains(it));
    if let Some(folder) = open.clone().filter(is_shared).or_else(|| shell.locate(given)).or(open) {
        shell.record(Effect::Publish { url: url[..url.len() - tag].into(), folder });
    }
}
