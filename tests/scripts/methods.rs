//! `self:name()` finds the script's own functions.

use crate::support::Game;

const ONE: &str = r#"Scene(entities: [(name: "a", behaviour: (script: "a.lua"))])"#;

#[test]
fn only_what_is_defined_or_called_with_a_colon_is_found() {
    let script = "local A, Other = { limit = 3 }, {}
        function A:defined() return 1 end
        function A.called(self) return 2 end
        function A.dotted() end
        function A.shared() end
        function Other:shared() end
        function A.quoted() return 'self:quoted()' end -- self:dotted()
        function A.init(self)
          print(self.defined(self), self:called(), self.dotted, self.shared, self.quoted, self.limit, self.init)
        end
        return A";
    assert_eq!(Game::scripted("", script).run(1).printed(), ["1\t2\tnil\tnil\tnil\tnil\tnil"]);
}

#[test]
fn the_engines_names_and_the_entitys_fields_come_first() {
    let script = "local A = {}
        function A:alive() return 'mine' end
        function A:health() end
        function A:mood() return 'calm' end
        function A:init()
          local before = self:mood()
          self.mood = function() return 'cross' end
          local during = self:mood()
          self.mood = nil
          print(self:alive(), self.health, before, during, self:mood())
        end
        return A";
    assert_eq!(Game::scripted("", script).run(1).printed(), ["true\tnil\tcalm\tcross\tcalm"]);
}

#[test]
fn methods_are_inherited_through_a_table_or_a_function() {
    let base = "local Base = {}
        function Base:update() self.vx = self:pace() end
        function Base:pace() return 1 end
        function Base:greet() return 'hello' end
        return Base";
    for index in ["Base", "function(_, key) return Base[key] end"] {
        let script = format!(
            "local Base = require('base')
            local A = setmetatable({{}}, {{ __index = {index} }})
            function A.pace() return 60 end
            function A.init() print(find('a'):greet()) end
            return A"
        );
        let mut game = Game::new(ONE, &[("a.lua", &script), ("base.lua", base)]);
        assert_eq!(game.run(1).expect(&[("a.velocity.vx", 60.0)]).printed(), ["hello"]);
    }
}

#[test]
fn a_method_is_not_taken_for_a_misspelt_callback() {
    let base = "return { init = function(self) self:gun() end }";
    let script = "local A = setmetatable({}, { __index = require('base') })
        function A:chase() end
        function A:gun() print('bang') end
        return A";
    assert_eq!(Game::new(ONE, &[("a.lua", script), ("base.lua", base)]).run(1).printed(), ["bang"]);
}

#[test]
fn methods_follow_a_save_and_a_refused_save_changes_none() {
    let script = |name: &str, speed: u32| {
        format!(
            "local A = {{}}\nfunction A:{name}() self.vx = {speed} end\nfunction A:update() self:{name}() end\nreturn A"
        )
    };
    let mut game = Game::scripted("", &script("chase", 60));
    game.run(1).save("a.lua", script("chase", 30)).run(1).expect(&[("a.velocity.vx", 30.0)]);
    game.save("a.lua", script("flee", 10)).run(1).expect(&[("a.velocity.vx", 10.0)]);
    game.save("a.lua", script("hide", 5) + " end").step(2).expect(&[("a.velocity.vx", 10.0)]);
    assert_eq!(game.fault().line, 4);
}

#[test]
fn the_stage_has_methods_and_a_removed_entity_keeps_its_own() {
    let scene =
        r#"Scene(script: "stage.lua", entities: [(name: "a", behaviour: (script: "a.lua"))])"#;
    let stage = "local Stage = {}
        function Stage:report(a) print(a:alive(), a:title()) end
        function Stage:run() local a = find('a'); a:despawn(); wait(0.1); self:report(a) end
        return Stage";
    let script = "local A = {}\nfunction A:title() return 'orc' end\nreturn A";
    let mut game = Game::new(scene, &[("stage.lua", stage), ("a.lua", script)]);
    assert_eq!(game.run(10).printed(), ["false\torc"]);
}
