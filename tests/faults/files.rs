//! The edges of the game's folder, closed pipes, Ctrl-C and full disks.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::support::{Folder, Ran, assert_contains, skip, volley};

const SECRET: &str = "return { init = function() print('the secret') end }";

fn game() -> Folder {
    Folder::with(&[
        ("game/scenes/s.ron", r#"Scene(script: "a.lua", entities: [()])"#),
        ("game/scripts/a.lua", "return {}"),
        ("game/tests/t.lua", "require('volley.test').case('t', 's.ron', function() end)"),
        ("outside/a.lua", SECRET),
        ("outside/b.ron", "Scene(the secret)"),
    ])
}

#[test]
fn no_path_or_link_leads_out_of_the_games_folder() {
    let folder = game();
    symlink("../../outside/a.lua", folder.path("game/scripts/link.lua")).unwrap();
    symlink(folder.path("outside"), folder.path("game/scripts/linked")).unwrap();
    symlink("../../outside/b.ron", folder.path("game/scenes/link.ron")).unwrap();
    let absolute = format!("script: {:?}", folder.path("outside/a.lua").display().to_string());
    let fields = [
        r#"script: "link.lua""#,
        r#"script: "linked/a.lua""#,
        r#"script: "../../outside/a.lua""#,
        r#"include: ["link.ron"]"#,
        r#"include: ["..\\..\\outside\\b.ron"]"#,
        r#"map: "link.ron""#,
        &absolute,
    ];
    let calls = [
        "require('link')",
        "require('linked.a')",
        "load_scene('link.ron')",
        "load_scene('../../outside/b.ron')",
    ];
    let cases = fields
        .iter()
        .map(|field| (*field, ""))
        .chain(calls.map(|call| (r#"script: "a.lua""#, call)));
    for (field, call) in cases {
        folder.write("game/scenes/s.ron", format!("Scene({field})"));
        folder.write("game/scripts/a.lua", format!("return {{ run = function() {call} end }}"));
        let ran = folder.run("sim game/scenes/s.ron --ticks 2");
        assert_eq!(ran.status, 1, "{field} {call}");
        assert_contains(&ran.stderr, "outside the game's folder");
        assert!(!ran.stderr.contains("secret"), "{}", ran.stderr);
    }
    let ran = folder.run("bundle game/scenes/s.ron -o out");
    assert_contains(&ran.stderr, "outside the game's folder");
    assert!(!folder.path("out").exists());
    assert!(!folder.run("check game").stdout.contains("secret"));
}

#[test]
fn a_link_within_the_folder_works_and_a_circle_or_a_pipe_is_refused() {
    let folder = game();
    symlink("a.lua", folder.path("game/scripts/link.lua")).unwrap();
    symlink("circle.lua", folder.path("game/scripts/circle.lua")).unwrap();
    symlink(".", folder.path("game/scripts/here")).unwrap();
    Ran::of(Command::new("mkfifo").arg(folder.path("game/scripts/pipe.lua"))).ok();
    std::fs::File::create(folder.path("game/scripts/huge.lua")).unwrap().set_len(1 << 33).unwrap();
    for (script, status) in [("link", 0), ("circle", 1), ("pipe", 1), ("huge", 1)] {
        folder.write("game/scenes/s.ron", format!(r#"Scene(script: "{script}.lua")"#));
        assert_eq!(folder.run("sim game/scenes/s.ron --ticks 1").status, status, "{script}");
    }
    assert_contains(&folder.run("check game").stdout, "over the limit of 64 MB");
}

const PRINTING: [&str; 6] = [
    "sim game/scenes/s.ron --ticks 99999 --every 1",
    "check game",
    "test game",
    "balance game/scenes/s.ron --seeds 1 --seconds 1",
    "completions bash",
    "new fresh",
];

fn with_stdout(folder: &Folder, arguments: &str, stdout: impl Into<Stdio>) -> Ran {
    Ran::of(volley().current_dir(folder.root()).args(arguments.split(' ')).stdout(stdout))
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = game();
    for arguments in PRINTING {
        let (_, writer) = std::io::pipe().unwrap();
        let ran = with_stdout(&folder, arguments, writer);
        assert_eq!((ran.status, &*ran.stderr), (0, ""), "{arguments}");
    }
}

#[test]
fn a_full_disk_is_an_error_and_no_panic() {
    let Ok(full) = std::fs::File::options().write(true).open("/dev/full") else {
        return skip("there is no /dev/full");
    };
    let folder = game();
    for arguments in PRINTING {
        let ran = with_stdout(&folder, arguments, full.try_clone().unwrap());
        assert_eq!(ran.status, 1, "{arguments}");
        assert_contains(&ran.stderr, "cannot write the output");
    }
}

#[test]
fn a_write_that_fails_half_way_spoils_no_file_and_leaves_none() {
    let folder = game();
    folder.write("out/old.png", "precious");
    let commands = [
        "bundle game/scenes/s.ron -o out/old.png",
        "balance game/scenes/s.ron --seeds 1 --seconds 1 --heat-map out/old.png",
        "new out/fresh/game",
    ];
    for arguments in commands {
        // With its signal ignored, a limit on files' sizes fails a write as a full disk does.
        let limited = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        let ran = Ran::of(shell.current_dir(folder.root()).args([
            "-c",
            &limited,
            env!("CARGO_BIN_EXE_volley"),
        ]));
        assert_eq!(ran.status, 1, "{arguments}: {}", ran.stderr);
        assert_contains(&ran.stderr, "cannot write out/");
        assert_eq!(std::fs::read_to_string(folder.path("out/old.png")).unwrap(), "precious");
        assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1, "{arguments}");
    }
}

#[test]
fn ctrl_c_ends_a_run_with_its_last_state() {
    let folder = game();
    let mut live = folder.start("sim game/scenes/s.ron --watch --every 1");
    live.pass(1);
    Ran::of(Command::new("sh").args(["-c", &format!("kill -INT {}", live.child.id())])).ok();
    assert_eq!(live.child.wait().unwrap().code(), Some(130));
    assert_eq!(live.stderr(), "");
}
