//! The commands, on a repository for Argo CD.

mod commands;

use groundup_testkit::argo::*;

use crate::common::*;
