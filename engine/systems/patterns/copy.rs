//! A pattern's emitter and bullets share its random numbers and its limits. A copy of them must
//! share these too, among themselves and not with the original.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Patterns;
use super::instance::Instance;
use super::library::PatternFile;

impl Clone for Patterns {
    fn clone(&self) -> Self {
        let mut copy = Self {
            library: self.library.clone(),
            emitters: self.emitters.clone(),
            bullets: self.bullets.clone(),
            ..Self::default()
        };
        let (mut files, mut runs) = Default::default();
        let mut copy_file = |file: &mut Rc<PatternFile>| replace_once(&mut files, file, |_| {});
        copy.library.shared_mut().for_each(&mut copy_file);
        for instance in copy.emitters.shared_mut().chain(copy.bullets.shared_mut()) {
            replace_once(&mut runs, instance, |own: &mut Instance| copy_file(&mut own.file));
        }
        copy
    }
}

impl Patterns {
    /// Roughly the bytes that a clone takes.
    pub fn size(&self) -> usize {
        self.bullets.size()
    }
}

/// Points `shared` at its value's one copy, which `finish` completes when it is made.
fn replace_once<T: Clone>(
    copies: &mut FxHashMap<*const T, Rc<T>>,
    shared: &mut Rc<T>,
    finish: impl FnOnce(&mut T),
) {
    let copy = copies.entry(Rc::as_ptr(shared)).or_insert_with(|| {
        let mut copy = T::clone(shared);
        finish(&mut copy);
        Rc::new(copy)
    });
    *shared = copy.clone();
}
