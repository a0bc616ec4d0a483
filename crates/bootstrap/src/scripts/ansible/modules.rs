//! What one task does.

use groundup_manifest::{Node, path};

use super::{Play, action, document};

use crate::scripts::files::in_checkout;

use crate::Effect;
use crate::scripts::stream::{Piece, Stream};

impl Play<'_, '_> {
    pub(super) fn task(&mut self, task: &Node) {
        let tree = self.shell.tree;
        self.shell.at = task.origin.clone();
        let mut output = vec![Piece::Unknown];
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
                "command" | "shell" | "raw" | "script" => output = self.command(task, given),
                "helm_template" => {
                    let arguments = self.render(given);
                    let rendered =
                        self.release(&arguments).map(|release| Piece::Chart(release.into()));
                    output = vec![rendered.unwrap_or(Piece::Unknown)];
                }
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
            let stdout = Node::string(self.shell.captured(output), &task.origin);
            self.facts.set(&[name], Node::mapping([("stdout", stdout)], &task.origin));
        }
    }

    fn set_facts(&mut self, values: &Node) {
        values.entries().for_each(|(name, value)| self.facts.set(&[name], value.clone()));
    }

    fn command(&mut self, task: &Node, given: &Node) -> Stream {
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
        })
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
            ("helm", _) => {
                return match self.release(arguments) {
                    Some(release) => self.shell.record(Effect::Install(release.into())),
                    None => self.shell.lose_track(),
                };
            }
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
}

/// Arguments that are written as `key=value key=value`.
fn free_form(line: &Node) -> Node {
    let pairs = line.text().split_whitespace().filter_map(|word| word.split_once('='));
    Node::mapping(pairs.map(|(key, value)| (key, Node::string(value, &line.origin))), &line.origin)
}
