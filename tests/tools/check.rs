use crate::support::{Folder, assert_contains};

const SCENE: &str = r#"Scene(script: "stage.lua", include: ["parts/shots.ron"], prefabs: {
    "boss": (health: (max: 1), behaviour: (script: "boss.lua")),
    "spare": (),
    "bug_1": (),
})"#;
const STAGE: &str = "return { phases = {
    { name = 'long', seconds = 9999 },
    { name = 'late', run = function() error('late wave') end },
    { name = 'fight', run = function() spawn('boss'); wait(9999); spawn('bug_' .. 1) end },
} }";
const BOSS: &str = "local Boss = { phases = {
    { name = 'one', health = 9 },
    { name = 'two', health = 9, run = function(self) self:fire('shot', { angel = 1 }) end },
} }
function Boss.udpate() end
function Boss.on_death(self) self:fire('shto') end -- spawn('comment')
function Boss.on_graze() wiat(1) end
return Boss";

fn game() -> Folder {
    Folder::with(&[
        ("scenes/main.ron", SCENE),
        ("scenes/parts/shots.ron", r#"Scene(prefabs: {"shot": (prefab: "bug_1", missile: ())})"#),
        (
            "scenes/broken.ron",
            "Scene(script: \"forgetful.lua\",\n  entities: [(velocty: ()), (health: (max: -1))])",
        ),
        ("scenes/input.ron", "// Not a scene.\n[(tick: 1)]"),
        ("scripts/stage.lua", STAGE),
        ("scripts/boss.lua", BOSS),
        ("scripts/forgetful.lua", "local M = {}"),
        ("scripts/draft.lua", "\nreturn {{"),
        ("scripts/data.lua", "return 7"),
    ])
}

#[test]
fn one_pass_finds_the_faults_of_every_file_and_phase() {
    let ran = game().run("check");
    let expected = [
        "scenes/broken.ron:2:15: error: unknown component `velocty`",
        "scenes/broken.ron:2:44: error: `health.max`",
        "scenes/main.ron:3:14: warning: prefab `spare` is never used",
        "scripts/boss.lua:3:5: error: unknown `fire` option `angel`",
        "scripts/boss.lua:5:1: warning: the engine never uses `udpate`",
        "scripts/boss.lua:6:41: error: unknown prefab `shto`; did you mean `shot`?",
        "scripts/boss.lua:7:26: warning: unknown name `wiat`; did you mean `wait`?",
        "scripts/draft.lua:2:1: error: ",
        "scripts/forgetful.lua:1:1: error: a script must end with `return`",
        "scripts/stage.lua:3:5: error: late wave",
        "checked 2 scenes and 5 scripts in 7 runs: 7 errors, 3 warnings",
    ];
    let lines: Vec<_> = ran.stdout.lines().filter(|line| !line.starts_with(' ')).collect();
    assert_eq!((ran.status, lines.len()), (1, expected.len()), "{}", ran.stdout);
    lines.iter().zip(expected).for_each(|(line, start)| assert_contains(line, start));
}

#[test]
fn one_scene_is_checked_alone_and_json_lists_its_runs() {
    let report = game().run("check scenes/main.ron --json --seconds 1").json();
    let column = |list: &str, key: &str| -> Vec<String> {
        report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item[key].to_string().replace('"', ""))
            .collect()
    };
    assert_eq!(
        column("runs", "phase"),
        ["null", "long", "late", "fight", "fight/one", "fight/two"]
    );
    assert_eq!(
        column("errors", "file"),
        ["scripts/boss.lua", "scripts/boss.lua", "scripts/stage.lua"]
    );
    assert_eq!(column("warnings", "line"), ["3", "5", "7"]);
}

#[test]
fn warnings_alone_pass_and_the_folder_may_be_named_from_within() {
    let folder = Folder::with(&[
        ("flat/a.ron", r#"Scene(prefabs: {"spare": ()})"#),
        ("deep/scenes/levels/a.ron", "Scene()"),
        (
            "deep/scripts/a.lua",
            "local t, f = {}, print; for _, g in ipairs(t) do g(f(1.5, t.x)) end",
        ),
    ]);
    assert_contains(&folder.run("check flat").ok().stdout, "0 errors, 1 warning");
    for path in ["deep", "deep/scenes/levels", "deep/scripts/a.lua"] {
        let ran = folder.run(&format!("check {path}")).ok();
        assert_contains(&ran.stdout, "1 scene and 1 script in 1 run: 0 errors, 0 warnings");
    }
}

#[test]
fn files_that_include_each_other_are_not_passed_over() {
    let folder = Folder::with(&[
        ("scenes/a.ron", r#"Scene(include: ["b.ron"])"#),
        ("scenes/b.ron", r#"Scene(include: ["a.ron"])"#),
    ]);
    assert_contains(&folder.run("check").stdout, "include each other");
}
