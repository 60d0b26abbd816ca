//! The real commands and the real transport, on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::Value as Json;
use volley::PlayerInput;
use volley::internals::input::TickInput;
use volley::internals::net::Server;
use volley::internals::platform::sockets::{
    Connection, Disconnect, HostSocket, JoinCode, reachable, resolve,
};
use volley::internals::sim::Sim;

use super::{FIGHT, FIGHT_SCRIPTS, place_of};
use crate::looks::shortcuts;
use crate::support::{Folder, Game, Live, Window, assert_contains, assert_near};

fn fight_on_disk() -> Folder {
    let folder = Folder::with(&[("scenes/main.ron", FIGHT)]);
    FIGHT_SCRIPTS.iter().for_each(|(name, text)| folder.write(&format!("scripts/{name}"), text));
    folder
}

#[track_caller]
fn wait_for(live: &Live, words: &str) -> String {
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        let said = live.stderr();
        if let Some((line, _)) = said.split_once(words).and_then(|(_, rest)| rest.split_once('\n'))
        {
            return line.to_owned();
        }
        assert!(Instant::now() < deadline, "it never said {words:?}:\n{said}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts a server on a free port, and gives the command that it says to join with.
fn serve(folder: &Folder, flags: &str) -> (Live, String) {
    let server = folder.start(&format!("serve scenes/main.ron --bind 127.0.0.1:0 --json {flags}"));
    let join = wait_for(&server, "join with: volley ");
    (server, join)
}

fn named<'a>(state: &'a Json, name: &str) -> &'a Json {
    state["entities"].as_array().unwrap().iter().find(|entity| entity["name"] == name).unwrap()
}

#[test]
fn a_server_and_two_guests_with_no_files_end_with_the_same_world() {
    let (folder, elsewhere) = (
        fight_on_disk(),
        Folder::with(&[
            ("up.ron", "[(tick: 1, move_y: -1, fire: true), (tick: 31)]"),
            ("right.ron", "[(tick: 1, move_x: 0.5), (tick: 31, fire: true)]"),
        ]),
    );
    let (mut server, join) = serve(&folder, "--ticks 240");
    let first = elsewhere.start(&format!("{join} --headless --json --input up.ron"));
    wait_for(&server, "player 1 joined");
    let second = elsewhere.start(&format!("{join} --headless --json --input right.ron"));
    wait_for(&server, "player 2 joined");
    let steered = r#"return { update = function(self) self.vx = 5 end, run = function(self)
        while true do self:fire("curving", { count = 7 }) wait(0.2) end end }"#;
    folder.write("scripts/turret.lua", steered);

    let real = server.until(|_| true);
    assert!(named(&real, "one")["transform"]["y"].as_f64() < Some(140.0));
    assert!(named(&real, "two")["transform"]["x"].as_f64() > Some(105.0));
    assert_eq!(named(&real, "turret")["velocity"]["vx"], 5);
    for mut guest in [first, second] {
        assert_eq!(guest.until(|_| true), real);
        assert!(guest.child.wait().unwrap().success());
        assert_contains(&guest.stderr(), "the host ended the game");
    }
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_guest_leaves_after_their_ticks_and_can_come_back() {
    let folder = Folder::with(&[
        ("scenes/main.ron", r#"Scene(entities: [(name: "ship", player: ())])"#),
        ("right.ron", "[(tick: 1, move_x: 1)]"),
        ("wrong.ron", "[(tick: 1, fier: true)]"),
    ]);
    let (_server, join) = serve(&folder, "");
    let guest = |flags: &str| folder.run(&format!("{join} --headless --json --ticks 20 {flags}"));
    let x = |state: Json| named(&state, "ship")["transform"]["x"].as_f64().unwrap();
    let moved = x(guest("--input right.ron").ok().json());
    assert!(moved > 0.0);
    assert!(x(guest("").ok().json()) >= moved);
    // A guest cannot know the buttons of later scenes, so this is only a warning.
    assert_contains(&guest("--input wrong.ron").ok().stderr, "did you mean `fire`");
}

#[test]
fn wrong_command_lines_and_a_taken_port_are_refused() {
    let (folder, taken) = (fight_on_disk(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = taken.local_addr().unwrap();
    for (command, status, words) in [
        (format!("serve scenes/main.ron --bind {address}"), 1, "cannot listen on 127.0.0.1:"),
        ("serve scenes/main.ron --bind 127.0.0.1:99999".into(), 2, "is not an address"),
        ("serve scenes/main.ron --code=".into(), 2, "a code cannot be empty"),
        (format!("join {address}"), 2, "--code"),
        (
            format!("join {address} --code a --input none.ron"),
            1,
            "none.ron: the file does not exist",
        ),
    ] {
        let ran = folder.run(&command);
        assert_eq!(ran.status, status, "{command}");
        assert_contains(&ran.stderr, words);
    }
}

#[test]
fn made_codes_are_long_and_differ() {
    let codes: std::collections::BTreeSet<String> =
        (0..100).map(|_| JoinCode::random().to_string()).collect();
    assert!(codes.len() == 100 && codes.iter().all(|code| code.len() == 23));
    assert_eq!(
        " a-b\n".parse::<JoinCode>().unwrap().key(),
        "a-b".parse::<JoinCode>().unwrap().key()
    );
}

/// A server on a real socket, whose time passes as fast as it is told.
struct Served {
    sim: Sim,
    server: Server,
    listener: HostSocket,
}

const TICK: Duration = Duration::from_micros(16_667);

impl Served {
    fn new() -> Self {
        let sim = Game::new(r#"Scene(entities: [(name: "ship", player: ())])"#, &[]).sim;
        let listener =
            HostSocket::bind(([127, 0, 0, 1], 0).into(), &"right".parse().unwrap()).unwrap();
        Self { server: Server::new(&sim).unwrap(), sim, listener }
    }

    fn tick(&mut self) {
        self.listener.receive(TICK, &mut self.server, &self.sim.world());
        let controls = self.server.controls(&self.sim.world());
        let events = self.sim.step(&TickInput { controls, ..TickInput::default() });
        self.server.publish(&mut self.sim, &events);
        self.listener.send(&mut self.server);
    }
}

fn dial(address: SocketAddr, code: &str) -> Connection {
    Connection::new(address, &code.parse().unwrap()).unwrap()
}

/// Plays so many ticks, pushing right, with `between` before each. `Err` says why it could not.
fn play(dial: &mut Connection, ticks: u32, mut between: impl FnMut()) -> Result<(), String> {
    (0..ticks).try_for_each(|_| {
        between();
        let turn = dial.update(TICK, |_, _| PlayerInput::default().moving(1.0, 0.0));
        turn.map(drop).map_err(|disconnect: Disconnect| disconnect.to_string())
    })
}

#[test]
fn a_wrong_code_gets_no_answer_and_is_told_what_that_may_mean() {
    let mut served = Served::new();
    let why = play(&mut dial(served.listener.address, "wrong"), 400, || served.tick()).unwrap_err();
    assert_contains(&why, "no answer from 127.0.0.1:");
    assert_contains(&why, "either the code is wrong, or no game is served there");
    assert_eq!(served.server.news, [""; 0]);
}

#[test]
fn a_full_game_another_version_and_a_vanished_server_each_say_so() {
    let mut served = Served::new();
    let (address, mut first) = (served.listener.address, dial(served.listener.address, "right"));
    play(&mut first, 30, || served.tick()).unwrap();
    let full = play(&mut dial(address, "right"), 30, || served.tick()).unwrap_err();
    assert_eq!(full, format!("{address} says: the game is full, with 1 playing"));
    let mut old = dial(address, "right");
    old.client.version = "0.0.1".into();
    assert_contains(&play(&mut old, 30, || served.tick()).unwrap_err(), "the guest runs 0.0.1");
    assert_contains(
        &play(&mut first, 400, || {}).unwrap_err(),
        "for 5 seconds: the server has stopped",
    );
}

#[test]
fn junk_and_repeats_on_the_wire_disturb_nobody_and_nothing_on_it_can_be_read() {
    let mut served = Served::new();
    // A relay of our own, so that the junk comes from the very addresses that each end trusts.
    let relay = UdpSocket::bind("127.0.0.1:0").unwrap();
    relay.set_nonblocking(true).unwrap();
    let mut guest = dial(relay.local_addr().unwrap(), "right");
    let (ends, mut random) = ([served.listener.address, guest.local], Pcg32::seed_from_u64(5));
    let (mut wire, mut buffer) = (Vec::new(), [0; 2000]);
    let mut between = |served: &mut Served| {
        while let Ok((length, from)) = relay.recv_from(&mut buffer) {
            let (packet, to) = (&buffer[..length], ends[usize::from(from == ends[0])]);
            wire.extend(packet);
            let (mut flipped, mut headed) = (packet.to_vec(), packet.to_vec());
            flipped[random.random_range(0..length)] ^= 0x10;
            headed[0] = random.random();
            headed.resize([0, 18, length, 4000][random.random_range(0..4)], 0);
            for each in [&flipped, &headed, packet, packet] {
                relay.send_to(each, to).unwrap();
            }
        }
        served.tick();
    };
    play(&mut guest, 60, || between(&mut served)).unwrap();
    let before = place_of(&served.sim.world(), "ship").x;
    play(&mut guest, 300, || between(&mut served)).unwrap();
    assert_near((place_of(&served.sim.world(), "ship").x - before).into(), 1000.0, 0.1);
    assert_eq!(served.server.news, ["player 1 joined"]);
    let wire = String::from_utf8_lossy(&wire).into_owned();
    assert!(wire.contains("NETCODE") && !wire.contains(&guest.client.version));
}

#[test]
fn a_guest_whose_window_is_slow_to_open_keeps_its_seat() {
    let mut served = Served::new();
    let mut guest = dial(served.listener.address, "right");
    play(&mut guest, 30, || served.tick()).unwrap();
    guest.keep_alive();
    // Ten seconds pass on the server, which is twice its timeout.
    for _ in 0..600 {
        std::thread::sleep(TICK / 2);
        served.tick();
    }
    let before = place_of(&served.sim.world(), "ship").x;
    play(&mut guest, 240, || served.tick()).unwrap();
    assert_eq!(served.server.news, ["player 1 joined"]);
    assert!(place_of(&served.sim.world(), "ship").x > before + 100.0);
}

#[test]
fn an_address_is_understood_with_or_without_its_port_and_brackets() {
    for (typed, meant) in [
        ("127.0.1.1", "127.0.1.1:7531"),
        (" 127.0.0.1:9 ", "127.0.0.1:9"),
        ("::1", "[::1]:7531"),
        ("[::1]", "[::1]:7531"),
        ("[::1]:9", "[::1]:9"),
        ("[::ffff:127.0.0.1]", "127.0.0.1:7531"),
        ("0.0.0.0:9", "127.0.0.1:9"),
        ("[::]", "[::1]:7531"),
    ] {
        assert_eq!(resolve(typed).map(reachable).unwrap().to_string(), meant);
    }
    assert!(resolve("[::1]:port").is_err() && resolve("127.0.0.1:").is_err());
}

/// A server on `0.0.0.0` does this. The relay lets the test listen on loopback alone.
#[test]
fn a_server_may_answer_from_another_of_its_addresses() {
    let Ok(called) = UdpSocket::bind("127.0.1.1:0") else {
        return crate::support::skip("loopback has only one address here");
    };
    let (mut served, answering) = (Served::new(), UdpSocket::bind("127.0.0.1:0").unwrap());
    called.set_nonblocking(true).unwrap();
    let mut guest = dial(called.local_addr().unwrap(), "right");
    let (server, local, mut buffer) = (served.listener.address, guest.local, [0; 2000]);
    let between = || {
        while let Ok((length, from)) = called.recv_from(&mut buffer) {
            let (socket, to) = if from == server { (&answering, local) } else { (&called, server) };
            socket.send_to(&buffer[..length], to).unwrap();
        }
        served.tick();
    };
    play(&mut guest, 400, between).unwrap();
    assert_eq!(served.server.news, ["player 1 joined"]);
    assert!(place_of(&served.sim.world(), "ship").x > 100.0);
}

/// A ship that says when it has gone right, in a game that the window's own keys must move.
fn watched_ship() -> Folder {
    let script = "return { run = function(self)
        wait_until(function() return self.x > 30 end) print('it has moved') end }";
    let scene = r#"Scene(entities: [(player: (), behaviour: (script: "a.lua"))])"#;
    Folder::with(&[("scenes/main.ron", scene), ("scripts/a.lua", script)])
}

#[test]
fn a_guest_plays_in_a_window() {
    let folder = watched_ship();
    let (server, join) = serve(&folder, "");
    let Some(window) = Window::open(Folder::with(&[]), &join) else { return };
    let has_moved = || server.stderr().contains("it has moved");
    window.until("the key moves the ship", |it| it.xdotool("key --delay 100 Right") && has_moved());
}

#[test]
fn the_host_plays_too() {
    let command = "serve scenes/main.ron --bind 127.0.0.1:0 --play";
    let Some(window) = Window::open(watched_ship(), command) else { return };
    window.until("the key moves the ship", |it| {
        it.xdotool("key --delay 100 Right") && it.stderr().contains("it has moved")
    });
}

#[test]
fn every_key_of_a_guests_is_the_games() {
    let folder = shortcuts::game();
    let (server, join) = serve(&folder, "");
    let Some(window) = Window::open(Folder::with(&[]), &join) else { return };
    window.until("it plays", |it| it.xdotool("key z") && server.stderr().contains("[Z]"));
    shortcuts::press_all(&window, || server.stderr());
    window.close();
}

#[test]
fn a_minimised_guest_lets_go_of_its_keys_and_keeps_its_seat() {
    let script = "return { run = function()
        wait_until(function() return input.held('bomb') end) print('down')
        wait_until(function() return not input.held('bomb') end) print('up')
        wait(6) print('past the timeout')
        wait_until(function() return input.held('jump') end) print('back') end }";
    let scene = r#"Scene(script: "a.lua", entities: [(player: ())])"#;
    let folder = Folder::with(&[("scenes/main.ron", scene), ("scripts/a.lua", script)]);
    let (server, join) = serve(&folder, "");
    let Some(window) = Window::open(Folder::with(&[]), &join) else { return };
    window.xdotool("keydown c");
    wait_for(&server, "down");
    window.minimise();
    wait_for(&server, "past the timeout");
    window.xdotool("keyup c");
    window.raise();
    window.until("it plays", |it| it.xdotool("key x") && server.stderr().contains("back"));
    assert_eq!(server.stderr().matches("player 1").count(), 1, "{}", server.stderr());
}
