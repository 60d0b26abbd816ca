//! The real binary, on real files.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// The binary, with no display.
pub fn volley() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_volley"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// A command that has ended.
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Each line of stdout.
    #[track_caller]
    pub fn json_lines(&self) -> Vec<Json> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }
}

/// A temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("jeu été ").tempdir().unwrap());
        files.iter().for_each(|(path, content)| folder.write(path, content));
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
    }

    /// Runs the binary in this folder. The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(volley().current_dir(self.root()).args(arguments.split_whitespace()))
    }

    /// Starts the binary in this folder, with a command that prints lines of JSON.
    pub fn start(&self, arguments: &str) -> Live {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut command = volley();
        command.current_dir(self.root()).args(arguments.split_whitespace());
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Live { child, lines, log, seen: Vec::new() }
    }
}

/// A command that is still running. Dropping it ends it.
pub struct Live {
    pub child: Child,
    /// Every state that has been read.
    pub seen: Vec<Json>,
    lines: Receiver<String>,
    log: tempfile::NamedTempFile,
}

impl Live {
    /// Reads on to the first state that passes a test.
    #[track_caller]
    pub fn until(&mut self, test: impl Fn(&Json) -> bool) -> Json {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let Ok(line) =
                self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!("it never came; the last was {:?}\n{}", self.seen.last(), self.stderr());
            };
            let state: Json = serde_json::from_str(&line).unwrap();
            self.seen.push(state.clone());
            if test(&state) {
                return state;
            }
        }
    }

    /// Reads what is waiting, and then so many more ticks.
    #[track_caller]
    pub fn pass(&mut self, ticks: u64) -> Json {
        self.seen
            .extend(self.lines.try_iter().map(|line| serde_json::from_str::<Json>(&line).unwrap()));
        let now = self.seen.last().map_or(0, |state| state["tick"].as_u64().unwrap());
        self.until(|state| state["tick"].as_u64().unwrap() >= now + ticks)
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
