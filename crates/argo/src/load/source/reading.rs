//! What the readers of all kinds of source share.

use crate::load::loaded::LoadedUnit;
use crate::load::loader::Loader;

/// The reading of one Application.
pub(super) struct Reading<'r, 'a> {
    pub loader: &'r Loader<'a>,
    pub unit: &'r mut LoadedUnit,
}
