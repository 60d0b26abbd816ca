//! The native systems, one to a file. `sim` runs them in order.

mod blocks;
pub mod camera;
pub mod collision;
pub mod damage;
pub mod destruction;
pub mod edges;
pub mod missile;
pub mod movement;
pub mod parent;
pub mod patterns;
pub mod physics;
pub mod pickup;
pub mod player;
pub mod solids;
mod steps;
