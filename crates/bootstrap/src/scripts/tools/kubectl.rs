//! kubectl, oc and kustomize.

use groundup_manifest::{Node, Object, path};
use serde_json::{Map, Value as Json, json};

use super::{Flags, deliver, namespace, object};
use crate::Effect;
use crate::scripts::shell::{Shell, unknown};
use crate::scripts::stream::{HIDDEN, Piece, Stream};

pub(super) fn run(shell: &mut Shell, flags: &Flags, input: &[Piece]) -> Option<Stream> {
    let home = flags.namespace().map(String::from).or_else(|| shell.namespace.clone());
    let only_prints = flags.is_on("--dry-run") || flags.is_on("--local");
    let files = flags.items(&["-f", "--filename"]);
    let bases = flags.all(&["-k", "--kustomize"]);
    match flags.operands[..] {
        ["kustomize", ..] => return Some(build(shell, flags)),
        ["config", "set-context", ..] => shell.namespace = home,
        ["project", name] => shell.namespace = Some(name.into()),
        ["new-project", name, ..] => {
            shell.namespace = Some(name.into());
            shell.create(vec![namespace(shell, name)], None);
        }
        [verb, ..] if !files.is_empty() || !bases.is_empty() => {
            let writes = matches!(verb, "apply" | "create" | "replace");
            if !writes && !only_prints {
                return None;
            }
            // The shell may have made several files of one glob.
            let more = flags.operands[1..].iter().filter(|operand| path::is_yaml(operand));
            let mut stream: Stream =
                files.iter().chain(more).flat_map(|file| shell.open(file, input)).collect();
            stream.extend(bases.iter().map(|base| kustomization(shell, base)));
            if only_prints {
                return Some(stream);
            }
            shell.apply(&stream, home.as_deref());
        }
        ["create", ref what @ ..] => {
            // What is printed takes its namespace from the command that applies it.
            let home = home.as_deref().unwrap_or(if only_prints { "" } else { "default" });
            match made(shell, what, home, flags) {
                Some(object) => return Some(deliver(shell, vec![object], only_prints)),
                None if only_prints => return None,
                None => {}
            }
        }
        ["label", kind, name, ref labels @ ..] if !only_prints => label(shell, kind, name, labels),
        ["apply", ..] => shell.lose_track(),
        _ => return None,
    }
    Some(Stream::new())
}

/// Labels a Namespace or a Secret that the program has made. Admission and Argo CD go by those.
fn label(shell: &mut Shell, kind: &str, name: &str, labels: &[&str]) {
    let kind = match kind {
        "namespace" | "namespaces" | "ns" => "Namespace",
        "secret" | "secrets" => "Secret",
        _ => return,
    };
    let made = shell.program.actions.iter_mut().rev().flat_map(|action| match &mut action.effect {
        Effect::Create(objects) => &mut objects[..],
        _ => &mut [],
    });
    for object in made.filter(|object| object.is("", kind) && object.name() == name).take(1) {
        for (key, value) in labels.iter().filter_map(|label| label.split_once('=')) {
            object.set(&["metadata", "labels", key], Node::string(value, &shell.at));
        }
    }
}

/// `kustomize build` or `kubectl kustomize`.
pub(super) fn build(shell: &mut Shell, flags: &Flags) -> Stream {
    let built = vec![kustomization(shell, flags.operands.get(1).unwrap_or(&"."))];
    let Some(target) = flags.get(&["-o", "--output"]) else { return built };
    shell.write(target, built, false);
    Stream::new()
}

fn kustomization(shell: &mut Shell, name: &str) -> Piece {
    let host = name.split('/').next().filter(|host| host.contains('.') && !host.starts_with('.'));
    match shell.locate(name) {
        _ if name.contains("://") => Piece::Url(name.into()),
        Some(folder) => Piece::Path(folder),
        None if host.is_some_and(|host| !host.contains('$')) => Piece::Url(name.into()),
        None => Piece::Unknown,
    }
}

/// What `kubectl create` makes, if others may need it.
fn made(shell: &mut Shell, what: &[&str], home: &str, flags: &Flags) -> Option<Object> {
    let (api_version, kind, name, fields) = match *what {
        ["namespace" | "ns", name, ..] => return Some(namespace(shell, name)),
        ["serviceaccount" | "sa", name, ..] => ("v1", "ServiceAccount", name, Json::Null),
        ["priorityclass" | "pc", name, ..] => {
            return Some(object(
                shell,
                "scheduling.k8s.io/v1",
                "PriorityClass",
                ("", name),
                Json::Null,
            ));
        }
        ["configmap" | "cm", name, ..] => ("v1", "ConfigMap", name, json!({"data": data(flags)})),
        ["secret", sort, name, ..] => {
            let keys = match sort {
                "tls" => vec!["tls.crt".into(), "tls.key".into()],
                "docker-registry" => vec![".dockerconfigjson".into()],
                _ => data(flags).into_iter().map(|(key, _)| key).collect(),
            };
            let mut secret = object(shell, "v1", "Secret", (home, name), Json::Null);
            for key in keys {
                secret.set(&["stringData", &key], Node::string(HIDDEN, &shell.at));
            }
            return Some(secret);
        }
        _ => return None,
    };
    Some(object(shell, api_version, kind, (home, name), fields))
}

fn data(flags: &Flags) -> Map<String, Json> {
    let literals = flags.all(&["--from-literal"]).into_iter().filter_map(|it| it.split_once('='));
    let files = flags.items(&["--from-file"]).into_iter().map(|source| {
        let key = source.split_once('=').map_or(path::file_name(source), |(key, _)| key);
        (key.into(), unknown(key).into())
    });
    literals.map(|(key, value)| (key.into(), value.into())).chain(files).collect()
}
