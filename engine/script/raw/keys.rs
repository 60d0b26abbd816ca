//! What `pairs` has to know of a table before its first key. In Lua that would be a whole walk.

use super::layout::Value;
use super::layout::call_frame::{CallFrame, RawFunction};
use crate::script::watchdog;

/// `(table)`. It returns 1 if the table's order follows addresses, and else nothing.
pub struct HasObjectKeys;

impl RawFunction<1> for HasObjectKeys {
    fn call(frame: &mut CallFrame, [table]: [Value; 1]) -> Option<f64> {
        let (has_them, slots) = table.table()?.has_object_keys(frame);
        watchdog::count_slots(slots);
        has_them.then_some(1.0)
    }
}
