//! Real traffic, mutated. Each end may refuse it, but must not panic or run out of memory.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use renet::RenetServer;
use volley::internals::draw::Artist;
use volley::internals::net::{
    Client, Inbox, Message, Outbox, Press, REPORTS, Reader, Report, STREAM, link_config, to_bytes,
    version,
};

use super::party::{CLEAR, Party};
use super::{FIGHT, FIGHT_SCRIPTS, party, weaving};

const SHOW: &str = r##"return { run = function(self)
    while true do
      hud.text("title", "Ready", { seconds = 1, tint = "#f80" })
      hud.bar("life", math.random())
      shake_screen(3, 0.2)
      local drone = spawn("drone", { x = 300, y = 200, tags = { "a" }, sprite = { shape = "Bat" } })
      spawn("curving", { laser = { trail = 0.5 }, steps = { { after = 1, turn = 1 } } })
      spawn("shot", { parent = { id = drone.id, lag = 0.1 }, physics = { drag = 0.9 } })
      wait(0.4)
      drone.hitbox, drone.x = nil, 500
    end
  end }"##;

/// A game in which a guest has been sent every kind of message.
fn recorded() -> Party {
    let mut files = FIGHT_SCRIPTS.to_vec();
    files[3] = ("stage.lua", SHOW);
    let mut party = party(FIGHT, &files);
    party.run(60).seat(CLEAR).pilot = Box::new(weaving);
    party.save("scenes/main.ron", FIGHT.replace("150", "140")).run(60);
    party
}

fn mutated(bytes: &[u8], random: &mut Pcg32) -> Vec<u8> {
    const NASTY: [&[u8]; 6] = [
        &[0xff; 9],
        &[0xff, 0xff, 0xff, 0xff, 0x0f],
        &f32::NAN.to_le_bytes(),
        &f32::MAX.to_le_bytes(),
        &f32::MIN.to_le_bytes(),
        &[0; 4],
    ];
    let mut bytes = bytes.to_vec();
    for _ in 0..random.random_range(1..3) {
        let at = random.random_range(0..=bytes.len());
        let end = (at + random.random_range(1..5)).min(bytes.len());
        let nasty = NASTY[random.random_range(0..NASTY.len())];
        match random.random_range(0..7) {
            0 | 1 if at < end => bytes[at] ^= 1 << random.random_range(0..8),
            2 if at < end => bytes[at] = random.random(),
            3 => drop(bytes.splice(at..(at + nasty.len()).min(bytes.len()), nasty.iter().copied())),
            4 => drop(bytes.drain(at..end)),
            5 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            _ => drop(bytes.splice(at..at, nasty.iter().copied())),
        }
    }
    bytes
}

/// Most mutations of a whole message break its length, so a tick is usually mutated inside.
fn mutated_message(bytes: &[u8], random: &mut Pcg32) -> Vec<u8> {
    match postcard::from_bytes(bytes) {
        Ok(Message::Tick(ops)) if random.random_bool(0.9) => {
            to_bytes(&Message::Tick(&mutated(ops, random)))
        }
        _ => mutated(bytes, random),
    }
}

/// Feeds so many mutated messages to a guest's reader, which goes on from whatever they leave.
fn mutate_messages(count: u32) {
    let (messages, mut random) = (recorded().guests[0].messages(), Pcg32::seed_from_u64(1));
    let (mut accepted, mut refused) = (0, 0);
    while accepted + refused < count {
        let mut reader = Reader::default();
        for original in &messages {
            let is_tick = matches!(postcard::from_bytes(original), Ok(Message::Tick(_)));
            let bytes = mutated_message(original, &mut random);
            match postcard::from_bytes(&bytes).map(|message| reader.read(&message)) {
                Ok(Ok(())) => accepted += 1,
                _ => refused += 1,
            }
            // Without its scene and its first tick, all that follows would be refused unread.
            if !is_tick || reader.world().is_some_and(|world| world.population() < 5) {
                let _ = reader.read(&postcard::from_bytes(original).unwrap());
            }
        }
    }
    assert!(
        accepted > count / 20 && refused > count / 20,
        "{accepted} accepted, {refused} refused"
    );
}

/// Mutates the compressed chunks that carry messages.
fn mutate_chunks(count: u32) {
    let (mut link, mut chunks) = (Client::default().link, Vec::new());
    for packet in &recorded().guests[0].sent {
        link.process_packet(packet);
        chunks.extend(std::iter::from_fn(|| link.receive_message(STREAM)));
    }
    let (mut random, mut inbox, mut refused) = (Pcg32::seed_from_u64(2), Inbox::default(), 0);
    for index in (0..chunks.len().min(8)).cycle().take(count as usize) {
        if index == 0 {
            inbox = Inbox::default();
        }
        let taken = inbox.take(&mutated(&chunks[index], &mut random)).and_then(|()| inbox.expand());
        while let Ok(Some(_)) = inbox.next_message() {}
        refused += u32::from(taken.is_err());
    }
    assert!(0 < refused && refused < count, "{refused}");
}

/// Mutates a guest's reports, while another guest plays.
fn mutate_reports(count: u32) {
    let (mut party, mut random) = (recorded(), Pcg32::seed_from_u64(3));
    party.seat(CLEAR);
    party.guests[0].ending = Some(volley::internals::net::Ending::Over);
    for index in 0..count {
        let press = Press { axes: [1000, -500], buttons: 3, ..Press::default() };
        let changes = vec![(party.sim.tick(), press), (party.sim.tick() + 2, Press::default())];
        let play = Report::Play { stamp: index, lost_on: 0, changes };
        let report = if index % 10 == 0 { Report::Hello(version()) } else { play };
        party.guests[0].client.link.send_message(REPORTS, mutated(&to_bytes(&report), &mut random));
        if index % 25 == 0 {
            for packet in party.guests[0].client.link.get_packets_to_send() {
                party.server.links.process_packet_from(&packet, 0).unwrap();
            }
            party.run(1);
        }
    }
    assert_eq!(party.guests[1].ending, None);
    assert!(party.sim.tick() - party.guests[1].world().clock().tick < 4);
}

/// A whole guest, who predicts and draws whatever was accepted.
fn mutate_what_is_drawn(visits: u32) {
    let (messages, mut random) = (recorded().guests[0].messages(), Pcg32::seed_from_u64(4));
    let (mut artist, mut drawn) = (Artist::default(), 0);
    for _ in 0..visits {
        let (mut links, mut outbox) = (RenetServer::new(link_config()), Outbox::default());
        let (mut client, mut sieve) = (Client::default(), Reader::default());
        links.add_connection(0);
        for original in &messages {
            let bytes = if random.random_bool(0.1) {
                mutated_message(original, &mut random)
            } else {
                original.clone()
            };
            // One refusal ends a visit, so what is refused is sent only as the visit's last word.
            let Ok(message) = postcard::from_bytes(&bytes) else { continue };
            let is_refused = sieve.read(&message).is_err();
            outbox.push(&message);
            outbox.send(&mut links, 0);
            links
                .get_packets_to_send(0)
                .unwrap()
                .iter()
                .for_each(|it| client.link.process_packet(it));
            let Ok(turn) = client.update(Duration::from_millis(17), weaving) else { break };
            assert!(!is_refused);
            if let Some(view) = client.view() {
                artist.observe(view, &turn.events);
                drawn += u32::from(!artist.picture(view).batches.is_empty());
            }
        }
    }
    assert!(drawn > visits, "{drawn}");
}

#[test]
fn mutated_messages_are_survived() {
    mutate_messages(10_000);
    mutate_chunks(5_000);
}

#[test]
fn mutated_reports_disturb_nobody() {
    mutate_reports(3_000);
}

#[test]
fn what_a_hostile_server_gets_accepted_can_be_predicted_and_drawn() {
    mutate_what_is_drawn(30);
}

/// `(ulimit -v 2000000; cargo test --test volley a_million -- --ignored)`, once the tests are built.
#[test]
#[ignore = "takes minutes"]
fn a_million_mutated_packets() {
    mutate_messages(1_000_000);
    mutate_chunks(200_000);
    mutate_reports(100_000);
    mutate_what_is_drawn(2_000);
}
