//! Opens a line in the user's editor. The path is always an argument, and no shell sees it.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// In the order asked.
const VARIABLES: [&str; 3] = ["VOLLEY_EDITOR", "VISUAL", "EDITOR"];

/// What the system opens a file with. None of these can be told a line.
const SYSTEM_OPENER: &str = if cfg!(windows) {
    "notepad"
} else if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};

/// The program and its arguments. `editor` is a program, or words with `{file}` and `{line}`.
pub fn editor_command(editor: &str, file: &Path, line: u32) -> Vec<OsString> {
    // A program's own path may have spaces in it.
    let is_one_word = Path::new(editor).is_file();
    let mut words = if is_one_word { vec![editor] } else { editor.split_whitespace().collect() };
    if !editor.contains("{file}") {
        let program = words.first().and_then(|word| Path::new(word).file_stem()?.to_str());
        words.extend_from_slice(match program.unwrap_or_default() {
            "code" | "code-insiders" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
            "subl" | "zed" | "hx" => &["{file}:{line}"],
            "idea" | "clion" | "rustrover" | "kate" => &["--line", "{line}", "{file}"],
            "vi" | "vim" | "nvim" | "gvim" | "mvim" | "emacs" | "emacsclient" | "nano"
            | "micro" | "gedit" | "kak" => &["+{line}", "{file}"],
            _ => &["{file}"],
        });
    }
    let fill = |word: &str| {
        let word = word.replace("{line}", &line.to_string());
        let parts: Vec<OsString> = word.split("{file}").map(OsString::from).collect();
        parts.join(file.as_os_str())
    };
    words.into_iter().map(fill).collect()
}

/// `file` is absolute, so it cannot pass for an option. `Err` says what to do about it.
pub fn open(file: &Path, line: u32) -> Result<(), String> {
    // Few editors take a path that begins with `\\?\`.
    #[cfg(windows)]
    let file = dunce::simplified(file);
    let mut chosen = VARIABLES.iter().filter_map(|name| std::env::var(name).ok());
    let editor = chosen.find(|editor| !editor.trim().is_empty());
    let words = editor_command(editor.as_deref().unwrap_or(SYSTEM_OPENER), file, line);
    let start = |program: &Path| Command::new(program).args(&words[1..]).spawn();
    let program = Path::new(&words[0]);
    // VS Code's command is `code.cmd` on Windows, where only .exe may be left out.
    let spawned = start(program).or_else(|why| match cfg!(windows) {
        true => start(&program.with_extension("cmd")).map_err(|_| why),
        false => Err(why),
    });
    let mut child = spawned.map_err(|why| {
        format!("cannot run {}: {why}. Set VOLLEY_EDITOR to your editor.", words[0].display())
    })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
