//! The memory that scripts have put into entities' components, where Lua's own limit does not see it.

use std::collections::BTreeMap;

use super::Host;
use crate::components::{EntityId, Spec};
use crate::script::watchdog;

const LIMIT: usize = 256 << 20;
/// A component that is smaller than this is part of what any entity may weigh.
const FREE_BYTES: usize = 512;

#[derive(Clone, Default)]
pub(in crate::script) struct MemoryBudget {
    /// The most that each component of each entity has been given.
    bytes: BTreeMap<(EntityId, &'static str), usize>,
    total: usize,
}

impl Host {
    /// Notes that entities are about to be given a value each. `Err` stops the script.
    pub(in crate::script) fn add_to_budget(
        &mut self,
        ids: std::ops::Range<EntityId>,
        component: &'static str,
        bytes: usize,
    ) -> Result<(), String> {
        if bytes < FREE_BYTES {
            return Ok(());
        }
        let (budget, world) = (&mut self.vm.budget, &self.state.world);
        let wanted = bytes.saturating_mul((ids.end - ids.start) as usize);
        if budget.total.saturating_add(wanted) > LIMIT {
            watchdog::charge(budget.bytes.len() as i64 * 5);
            budget.bytes.retain(|(id, _), _| world.entity(*id).is_some());
            budget.total = budget.bytes.values().sum();
        }
        if budget.total.saturating_add(wanted) > LIMIT {
            watchdog::exhaust();
            return Err(format!(
                "the script is stopped: the values that scripts give to entities may take {} MB in all",
                LIMIT >> 20
            ));
        }
        for id in ids {
            let held = budget.bytes.entry((id, component)).or_default();
            budget.total += bytes.saturating_sub(*held);
            *held = bytes.max(*held);
        }
        Ok(())
    }

    /// The same, for the overrides of entities that are being made.
    pub(in crate::script) fn budget_overrides(
        &mut self,
        ids: std::ops::Range<EntityId>,
        overrides: &Spec,
    ) -> Result<(), String> {
        let mut given =
            overrides.iter().filter_map(|(component, fields)| Some((component, fields?)));
        given.try_for_each(|(component, fields)| {
            self.add_to_budget(ids.clone(), component.name(), crate::schema::weight_of(fields))
        })
    }
}
