//! Argo CD on a running cluster, as `doctor` sees it.

mod contents;
mod controller;
mod rule;
mod status;

pub(crate) use self::contents::contents;
pub(crate) use self::controller::ApplicationController;
