//! `doctor --from`: its flags, its formats and the files that it reads.

mod output;
mod repository;
mod saved;

use groundup_testkit::statuses::*;

use crate::common::*;

fn doctor(repository: &Repository, flags: &[&str], objects: &[&str]) -> Run {
    let saved = saved_cluster(objects);
    let file = saved.path().join("saved.yaml");
    repository.run(&[&["doctor", "--from", file.to_str().unwrap()], flags].concat())
}

fn diagnose(objects: &[&str]) -> Report {
    doctor(&Repository::of(&[]), &["--format=json"], objects).report()
}

fn compare(repository: &Repository, objects: &[&str]) -> Report {
    doctor(repository, &[".", "--format=json"], objects).report()
}
