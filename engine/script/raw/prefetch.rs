//! Asking for memory before it is needed. It changes nothing but the time taken.
#![allow(unsafe_code)]

use std::ops::Range;

use super::layout::call_frame::{CallFrame, RawFunction};
use super::layout::{Table, Value};
use crate::script::slot::Slot;

const LINE: usize = 64;
const MOST_LINES: usize = 12;

#[inline]
pub fn line<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, for any address, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[inline]
pub fn span<T>(Range { start, end }: Range<*const T>) {
    let mut at = start.addr() & !(LINE - 1);
    let end = end.addr().min(at + MOST_LINES * LINE);
    while at < end {
        line(start.with_addr(at));
        at += LINE;
    }
}

/// The start of the table or thread that a value holds.
#[inline]
pub fn object(value: &Value) {
    line(value.address());
    line(value.address().wrapping_byte_add(size_of::<Table>() - 1));
}

/// `(tasks, first, last, "thread", "entity", "slot", hot buffer, and two lists by slot)`
///
/// A task that wakes reads some twenty places, each found through another. Going a step at a time
/// through many tasks waits for all of theirs at once.
pub struct PrefetchTasks;

impl RawFunction<9> for PrefetchTasks {
    fn call(frame: &mut CallFrame, arguments: [Value; 9]) -> Option<f64> {
        let [list, first, last, thread, entity, slot, hot, by_slot @ ..] = arguments;
        let (list, indexes) = (list.table()?, first.number()? as usize..=last.number()? as usize);
        let (thread, entity, slot) = (thread.key()?, entity.key()?, slot.key()?);
        let items = || indexes.clone().filter_map(|index| list.item(frame, index));
        let tasks = || items().filter_map(Value::table);
        let hot = hot.buffer::<Slot>()?;
        items().for_each(object);
        tasks().for_each(|task| span(task.node_memory()));
        for task in tasks() {
            object(task.field(frame, &entity)?);
            let thread = task.field(frame, &thread)?.address();
            span(thread..thread.wrapping_byte_add(2 * LINE));
            let slot = task.field(frame, &slot)?.number()? as usize;
            span(hot.get(slot..=slot)?.as_ptr_range());
            by_slot.iter().filter_map(|it| it.table()?.item(frame, slot)).for_each(|it| line(it));
        }
        for thread in tasks().filter_map(|task| task.field(frame, &thread)?.thread()) {
            // Its next calls will use what lies a little beyond each.
            let top = thread.top.get().wrapping_byte_add(6 * LINE);
            span(thread.stack.get().cast_const()..top);
            span(thread.first_call.get()..thread.call.get().wrapping_byte_add(2 * LINE));
        }
        None
    }
}
