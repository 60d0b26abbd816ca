//! The members of a tag that only a few entities have, such as the heroes. A horde asks for the
//! nearest of those on every tick, and that needs no tree, nor word of anyone else's moves.

use crate::components::{BehaviourComponent, EntityId, MissileComponent};
use crate::math::Vec2;
use crate::schema::Text;
use crate::world::{ScriptLink, World};

const MOST: usize = 16;

pub struct Member {
    pub id: EntityId,
    /// Where scripts hold its position, or 0 if they do not.
    pub slot: usize,
    pub stored_at: Vec2,
}

/// For the last tag that was asked about.
#[derive(Default)]
pub struct Few {
    /// That tag, and how many changes the visit had seen by then.
    found_for: Option<(Text, usize)>,
    are_few: bool,
    members: Vec<Member>,
}

impl Few {
    pub fn forget(&mut self) {
        self.found_for = None;
    }

    #[inline]
    pub fn with(&mut self, tag: &Text, world: &World, changes: usize) -> Option<&[Member]> {
        let is_current = |(old, seen): &(Text, usize)| Text::ptr_eq(old, tag) && *seen == changes;
        if !self.found_for.as_ref().is_some_and(is_current) {
            self.found_for = Some((tag.clone(), changes));
            self.members.clear();
            self.are_few = world.tags().count(tag) <= MOST && self.gather(tag, world).is_some();
        }
        self.are_few.then_some(&self.members)
    }

    /// `None` if one is a missile with a script, since a kernel may hold its position.
    fn gather(&mut self, tag: &str, world: &World) -> Option<()> {
        for id in world.tags().find(tag) {
            let entry = world.entry(id)?;
            if entry.get_component::<MissileComponent>().is_ok()
                && entry.get_component::<BehaviourComponent>().is_ok()
            {
                return None;
            }
            let slot = entry.get_component().map_or(0, |link: &ScriptLink| link.slot as usize);
            self.members.push(Member { id, slot, stored_at: world.position(id)? });
        }
        Some(())
    }
}
