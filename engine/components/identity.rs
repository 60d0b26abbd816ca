//! What every entity has and no designer writes.

/// Ids start at 1, rise and are never reused.
pub type EntityId = u64;
/// The first tick is 1.
pub type Tick = u32;

/// The hidden entity that holds the stage's components. To designers, 0 is nobody.
pub const STAGE: EntityId = 0;
pub const NO_PREFAB: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Identity {
    pub id: EntityId,
    /// Its place among the world's prefabs, or `NO_PREFAB`.
    pub prefab: u32,
    /// The first tick on which it runs and moves.
    pub born: Tick,
    /// The run of a phase that fired it, or 0. Restarting that phase clears it.
    pub phase: u32,
    /// The script line that made it, as an index into the world's call sites; 0 when not traced.
    pub call_site: u32,
    /// A bit for each `missile` field that `fire` overrode, which a saved scene leaves alone.
    pub fired_with: u32,
    /// It is no longer alive, and leaves the world before the tick ends.
    pub doomed: bool,
}
