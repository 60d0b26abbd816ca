//! The selection's last rays, neighbours and path, drawn over the game.

use eframe::egui::{Color32, Painter, Shape, Stroke};

use super::{BAD, GOOD};
use crate::components::{EntityId, Tick};
use crate::math::Vec2;
use crate::platform::window::Placement;
use crate::sim::Sim;
use crate::systems::queries::{CastRay, Queries};

const NEIGHBOUR: Color32 = Color32::from_rgb(90, 200, 255);
const PATH: Color32 = Color32::from_rgb(255, 170, 40);
/// For what was asked on an earlier tick than the one on screen.
const OLD_OPACITY: f32 = 0.45;
/// In points.
const NORMAL_LENGTH: f32 = 12.0;
/// A line is cut this many units from its start, since a painter's numbers lose what is far larger.
const LONGEST: f32 = 100_000.0;

#[derive(Default)]
pub struct QueryOverlay {
    /// Its own, so that looking leaves the game's alone.
    queries: Queries,
}

impl QueryOverlay {
    pub fn show(&mut self, painter: &Painter, placement: Placement, sim: &Sim, id: EntityId) {
        let (world, log) = (sim.world(), sim.query_log());
        let Some((asked, position)) = log.of(id).zip(world.position(id)) else { return };
        let at = |point| placement.to_window(point);
        let line =
            |from: Vec2, to: Vec2| [at(from), at(from + (to - from).clamp_length_max(LONGEST))];
        let faded = |color: Color32, tick: Tick| {
            color.gamma_multiply(if tick == world.clock().tick { 1.0 } else { OLD_OPACITY })
        };

        let color = faded(NEIGHBOUR, asked.searches.tick);
        let faint = Stroke::new(1.0, color.gamma_multiply(0.6));
        for search in &asked.searches.queries {
            if let Some((centre, radius)) = search.circle.filter(|(_, radius)| *radius < LONGEST) {
                painter.circle_stroke(at(centre), radius * placement.zoom, faint);
            }
            let from = search.circle.map_or(position, |(centre, _)| centre);
            for found in search.found.iter().filter_map(|id| world.position(*id)) {
                painter.line_segment(line(from, found), faint);
                painter.circle_stroke(at(found), 5.0, Stroke::new(1.5, color));
            }
        }

        let color = faded(PATH, asked.paths.tick);
        for &(target, then) in &asked.paths.queries {
            let goal = world.position(target).unwrap_or(then);
            let route = self.queries.route(&world, id, (target, goal));
            if route.is_empty() {
                let cross = [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|it| it * 7.0 / placement.zoom);
                for arm in cross {
                    painter.line_segment(line(goal - arm, goal + arm), Stroke::new(2.5, color));
                }
                continue;
            }
            painter
                .add(Shape::line(route.iter().copied().map(at).collect(), Stroke::new(2.0, color)));
            for point in &route[1..] {
                painter.circle_filled(at(*point), 3.0, color);
            }
        }

        let [clear, blocked] = [GOOD, BAD].map(|color| faded(color, asked.rays.tick));
        for &CastRay { ends: [from, to], hit } in &asked.rays.queries {
            let Some([point, normal]) = hit else {
                painter.line_segment(line(from, to), Stroke::new(1.5, clear));
                continue;
            };
            painter.line_segment(line(from, point), Stroke::new(1.5, blocked));
            painter.line_segment(line(point, to), Stroke::new(1.0, blocked.gamma_multiply(0.3)));
            let tip = point + normal * NORMAL_LENGTH / placement.zoom;
            painter.line_segment(line(point, tip), Stroke::new(1.5, Color32::WHITE));
            painter.circle_filled(at(point), 3.0, blocked);
        }
    }
}
