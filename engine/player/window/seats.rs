//! Who sits where on one machine: the keyboard's shares and the pads, as each tick's controls.

use std::collections::BTreeMap;

use legion::IntoQuery;

use crate::components::{MAX_SEATS, PlayerComponent, STAGE};
use crate::input::{Bindings, Controls, MOUSE_BUTTONS, PlayerInput, Pointer};
use crate::platform::window::Controller;
use crate::platform::window::pads::{PadEvent, PadId};
use crate::state::AwaitedSeats;
use crate::world::World;

#[derive(Default)]
pub struct Pad {
    pub name: String,
    /// From 0. With none of its own, it plays in the first seat.
    pub seat: Option<usize>,
    pub controller: Controller,
}

#[derive(Default)]
pub struct Seats {
    pub keyboard: Controller,
    pub pads: BTreeMap<PadId, Pad>,
    /// Lines for the players: who came and who left.
    pub news: Vec<String>,
    /// Those whose keys have been pressed. The first seat's counts for one scene, so that a player
    /// can leave the title with the keyboard and then pick up a pad.
    on_keyboard: [bool; MAX_SEATS],
    scene: String,
}

/// The seats that the game can take somebody in: those that its scene lists, those that have a
/// player entity, and those that a script has asked after.
pub fn offered(world: &World) -> [bool; MAX_SEATS] {
    let AwaitedSeats(mut bits) = world.get(STAGE).copied().unwrap_or_default();
    <&PlayerComponent>::query().iter(world.ecs()).for_each(|player| bits |= 1 << player.seat);
    let listed = world.scene().settings.seats.len().max(1);
    std::array::from_fn(|seat| seat < listed || bits >> (seat + 1) & 1 == 1)
}

impl Seats {
    pub fn hear(&mut self, id: PadId, event: PadEvent) {
        let pad = self.pads.entry(id).or_default();
        match event {
            PadEvent::Plugged(name) => pad.name = name,
            PadEvent::Button(name, is_down) => pad.controller.set(name, is_down),
            PadEvent::LeftStick(stick) => pad.controller.set_stick(stick),
            PadEvent::RightStick(stick) => pad.controller.set_aim(stick),
            PadEvent::Unplugged => {
                let seat = self.pads.remove(&id).and_then(|pad| pad.seat);
                self.news.extend(seat.map(|it| format!("player {}'s pad was unplugged", it + 1)));
            }
        }
    }

    pub fn controllers(&mut self) -> impl Iterator<Item = &mut Controller> {
        let pads = self.pads.values_mut().map(|pad| &mut pad.controller);
        [&mut self.keyboard].into_iter().chain(pads)
    }

    pub fn has_somebody(&self, seat: usize) -> bool {
        self.on_keyboard[seat] || self.pads.values().any(|pad| pad.seat == Some(seat))
    }

    /// Seats whoever has pressed something for the first time.
    fn admit(&mut self, world: &World, bindings: &[Bindings; MAX_SEATS]) {
        if self.scene != world.scene().path {
            (self.scene, self.on_keyboard[0]) = (world.scene().path.clone(), false);
        }
        let before: [bool; MAX_SEATS] = std::array::from_fn(|seat| self.has_somebody(seat));
        for (is_there, keys) in self.on_keyboard.iter_mut().zip(bindings) {
            *is_there |= self.keyboard.taps().iter().any(|key| keys.uses(key));
        }
        let asks = |pad: &Pad| pad.seat.is_none() && !pad.controller.taps().is_empty();
        for id in Vec::from_iter(self.pads.iter().filter(|(_, pad)| asks(pad)).map(|it| *it.0)) {
            let offered = offered(world);
            let free = (0..MAX_SEATS).find(|seat| offered[*seat] && !self.has_somebody(*seat));
            self.pads.entry(id).and_modify(|pad| pad.seat = free);
        }
        let new = (1..MAX_SEATS).filter(|seat| !before[*seat] && self.has_somebody(*seat));
        let news: Vec<_> = new.map(|seat| format!("player {} joined", seat + 1)).collect();
        self.news.extend(news);
    }

    /// The controls for one tick. The mouse is the first seat's, unless only another uses its buttons.
    pub fn take(
        &mut self,
        world: &World,
        bindings: &[Bindings; MAX_SEATS],
        pointer: Option<Pointer>,
    ) -> Controls {
        self.admit(world, bindings);
        let clicks = |keys: &Bindings| MOUSE_BUTTONS.iter().any(|button| keys.uses(button));
        let has_joined = |seat: usize| seat == 0 || self.has_somebody(seat);
        let with_mouse = (0..MAX_SEATS).find(|it| has_joined(*it) && clicks(&bindings[*it]));
        let seats: [_; MAX_SEATS] = std::array::from_fn(|seat| {
            let own = self.pads.values().filter(|pad| pad.seat.unwrap_or(0) == seat);
            let pointer = (seat == with_mouse.unwrap_or(0)).then_some(pointer);
            has_joined(seat).then(|| self.input_of(own, &bindings[seat], pointer))
        });
        self.controllers().for_each(Controller::forget_taps);
        match seats {
            [Some(only), None, None, None] if world.scene().settings.seats.len() < 2 => {
                Controls::Shared(only)
            }
            seats => Controls::Seats(Box::new(seats)),
        }
    }

    /// One tick's input for a co-op guest, whose devices all play its one seat.
    pub fn take_as_one(&mut self, bindings: &Bindings, pointer: Option<Pointer>) -> PlayerInput {
        let input = self.input_of(self.pads.values(), bindings, Some(pointer));
        self.controllers().for_each(Controller::forget_taps);
        input
    }

    /// `mouse` is given for the seat that has it.
    fn input_of<'a>(
        &self,
        pads: impl Iterator<Item = &'a Pad>,
        bindings: &Bindings,
        mouse: Option<Option<Pointer>>,
    ) -> PlayerInput {
        let keys = self.keyboard.add_to(PlayerInput::default(), bindings);
        let input = pads.fold(keys, |input, pad| pad.controller.add_to(input, bindings));
        match mouse {
            Some(pointer) => self.keyboard.add_unbound_to(input).with_pointer(pointer),
            None => input,
        }
    }
}
