//! Following a route in steps, which do not land on its corners.

use super::{Navmesh, Spot};
use crate::math::DVec2;

/// Two waypoints that are nearer than this are one corner.
const SAME_CORNER: f64 = 0.25;
/// A body this near a waypoint is on it.
const ARRIVED: f64 = 1e-3;

/// The point to head for, for a body that goes about `stride` in a tick. It is the route's first,
/// unless going past that would miss a narrow door, time after time. Then it is inside the door.
#[inline]
pub fn steer(
    mesh: &mut Navmesh,
    body: Spot,
    stride: f64,
    route: impl Iterator<Item = DVec2>,
) -> Option<DVec2> {
    let mut route = route.skip_while(|at| at.distance_squared(body.at) < ARRIVED * ARRIVED);
    let corner = route.next()?;
    let spare = stride * stride - corner.distance_squared(body.at);
    if spare <= 0.0 {
        return Some(corner);
    }
    let Some(next) = route.find(|at| at.distance(corner) > SAME_CORNER) else {
        return Some(corner);
    };
    let (onward, leg) = (next - corner).normalize_and_length();
    let past = body.at + (corner - body.at).normalize() * stride + onward * stride.min(leg);
    let has_room = mesh.nearest(past, body.cell).is_some_and(|spot| spot.at == past);
    Some(if has_room { corner } else { corner + onward * spare.sqrt().min(leg) })
}
