//! The Dodge switch: routes found in the background, and "Watch it dodge".

use eframe::egui::{Color32, Shape};
use egui_kittest::kittest::Queryable;
use volley::internals::events::Event;
use volley::internals::studio::timeline::OnSave;

use super::widgets::Window;
use super::*;

const FIELD: &str = r#"Scene(size: (400, 400),
    prefabs: {"shot": (missile: (speed: 240, lifetime: 3), hitbox: (radius: 4))},
    entities: [
        (name: "ship", transform: (x: 200, y: 330), player: (speed: 120), health: (max: 500),
         hitbox: (radius: 2), confine: (margin: 0)),
        (name: "boss", team: Monster, behaviour: (script: "boss.lua"))])"#;

/// Two phases of two seconds, each a wall with a gap.
fn walls(second_gap: u32) -> String {
    format!(
        "local function wall(self, middle, width)
          for offset = width / 2 + 4, 400, 4 do
            self:fire('shot', {{ x = middle - offset, y = 0, angle = math.pi / 2 }})
            self:fire('shot', {{ x = middle + offset, y = 0, angle = math.pi / 2 }})
          end
          wait(2)
        end
        return {{ phases = {{
          {{ name = 'left', run = function(self) wall(self, 120, 30) end }},
          {{ name = 'right', run = function(self) wall(self, 280, {second_gap}) end }} }} }}"
    )
}

/// Paused in the second phase.
fn played() -> Timeline {
    let files = MemorySource::from_iter([("scenes/main.ron", FIELD), (SCRIPT, &walls(20))]);
    let mut timeline = Timeline::new(in_memory(files), Watching::default(), None);
    timeline.wants.is_open = true;
    timeline.play_for(230);
    timeline.pause();
    timeline
}

/// Of the route for the tick on screen, to the nearest unit. `None` if it is hit.
fn margin(timeline: &mut Timeline) -> Option<f32> {
    timeline.wants.routes = true;
    timeline.until(|it| !it.is_replaying() && it.route_on_screen().1.is_some());
    let played = &timeline.route_on_screen().1.unwrap().as_ref().unwrap().played;
    (!played.is_hit).then(|| played.margin().round())
}

/// Says whether the ship was hit.
fn watch(timeline: &mut Timeline) -> bool {
    timeline.watch_route();
    let mut events = Vec::new();
    while timeline.play_state() == PlayState::Live {
        timeline.until(|it| it.progress().is_none());
        events.extend(timeline.tick(|_| keys(0)).into_iter().flatten());
    }
    events.iter().any(|event| matches!(event, Event::PlayerHit { .. }))
}

#[test]
fn each_phase_gets_a_route_and_each_kind_of_save_a_new_one_that_can_be_watched() {
    for on_save in [OnSave::ReplayWhilePaused, OnSave::Reload] {
        let mut timeline = played();
        timeline.on_save = on_save;
        assert_eq!(margin(&mut timeline), Some(8.0));
        timeline.until(|it| !it.is_finding_routes());
        let margins: Vec<f32> =
            timeline.routes().iter().map(|it| it.0.played.margin().round()).collect();
        assert_eq!(margins, [13.0, 8.0]);

        timeline.save(saved(&walls(10)));
        assert_eq!(margin(&mut timeline), Some(3.0));
        assert!(!watch(&mut timeline));
        assert!((240..246).contains(&timeline.end()), "{}", timeline.end());

        timeline.seek(150);
        timeline.save(saved(&walls(2)));
        assert_eq!(margin(&mut timeline), None);
        assert!(watch(&mut timeline));
    }
}

#[test]
fn an_edit_starts_a_route_of_its_own_and_playing_on_forgets_the_later_ones() {
    let mut timeline = played();
    timeline.seek(190);
    assert_eq!(margin(&mut timeline), Some(8.0));
    timeline.hash();
    let (component, field) = ("transform".into(), "x".into());
    timeline.edit(Edit::Field { entity: SHIP, component, field, value: Value::Number(5.0) });
    assert_eq!((margin(&mut timeline), timeline.route_on_screen().0), (None, 190));
    timeline.seek(50);
    timeline.play_for(1);
    assert!(timeline.routes().iter().all(|(found, _)| found.played.route.after < 50));
}

#[test]
fn the_switch_shows_the_verdict_the_ghost_and_the_shading_and_the_button_plays() {
    let mut timeline = played();
    let mut window = Window::on(&mut timeline);
    let ghosts =
        |window: &Window| window.painted(|it| matches!(it, Shape::Circle(it) if it.radius == 11.0));
    let is_tight = |color: Color32| color.r() > 170 && color.g() > 120 && color.b() < 90;
    let shaded =
        |window: &Window| window.painted(|it| matches!(it, Shape::Rect(it) if is_tight(it.fill)));
    assert_eq!((ghosts(&window), shaded(&window)), (0, 0));
    assert!(window.0.query_by_label("Watch it dodge").is_none());
    window.click("Dodge");
    window.until_shown("dodgeable, with a margin of");
    window.0.step();
    assert!(ghosts(&window) == 1 && shaded(&window) > 0);
    window.click("Watch it dodge");
    assert!(window.timeline().is_following_route() && window.timeline().cursor() < 200);
    window.click("Pause");
    assert!(!window.timeline().is_following_route());
}
