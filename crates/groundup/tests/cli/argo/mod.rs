//! The commands, on a repository for Argo CD.

mod commands;
mod forks;
mod limits;

use groundup_testkit::argo::*;

use crate::common::*;
