//! The boolean values that decide what a chart brings.

use groundup_manifest::{Dialect, Node, Origin, Scalar};

/// Each switch costs renders. The shallowest are kept.
const MAX_SWITCHES: usize = 40;

#[derive(Debug)]
pub(super) struct Switch {
    pub(super) path: Vec<String>,
    default: bool,
}

impl Switch {
    /// The expression that holds when the switch is turned over, or when it is not.
    pub(super) fn condition(&self, turned: bool) -> String {
        let negation = if self.default == turned { "not " } else { "" };
        format!("{negation}{}", self.path.join("."))
    }

    /// The switches that are off and must be on for this one to have an effect.
    pub(super) fn closed_gates<'a>(&self, switches: &'a [Self]) -> Vec<&'a Self> {
        let guards = |gate: &&Self| {
            let section = gate.path.split_last().filter(|(key, _)| *key == "enabled");
            gate.path != self.path && section.is_some_and(|(_, keys)| self.path.starts_with(keys))
        };
        switches.iter().filter(|gate| !gate.default).filter(guards).collect()
    }
}

/// The switches that look as if they bear on a cold start, and the gates above them.
pub(super) fn find(defaults: &Node) -> Vec<Switch> {
    let relevant = regex!(
        r"(?ix) crds?$
        | (crd|monitor|metrics|prometheus|webhook|persisten|ingress|route|cert-?manager|class)
          [^.]* \. (enabled?|create|install)$"
    );
    let mut switches = Vec::new();
    for (path, value) in leaves(defaults) {
        if let Some(default) = value.as_bool().filter(|_| relevant.is_match(&path.join("."))) {
            switches.extend(gates_above(defaults, &path));
            switches.push(Switch { path, default });
        }
    }
    switches.sort_by(|a, b| (a.path.len(), &a.path).cmp(&(b.path.len(), &b.path)));
    switches.dedup_by(|a, b| a.path == b.path);
    switches.truncate(MAX_SWITCHES);
    switches
}

/// The `enabled` of each map on the way to `path`.
pub(super) fn gates_above(defaults: &Node, path: &[String]) -> Vec<Switch> {
    let gate = |depth| {
        let path = [&path[..depth], &["enabled".to_owned()]].concat();
        Some(Switch { default: defaults.at(&path.join(".")).as_bool()?, path })
    };
    (0..path.len()).filter_map(gate).collect()
}

/// Values that turn these switches over.
pub(super) fn turned_over(switches: &[&Switch]) -> Node {
    let nowhere = Origin::default();
    let mut values = Node::empty_mapping(&nowhere);
    for Switch { path, default } in switches {
        let value = Scalar::plain((!default).to_string(), Dialect::Kubectl);
        let keys: Vec<_> = path.iter().map(String::as_str).collect();
        values.set(&keys, Node::scalar(value, &nowhere));
    }
    values
}

/// The scalars that a dotted path can name.
pub(super) fn leaves(node: &Node) -> Vec<(Vec<String>, &Node)> {
    if node.as_scalar().is_some() {
        return vec![(Vec::new(), node)];
    }
    let entries = node.entries().filter(|(key, _)| regex!(r"^[A-Za-z_]\w*$").is_match(key));
    let below = entries.flat_map(|(key, value)| {
        leaves(value).into_iter().map(move |(path, leaf)| ([vec![key.into()], path].concat(), leaf))
    });
    below.collect()
}
