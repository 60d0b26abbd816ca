//! Children follow their parents in the same tick, and curved lasers lay their trails.

use std::collections::VecDeque;

use legion::{IntoQuery, component};
use rustc_hash::FxHashSet;

use crate::components::{
    EntityId, Identity, LONGEST_STEP, LaserComponent, ParentComponent, Tick, TransformComponent,
};
use crate::math::{Vec2, is_jump_in_angle, trig};
use crate::world::overload::MAX_PATH_POINTS;
use crate::world::{Frozen, World};

#[derive(Default)]
pub struct Parents {
    /// Children with their parents; a parent that is a child comes before its own children.
    order: Vec<(EntityId, EntityId)>,
}

impl Parents {
    /// Follows this tick's movement.
    pub fn run(&mut self, world: &mut World) {
        self.sort(world);
        shorten_paths(world, "lag", |link: &mut ParentComponent| &mut link.path);
        for &(child, parent) in &self.order {
            follow(world, child, parent, true);
        }
    }

    /// Follows again, after solids or edges have moved parents.
    pub fn correct(&self, world: &mut World) {
        for &(child, parent) in &self.order {
            follow(world, child, parent, false);
        }
    }

    fn sort(&mut self, world: &mut World) {
        self.order.clear();
        let mut children: Vec<EntityId> = world
            .query(<(&Identity, &ParentComponent)>::query)
            .iter(world.ecs())
            .map(|(identity, _)| identity.id)
            .collect();
        children.sort_unstable();
        let mut seen = FxHashSet::default();
        for mut id in children {
            let start = self.order.len();
            // Climbing stops at a root, at a chain already listed, or on coming round a circle.
            while let parent @ 1.. = world.find_parent(id)
                && seen.insert(id)
            {
                self.order.push((id, parent));
                id = parent;
            }
            self.order[start..].reverse();
        }
        if world.has_frozen() {
            self.order.retain(|(child, _)| !world.is_frozen(*child));
        }
    }
}

fn follow(world: &mut World, child: EntityId, parent: EntityId, is_new_tick: bool) -> Option<()> {
    let (anchor, clock) = (*world.get::<TransformComponent>(parent)?, world.clock());
    let link = world.get_mut::<ParentComponent>(child)?;
    let just_joined = link.path.is_empty();
    let parent_jumped =
        is_new_tick && link.lag == 0.0 && link.path.front() != Some(&anchor.previous);
    let is_step = |last: &Vec2| (anchor.previous - *last).abs().max_element() <= LONGEST_STEP;
    let parent_stepped = parent_jumped && link.path.front().is_some_and(is_step);
    if !is_new_tick {
        link.path.pop_front();
    }
    extend(&mut link.path, anchor.position(), clock.ticks(link.lag));
    let (offset, arm, rotates) = (link.offset(&anchor), Vec2::new(link.x, link.y), link.rotate);
    let followed = *link.path.back()?;
    let transform = world.get_mut::<TransformComponent>(child)?;
    let flipped = rotates
        && transform.rotation != anchor.rotation
        && is_jump_in_angle(trig::direction(transform.rotation), trig::direction(anchor.rotation));
    if rotates && parent_stepped && !flipped {
        // A parent that a script moves in steps still swings its child.
        transform.jump_to(anchor.previous + trig::direction(transform.rotation).rotate(arm));
    } else if just_joined || parent_jumped || flipped {
        // Joining a parent, or following its jump, is a jump too.
        transform.jump_to(anchor.previous + offset);
    }
    transform.move_to(followed + offset);
    if rotates {
        transform.rotation = anchor.rotation;
    }
    Some(())
}

/// A path has a point for each tick, so many long ones at a high tick rate could fill the memory.
fn shorten_paths<T: legion::storage::Component>(
    world: &mut World,
    field: &str,
    path: fn(&mut T) -> &mut VecDeque<Vec2>,
) {
    let mut query = world.query(<&mut T>::query);
    let lengths = query.iter_mut(world.ecs_mut()).map(|each| path(each).len());
    let (paths, points) = lengths.fold((0, 0), |(paths, points), more| (paths + 1, points + more));
    if points > MAX_PATH_POINTS {
        let longest = (MAX_PATH_POINTS / paths).max(1);
        query.for_each_mut(world.ecs_mut(), |each| path(each).truncate(longest));
        let message = format!(
            "every `{field}` times `tick_rate` may add up to {MAX_PATH_POINTS} points, so the longest are cut short"
        );
        world.report_overload(None, message);
    }
}

pub fn lay_trails(world: &mut World) {
    shorten_paths(world, "trail", |laser: &mut LaserComponent| &mut laser.path);
    let clock = world.clock();
    let mut lasers = world.query(|| {
        <(&mut LaserComponent, &TransformComponent)>::query().filter(!component::<Frozen>())
    });
    lasers.for_each_mut(world.ecs_mut(), |(laser, transform)| {
        if laser.path.is_empty() {
            laser.path.push_front(transform.previous);
        }
        extend(&mut laser.path, transform.position(), clock.ticks(laser.trail));
    });
}

/// Adds the newest point to a path that reaches back so many ticks.
fn extend(path: &mut VecDeque<Vec2>, point: Vec2, ticks: Tick) {
    path.push_front(point);
    path.truncate(ticks as usize + 1);
}
