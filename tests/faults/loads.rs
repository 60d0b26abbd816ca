//! Scripts that ask much of the engine and end, which must not be taken for runaways.

use crate::support::{Game, assert_contains};

/// A stage that runs `stage`, among a thousand prefabs. Prefab `e` has tag `e` and runs `each`.
fn game(stage: &str, each: &str) -> Game {
    let others: String = (0..1000).map(|n| format!(r#""p{n}": (tags: ["kind{n}"]),"#)).collect();
    let scene = format!(
        r#"Scene(script: "stage.lua", prefabs: {{{others}
            "e": (tags: ["e"], behaviour: (script: "e.lua")),
            "shot": (tags: ["shot"], missile: (speed: 0, lifetime: 99))}})"#
    );
    let stage = format!("return {{ run = function(self)\n{stage}\nend }}");
    let each = format!("return {{ {each} }}");
    Game::new(&scene, &[("stage.lua", &stage), ("e.lua", &each), ("next.ron", "Scene()")])
}

#[track_caller]
fn assert_scores(stage: &str, each: &str, ticks: u32, score: u32) {
    assert_eq!(game(stage, each).run(ticks).sim.to_json(false)["score"], score);
}

#[test]
fn one_send_to_each_of_many_that_wait_again() {
    let stage = "for _ = 1, 10000 do spawn('e') end
        for _ = 1, 3 do wait(0) for _, e in find_all('e') do send(e, 'go', 2) end end";
    let each = "run = function() while true do local n = wait_for('go') game.score += n end end";
    assert_scores(stage, each, 5, 60_000);
}

#[test]
fn sends_that_each_wake_one_who_waits_again_at_once() {
    let stage = "for _ = 1, 5000 do spawn('e') end wait(0) send(find_all('e')[1], 'go')";
    let each = "run = function(self)
        while true do
          wait_for('go') game.score += 1
          local neighbour = find(self.id + 1)
          if neighbour then send(neighbour, 'go') end
        end
      end";
    assert_scores(stage, each, 2, 5000);
}

#[test]
fn waiters_wake_once_and_in_the_order_in_which_they_began_to_wait() {
    let stage = "local a, b = spawn('e'), spawn('e')
        for index, e in { b, a, b, a } do
          e:task(function() for _ = 1, 2 do print(index, wait_for('go')) end end)
        end
        local cancelled = a:task(function() print('never', wait_for('go')) end)
        wait(0) cancelled:cancel() send(a, 'go', 'a') send(a, 'go', 'again')
        wait(0) emit('go', 'all')
        wait(0) send(b, 'go', 'b')";
    let expected = ["2\ta", "4\ta", "1\tall", "3\tall", "2\tall", "4\tall", "1\tb", "3\tb"];
    assert_eq!(game(stage, "").run(6).printed(), expected);
}

#[test]
fn events_that_only_the_dead_wait_for_are_forgotten() {
    let stage = "self:task(function() wait_for('kept') game.score = 1 end)
        for _ = 1, 40 do
          for _, e in find_all('e') do e:despawn() end
          for _ = 1, 500 do spawn('e').load = buffer.create(4096) end
          wait(0)
        end
        emit('kept')";
    let mut game = game(stage, "run = function(self) wait_for('for ' .. self.id) end");
    assert!(game.run(42).sim.lua_memory() < 50 << 20, "{}", game.sim.lua_memory());
    assert_eq!(game.sim.to_json(false)["score"], 1);
}

#[test]
fn many_ask_for_tags_that_nobody_has() {
    for tag in ["'ghost'", "'kind999'", "'squad of ' .. self.id"] {
        let each = format!(
            "update = function(self) local tag = {tag}
              if not nearest(self, tag) and count(tag) + #find_all(tag) == 0 then game.score += 1 end
            end"
        );
        assert_scores("for _ = 1, 1500 do spawn('e') end", &each, 2, 3000);
    }
}

#[test]
fn a_misspelt_tag_in_a_loop_is_one_warning_until_a_prefab_has_it() {
    let mut game = game("for _ = 1, 60000 do count('shto') end game.score = 1", "");
    assert_contains(&game.step(1).fault().message, "did you mean `shot`?");
    assert_eq!(game.sim.to_json(false)["score"], 1);
    game.save("main.ron", r#"Scene(script: "stage.lua", prefabs: {"a": (tags: ["shto"])})"#);
    game.save("stage.lua", "return { update = function() count('shto') end }").run(2);
}

#[test]
fn many_ask_for_the_nearest_of_many() {
    let each = "update = function(self) game.score += math.abs(nearest(self, 'e').x - self.x) end";
    assert_scores("for n = 1, 2500 do spawn('e', { x = n * 2 }) end", each, 1, 5000);
}

#[test]
fn the_nearest_is_the_same_among_few_and_among_many() {
    let stage = "local function slow(to)
          local best, least = nil, math.huge
          for _, e in find_all('e') do
            local distance = (e.x - to.x) ^ 2 + (e.y - to.y) ^ 2
            if e ~= to and distance < least then best, least = e, distance end
          end
          return best
        end
        for n = 1, 300 do
          local options = { x = math.random(12), y = math.random(12) }
          options.health = n % 5 == 0 and { max = 1 } or nil
          local new = spawn(n % 3 == 0 and 'p1' or 'e', options)
          if nearest(new, 'e') == slow(new) then game.score += 1 end
          if n % 7 == 0 then slow(new):despawn() end
          if n % 11 == 0 then set_component(new, 'tags', { 'kind2', n % 2 == 0 and 'e' or 'f' }) end
        end";
    assert_scores(stage, "", 1, 300);
}

#[test]
fn many_list_many() {
    let each = "update = function() game.score = #find_all('e') end";
    assert_scores("for _ = 1, 1500 do spawn('e') end", each, 1, 1500);
}

#[test]
fn the_first_to_find_very_many() {
    let stage = "self:fire('shot', { count = 75000, stack = 2 }) game.score = #find_all('shot')";
    assert_scores(stage, "", 1, 150_000);
}

#[test]
fn many_clear_a_few_of_many_missiles() {
    let stage = "self:fire('shot', { count = 10000 })
        for _ = 1, 3000 do game.score += 1 + clear_missiles({ x = -99, radius = 1 }) end";
    assert_scores(stage, "", 1, 3000);
}

#[test]
fn many_ask_for_the_next_scene_on_one_tick() {
    let each = "update = function() load_scene('next.ron') game.score += 1 end";
    assert_scores("for _ = 1, 100 do spawn('e') end", each, 3, 100);
}

#[test]
fn a_set_or_a_queue_is_drained() {
    let drains = [
        (30_000, "t['k' .. n] = n", "while next(t) do t[next(t)] = nil done += 1 end"),
        (
            8000,
            "t['k' .. n] = n",
            "while next(t) do for k in pairs(t) do t[k] = nil done += 1 break end end",
        ),
        (25_000, "t[n] = n", "while table.remove(t, 1) do done += 1 end"),
    ];
    for (count, fill, drain) in drains {
        let stage = format!(
            "local t, done = {{}}, 0 for n = 1, {count} do {fill} end {drain} game.score = done"
        );
        assert_scores(&stage, "", 1, count);
    }
}

#[test]
fn a_long_text_is_read_word_by_word() {
    let stage = "local text, at, words = ('word '):rep(30000), 1, 0
        while at <= #text do
          local _, last = text:find('^%s+', at)
          if not last then _, last = text:find('^%a+', at) words += 1 end
          at = last + 1
        end
        game.score = words";
    assert_scores(stage, "", 1, 30_000);
}
