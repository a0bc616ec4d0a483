//! Ansible's variables, and the files that its tasks name.

use groundup_catalogue::symbol;
use groundup_manifest::{Node, Origin, Value, path};

use super::Play;
use super::jinja::{self, Lookup};
use crate::pattern::fitting;
use crate::scripts::files::in_checkout;
use crate::scripts::shell::unknown;
use crate::scripts::stream::{Piece, Stream};

/// How deep variables may refer to each other.
const MAX_RESOLVING: usize = 16;

impl Play<'_, '_> {
    /// The variables of the groups of the nearest inventory. Those of `all` win, as it is not
    /// known which others a host is in.
    pub(super) fn inventory_variables(&self) -> Vec<Node> {
        let tree = self.shell.tree;
        let above: Vec<&str> =
            [""].into_iter().chain(path::folders(&self.folder)).chain([&*self.folder]).collect();
        let within = |folder: &&str| {
            let files = tree.below(folder).filter(|(name, _)| name.contains("group_vars/"));
            Some(files.collect::<Vec<_>>()).filter(|files| !files.is_empty())
        };
        let mut files = above.iter().rev().find_map(within).unwrap_or_default();
        files.sort_by_key(|(name, _)| name.contains("group_vars/all"));
        files.iter().filter_map(|(_, file)| file.documents().ok()?.first().cloned()).collect()
    }

    pub(super) fn variable(&mut self, name: &str) -> Option<Node> {
        let folder = |folder: &str| Some(Node::string(in_checkout(folder), &self.shell.at));
        match name {
            "playbook_dir" => return folder(&self.folder),
            "role_path" => return folder(self.role.as_ref()?),
            _ if self.resolving.len() >= MAX_RESOLVING => return None,
            _ if self.resolving.iter().any(|other| other == name) => return None,
            _ => {}
        }
        let declared = || self.variables.iter().rev().find_map(|layer| layer.get(name));
        let value = self.facts.get(name).or_else(declared)?.clone();
        self.resolving.push(name.into());
        let value = self.render(&value);
        self.resolving.pop();
        let is_unknown = symbol::is_whole(value.text()) && jinja::lookup_in(value.text()).is_none();
        (!is_unknown && !value.text().starts_with("$ANSIBLE_VAULT")).then_some(value)
    }

    /// `node`, with its templates filled in.
    pub(super) fn render(&mut self, node: &Node) -> Node {
        let (text, origin) = (node.text(), &node.origin);
        if !self.shell.spend(1) || !self.shell.spend_on(text) {
            return Node::null(origin);
        }
        match &node.value {
            Value::Sequence(_) => {
                Node::sequence(node.items().iter().map(|it| self.render(it)), origin)
            }
            Value::Mapping(_) => {
                Node::mapping(node.entries().map(|(key, it)| (key, self.render(it))), origin)
            }
            _ if !text.contains("{{") && !text.contains("{%") => node.clone(),
            _ => {
                let whole = text.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
                match whole.filter(|expression| !expression.contains("{{")) {
                    Some(expression) => self.evaluate(expression, origin),
                    None => Node::string(self.fill(text, origin), origin),
                }
            }
        }
    }

    /// A template that needs what is not known keeps its lines, and both arms of each `if`.
    pub(super) fn fill(&mut self, template: &str, origin: &Origin) -> String {
        if template.contains("{%") {
            let inputs = self.inputs(jinja::template_names(template), origin);
            if let Some(text) = jinja::render(template, &inputs)
                .filter(|it| self.shell.spend(500) && self.shell.spend_on(it))
            {
                return text;
            }
        }
        let (mut text, mut rest) = (String::new(), template);
        while let Some(start) = rest.find('{') {
            let closer = match rest.get(start..start + 2) {
                Some("{{") => "}}",
                Some("{%") => "%}",
                Some("{#") => "#}",
                _ => {
                    text.push_str(&rest[..=start]);
                    rest = &rest[start + 1..];
                    continue;
                }
            };
            let (inside, after) = rest[start + 2..].split_once(closer).unwrap_or_default();
            text.push_str(&rest[..start]);
            match (closer == "}}").then(|| self.evaluate(inside, origin)) {
                Some(value) if value.as_scalar().is_some() => text.push_str(value.text()),
                Some(value) => text.push_str(&value.to_json().to_string()),
                None => text.extend(inside.matches('\n')),
            }
            rest = after;
        }
        text + rest
    }

    fn evaluate(&mut self, expression: &str, origin: &Origin) -> Node {
        let expression = expression.trim_matches(['-', ' ', '\n']);
        let inputs = self.inputs(jinja::expression_names(expression), origin);
        let value = self.shell.spend(5).then(|| jinja::evaluate(expression, &inputs)).flatten();
        match value.filter(|value| self.shell.spend_on(&value.to_string())) {
            Some(value) => Node::from_json(&value, origin),
            None => Node::string(
                unknown(expression.split(['|', '(']).next().unwrap_or_default()),
                origin,
            ),
        }
    }

    fn inputs(&mut self, names: Vec<String>, origin: &Origin) -> Node {
        Node::mapping(
            names.iter().filter_map(|name| Some((name.as_str(), self.variable(name)?))),
            origin,
        )
    }

    /// The path that `name` means, where a role or a playbook keeps such files in `subfolder`.
    pub(super) fn find(&mut self, name: &Node, subfolder: &str) -> Option<String> {
        let beside = path::parent(name.origin.file().unwrap_or_default());
        let name = self.render(name);
        let owners = self.role.iter().map(String::as_str).chain([beside, &self.folder]);
        let folders = owners.flat_map(|owner| [format!("{owner}/{subfolder}"), owner.into()]);
        let is_relative = !name.text().starts_with(['/', '$']) && !name.text().is_empty();
        let mut nearby =
            folders.filter(|_| is_relative).filter_map(|it| path::join(&it, name.text()));
        let found = nearby.find(|place| !fitting(self.shell.tree, place).is_empty());
        found.or_else(|| self.shell.locate(name.text()))
    }

    /// What a file of the control node holds.
    pub(super) fn file(&mut self, name: &Node) -> Stream {
        let rendered = self.render(name);
        match self.shell.open(rendered.text(), &[]) {
            found if !matches!(found[..], [Piece::Path(_) | Piece::Unknown]) => found,
            _ => vec![self.find(name, "files").map_or(Piece::Unknown, Piece::Path)],
        }
    }

    pub(super) fn template(&mut self, name: &Node) -> Stream {
        let tree = self.shell.tree;
        let files = self.find(name, "templates").map(|it| fitting(tree, &it)).unwrap_or_default();
        let mut filled = |name: &str| {
            let file = tree.file(name)?;
            let text = file.text().ok().filter(|text| self.shell.spend_on(text))?;
            let filled = self.fill(text, file.origin());
            let keeps_lines = filled.lines().count() == text.lines().count();
            let piece = if keeps_lines { Piece::lines } else { Piece::printed };
            Some(piece(&filled, file.origin()))
        };
        match &files[..] {
            [name] => vec![filled(name).unwrap_or(Piece::Unknown)],
            _ => vec![Piece::Unknown],
        }
    }

    /// What a rendered string holds, which may be a lookup.
    pub(super) fn content(&mut self, string: &Node) -> Stream {
        let named = |name| Node::string(name, &string.origin);
        match jinja::lookup_in(string.text()) {
            Some((Lookup::File, name)) => self.file(&named(name)),
            Some((Lookup::Template, name)) => self.template(&named(name)),
            Some((Lookup::Command, command)) => self.shell.run(command, &string.origin, &[]),
            None if symbol::is_whole(string.text()) => {
                self.shell.kept(string.text()).unwrap_or_else(|| vec![Piece::Unknown])
            }
            None => vec![match string.first_line() {
                Some(start) => Piece::lines(string.text(), &start),
                None => Piece::printed(string.text(), &string.origin),
            }],
        }
    }
}
