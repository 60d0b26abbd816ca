//! The route over the tightest moment, with the safe spots, and a strip of the room on each tick.

use tiny_skia::{Pixmap, PixmapPaint, Transform};

use crate::components::Tick;
use crate::dodge::{Findings, MAX_MARGIN, Played, color_of_room};
use crate::draw::{Artist, DrawList, Panel, rasterize};
use crate::events::Event;
use crate::math::{Aabb, Vec2};
use crate::scene::Scene;
use crate::schema::Color;
use crate::sim::Sim;

/// In pixels.
const LONGER_SIDE: f32 = 960.0;
const NARROWEST: f32 = 560.0;
const STRIP_HEIGHT: f32 = 150.0;
/// The route is bright for this many seconds on either side of the moment that is shown.
const BRIGHT_SECONDS: u32 = 2;

const GROUND: Color = Color([16, 18, 28, 255]);
const MUTED: Color = Color([146, 154, 178, 255]);
const ROUTE: Color = Color([96, 220, 255, 255]);
const SAFE: Color = Color([120, 230, 160, 255]);

/// `sim` is where the search began, and `events` are what starting it told.
pub fn draw(sim: &mut Sim, events: &[Event], found: &Findings) -> Option<Pixmap> {
    let played = &found.played;
    let shown = played.tightest_tick().unwrap_or(played.last_tick() * 2 / 3 + 1);
    let list = game_at(sim, events, played, shown);
    let zoom = LONGER_SIDE / list.size.max_element();
    let size = (list.size * zoom).round().max(Vec2::ONE);
    let (width, rate) = (size.x.max(NARROWEST), sim.world().clock().rate);
    let scene = Scene::default();
    let font = scene.media.fonts.get(None);
    let over = Panel::list(size, font, |panel| {
        paint_route(panel, found, shown, rate, |at| (at - list.corner) * zoom);
    });
    let strip_size = Vec2::new(width, STRIP_HEIGHT);
    let strip = Panel::list(strip_size, font, |panel| paint_strip(panel, played, rate, strip_size));

    let mut picture = Pixmap::new(width as u32, (size.y + STRIP_HEIGHT) as u32)?;
    let [red, green, blue, alpha] = GROUND.0;
    picture.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
    let corner = Vec2::new((width - size.x) / 2.0, 0.0);
    let parts =
        [(&list, corner, size), (&over, corner, size), (&strip, size.with_x(0.0), strip_size)];
    for (list, corner, size) in parts {
        let (part, plain) =
            (rasterize(list, size.x as u32, size.y as u32)?, PixmapPaint::default());
        let [x, y] = [corner.x as i32, corner.y as i32];
        picture.draw_pixmap(x, y, part.as_ref(), &plain, Transform::identity(), None);
    }
    Some(picture)
}

fn game_at(sim: &mut Sim, events: &[Event], played: &Played, tick: Tick) -> DrawList {
    let (mut artist, mut list) = (Artist::default(), DrawList::default());
    // So that the player, and what hits it, are still there to be seen.
    sim.world_mut().shield_players(true);
    artist.observe(&sim.world(), events);
    while let Some(pressed) = played.route.move_after(sim.tick()).filter(|_| sim.tick() < tick) {
        let events = sim.step(&pressed.input().into());
        artist.observe(&sim.world(), &events);
    }
    artist.draw(&sim.world(), 1.0, &mut list);
    // Whole-number scaling would leave borders, which the route knows nothing of.
    list.pixel_art = false;
    list
}

fn ring(panel: &mut Panel, centre: Vec2, radius: f32, tint: Color) {
    let area = Aabb::around(centre, Vec2::splat(radius));
    panel.rect(area.grown(Vec2::ONE), radius + 1.0, Some(4.5), GROUND);
    panel.rect(area, radius, Some(2.5), tint);
}

fn paint_route(
    panel: &mut Panel,
    Findings { played, spots, .. }: &Findings,
    shown: Tick,
    rate: u32,
    to_pixels: impl Fn(Vec2) -> Vec2,
) {
    for strip in spots.found.iter().flat_map(|spot| &spot.region) {
        let area = Aabb { min: to_pixels(strip.min).round(), max: to_pixels(strip.max).round() };
        panel.rect(area, 0.0, None, Panel::faded(SAFE, 0.3));
    }
    let near = shown.saturating_sub(BRIGHT_SECONDS * rate)..=shown + BRIGHT_SECONDS * rate;
    let strokes = [
        (0..=Tick::MAX, 1.5, Panel::faded(Color::WHITE, 0.4)),
        (near.clone(), 5.5, GROUND),
        (near, 2.5, ROUTE),
    ];
    for (ticks, width, tint) in strokes {
        for (from, to) in played.legs(ticks) {
            panel.line(to_pixels(from), to_pixels(to), width, tint);
        }
    }
    spots.found.iter().for_each(|spot| ring(panel, to_pixels(spot.at), 9.0, SAFE));
    if let Some(at) = played.moment_at(shown).and_then(|moment| moment.position) {
        ring(panel, to_pixels(at), 26.0, color_of_room(played.margin()));
    }
}

fn paint_strip(panel: &mut Panel, played: &Played, rate: u32, size: Vec2) {
    let area = |left: f32, top: f32, right: f32, bottom: f32| Aabb {
        min: Vec2::new(left, top),
        max: Vec2::new(right, bottom),
    };
    let chart = area(44.0, 44.0, size.x - 16.0, size.y - 28.0);
    let Aabb { min, max } = chart;
    let heading = area(16.0, 8.0, size.x - 16.0, 36.0);
    panel.text(&played.verdict(rate).into(), heading, 0.0, 18.0, Color::WHITE);
    panel.rect(chart, 0.0, None, Color([8, 9, 15, 255]));
    let (columns, ticks) = (chart.size().x as usize, played.moments.len());
    for column in 0..columns {
        let first = column * ticks / columns;
        let within = played.moments.iter().take(((column + 1) * ticks / columns).max(first + 1));
        let room = within.skip(first).map(|moment| moment.clearance).fold(MAX_MARGIN, f32::min);
        let (left, height) = (min.x + column as f32, (room / MAX_MARGIN * chart.size().y).max(2.0));
        panel.rect(area(left, max.y - height, left + 1.0, max.y), 0.0, None, color_of_room(room));
    }
    if let Some(tick) = played.tightest_tick() {
        let x = min.x + chart.size().x * ((tick - played.route.after) as f32 - 0.5) / ticks as f32;
        panel.line(Vec2::new(x, min.y - 3.0), Vec2::new(x, max.y + 3.0), 1.5, Color::WHITE);
    }
    let mut label =
        |text: String, area, across| panel.text(&text.into(), area, across, 13.0, MUTED);
    label(MAX_MARGIN.to_string(), area(0.0, min.y - 4.0, min.x - 6.0, min.y + 14.0), 1.0);
    label("0".into(), area(0.0, max.y - 14.0, min.x - 6.0, max.y + 4.0), 1.0);
    let under = area(min.x, max.y + 4.0, max.x, max.y + 24.0);
    label("0 s".into(), under, 0.0);
    label("units of room on each tick".into(), under, 0.5);
    label(format!("{:.1} s", ticks as f32 / rate as f32), under, 1.0);
}
