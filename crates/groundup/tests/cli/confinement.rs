//! A stranger's repository gets no further than its own files.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::common::*;
use crate::limits::Capped;

/// Files that a fixture cannot hold.
pub(crate) trait SpecialFiles {
    fn link(&self, name: &str, target: &str) -> &Self;
    fn fifo(&self, name: &str) -> &Self;
}

impl SpecialFiles for Repository {
    fn link(&self, name: &str, target: &str) -> &Self {
        let path = self.files.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(target, path).unwrap();
        self
    }

    fn fifo(&self, name: &str) -> &Self {
        assert!(
            Command::new("mkfifo").arg(self.files.path().join(name)).status().unwrap().success()
        );
        self
    }
}

fn manifests() -> Repository {
    Repository::of(&["#- .git/config\nhunter2\n#- a.yaml", &config_map("default/a", "")])
}

/// A kustomization that would print the file at `path`.
fn quoting(path: &str) -> String {
    format!("configMapGenerator: [{{name: a, files: [a={path}]}}]")
}

#[test]
fn a_loop_of_links_is_refused() {
    manifests().link("again", ".").capped(&["check"]).refused("loop found");
    manifests()
        .link("b.yaml", "c.yaml")
        .link("c.yaml", "b.yaml")
        .capped(&["check"])
        .refused("symbolic links");
    // Flux never sees it.
    Repository::with(&[]).link("cluster/again", ".").check_capped().converges();
}

#[test]
fn a_fifo_is_never_opened() {
    manifests().fifo("b.yaml").check_capped().has(&["error invalid: not a regular file b.yaml:1"]);
    manifests().fifo("other").check_capped().converges();
    Repository::with(&[]).fifo("cluster/a.yaml").check_capped().converges();
    Repository::with(&[]).fifo("groundup.toml").capped(&["check"]).refused("a regular file");
    let plan = example("sets-plain");
    fs::remove_file(plan.files.path().join("values.yaml")).unwrap();
    plan.fifo("values.yaml").check_capped().includes(&["error invalid: not a regular file"]);
}

#[test]
fn a_link_that_flux_leaves_out_is_named() {
    let listed = "#- a/kustomization.yaml\nresources: [b.yaml]";
    let files =
        ["#- cluster/a.yaml", &kustomization("a", ""), listed, "#- b.yaml", &namespace("b")];
    Repository::with(&files)
        .link("a/b.yaml", "../b.yaml")
        .check(&[])
        .has(&["error invalid: a/b.yaml is a symbolic link"]);
    let files = ["#- cluster/a.yaml", &kustomization("a", ""), "#- b/b.yaml", &namespace("b")];
    Repository::with(&files)
        .link("a", "b")
        .check(&[])
        .has(&["error invalid: a is a symbolic link"]);
}

#[test]
fn a_linked_configuration_is_not_passed_over() {
    let repository = Repository::with(&["#- other.toml\nstrict = true"]);
    repository.link("groundup.toml", "other.toml").run(&["check"]).refused("no symbolic link");
}

#[test]
fn no_path_leads_out_of_the_checkout_or_into_its_git_folder() {
    let outside = Repository::of(&["#- key\nhunter2"]);
    let absolute = outside.files.path().join("key").display().to_string();
    let upward = format!("../../{}/key", outside.files.path().file_name().unwrap().display());
    for (path, words) in
        [(&*absolute, "outside"), (&upward, "outside"), ("../.git/config", "Git's own folder")]
    {
        let plain = manifests();
        plain.write("app/kustomization.yaml", &quoting(path));
        let run = plain.run(&["render"]);
        assert_ne!(run.status, 0);
        run.never_says(&["hunter2"]);
        // From the top, Git's folder is not even listed.
        let run = plain.run(&["render", "app"]);
        assert!(run.status != 0 && run.stderr.contains(words), "{}", run.stderr);

        let flux = Repository::with(&[
            "#- .git/config\nhunter2\n#- cluster/a.yaml",
            &kustomization("app", ""),
        ]);
        flux.write("app/kustomization.yaml", &quoting(path))
            .run(&["render"])
            .ends(1, &[path])
            .never_says(&["hunter2"]);

        let linked = manifests();
        linked.write("app/kustomization.yaml", &quoting("key")).link("app/key", path);
        linked.run(&["render"]).ends(2, &["app/key: it l"]).never_says(&["hunter2"]);
    }
    let plan = example("sets-plain").committed();
    plan.edit("sets.yaml", "platform/namespace.yaml", "../namespace.yaml");
    plan.check(&[]).includes(&["error invalid: outside the repository sets.yaml:16"]);
}

#[test]
fn what_only_looks_like_a_way_out_does_no_harm() {
    let repository = manifests();
    repository.link(".venv/bin/sh", "/bin/sh").link(".cache", "/").check_capped().converges();

    // With no checkout around it, this names the top of the disk.
    let annotated = format!("resources: [a.yaml]\ncommonAnnotations: {{a: {}}}", "../".repeat(2));
    let repository = Repository::of(&[
        "#- b/c/kustomization.yaml",
        &annotated,
        "#- b/c/a.yaml",
        &namespace("a"),
    ]);
    repository.link("again", ".").capped(&["check", "--format=json", "b/c"]).report().converges();
}

#[test]
#[cfg(feature = "nickel")]
fn nickel_imports_no_fifo_and_nothing_of_git() {
    for (import, words) in
        [("\"a.ncl\"", "not a regular file"), ("\".git/config\" as 'Text", "Git's own folder")]
    {
        let plan = plan_of(&format!("init = import {import}"));
        let repository = Repository::of(&["#- .git/config\nhunter2", &plan]);
        repository.fifo("a.ncl").check_capped().has(&[&format!("error invalid: {words}")]);
    }
}

#[test]
fn a_folder_that_poses_as_a_git_repository_has_no_command_run() {
    let repository =
        Repository::of(&["#- app/.gitattributes\n* filter=mark\n#- app/a.yaml", &namespace("a")]);
    let (app, mark) = (repository.files.path().join("app"), repository.files.path().join("mark"));
    let git = |arguments: &[&str]| Run::of(git(&app, arguments)).ends(0, &[]);
    git(&["init", "--bare", "--template="]);
    let settings = [
        ("core.bare", "false"),
        ("core.worktree", "."),
        ("filter.mark.smudge", &format!("touch {}", mark.display())),
    ];
    for (key, value) in settings {
        git(&["config", "--file=config", key, value]);
    }
    git(&["--git-dir=.", "add", ".gitattributes", "a.yaml"]);
    git(&["--git-dir=.", "commit", "--message=files"]);

    repository.run(&["check", "--base=HEAD", "app"]).refused("cannot read --base");
    assert!(!mark.exists());
}

#[test]
#[cfg(feature = "nickel")]
fn no_command_that_only_reads_runs_a_script() {
    let plan = plan_of(&format!("init = {}", steps(&["mark"])));
    let repository = Repository::of(&[&plan, "#- actions/mark.sh\ntouch mark"]);
    for command in ["check", "render", "plan", "graph", "fix"] {
        repository.run(&[command]).ends(0, &[]);
    }
    assert!(!repository.files.path().join("mark").exists());
}

#[test]
fn no_command_minds_a_closed_pipe() {
    let (flux, plain) = (crate::readers::deadlocked(), manifests());
    for (repository, line) in [
        (&flux, "check"),
        (&flux, "check --format=sarif"),
        (&flux, "check absent"),
        (&flux, "fix"),
        (&flux, "why first"),
        (&flux, "graph --format=html"),
        (&flux, "completions bash"),
        (&flux, "--help"),
        (&flux, "--version"),
        (&flux, "--no-such-flag"),
        (&plain, "plan"),
        (&plain, "apply --yes"),
        (&plain, "delete --yes"),
    ] {
        let arguments: Vec<&str> = line.split(' ').collect();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = repository.command(&arguments);
        command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(
            command.status().unwrap().code(),
            Some(repository.run(&arguments).status),
            "{line}"
        );
    }
}
