//! Finds actions that call themselves before any `wait`. The format has no conditions and every
//! `repeat` runs at least once, so such a cycle is certain never to end.

use super::Pattern;
use super::program::{Command, Op};
use crate::diagnostics::Fault;

#[derive(Clone, Copy, PartialEq)]
enum Found {
    Nothing,
    Running,
    Waits,
    Returns,
}

pub fn check(pattern: &Pattern) -> Result<(), Fault> {
    let mut found = vec![Found::Nothing; pattern.actions.len()];
    // Each running action, with the op that it has reached.
    let mut running: Vec<(usize, usize)> = Vec::new();
    for (first, start) in pattern.actions.iter().enumerate() {
        running.extend((found[first] == Found::Nothing).then_some((first, *start)));
        while let Some((action, at)) = running.pop() {
            found[action] = Found::Running;
            match &pattern.ops[at] {
                Op::Return => found[action] = Found::Returns,
                Op::Command(Command::Wait(_), _) => found[action] = Found::Waits,
                Op::Command(Command::Call(call), line) => match found[call.index] {
                    Found::Nothing => {
                        running.extend([(action, at), (call.index, pattern.actions[call.index])])
                    }
                    Found::Waits => found[action] = Found::Waits,
                    Found::Returns => running.push((action, at + 1)),
                    Found::Running => {
                        let message = "this reference closes a cycle of actions that never waits";
                        return Err(pattern.fault(*line, message));
                    }
                },
                _ => running.push((action, at + 1)),
            }
        }
    }
    Ok(())
}
