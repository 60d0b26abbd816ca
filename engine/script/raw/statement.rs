//! Tells a function of the runtime that nobody will see what it returns, so that it need not make it.

use super::layout::Value;
use super::layout::call_frame::{CallFrame, RawFunction};

/// `()`. It returns 1 if the call of the function that asks is a statement, and else nothing.
pub struct IsStatement;

impl RawFunction<0> for IsStatement {
    fn call(frame: &mut CallFrame, []: [Value; 0]) -> Option<f64> {
        frame.is_caller_a_statement().then_some(1.0)
    }
}
