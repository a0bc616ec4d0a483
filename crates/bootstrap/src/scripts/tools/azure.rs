//! `az k8s-configuration flux create`, as the objects that Azure's Flux extension makes of it.

use serde_json::{Value as Json, json};

use super::flux::{kustomization, source, source_path};
use super::{Flags, deliver, namespace, object};
use crate::scripts::shell::Shell;
use crate::scripts::stream::{Stream, without_credentials};

pub(super) fn run(shell: &mut Shell, flags: &Flags, arguments: &[String]) -> Option<Stream> {
    let ["k8s-configuration", "flux", "create", ..] = flags.operands[..] else { return None };
    let name = flags.get(&["-n", "--name"])?;
    let home = flags.get(&["--namespace", "--ns"]).unwrap_or("default");
    let kind = match flags.get(&["--kind"]) {
        None | Some("git") => "GitRepository",
        Some("oci") => "OCIRepository",
        Some(_) => "Bucket",
    };
    let repository = json!({
        "interval": "10m",
        "url": flags.get(&["-u", "--url"]).map(without_credentials),
        "ref": {"branch": flags.get(&["--branch"]), "tag": flags.get(&["--tag"])},
    });
    let mut objects = vec![
        namespace(shell, home),
        object(shell, "v1", "ServiceAccount", (home, "flux-applier"), Json::Null),
        source(shell, kind, (home, name), repository),
    ];

    // Each `--kustomization` is followed by any number of `key=value`.
    let lists = arguments.split(|word| matches!(&**word, "-k" | "--kustomization")).skip(1);
    for list in lists {
        let settings = list.iter().take_while(|word| !word.starts_with('-'));
        let settings: Vec<_> = settings.filter_map(|word| word.split_once('=')).collect();
        let get =
            |keys: &[&str]| settings.iter().find(|(key, _)| keys.contains(key)).map(|it| it.1);
        let is_on = |key| get(&[key]).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let listed =
            get(&["dependsOn", "depends_on", "dependencies", "depends"]).unwrap_or_default();
        let dependencies =
            listed.split(['[', ']', ',', '"', '\'', '\\', ' ']).filter(|it| !it.is_empty());
        let spec = json!({
            "interval": "10m",
            "path": source_path(get(&["path"])),
            "prune": is_on("prune"),
            "wait": !is_on("disable-health-check"),
            "sourceRef": {"kind": kind, "name": name},
            "dependsOn": dependencies.map(|other| json!({"name": format!("{name}-{other}")})).collect::<Json>(),
        });
        let named = |own| kustomization(shell, (home, &format!("{name}-{own}")), spec);
        objects.extend(get(&["name"]).map(named));
    }
    Some(deliver(shell, objects, false))
}
