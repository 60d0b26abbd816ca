//! The order in which a VM's objects were made. Unlike their addresses, it is the same in every
//! process, whatever else has been allocated between them.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::NonNull;
use std::rc::Rc;

use mlua::ffi;
use rustc_hash::FxHashMap;

/// No table, function or thread is smaller than this, so no two begin in one such span of memory.
const LEAST_SIZE: usize = 4 * size_of::<usize>();
const LEAST_BUFFER_SIZE: usize = 16;
const SPANS_PER_PAGE: usize = 128;

type Page = [Cell<u64>; SPANS_PER_PAGE];

/// A serial number for each span of memory. An object's stays until another is made in its place.
/// A copy shares its pages with the original.
#[derive(Clone, Default)]
pub struct CreationOrder {
    pages: FxHashMap<usize, Rc<Page>>,
    count: u64,
}

type NumberedPage = (usize, NonNull<Page>);

// Those of the VM that is running. The last two are apart because every new object reads them.
thread_local! {
    static PAGES: RefCell<FxHashMap<usize, Rc<Page>>> = RefCell::default();
    static COUNT: Cell<u64> = const { Cell::new(0) };
    /// By type, the page that was last written, with its number. No copy shares it.
    static RECENT: [Cell<Option<NumberedPage>>; 8] = const { [const { Cell::new(None) }; 8] };
}

/// The number of an object's page, and its span there. Buffers, being smaller, have the odd pages.
#[inline]
fn locate(address: usize, tag: c_int) -> (usize, usize) {
    let is_buffer = tag == ffi::LUA_TBUFFER;
    let span = if is_buffer { address / LEAST_BUFFER_SIZE } else { address / LEAST_SIZE };
    (span / SPANS_PER_PAGE * 2 + usize::from(is_buffer), span % SPANS_PER_PAGE)
}

impl CreationOrder {
    /// Numbers the objects that its VM makes during `run`.
    pub fn follow<R>(&mut self, run: impl FnOnce() -> R) -> R {
        struct Lent<'a>(&'a mut CreationOrder);
        impl Drop for Lent<'_> {
            fn drop(&mut self) {
                self.0.swap_with_running();
            }
        }
        self.swap_with_running();
        let _lent = Lent(self);
        run()
    }

    fn swap_with_running(&mut self) {
        RECENT.with(|recent| recent.iter().for_each(|page| page.set(None)));
        PAGES.with_borrow_mut(|pages| std::mem::swap(pages, &mut self.pages));
        self.count = COUNT.replace(self.count);
    }
}

#[inline(never)]
fn page_to_write(number: usize) -> NonNull<Page> {
    PAGES.with_borrow_mut(|pages| {
        let page = pages.entry(number).or_insert_with(|| Rc::new([const { Cell::new(0) }; _]));
        if Rc::strong_count(page) > 1 {
            *page = Rc::new(Page::clone(page));
        }
        NonNull::from(&**page)
    })
}

/// Whether Luau places a key of this type by its address.
#[inline]
pub fn is_object(tag: c_int) -> bool {
    (ffi::LUA_TTABLE..=ffi::LUA_TBUFFER).contains(&tag)
}

/// Call for each block that the running VM allocates.
#[inline(always)]
pub fn note(address: usize, tag: c_int) {
    if !is_object(tag) {
        return;
    }
    let ((number, span), kind) = (locate(address, tag), tag as usize % 8);
    let page = match RECENT.with(|recent| recent[kind].get()) {
        Some((recent, page)) if recent == number => page,
        _ => {
            let page = page_to_write(number);
            RECENT.with(|recent| recent[kind].set(Some((number, page))));
            page
        }
    };
    COUNT.set(COUNT.get() + 1);
    // SAFETY: `PAGES` keeps a page that is not shared until it is swapped, which empties `RECENT`.
    unsafe { page.as_ref()[span].set(COUNT.get()) };
}

/// The serial number of a live object of the running VM.
pub fn of(address: usize, tag: c_int) -> u64 {
    let (number, span) = locate(address, tag);
    PAGES.with_borrow(|pages| pages.get(&number).map_or(0, |page| page[span].get()))
}
