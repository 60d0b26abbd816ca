//! Locking what threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// For what a panic cannot leave half changed, so that a poisoned lock is as good as any.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
