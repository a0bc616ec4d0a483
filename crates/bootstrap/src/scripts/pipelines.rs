//! The jobs of GitHub's workflows and of GitLab CI.

use groundup_manifest::{Node, Tree, path};
use rayon::prelude::*;

use super::files::CHECKOUT;
use super::program;
use super::shell::{Shell, unknown};
use crate::{Effect, Program, ProgramKind};

/// An action or an image with one of these words in its name starts a cluster for the job alone.
const THROWAWAY: [&str; 7] = ["kind", "k3d", "k3s", "minikube", "microk8s", "vcluster", "kwok"];

pub(super) fn read(tree: &Tree) -> Vec<Program> {
    let mut jobs: Vec<(&str, &Node, &Node)> = Vec::new();
    for (name, file) in tree.files().filter(|(name, _)| path::is_yaml(name)) {
        let is_github = name.starts_with('.') && path::parent(name).ends_with("/workflows");
        let is_gitlab = name.contains(".gitlab-ci") || name.starts_with(".gitlab/");
        let Some(pipeline) =
            (is_github || is_gitlab).then(|| file.documents().ok()?.last()).flatten()
        else {
            continue;
        };
        let all = if is_github { &pipeline["jobs"] } else { pipeline };
        let may_write = |node: &Node| {
            let text = node.text();
            super::tools::may_be_used_in(text)
                || pushed_by(node).is_some()
                || [".sh", "make ", "task ", "just "].iter().any(|it| text.contains(it))
        };
        let writing = all.entries().filter(|(_, job)| job.find(&may_write).is_some());
        jobs.extend(writing.map(|(_, job)| (name, pipeline, job)));
    }
    jobs.into_par_iter().map(|(name, pipeline, job)| read_job(tree, name, pipeline, job)).collect()
}

fn read_job(tree: &Tree, name: &str, pipeline: &Node, job: &Node) -> Program {
    let mut program = program(tree, name, ProgramKind::Job, |shell| {
        shell.scope.folder = CHECKOUT.into();
        for name in ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"] {
            shell.scope.set(name, CHECKOUT);
        }
        [pipeline, job].into_iter().for_each(|level| set_variables(shell, level));
        for step in job["steps"].items() {
            shell.in_subshell(|shell| {
                set_variables(shell, step);
                let defaults = [job, pipeline].map(|level| level.at("defaults.run"));
                let mut levels = [step].into_iter().chain(defaults);
                if let Some(folder) =
                    levels.find_map(|level| level["working-directory"].non_empty())
                {
                    shell.scope.folder = shell.absolute(&filled(shell, folder));
                }
                run(shell, &step["run"]);
                run_pushing_action(shell, step);
            });
        }
        for key in ["before_script", "script"] {
            job[key].leaves().for_each(|line| run(shell, line));
        }
    });
    let tools =
        job["steps"].items().iter().map(|step| &step["uses"]).chain(job["services"].leaves());
    let mut words = tools.flat_map(|tool| tool.text().split(['/', '-', '@', ':']));
    let is_throwaway = words.any(|word| THROWAWAY.contains(&word))
        || program
            .actions
            .iter()
            .any(|action| matches!(action.effect, Effect::Distribution { .. }));
    if is_throwaway {
        program.actions.retain(|action| matches!(action.effect, Effect::Publish { .. }));
        program.is_partial = false;
    }
    program
}

/// The address and the folder of a step whose action is named as one that pushes an artifact.
fn pushed_by(step: &Node) -> Option<(&Node, &Node)> {
    let mut words = step["uses"].text().split(['/', '-', '@']);
    let input = |keys: &[&str]| keys.iter().find_map(|key| step["with"].get(key));
    words.any(|word| ["push", "publish"].contains(&word)).then_some(())?;
    input(&["repository", "artifact", "url"]).zip(input(&["path"]))
}

/// Such an action wraps `flux push artifact`, and takes its path from the top of the checkout.
fn run_pushing_action(shell: &mut Shell, step: &Node) {
    let Some((address, folder)) = pushed_by(step) else { return };
    let [address, folder] = [address, folder].map(|input| filled(shell, input.text()));
    shell.scope.folder = CHECKOUT.into();
    shell.scope.set("ADDRESS", address.trim_start_matches("oci://"));
    shell.scope.set("FOLDER", &folder);
    shell.run(r#"flux push artifact "oci://$ADDRESS" --path "$FOLDER""#, &step["uses"].origin, &[]);
}

fn set_variables(shell: &mut Shell, level: &Node) {
    for (name, value) in level["env"].entries().chain(level["variables"].entries()) {
        let text = filled(shell, value.get("value").unwrap_or(value).text());
        // GitLab expands variables within variables.
        let text = if level.get("variables").is_some() { shell.heredoc(&text) } else { text };
        if shell.spend_on(&text) {
            shell.scope.set(name, &text);
        }
    }
}

fn run(shell: &mut Shell, script: &Node) {
    let start = script.first_line().unwrap_or_else(|| script.origin.clone());
    shell.run(&filled(shell, script.text()), &start, &[]);
}

/// `text`, with the value or a symbol for each `${{ … }}`.
fn filled(shell: &Shell, text: &str) -> String {
    let value = |expression: &str| {
        let variable = expression.strip_prefix("env.").and_then(|name| shell.scope.text(name));
        match variable.filter(|value| value.len() < 1024) {
            Some(value) => value.into(),
            None if expression == "github.workspace" => CHECKOUT.into(),
            None => unknown(expression),
        }
    };
    let mut parts = text.split("${{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (expression, rest) = part.split_once("}}").unwrap_or((part, ""));
        text + &value(expression.trim()) + rest
    })
}
