//! What to call a spoke. Only its kubeconfig's name and namespace tell.

use super::Access;

/// Words that say what a Secret is, and not whose.
const FILLERS: [&str; 9] =
    ["admin", "cluster", "config", "kube", "kubeconfig", "secret", "value", "yaml", "yml"];

/// A name for each, and no two alike.
pub(super) fn of_all(all: &[&Access]) -> Vec<String> {
    let short = |(id, key): &Access| {
        let stems = [key, &id.name].map(|name| stem(name));
        stems.into_iter().find(|stem| !stem.is_empty()).unwrap_or(id.namespace.as_str()).to_owned()
    };
    let full = |(id, key): &Access| {
        format!("{}/{}/{key}", id.namespace, id.name).trim_end_matches('/').to_owned()
    };
    let names: Vec<String> = all.iter().map(|access| short(access)).collect();
    let is_shared = |name: &String| names.iter().filter(|other| *other == name).count() > 1;
    let pick = |(name, access): (&String, &&Access)| match is_shared(name) {
        true => full(access),
        false => name.clone(),
    };
    names.iter().zip(all).map(pick).collect()
}

/// Whether the name of a kubeconfig says whose it is.
pub(super) fn is_telling(name: &str) -> bool {
    !stem(name).is_empty()
}

/// `edge` for `edge-admin-kubeconfig` or `kubeconfig-edge`. A name such as `cluster-1` stays whole.
fn stem(mut name: &str) -> &str {
    const SEPARATORS: [char; 3] = ['-', '.', '_'];
    while let Some((rest, _)) = name.rsplit_once(SEPARATORS).filter(|it| FILLERS.contains(&it.1)) {
        name = rest;
    }
    let name = name.strip_prefix("kubeconfig-").unwrap_or(name);
    if FILLERS.contains(&name) { "" } else { name }
}
