//! Ansible's playbooks and roles. Every task is taken to run, whatever its condition.

mod foreign;
mod jinja;
mod kubernetes;
mod loops;
mod modules;
mod variables;

use std::collections::BTreeSet;
use std::sync::Mutex;

use groundup_manifest::{Node, Tree, path};
use rayon::prelude::*;

use super::program;
use super::shell::Shell;
use crate::{Program, ProgramKind};

/// One playbook or role, as far as it has been followed.
struct Play<'p, 's> {
    shell: &'p mut Shell<'s>,
    /// The playbook's folder.
    folder: String,
    /// The folder of the role that is running.
    role: Option<String>,
    /// A later one hides an earlier one. The first hold the defaults of roles.
    variables: Vec<Node>,
    facts: Node,
    /// The variables that are being worked out.
    resolving: Vec<String>,
    /// The roles that have run, and the playbooks that were imported.
    reached: BTreeSet<String>,
}

pub(super) fn read(tree: &Tree) -> Vec<Program> {
    let lists: Vec<_> = tree.files().filter(|(name, _)| path::is_yaml(name)).collect();
    let is_playbook = |name: &&str| {
        let text = tree.file(name).and_then(|file| file.text().ok()).unwrap_or_default();
        let first = text.lines().find(|line| {
            !line.trim().is_empty() && !line.starts_with('#') && !line.starts_with("---")
        });
        let is_play =
            |play: &Node| play.get("hosts").is_some() || action(play, "import_playbook").is_some();
        first.is_some_and(|line| line.trim_start().starts_with("- "))
            && (text.contains("hosts:") || text.contains("import_playbook:"))
            && document(tree, name).is_some_and(|plays| plays.items().iter().any(is_play))
    };
    let reached = Mutex::new(BTreeSet::new());
    let follow = |name: &str, work: &(dyn Fn(&mut Play) + Sync)| {
        program(tree, name, ProgramKind::Provisioning, |shell| {
            let mut play = Play::new(shell, name);
            work(&mut play);
            reached.lock().into_iter().for_each(|mut all| all.append(&mut play.reached));
        })
    };
    let playbooks = lists.par_iter().map(|(name, _)| *name).filter(is_playbook);
    let mut programs: Vec<Program> =
        playbooks.map(|name| follow(name, &|play| play.playbook(name))).collect();

    let known = reached.lock().map(|all| all.clone()).unwrap_or_default();
    programs.retain(|program| !known.contains(&program.name));
    // A role that no playbook here runs is run by one elsewhere.
    let roles = lists.iter().filter_map(|(name, _)| {
        let role = name.strip_suffix("/tasks/main.yml").or(name.strip_suffix("/tasks/main.yaml"))?;
        (!known.contains(role)).then_some((*name, role))
    });
    let roles: Vec<_> = roles.collect();
    programs.par_extend(
        roles.par_iter().map(|(name, role)| follow(name, &|play| play.role_at(role, "main"))),
    );
    programs
}

fn document<'t>(tree: &'t Tree, name: &str) -> Option<&'t Node> {
    let spellings = [name.into(), format!("{name}.yml"), format!("{name}.yaml")];
    spellings.iter().find_map(|name: &String| tree.file(name))?.documents().ok()?.first()
}

/// The arguments of the module `name` in `task`, with or without its collection.
fn action<'t>(task: &'t Node, name: &str) -> Option<&'t Node> {
    task.entries().find(|(key, _)| key.rsplit('.').next() == Some(name)).map(|(_, value)| value)
}

impl<'p, 's> Play<'p, 's> {
    fn new(shell: &'p mut Shell<'s>, file: &str) -> Self {
        let folder = file
            .split_once("roles/")
            .map_or(path::parent(file), |(top, _)| top.trim_end_matches('/'));
        let (facts, (variables, resolving, reached)) =
            (Node::empty_mapping(&shell.at), Default::default());
        let mut play =
            Self { shell, folder: folder.into(), role: None, variables, facts, resolving, reached };
        play.variables = play.inventory_variables();
        play
    }

    fn playbook(&mut self, file: &str) {
        let tree = self.shell.tree;
        let outer = std::mem::replace(&mut self.folder, path::parent(file).into());
        self.shell.home.clone_from(&self.folder);
        for play in document(tree, file).map(Node::items).unwrap_or_default() {
            let files = play["vars_files"].leaves().filter_map(|name| self.find(name, "vars"));
            let mut layers: Vec<Node> =
                files.filter_map(|file| document(tree, &file).cloned()).collect();
            layers.insert(0, play["vars"].clone());
            self.with(layers, |this| {
                if let Some(other) =
                    action(play, "import_playbook").and_then(|name| this.find(name, ""))
                {
                    this.playbook(&other);
                    this.reached.insert(other);
                }
                this.tasks(&play["pre_tasks"]);
                play["roles"].items().iter().for_each(|entry| this.listed_role(entry));
                this.tasks(&play["tasks"]);
                this.tasks(&play["post_tasks"]);
            });
        }
        self.shell.home.clone_from(&outer);
        self.folder = outer;
    }

    /// Does `work` with more variables, unless that nests too deep.
    fn with(&mut self, layers: Vec<Node>, work: impl FnOnce(&mut Self)) {
        if !self.shell.descend() {
            return self.shell.lose_track();
        }
        let count = layers.len();
        self.variables.extend(layers);
        work(self);
        self.variables.truncate(self.variables.len() - count);
        self.shell.ascend();
    }

    fn listed_role(&mut self, entry: &Node) {
        let name = entry.get("role").or(entry.get("name")).unwrap_or(entry);
        self.with(vec![entry.clone(), entry["vars"].clone()], |this| this.role(name, "main"));
    }

    fn role(&mut self, name: &Node, tasks_from: &str) {
        let (tree, name) = (self.shell.tree, self.render(name));
        self.shell.at = name.origin.clone();
        let end = format!("/roles/{}/tasks/", name.text());
        let above: Vec<&str> =
            [""].into_iter().chain(path::folders(&self.folder)).chain([&*self.folder]).collect();
        let nearby =
            above.iter().rev().flat_map(|folder| [format!("{folder}/roles"), format!("{folder}/")]);
        let mut nearby = nearby.filter_map(|folder| path::join(&folder, name.text()));
        let found = nearby.find(|role| tree.is_folder(&format!("{role}/tasks"))).or_else(|| {
            let file =
                tree.files().find_map(|(file, _)| Some(&file[..file.find(&end)? + end.len()]))?;
            Some(file.strip_suffix("/tasks/")?.into())
        });
        match found {
            Some(role) => self.role_at(&role, tasks_from),
            None => self.foreign_role(name.text()),
        }
    }

    fn role_at(&mut self, role: &str, tasks_from: &str) {
        let tree = self.shell.tree;
        let part = |name: &str| document(tree, &format!("{role}/{name}"));
        if self.reached.insert(role.into()) {
            // A role's defaults lose to all else, and stay for the roles after it.
            self.variables.splice(0..0, part("defaults/main").cloned());
            let dependencies = part("meta/main").map(|meta| meta["dependencies"].items());
            dependencies.unwrap_or_default().iter().for_each(|entry| self.listed_role(entry));
        }
        let outer = self.role.replace(role.into());
        if let Some(tasks) = part(&format!("tasks/{tasks_from}")) {
            self.with(Vec::from_iter(part("vars/main").cloned()), |this| this.tasks(tasks));
        }
        self.role = outer;
    }

    fn tasks(&mut self, list: &Node) {
        for task in list.items() {
            self.shell.at = task.origin.clone();
            self.variables.push(task["vars"].clone());
            let name = task.at("loop_control.loop_var").non_empty().unwrap_or("item");
            for item in self.items(task) {
                if self.shell.spend(2) {
                    self.variables.push(Node::mapping(item.map(|item| (name, item)), &task.origin));
                    self.task(task);
                    self.variables.pop();
                }
            }
            self.variables.pop();
        }
    }
}
