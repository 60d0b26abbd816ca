//! A desktop like a player's, private to one test: a display, a window manager and a sound server.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::{Folder, Picture, Window, has_tools};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const TOOLS: [&str; 7] = ["Xvfb", "openbox", "wmctrl", "xdotool", "import", "pulseaudio", "parec"];
/// Every window fills the screen, and the manager takes no keys.
const OPENBOX: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><keepBorder>no</keepBorder><animateIconify>no</animateIconify></theme>
  <keyboard><keybind key="W-F12"><action name="Reconfigure"/></keybind></keyboard>
  <applications>
    <application class="*"><decor>no</decor><maximized>yes</maximized></application>
  </applications>
</openbox_config>"#;
/// A card that no machine has, so that no test is heard through real speakers.
const NO_CARD: &str = "pcm.default { type hw card no-such-card }";

/// Waits until `test` passes, and says whether it did.
pub fn wait_until(mut test: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + PATIENCE;
    while !test() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(30));
    }
    true
}

/// Killed when it is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An X server, which is asked to end so that it removes its socket.
struct Display {
    name: String,
    server: Process,
}

impl Display {
    fn start([width, height]: [u32; 2]) -> Self {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -noreset -screen 0".split(' '));
        command.arg(format!("{width}x{height}x24")).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut server, mut number) = (Process::start(&mut command), String::new());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { name: format!(":{}", number.trim()), server }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.server.signal("TERM");
        let _ = self.server.0.wait();
    }
}

/// It ends when it and its windows have all been dropped.
pub struct Desktop {
    sound_server: RefCell<Option<Process>>,
    manager: Option<Process>,
    display: Display,
    home: TempDir,
}

impl Desktop {
    /// With a screen of this size. `None`, after a `skip`, without the tools.
    pub fn start(size: [u32; 2]) -> Option<Rc<Self>> {
        let (home, display) =
            (TempDir::new().unwrap(), has_tools(&TOOLS).then(|| Display::start(size))?);
        let mut desktop = Self { sound_server: RefCell::default(), manager: None, display, home };
        std::fs::write(desktop.path("openbox.xml"), OPENBOX).unwrap();
        std::fs::write(desktop.path("alsa.conf"), NO_CARD).unwrap();
        let mut manager = desktop.tool("openbox --sm-disable --config-file openbox.xml --startup");
        desktop.manager = Some(Process::start(manager.arg("touch managed")));
        desktop.start_sound_server();
        assert!(wait_until(|| desktop.path("managed").exists()), "openbox did not start");
        Some(Rc::new(desktop))
    }

    /// Runs the binary in `folder`, and waits for its window.
    pub fn open(self: &Rc<Self>, folder: Folder, arguments: &str, set: &[(&str, &str)]) -> Window {
        Window::on(self.clone(), folder, arguments, set)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Points a command at this desktop, and away from the machine's own.
    pub fn admit(&self, command: &mut Command) {
        for folder in
            ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"]
        {
            command.env(folder, self.home.path());
        }
        for bus in ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"] {
            command.env(bus, "disabled:");
        }
        command.env("DISPLAY", &self.display.name).env_remove("WAYLAND_DISPLAY");
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("PULSE_SERVER", self.sound_address()).env_remove("PULSE_SINK");
        command.env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
    }

    /// A command line that is split at spaces.
    fn tool(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        self.admit(command.args(words).current_dir(self.home.path()));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Runs a command line, and gives its output if it succeeded.
    pub fn run(&self, line: &str) -> Option<String> {
        let output = self.tool(line).stdout(Stdio::piped()).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    pub fn screenshot(&self) -> Picture {
        self.run("import -silent -window root screen.png").unwrap();
        Picture::open(self.path("screen.png"))
    }

    pub fn sound_address(&self) -> String {
        format!("unix:{}", self.path("sound").display())
    }

    pub fn start_sound_server(&self) {
        let mut server = self.tool("pulseaudio -n --daemonize=no --use-pid-file=no --disable-shm");
        server.args(["--exit-idle-time=-1", "--realtime=no", "--high-priority=no"]);
        // Without rewinds it renders in short blocks, and its monitor hears just what was played.
        server.args(["--load", "module-null-sink sink_name=speakers rate=48000 norewinds=1"]);
        let socket = format!("socket='{}'", self.path("sound").display());
        server.arg(format!("--load=module-native-protocol-unix auth-anonymous=1 {socket}"));
        self.sound_server.replace(Some(Process::start(&mut server)));
        assert!(wait_until(|| self.run("pactl info").is_some()), "pulseaudio did not start");
    }

    pub fn kill_sound_server(&self) {
        self.sound_server.take();
    }

    /// It keeps its socket and its connections, and answers nothing.
    pub fn freeze_sound_server(&self) {
        self.sound_server.borrow().as_ref().unwrap().signal("STOP");
    }

    /// Has ALSA's default device play to the sound server, which stands in for a card.
    pub fn give_alsa_a_card(&self) {
        let device = format!("pcm.default {{ type pulse server \"{}\" }}", self.sound_address());
        std::fs::write(self.path("alsa.conf"), device).unwrap();
    }

    /// Records so many frames from the speakers, at 48 kHz, as left and right from -1 to 1.
    pub fn listen(&self, frames: usize) -> Vec<[f32; 2]> {
        let mut parec = self.tool("parec -d speakers.monitor --format=float32ne --channels=2");
        parec.args(["--rate=48000", "--latency-msec=50"]).stdout(Stdio::piped());
        let (mut parec, mut heard) = (Process::start(&mut parec), vec![[0.0; 2]; frames]);
        let output = parec.0.stdout.as_mut().unwrap();
        output.read_exact(bytemuck::cast_slice_mut(&mut heard)).unwrap();
        heard
    }
}
