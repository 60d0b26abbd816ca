//! What `check` reads from scripts that no run reaches.

use crate::support::{Folder, assert_contains};

fn faults_of(script: &str, module: &str) -> Vec<String> {
    let scene = r#"Scene(prefabs: {"shot": (missile: ())}, entities: [(prefab: "shot"), (behaviour: (script: "a.lua", params: {"ax": 1}))])"#;
    let files =
        [("scenes/main.ron", scene), ("scripts/a.lua", script), ("scripts/kit/init.lua", module)];
    let report = Folder::with(&files).run("check --seconds 1").stdout;
    report.lines().filter(|line| line.starts_with("s")).map(str::to_owned).collect()
}

#[test]
fn lua_as_people_write_it_gets_no_warning() {
    let script = r#"
        type Mood = "calm" | "cross"
        local Drone, Gun = { defaults = { turns = 0 } }, {}
        Gun.__index = Gun
        function Gun:fire(side) self.side = side end
        function Drone:update() self.vx = -60 end
        function Drone:on_death(mood: Mood?)
          local gun = setmetatable({}, Gun)
          gun:fire("left")
          local function spawn(what) return what end
          spawn("anything")
          for index, each in { print } do each(`{index} {self.turns}`) end
          repeat local done = later() until done.yes
          for name, value in pairs(self.params) do self[name] = value end
          self.vx += self.ax
          self.turns += self.turn + self.vz_max
          print(if mood then mood:upper() else [[wiat(1)]]) --[[ wiat(2) ]]
        end
        function later() return { yes = true } end
        return Drone"#;
    let module = "local kit, compile, unpack = {}, loadstring or load, table.unpack or unpack
        local setfenv = setfenv
        function kit.portable(entity, f)
          entity.turn = 1
          if setfenv then setfenv(f, {}) end
          if love and love.timer then return love.timer.getTime() end
          if type(jit) == 'table' then jit.off() end
          _G.shared = compile
          return shared(unpack({}))
        end
        return kit";
    assert_eq!(faults_of(script, module), [""; 0]);
}

#[test]
fn unknown_names_and_habits_are_found_where_no_run_goes() {
    let cases = [
        ("self.vx = math.coss(1)", "did you mean `math.cos`?"),
        ("self.vx = 2 * raduis", "did you mean `radius`?"),
        ("print(radios)", "did you mean `radius`?"),
        ("do local gone = print end gone()", "unknown name `gone`; the choices are: "),
        ("self:fyre('shot')", "did you mean `self:fire`?"),
        ("self.vx = self.sped + 1", "did you mean `self.speed`?"),
        ("other:despwan()", "did you mean `other:despawn`?"),
        ("require('kit').stear()", "did you mean `steer`?"),
        ("require('volley.move').sinee(self)", "did you mean `sine`?"),
        ("input.hled('fire')", "did you mean `input.held`?"),
        ("spawn 'shto'", "error: unknown prefab `shto`; did you mean `shot`?"),
        ("print(os.time())", "seeded already"),
        ("os.exit()", "`load_scene`"),
        ("print(math.tointeger(1))", "`math.floor`"),
        ("loadstring('')", "`require`"),
        ("love.audio.play()", "`play_sound`"),
    ];
    let lines: Vec<&str> = cases.iter().map(|(line, _)| *line).collect();
    let script = format!(
        "local radius = 1; return {{ defaults = {{ speed = 1 }}, on_graze = function(self, other)\n{}\nend }}",
        lines.join(";\n")
    );
    let faults = faults_of(&script, "return { steer = print }");
    assert_eq!(faults.len(), cases.len(), "{faults:#?}");
    for ((line, fault), (_, part)) in (2..).zip(&faults).zip(cases) {
        assert_contains(fault, &format!("scripts/a.lua:{line}:"));
        assert_contains(fault, part);
    }
}

#[test]
fn a_syntax_error_from_another_lua_says_what_to_use() {
    let faults = faults_of("return {}", "local flags = 1\nreturn flags & 2");
    assert_eq!(faults.len(), 1, "{faults:#?}");
    assert_contains(&faults[0], "scripts/kit/init.lua:2:");
    assert_contains(&faults[0], "use `bit32.band(a, b)`");
}
