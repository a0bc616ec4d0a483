//! What has been read of the objects that a deletion could reach.

use std::cell::RefCell;
use std::rc::Rc;

use groundup_manifest::{GroupKind, SmolStr};
use groundup_needs::Cascade;
use rustc_hash::FxHashMap;
use tokio::sync::OnceCell;

use crate::api::Refusal;

/// The objects that hold data, and those that they would go with.
pub(super) struct Holdings<'a> {
    pub cascade: Cascade<'a>,
    /// The kinds that could not be listed, each with the refusal.
    pub unread: Vec<(GroupKind, Refusal)>,
}

pub(super) type Listing<'a> = Rc<OnceCell<Result<Rc<Holdings<'a>>, Refusal>>>;

/// The holdings of each workspace and namespace, as far as they have been read.
#[derive(Default)]
pub(super) struct Survey<'a>(pub RefCell<FxHashMap<(SmolStr, SmolStr), Listing<'a>>>);
