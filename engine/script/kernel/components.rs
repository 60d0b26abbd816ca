//! What a kernel reads of its entities' components, and what it leaves to be written to them.

use std::sync::Arc;

use legion::world::EntryRef;

use super::machine::{Machine, Register};
use super::word::{self, NONE, Word};
use super::{FIRST_INPUT, Input, Kernel};
use crate::components::{
    COMPONENTS, ComponentType, EntityId, LaserComponent, MissileComponent, SpriteComponent,
    TransformComponent,
};
use crate::scene::Scene;
use crate::schema::{Field, Value};
use crate::world::{Entries, World};

/// A field of a component, by their places in `COMPONENTS` and in its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComponentField(pub u8, pub u8);

impl ComponentField {
    pub fn find(component: &str, field: &str) -> Option<Self> {
        let component = COMPONENTS.iter().position(|it| it.name() == component)?;
        let field = COMPONENTS[component].schema.fields.iter().position(|it| it.name == field)?;
        Some(Self(component as u8, field as u8))
    }

    pub fn component(self) -> &'static ComponentType {
        &COMPONENTS[usize::from(self.0)]
    }

    pub fn field(self) -> &'static Field {
        &self.component().schema.fields[usize::from(self.1)]
    }
}

/// One step of what a call does to its entity in the world. `T` is a register, and then its value.
#[derive(Clone, Copy)]
pub enum Write<T> {
    /// The world takes the x, y, vx and vy that the script has so far.
    Motion([T; 4]),
    Field(ComponentField, T),
    Rotation(T),
    MissileSpeed(T),
    MissileAngle(T),
}

impl<T: Copy> Write<T> {
    #[inline]
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Write<U> {
        match self {
            Self::Motion(motion) => Write::Motion(motion.map(convert)),
            Self::Field(field, it) => Write::Field(field, convert(it)),
            Self::Rotation(it) => Write::Rotation(convert(it)),
            Self::MissileSpeed(it) => Write::MissileSpeed(convert(it)),
            Self::MissileAngle(it) => Write::MissileAngle(convert(it)),
        }
    }
}

pub type StagedWrite = (EntityId, Write<Word>);

/// Reads components, on any thread.
#[derive(Clone, Copy)]
pub struct ComponentReader<'a> {
    entries: Entries<'a>,
    scene: &'a Scene,
}

impl<'a> ComponentReader<'a> {
    pub fn of(world: &'a World) -> Self {
        Self { entries: world.storage().entries(), scene: world.scene() }
    }

    /// A laser's direction and rotation follow each other, and a sprite whose sheet has left the
    /// scene refuses every change.
    fn is_plain(self, entry: &EntryRef, component: &ComponentType) -> bool {
        if component.is::<TransformComponent>() || component.is::<MissileComponent>() {
            return !entry.archetype().layout().has_component::<LaserComponent>();
        }
        let sprite = || entry.get_component::<Arc<SpriteComponent>>().ok();
        let sheet = component.is::<SpriteComponent>().then(|| sprite()?.sheet.as_ref()).flatten();
        sheet.is_none_or(|sheet| self.scene.check_picture(sheet, None, 0).is_ok())
    }

    /// Gives `put` each of a kernel's inputs that comes from an entity's components.
    pub fn read(self, kernel: &Kernel, id: EntityId, mut put: impl FnMut(Register, Word)) {
        let Some(entry) = self.entries.get(id) else { return };
        for (register, input) in (FIRST_INPUT..).zip(&kernel.inputs) {
            let word = match *input {
                Input::Has(component) => {
                    let component = &COMPONENTS[usize::from(component)];
                    word::of_flag((component.is_on)(&entry) && self.is_plain(&entry, component))
                }
                Input::Field(it) => match (it.component().read_field)(&entry, it.field().name) {
                    Some(Value::Number(number)) => word::of_number(number),
                    Some(Value::Flag(flag)) => word::of_flag(flag),
                    _ => word::NIL,
                },
                _ => continue,
            };
            put(register, word);
        }
    }
}

impl Kernel {
    /// The register of one of its inputs that come from components, if it has any.
    pub fn component_input(&self) -> Option<Register> {
        let is_one = |input: &Input| matches!(input, Input::Has(_));
        Some(FIRST_INPUT + self.inputs.iter().position(is_one)?)
    }

    /// Finding an entity takes longer than most kernels do, and many use a component in a rare
    /// branch alone. So `run` goes once with none known, and again with those of the lanes that left.
    #[inline]
    pub fn run_with_components<R>(
        &self,
        machine: &mut Machine,
        reader: ComponentReader,
        ids: impl Iterator<Item = Option<EntityId>>,
        mut run: impl FnMut(&mut Machine) -> R,
    ) -> R {
        if self.component_input().is_none() {
            return run(machine);
        }
        for (register, input) in (FIRST_INPUT..).zip(&self.inputs) {
            if matches!(input, Input::Has(_) | Input::Field(_)) {
                machine.lanes_mut(register).fill(word::UNKNOWN);
            }
        }
        let (result, mut any_left) = (run(machine), false);
        for (lane, id) in ids.enumerate() {
            // With other random numbers, any lane may come to another branch.
            if let Some(id) = id.filter(|_| machine.exits()[lane] != 0 || self.draws.is_some()) {
                reader.read(self, id, |register, word| machine.lanes_mut(register)[lane] = word);
                any_left = true;
            }
        }
        if any_left { run(machine) } else { result }
    }

    /// What one lane has written, in order.
    #[inline]
    pub fn writes_of(
        &self,
        machine: &Machine,
        lane: usize,
        id: EntityId,
    ) -> impl Iterator<Item = StagedWrite> {
        let value = move |register: Register| machine.lanes(register)[lane];
        let made = self.writes.iter().filter(move |(mask, _)| value(*mask) != NONE);
        made.map(move |(_, write)| (id, write.map(value)))
    }
}
