//! Calls each `update`, with the entity's hot fields in its table for just that call.
//! `runtime/hot.lua` says why, and does whatever is rare.

use std::cell::Cell;

use super::layout::call_frame::{CallFrame, RawFunction};
use super::layout::{Key, Table, Value};
use super::prefetch;
use crate::script::slot::{CLOSED, NO_UPDATE, OPEN_FOR_UPDATE, Slot};
use crate::script::watchdog;

/// How many entities ahead a table's fields are asked for. The table itself is twice as far.
const AHEAD: usize = 4;

/// `(entities, updates, scripts, order, progress, last, state, tick, rate, "script", "index",
/// "population", "acting", "x", "y", "vx", "vy", "age")`, where `progress` lists the hot buffer and
/// how far through `order` it is. It goes no further than the index `last`.
///
/// It returns a slot when it needs Lua's help: one that it has come to and cannot start, or as a
/// negative number one that it cannot close, because its `update` may have left a bad value.
/// The engine is the running script before and after, so that a script's work is its calls' alone.
pub struct RunUpdates;

impl RawFunction<18> for RunUpdates {
    fn call(frame: &mut CallFrame, arguments: [Value; 18]) -> Option<f64> {
        let (state, script) = (arguments[6].table()?, arguments[9].key()?);
        let engine = state.get(&script);
        let stop = run(frame, arguments);
        state.replace(&script, engine);
        watchdog::switch(0, 0);
        stop
    }
}

#[inline(always)]
fn run(frame: &mut CallFrame, arguments: [Value; 18]) -> Option<f64> {
    let [entities, updates, scripts, order, progress, last, state, tick, rate, keys @ ..] =
        arguments;
    let (entities, updates, scripts) = (entities.table()?, updates.table()?, scripts.table()?);
    let (order, progress, state) = (order.table()?, progress.table()?, state.table()?);
    let (last, tick, rate) = (last.number()? as usize, tick.number()?, rate.number()?);
    let [
        Some(script_key),
        Some(index_key),
        Some(population_key),
        Some(acting),
        Some(x),
        Some(y),
        Some(vx),
        Some(vy),
        Some(age),
    ] = keys.each_ref().map(Value::key)
    else {
        return None;
    };
    let (keys, dt) = ([x, y, vx, vy, age], 1.0 / rate);
    let mut index = progress.integer_at(2)?;
    let (mut upcoming, mut born, mut age) = (order.integer_at(index + 1), i32::MIN, 0.0);
    // The running script's address and population, and its number.
    let (mut running, mut account) = ((0, 0.0), 0);
    while index < last {
        index += 1;
        // A slot is read a turn early, since all else waits for it. But `order` may have grown.
        let slot = upcoming.or_else(|| order.integer_at(index))?;
        let number = f64::from(slot as i32);
        upcoming = order.integer_at(index + 1);
        if let Some(entity) = entity_at(frame, entities, order, index + 2 * AHEAD) {
            prefetch::object(entity);
        }
        if let Some(table) = entity_at(frame, entities, order, index + AHEAD).and_then(Value::table)
        {
            prefetch::span(table.node_memory());
        }
        let cell: &Cell<Slot> = progress.item(frame, 1)?.buffer()?.get(slot)?;
        let hot = cell.get();
        progress.item(frame, 2)?.set_number(f64::from(index as i32));
        if hot.hold == NO_UPDATE {
            continue;
        }
        let (update, entity) = (updates.item(frame, slot)?, entities.item(frame, slot)?);
        let (call, entity) =
            ([update.clone(), entity.clone(), Value::of_number(dt)], entity.table()?);
        if hot.hold == CLOSED {
            if hot.born != born {
                (born, age) = (hot.born, (tick - f64::from(hot.born)).max(0.0) / rate);
            }
            let Some(fields) = fields_of(frame, entity, &keys) else { return Some(number) };
            let [x, y, vx, vy] = hot.motion.map(f64::from);
            fields
                .into_iter()
                .zip([x, y, vx, vy, age])
                .for_each(|(field, it)| field.set_number(it));
            cell.set(Slot { hold: OPEN_FOR_UPDATE, ..hot });
        }
        let script = scripts.at(slot);
        let population = script.table()?.get(&population_key).number()?;
        if running != (script.address(), population) {
            running = (script.address(), population);
            account = script.table()?.get(&index_key).number()? as usize;
            state.replace(&script_key, script);
            watchdog::switch(account, population as i64);
        }
        state.field(frame, &acting)?.set_number(number);
        let mark = watchdog::mark(account);
        frame.call(call);
        watchdog::forgive(account, mark);
        let cell: &Cell<Slot> = progress.item(frame, 1)?.buffer()?.get(slot)?;
        if cell.get().hold == OPEN_FOR_UPDATE && close(frame, entity, &keys, cell).is_none() {
            return Some(-number);
        } else if progress.integer_at(2)? != index {
            // Missiles have come out of their pools, and into `order`.
            return None;
        }
    }
    None
}

#[inline(always)]
fn entity_at<'a, 'lua>(
    frame: &'a CallFrame,
    entities: &Table<'lua>,
    order: &Table,
    index: usize,
) -> Option<&'a Value<'lua>> {
    entities.item(frame, order.item(frame, index)?.number()? as i32 as usize)
}

#[inline(always)]
fn fields_of<'a, 'lua>(
    frame: &'a CallFrame,
    entity: &Table<'lua>,
    keys: &[Key; 5],
) -> Option<[&'a Value<'lua>; 5]> {
    let [x, y, vx, vy, age] = keys;
    let (x, y, age) = (entity.field(frame, x)?, entity.field(frame, y)?, entity.field(frame, age)?);
    Some([x, y, entity.field(frame, vx)?, entity.field(frame, vy)?, age])
}

/// `None`, with nothing changed, if a field may be bad.
#[inline(always)]
fn close(frame: &CallFrame, entity: &Table, keys: &[Key; 5], cell: &Cell<Slot>) -> Option<()> {
    let fields @ [x, y, vx, vy, _] = fields_of(frame, entity, keys)?;
    let [x, y, vx, vy] = [x.number()?, y.number()?, vx.number()?, vy.number()?];
    ((x.abs() + y.abs()) + (vx.abs() + vy.abs()) <= f64::from(f32::MAX)).then(|| {
        let motion = [x as f32, y as f32, vx as f32, vy as f32];
        cell.set(Slot { motion, hold: CLOSED, ..cell.get() });
        fields.into_iter().for_each(Value::set_nil);
    })
}
