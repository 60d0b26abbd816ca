//! Shortest paths for an upright box among convex obstacles.
//!
//! Each obstacle grows by the box, which leaves a point to move. The free space is cut into
//! trapezoids, with no grid, so a door counts to a hundredth of a unit and empty space costs
//! nothing. A `Field` then holds the way from everywhere to one goal.

mod field;
mod mesh;
mod steering;
mod sweep;

pub use field::Field;
pub use mesh::{Navmesh, Spot};
pub use steering::steer;
