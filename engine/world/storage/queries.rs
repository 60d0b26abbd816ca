//! A cache of queries, kept from tick to tick. A new one would search every archetype again, which
//! in a small game takes longer than the work.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Storage;

pub(super) type QueryCache = Rc<RefCell<FxHashMap<TypeId, Option<Box<dyn Any>>>>>;

/// A query on loan, which borrows nothing of the world.
pub struct CachedQuery<Q: 'static> {
    query: Option<Box<Q>>,
    cache: QueryCache,
}

impl Storage {
    /// The query that `make` made the first time. Queries of one type are all alike.
    pub fn query<Q: 'static>(&self, make: impl FnOnce() -> Q) -> CachedQuery<Q> {
        let found = self.queries.borrow_mut().get_mut(&TypeId::of::<Q>()).and_then(Option::take);
        let query = found.and_then(|any| any.downcast().ok()).unwrap_or_else(|| Box::new(make()));
        CachedQuery { query: Some(query), cache: self.queries.clone() }
    }
}

impl<Q> Deref for CachedQuery<Q> {
    type Target = Q;

    fn deref(&self) -> &Q {
        self.query.as_ref().expect("it is taken only when dropped")
    }
}

impl<Q> DerefMut for CachedQuery<Q> {
    fn deref_mut(&mut self) -> &mut Q {
        self.query.as_mut().expect("it is taken only when dropped")
    }
}

impl<Q> Drop for CachedQuery<Q> {
    fn drop(&mut self) {
        let query = self.query.take().map(|query| query as Box<dyn Any>);
        self.cache.borrow_mut().insert(TypeId::of::<Q>(), query);
    }
}
