//! The commands that take a game from an empty folder to an executable.

mod balance;
mod bundle;
mod bundle_checks;
mod check;
mod check_bosses;
mod check_names;
mod lua_tests;
mod new;
mod runtimes;
mod shipped;

use crate::support::{Folder, assert_contains};

#[test]
fn every_command_has_an_example_a_completion_and_its_flags_in_the_manual() {
    let (folder, manual) = (Folder::with(&[]), include_str!("../../docs/commands.md"));
    let help = folder.run("--help").ok().stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = names.filter(|name| *name != "help").collect();
    assert!(commands.contains(&"bundle"), "{help}");
    let scripts = ["bash", "zsh", "fish"]
        .map(|shell| folder.run(&format!("completions {shell}")).ok().stdout);
    for command in commands {
        let help = folder.run(&format!("{command} --help")).ok().stdout;
        assert_contains(help.split_once("Example").expect(command).1, &format!("volley {command}"));
        scripts.iter().for_each(|script| assert_contains(script, command));
        assert_contains(manual, &format!("`volley {command}"));
        let flags = help.split([' ', '\n', ',', ';', ']']).filter(|word| word.starts_with("--"));
        flags.for_each(|flag| assert_contains(manual, &format!("`{}", flag.trim_end_matches('.'))));
    }
}

#[test]
fn a_wrong_command_line_is_status_2_and_a_missing_game_is_1() {
    let folder = Folder::with(&[]);
    for arguments in
        ["new", "new a --game chess", "balance a.ron --seeds 0", "bundle a.ron", "completions dos"]
    {
        assert_eq!(folder.run(arguments).status, 2, "{arguments}");
    }
    for arguments in ["check", "check nowhere", "test", "balance a.ron", "bundle a.ron -o b"] {
        let ran = folder.run(arguments);
        assert_eq!((ran.status, &*ran.stdout), (1, ""), "{arguments}");
        assert_contains(&ran.stderr, "error: ");
    }
}

#[test]
fn the_manuals_examples_run() {
    let folder = Folder::with(&[]);
    let lines = include_str!("../../docs/commands.md").lines();
    let commands = lines.filter_map(|line| line.strip_prefix("volley "));
    for command in commands {
        // These need a window or a second player, so only their flags are tried.
        let waits = ["run", "serve", "join", "replay"].iter().any(|name| command.starts_with(name));
        folder
            .run(&format!(
                "{command} {}",
                if waits && !command.contains("--verify") { "--help" } else { "" }
            ))
            .ok();
    }
    assert!(folder.path("my-game").is_file());
}
