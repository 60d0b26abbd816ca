//! When Lua's garbage is collected, and how much may be left after.
//!
//! A collection changes where a deleted key goes back into a table, and so the order of `pairs`.
//! It therefore happens only between ticks, whole, and on a rule that no clock or address affects.

use mlua::Lua;

use super::watchdog;

const MEGABYTE: usize = 1 << 20;
/// What all scripts may keep, beyond their entities' share.
pub const KEPT_LIMIT: usize = 256 * MEGABYTE;
pub const ENTITY_SHARE: usize = 3072;
/// The most that Lua can take during one tick, and in all.
const GROWTH_LIMIT: usize = 640 * MEGABYTE;
const HARD_LIMIT: usize = 4000 * MEGABYTE;
pub const REFUSED: &str = "the script asked for more memory than Lua may take (640 MB more in one tick, 4,000 MB in all), and is stopped";
const LEAST_GARBAGE: usize = 2 * MEGABYTE;

#[derive(Default)]
pub struct Collector {
    /// The bytes of objects made since the last collection.
    pub new_objects: usize,
    /// The garbage that the inspector's looking has made since, which must not hasten the next.
    pub unseen: usize,
    /// What the last collection left, rounded up to a power of two to hide the bytes that vary.
    kept: usize,
}

impl Collector {
    /// Collects if it is time to, and says whether more than `allowed` bytes were left.
    pub fn run(&mut self, lua: &Lua, allowed: usize) -> mlua::Result<bool> {
        let kept = self.kept.max(LEAST_GARBAGE);
        // Tables' slots are not among the objects, so the total is the net under the rule.
        let net = (kept * 4 + 32 * MEGABYTE).min(kept.max(allowed) + 64 * MEGABYTE);
        let held = watchdog::memory_of(lua, None).saturating_sub(self.unseen);
        let is_due = self.new_objects > kept / 2 || held > net;
        let is_over = is_due && self.collect(lua)? > allowed;
        lua.set_memory_limit((lua.used_memory() + GROWTH_LIMIT).min(HARD_LIMIT))?;
        Ok(is_over)
    }

    /// Returns the bytes that are left.
    pub fn collect(&mut self, lua: &Lua) -> mlua::Result<usize> {
        lua.gc_collect()?;
        lua.gc_stop();
        let left = watchdog::memory_of(lua, None);
        (self.kept, self.new_objects, self.unseen) = (left.next_power_of_two(), 0, 0);
        Ok(left)
    }
}
