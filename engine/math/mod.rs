//! Vectors, shapes, sweeps and the broad phase.

mod aabb;
mod box_tree;
pub mod branchless;
mod grid;
mod hasher;
pub mod navmesh;
mod nearest;
pub mod pcg;
mod polygon;
mod ray;
mod shape;
mod sieve;
mod sweep;
pub mod trig;

pub use aabb::Aabb;
pub use box_tree::BoxTree;
pub use glam::{DVec2, Vec2};
pub use grid::Grid;
pub use hasher::StateHasher;
pub use nearest::PointTree;
pub use polygon::{Polygon, first_contact_of};
pub use ray::{Collider, Hit, Ray, first_seam};
pub use shape::Shape;
pub use sieve::Sieve;
pub use sweep::first_contact;

/// Brings an overflowed result back into range, so that the world stays finite.
pub fn finite(value: f32) -> f32 {
    value.clamp(f32::MIN, f32::MAX)
}

/// Whether two unit vectors are more than a quarter turn apart, which is too far to sweep.
pub fn is_jump_in_angle(from: Vec2, to: Vec2) -> bool {
    // An exact quarter turn may be rounded either way.
    from.dot(to) < -1e-4
}

/// A vector's length and direction, or `None` for the zero vector. Nothing overflows on the way.
pub fn length_and_direction(vector: Vec2) -> Option<(f32, Vec2)> {
    let wide = vector.as_dvec2();
    let length = wide.length_squared().sqrt();
    (length > 0.0).then(|| (finite(length as f32), (wide / length).as_vec2()))
}
