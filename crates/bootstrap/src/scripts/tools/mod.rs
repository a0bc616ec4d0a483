//! The programs that write to a cluster, or make one.

mod argocd;
mod azure;
mod distributions;
mod flags;
mod flux;
mod helm;
mod kubectl;

use groundup_catalogue::symbol;
use groundup_manifest::{Node, Object, path};
use serde_json::Value as Json;

pub(super) use self::distributions::run_installer;
use self::flags::Flags;
pub(super) use self::helm::{add_values, release};
use super::code_lines;
use super::shell::Shell;
use super::stream::{Piece, Stream};
use crate::ProgramKind;

const TOOLS: [&str; 15] = [
    "kubectl",
    "oc",
    "kustomize",
    "helmfile",
    "helm",
    "flux",
    "argocd",
    "az",
    "k3sup",
    "k3s",
    "k3d",
    "rke2",
    "kind",
    "talosctl",
    "microk8s",
];

/// They write to a cluster, from input that is not read.
const UNREAD: [&str; 7] =
    ["kapp", "timoni", "tk", "helmsman", "skaffold", "clusterctl", "argocd-autopilot"];

/// A quick test that spares parsing most scripts.
pub(super) fn may_be_used_in(text: &str) -> bool {
    let has = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let names = ["kube", "KUBE", "oc ", "helm", "HELM", "flux", "FLUX", "argocd"];
    let verbs = [" apply", " create", " install", " upgrade", " bootstrap", " push", "new-project"];
    // The tool itself may be behind a variable or a function.
    let objects = [" -f", " -k", " namespace", " ns ", " secret", " sa ", " --install"];
    let installers = ["k3s", "k3d ", "rke2", "kind create", "talosctl "];
    let writes = |line: &str| has(line, &verbs) && (has(line, &names) || has(line, &objects));
    (has(text, &verbs) || has(text, &installers))
        && code_lines(&text.replace("\\\n", "").replace("\\\r\n", ""))
            .any(|line| writes(line) || has(line, &installers))
}

pub(super) fn is_tool(command: &str) -> bool {
    tool_named(command).is_some()
}

/// A command that is not known, such as `${KUBECTL_BIN}`, is the tool that it is named after.
fn tool_named(command: &str) -> Option<&'static str> {
    let name = path::file_name(command).trim_end_matches(".exe");
    if !symbol::is_whole(name) {
        return TOOLS.into_iter().find(|tool| name.trim_start_matches("microk8s.") == *tool);
    }
    let name = name.to_lowercase();
    let mut words = name.split(['$', '{', '}', '_']).filter(|word| {
        !matches!(*word, "" | "bin" | "binary" | "cmd" | "command" | "cli" | "path" | "exe")
    });
    let only = words.next().filter(|_| words.next().is_none())?;
    TOOLS.into_iter().find(|tool| *tool == only)
}

/// Follows `command`, and gives its output, if it is one of the tools.
pub(super) fn run(
    shell: &mut Shell,
    command: &str,
    arguments: &[String],
    input: &[Piece],
) -> Option<Stream> {
    let Some(tool) = tool_named(command) else {
        let (name, verb) = (path::file_name(command), arguments.first().map_or("", String::as_str));
        let writes = matches!(verb, "install" | "apply" | "deploy" | "init" | "bundle" | "repo");
        if writes && (UNREAD.contains(&name) || (name.ends_with("ctl") && verb == "install")) {
            shell.lose_track();
        }
        return None;
    };
    // Prose is weak evidence, of anything but how the engine is started.
    let starts_engines = matches!(tool, "flux" | "argocd" | "az");
    if shell.program.kind == ProgramKind::Instructions && !starts_engines {
        return Some(vec![Piece::Unknown]);
    }
    let flags = Flags::parse(arguments);
    note_secrets(shell, &flags, input);
    let output = match (tool, arguments.first().map(String::as_str)) {
        ("k3s" | "microk8s", Some("kubectl")) => {
            kubectl::run(shell, &Flags::parse(&arguments[1..]), input)
        }
        ("microk8s", Some("helm" | "helm3")) => {
            helm::run(shell, &Flags::parse(&arguments[1..]), input)
        }
        ("kubectl" | "oc", _) => kubectl::run(shell, &flags, input),
        ("kustomize", Some("build")) => Some(kubectl::build(shell, &flags)),
        ("helm", _) => helm::run(shell, &flags, input),
        // Helmfiles are read wherever they lie.
        ("helmfile", _) => Some(vec![Piece::Objects([].into())]),
        ("flux", _) => flux::run(shell, &flags, input),
        ("argocd", _) => argocd::run(shell, &flags, input),
        ("az", _) => azure::run(shell, &flags, arguments),
        _ => distributions::run(shell, tool, &flags, arguments, input),
    };
    Some(output.unwrap_or_else(|| vec![Piece::Unknown]))
}

/// Notes the values that the command puts into a Secret, or logs in with.
fn note_secrets(shell: &mut Shell, flags: &Flags, input: &[Piece]) {
    let makes_a_secret = flags.operands.windows(2).any(|words| words == ["create", "secret"]);
    for &(flag, value) in &flags.named {
        let content = value.split_once('=').map_or(value, |(_, content)| content);
        match flag {
            "--from-literal" if makes_a_secret => shell.program.secrets.add(content),
            "--from-file" | "--from-env-file" if makes_a_secret => {
                let file = shell.open(content, input);
                let text = shell.text_of(&file).unwrap_or_default();
                let settings = text.lines().filter_map(|line| Some(line.split_once('=')?.1));
                settings.chain([text.as_str()]).for_each(|it| shell.program.secrets.add(it));
            }
            _ if flag.ends_with("password") || flag.ends_with("token") => {
                shell.program.secrets.add(value)
            }
            _ => {}
        }
    }
}

/// An object that the present command makes. Its `fields` that are null are left out.
fn object(shell: &Shell, api_version: &str, kind: &str, id: (&str, &str), fields: Json) -> Object {
    let mut object = Object::new(api_version, kind, id.0, id.1, &shell.at);
    if let Some(fields) = pruned(fields) {
        object.overlay(&Node::from_json(&fields, &shell.at));
    }
    object
}

fn namespace(shell: &Shell, name: &str) -> Object {
    object(shell, "v1", "Namespace", ("", name), Json::Null)
}

/// `value` without its nulls and empty lists, and without the maps that held nothing else.
fn pruned(value: Json) -> Option<Json> {
    match value {
        Json::Null => None,
        Json::Array(items) if items.is_empty() => None,
        Json::Object(fields) if !fields.is_empty() => {
            let kept = fields.into_iter().filter_map(|(key, value)| Some((key, pruned(value)?)));
            let kept: serde_json::Map<_, _> = kept.collect();
            (!kept.is_empty()).then(|| kept.into())
        }
        other => Some(other),
    }
}

/// Writes `objects` to the cluster, unless the command `only_prints` them.
fn deliver(shell: &mut Shell, objects: Vec<Object>, only_prints: bool) -> Stream {
    if only_prints {
        return vec![Piece::Objects(objects.into())];
    }
    shell.create(objects, None);
    Stream::new()
}
