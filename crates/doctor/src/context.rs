//! One snapshot, with what the repository adds to it.

use std::cell::OnceCell;

use groundup_catalogue::Catalogue;
use groundup_engine::live::{Examiner, Live};
use groundup_manifest::{Object, ObjectId, Origin};
use rustc_hash::FxHashMap;

use crate::declared::Declared;

pub(crate) struct Context<'a> {
    pub live: &'a Live<'a>,
    pub examiner: Examiner<'a>,
    pub declared: Option<&'a Declared>,
    catalogue: &'a Catalogue,
    /// The resource that an operator makes each of its products from.
    makers: OnceCell<FxHashMap<ObjectId, ObjectId>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        live: &'a Live<'a>,
        catalogue: &'a Catalogue,
        declared: Option<&'a Declared>,
    ) -> Self {
        Self {
            live,
            examiner: Examiner::new(live, catalogue),
            declared,
            catalogue,
            makers: OnceCell::new(),
        }
    }

    /// `object`, with the files and lines of its manifest.
    pub(super) fn placed(&self, object: &Object) -> Object {
        self.declared.map_or_else(|| object.clone(), |declared| declared.placed(object))
    }

    pub(super) fn place(&self, id: &ObjectId) -> Origin {
        let manifest = self.declared.and_then(|declared| declared.manifest(id));
        manifest.map(|manifest| manifest.place().clone()).unwrap_or_default()
    }

    pub(super) fn maker(&self, id: &ObjectId) -> Option<&ObjectId> {
        let products = |object: &Object| {
            let (maker, made) = (object.id(), self.catalogue.products(object));
            made.into_iter().map(move |product| (product.id(), maker.clone()))
        };
        self.makers.get_or_init(|| self.live.objects().flat_map(products).collect()).get(id)
    }
}
