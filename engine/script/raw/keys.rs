//! What a walk has to know of a marked table before its first key. Luau's API takes ten times as long.

use super::layout::Value;
use super::layout::call_frame::{CallFrame, RawFunction};

/// `(table)`. It returns 1 if any key is no object, and else nothing.
pub struct HasPlainKeys;

impl RawFunction<1> for HasPlainKeys {
    fn call(frame: &mut CallFrame, [table]: [Value; 1]) -> Option<f64> {
        table.table()?.has_plain_keys(frame).then_some(1.0)
    }
}
