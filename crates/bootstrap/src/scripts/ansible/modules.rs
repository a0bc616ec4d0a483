//! What one task does.

use groundup_catalogue::symbol;
use groundup_manifest::{Node, Object, path};

use super::{Play, action, document};
use crate::Effect;
use crate::scripts::files::in_checkout;
use crate::scripts::shell::unknown;
use crate::scripts::stream::{Piece, Stream};
use crate::scripts::tools;

impl Play<'_, '_> {
    pub(super) fn task(&mut self, task: &Node) {
        let tree = self.shell.tree;
        self.shell.at = task.origin.clone();
        for (key, given) in task.entries() {
            match key.rsplit('.').next().unwrap_or(key) {
                "block" | "always" => self.tasks(given),
                "include_tasks" | "import_tasks" | "include" => {
                    let file = self.find(given.get("file").unwrap_or(given), "tasks");
                    for file in file.iter().flat_map(|it| crate::fitting(tree, it)) {
                        let tasks = document(tree, &file);
                        self.with(Vec::new(), |this| {
                            tasks.into_iter().for_each(|it| this.tasks(it))
                        });
                    }
                }
                "include_role" | "import_role" => {
                    self.role(&given["name"], given["tasks_from"].non_empty().unwrap_or("main"));
                }
                "include_vars" => {
                    let file = self.find(given.get("file").unwrap_or(given), "vars");
                    let values = file.and_then(|file| document(tree, &file));
                    values.into_iter().for_each(|values| self.set_facts(values));
                }
                "set_fact" => {
                    let values = self.render(given);
                    self.set_facts(&values);
                }
                "command" | "shell" | "raw" | "script" => self.command(task, given),
                module @ ("k8s" | "helm" | "helm_repository" | "copy" | "template" | "get_url") => {
                    let mut arguments = self.render(given);
                    if arguments.as_mapping().is_none() {
                        arguments = free_form(&arguments);
                    }
                    self.module(module, &arguments);
                }
                _ => {}
            }
        }
        // What a task registers hides any variable of that name.
        if let Some(name) = action(task, "register").and_then(Node::non_empty) {
            self.facts.set(&[name], Node::string(unknown(name), &task.origin));
        }
    }

    fn set_facts(&mut self, values: &Node) {
        values.entries().for_each(|(name, value)| self.facts.set(&[name], value.clone()));
    }

    fn command(&mut self, task: &Node, given: &Node) {
        let written = given.get("cmd").or(given.get("argv")).unwrap_or(given);
        let setting = |key| given.get(key).unwrap_or(&task["args"][key]);
        let [command, folder, input, environment] =
            [written, setting("chdir"), setting("stdin"), &task["environment"]]
                .map(|it| self.render(it));
        let input = if input.is_null() { Stream::new() } else { self.content(&input) };
        let start = written.first_line().unwrap_or_else(|| written.origin.clone());
        let script = match action(task, "script") {
            Some(_) => self.found_script(&command),
            // `command` has no shell, and takes a line break for a blank.
            None if action(task, "command").is_some() => {
                command.text().replace("\\\n", " ").replace('\n', " ")
            }
            None => command.text().into(),
        };
        self.shell.in_subshell(|shell| {
            environment.entries().for_each(|(name, value)| shell.scope.set(name, value.text()));
            shell.scope.folder = shell.absolute(folder.text());
            match command.as_sequence() {
                Some(words) => shell
                    .execute(&words.iter().map(|it| it.text().into()).collect::<Vec<_>>(), &input),
                None => shell.run(&script, &start, &input),
            }
        });
    }

    /// The command of a `script` task, whose first word is a file of the role or the playbook.
    fn found_script(&mut self, command: &Node) -> String {
        let (name, arguments) = command.text().split_once(' ').unwrap_or((command.text(), ""));
        let file = self.find(&Node::string(name, &command.origin), "files");
        file.map(|file| format!("sh '{}' {arguments}", in_checkout(&file))).unwrap_or_default()
    }

    fn module(&mut self, module: &str, arguments: &Node) {
        let get = |keys: &[&str]| keys.iter().find_map(|key| arguments.get(key));
        if get(&["state", "release_state", "repo_state"])
            .is_some_and(|it| matches!(it.text(), "absent" | "patched"))
        {
            return;
        }
        let (source, target) = (&arguments["src"], arguments["dest"].text());
        let content = match (module, get(&["content"])) {
            ("k8s", _) => return self.kubernetes(arguments),
            ("helm", _) => return self.helm(arguments),
            ("helm_repository", _) => {
                let [name, url] = [["name", "repo_name"], ["url", "repo_url"]]
                    .map(|keys| get(&keys).map_or("", Node::text));
                self.shell.repositories.insert(name.into(), url.into());
                return;
            }
            ("get_url", _) => vec![Piece::Url(arguments["url"].text().into())],
            ("template", _) => self.template(source),
            (_, Some(content)) => self.content(content),
            (_, None) => self.file(source),
        };
        let name = path::file_name(source.text());
        match path::is_yaml(name) && !path::file_name(target).contains('.') {
            true => self.shell.write(&format!("{target}/{name}"), content, false),
            false => self.shell.write(target, content, false),
        }
    }

    fn kubernetes(&mut self, arguments: &Node) {
        let namespace = arguments["namespace"].non_empty();
        let definition = ["definition", "resource_definition", "inline"]
            .iter()
            .find_map(|key| arguments.get(key));
        let mut manifests = Stream::new();
        if let Some(source) = arguments.get("src") {
            manifests = self.file(source);
        } else if let Some(templates) = arguments.get("template") {
            for entry in templates.as_sequence().unwrap_or(std::slice::from_ref(templates)) {
                let content = self.template(entry.get("path").unwrap_or(entry));
                self.shell.apply(&content, namespace);
            }
        } else if let Some(list) = definition.and_then(Node::as_sequence) {
            self.shell.create_all(list, namespace);
        } else if let Some(text) = definition.filter(|it| it.as_scalar().is_some()) {
            manifests = self.content(text);
        } else {
            let api_version = arguments["api_version"].non_empty().unwrap_or("v1");
            let [kind, name] = ["kind", "name"].map(|key| arguments[key].text());
            let mut object = Object::new(api_version, kind, "", name, &self.shell.at);
            definition.into_iter().for_each(|definition| object.overlay(definition));
            self.shell.create_all(&[object.0], namespace);
        }
        self.shell.apply(&manifests, namespace);
    }

    fn helm(&mut self, arguments: &Node) {
        let get = |keys: &[&str]| keys.iter().find_map(|key| arguments.get(key));
        let text = |keys: &[&str]| get(keys).and_then(Node::non_empty);
        let (name, chart) = (text(&["name", "release_name"]), text(&["chart_ref"]));
        let repository = text(&["chart_repo_url"]);
        let release = name
            .zip(chart)
            .and_then(|(name, chart)| tools::release(self.shell, name, chart, repository));
        let Some(mut release) = release else { return self.shell.lose_track() };
        release.namespace = text(&["release_namespace", "namespace"]).unwrap_or("default").into();
        release.creates_namespace =
            matches!(text(&["create_namespace"]), Some("true" | "True" | "yes"));
        release.version = text(&["chart_version"]).map_or(release.version, String::from);
        for file in arguments["values_files"].items() {
            let content = self.file(file);
            tools::add_values(self.shell, &mut release, &content);
        }
        match get(&["values", "release_values"]) {
            Some(values) if values.as_mapping().is_some() => release.values.overlay(values),
            Some(values) if symbol::is_in(values.text()) => {
                let content = self.content(values);
                tools::add_values(self.shell, &mut release, &content);
            }
            _ => {}
        }
        self.shell.record(Effect::Install(release.into()));
    }
}

/// Arguments that are written as `key=value key=value`.
fn free_form(line: &Node) -> Node {
    let pairs = line.text().split_whitespace().filter_map(|word| word.split_once('='));
    Node::mapping(pairs.map(|(key, value)| (key, Node::string(value, &line.origin))), &line.origin)
}
