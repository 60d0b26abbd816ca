//! What scripts draw, as a guest sees it.

use volley::internals::draw::Artist;
use volley::internals::sim::Start;

use super::party::{CLEAR, STORM};
use super::*;
use crate::support::{Picture, font};

const MENU: &str = "draw.rect(0, 0, 90, 70, { anchor = 'Center', tint = '#004', corner_radius = 6 })
    for row = 1, 30 do draw.text('Choice number ' .. row, 5, row * 9, { anchor = 'TopLeft', size = 9 }) end
    draw.polygon({ 0, 0, 9, 4, 0, 9 }); draw.sprite('Heart', 80, 80); hud.icons('lives', 'Star', 2.5)";

fn drawing(settings: &str, body: &str, more: &[(&str, &[u8])]) -> Party {
    let scene =
        format!("Scene(size: (100, 100), script: \"a.lua\", entities: [(player: ())], {settings})");
    let script = format!("return {{ update = function() {body} end }}");
    let files = [&[("a.lua", script.as_bytes())], more].concat();
    Party::new(Game::start(&scene, &files, Start::scene("scenes/main.ron")).unwrap().sim)
}

fn picture(world: &World) -> Picture {
    Picture::of(&Artist::default().picture(world))
}

/// What the guest is sent on each tick, once it has joined.
fn bytes_a_tick(party: &mut Party) -> usize {
    party.seat(CLEAR).sent.clear();
    party.run(60).guests[0].sent.iter().map(Vec::len).sum::<usize>() / 60
}

#[test]
fn a_guest_sees_drawings_come_change_and_go() {
    let body = format!("if scene.tick < 700 then {MENU} end
        for each = 1, math.min(scene.tick, 400) % 7 do draw.circle(each * 9, math.min(scene.tick, 400) % 90, 4) end");
    let mut party = drawing("", &body, &[]);
    party.seat(STORM);
    let mut seen = Vec::new();
    for tick in [600, 900] {
        party.run(tick - party.sim.tick());
        seen.push(picture(party.guests[0].view()));
        assert!(seen.last() == Some(&picture(&party.sim.world())));
    }
    assert!(seen[0] != seen[1]);
}

#[test]
fn drawings_that_do_not_change_cost_nothing_and_a_blizzard_is_held_back() {
    let [idle, menu, cursor] = ["", MENU, &format!("{MENU} draw.rect(scene.tick, 5, 4, 4)")]
        .map(|body| bytes_a_tick(&mut drawing("", body, &[])));
    assert!(menu <= idle + 1 && cursor <= idle + 16, "{idle} {menu} {cursor}");

    let blizzard = "if scene.tick < 130 then game.score = math.random(1e6) end
        for flake = 1, 3000 do draw.rect(flake * game.score % 997 / 9.97, flake * game.score % 991 / 9.91, 1, 1) end";
    let mut party = drawing("", blizzard, &[]);
    assert!(bytes_a_tick(&mut party) < 14_000);
    party.run(170 - party.sim.tick());
    assert!(picture(party.guests[0].view()) == picture(&party.sim.world()));
}

#[test]
fn a_guest_is_sent_a_large_font() {
    let Some(file) = font("opentype/noto/NotoSansCJK-Regular.ttc") else { return };
    let (settings, body) =
        (r#"fonts: {"a": (file: "a.ttc")}"#, "draw.text('月の蛾', 50, 30, { font = 'a' })");
    let mut party = drawing(settings, body, &[("a.ttc", &file)]);
    party.join(CLEAR);
    while party.guests[0].client.ticks_played < 30 {
        assert!(party.run(1).sim.tick() < 3600 && party.guests[0].ending.is_none());
    }
    assert!(picture(party.guests[0].view()) == picture(&party.sim.world()));
}
