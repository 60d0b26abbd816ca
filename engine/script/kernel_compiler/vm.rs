//! The VM as kernels see it: the runtime's lists, and the values that a kernel's sources have now.
//! Looking changes nothing that a script could notice.

use std::cell::Cell;

use mlua::Lua;

use crate::components::MAX_SEATS;
use crate::script::host::{KernelHandles, SharedHost};
use crate::script::kernel::word::{self, Name, Names, Word};
use crate::script::kernel::{Shape, Source};
use crate::script::raw::{Key, Table, View};
use crate::script::watchdog::RUNTIME_SOURCE;

macro_rules! first_names {
    ($($name:ident = $text:literal),* $(,)?) => {
        /// The names that every VM begins with.
        pub mod name {
            #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Place { $($name),* }
            $(pub const $name: super::Name = super::Name(Place::$name as u32);)*
            pub const TEXTS: &[&str] = &[$($text),*];
        }
    };
}

first_names! {
    X = "x", Y = "y", VX = "vx", VY = "vy", AGE = "age", ID = "id", PARAMS = "params",
    INDEX_METAMETHOD = "__index", CALLBACKS = "callbacks", UPDATE = "update", INIT = "init",
    METHODS = "methods", RETURNED = "returned", INDEX = "index", POPULATION = "population",
    SHARED = "shared", DIRECTION_TICK = "direction_tick", START_TICK = "start_tick",
    PLAYERS = "players", NUMBER = "number", NIL = "nil", BOOLEAN = "boolean", STRING = "string",
}

pub const MOTION: [Name; 4] = [name::X, name::Y, name::VX, name::VY];

/// The places in the list that `runtime/kernels.lua` shares.
#[derive(Clone, Copy)]
pub enum Shared {
    Entities = 1,
    Ids,
    Updates,
    Scripts,
    Order,
    Progress,
    Turns,
    State,
    Names,
    Arguments,
    EntityMetatable,
    Methods,
    PoolScripts,
    /// The script of the missiles that have just been fired, and its `defaults` as a list.
    Fired,
}

/// What `runtime/kernels.lua` can be asked.
#[derive(Clone, Copy)]
enum Probe {
    Index = 1,
    Length,
    Call,
    Share,
}

/// Luau follows no longer chain of `__index`.
const MAX_REDIRECTS: usize = 100;

pub struct Vm<'a> {
    lua: &'a Lua,
    /// It is borrowed only while no Lua runs.
    pub host: &'a SharedHost,
    pub handles: &'a KernelHandles,
    shared: &'a Table<'a>,
    /// The tick up to which `age` counts, and the ticks in a second.
    pub tick: f64,
    pub rate: f64,
}

impl<'a> Vm<'a> {
    pub fn new(lua: &'a Lua, host: &'a SharedHost, handles: &'a KernelHandles) -> Self {
        let clock = host.borrow().world.clock();
        let (tick, rate) = (clock.world_tick.into(), clock.rate.into());
        Self { lua, host, handles, shared: Table::of(&handles.shared), tick, rate }
    }

    pub fn shared(&self, which: Shared) -> &'a Table<'a> {
        self.shared.at(which as usize).table().expect("the runtime shares only tables")
    }

    /// The state of `math.random`.
    #[inline(always)]
    pub fn random(&self) -> &'a Cell<Word> {
        &self.handles.random.cells()[0]
    }

    /// Has a script keep an object for a field of its pool's missiles. False if it keeps another.
    pub fn share(&self, script: &'a Table<'a>, name: Name, object: View<'a>) -> bool {
        self.probe(Probe::Share, [View::Table(script), self.view_of(name.word()), object]).is_some()
    }

    pub fn key(&self, name: Name) -> Key<'a> {
        self.view_of(name.word()).key().expect("the runtime keeps every name")
    }

    /// Makes a string a name.
    pub fn name(&self, names: &mut Names, text: &[u8]) -> Option<Name> {
        names.find(text).or_else(|| {
            let list: mlua::Table = self.handles.shared.raw_get(Shared::Names as usize).ok()?;
            list.raw_set(names.count() + 1, self.lua.create_string(text).ok()?).ok()?;
            Some(names.add(text, self.shared(Shared::Names).address_at(names.count() + 1)?))
        })
    }

    #[inline(always)]
    pub fn word_of(names: &Names, view: View) -> Word {
        match view {
            View::Number(number) => word::of_number(number),
            View::Nil => word::NIL,
            View::Flag(flag) => word::of_flag(flag),
            View::Text(_) => names.at(view.address()).map_or(word::OPAQUE, Name::word),
            _ => word::OPAQUE,
        }
    }

    #[inline(always)]
    pub fn view_of(&self, word: Word) -> View<'a> {
        if word::is_number(word) {
            return View::Number(f64::from_bits(word));
        }
        match (word, Name::in_word(word)) {
            (_, Some(name)) => self.shared(Shared::Names).at(name.0 as usize + 1),
            (word::FALSE | word::TRUE, _) => View::Flag(word == word::TRUE),
            _ => View::Nil,
        }
    }

    /// Whether the engine gives an entity's field a meaning while its table lacks it.
    pub fn is_engine_field(&self, text: &str) -> bool {
        self.handles.entity_names.iter().any(|names| names.contains_key(text).unwrap_or(true))
    }

    pub fn is_entity(&self, table: &Table<'a>) -> bool {
        table.metatable().is_some_and(|it| std::ptr::eq(it, self.shared(Shared::EntityMetatable)))
    }

    fn probe(&self, probe: Probe, given: [View<'a>; 3]) -> Option<View<'a>> {
        let arguments = self.shared(Shared::Arguments);
        (1..).zip(given).for_each(|(index, view)| arguments.set_at(index, view));
        let is_known = self.handles.probe.call::<bool>(probe as u8).unwrap_or(false);
        let found = arguments.at(1);
        (1..=3).for_each(|index| arguments.set_at(index, View::Flag(false)));
        is_known.then_some(found)
    }

    /// `table[key]`, or `None` if reading it could have an effect. `watch` hears of each entity read.
    pub fn index(
        &self,
        mut table: &'a Table<'a>,
        key: Word,
        mut watch: impl FnMut(&'a Table<'a>),
    ) -> Option<View<'a>> {
        let key = self.view_of(key);
        let ask = |table| self.probe(Probe::Index, [View::Table(table), key, View::Nil]);
        let Some(text) = key.key() else {
            let item = key.number().filter(|it| it.fract() == 0.0).map(|it| table.at(it as usize));
            return item.filter(|it| !matches!(it, View::Nil)).or_else(|| ask(table));
        };
        for _ in 0..MAX_REDIRECTS {
            if self.is_entity(table) {
                watch(table);
            }
            let (View::Nil, Some(metatable)) = (table.get(&text), table.metatable()) else {
                return Some(table.get(&text));
            };
            match metatable.get(&self.key(name::INDEX_METAMETHOD)) {
                View::Nil => return Some(View::Nil),
                View::Table(next) => table = next,
                _ => return ask(table),
            }
        }
        None
    }

    /// A source's value, given those before it, or `None` if it cannot be told.
    pub fn find(
        &self,
        source: Source,
        script: &'a Table<'a>,
        earlier: &[View<'a>],
        watched: &mut Vec<usize>,
    ) -> Option<View<'a>> {
        Some(match source {
            Source::Script => View::Table(script),
            Source::State => View::Table(self.shared(Shared::State)),
            Source::Methods => View::Table(self.shared(Shared::Methods)),
            Source::Tick => View::Number(self.tick),
            Source::Rate => View::Number(self.rate),
            Source::PlayerCoordinate(index) => {
                let known = self.shared(Shared::State).get(&self.key(name::PLAYERS)).table();
                let known = known.filter(|it| matches!(it.at(2 * MAX_SEATS + 1), View::Nil))?;
                // One that is missing is too far away to be the nearest.
                View::Number(known.at(index + 1).number().unwrap_or(f64::INFINITY))
            }
            Source::Upvalue(function, index) => earlier[function].function()?.upvalue(index),
            Source::Constant(function, index) => {
                earlier[function].function()?.proto()?.constant(index)
            }
            Source::Globals(function) => earlier[function].function()?.globals(),
            Source::Index(table, key) => self.index(earlier[table].table()?, key, |entity| {
                let address = View::Table(entity).address();
                watched.extend((!watched.contains(&address)).then_some(address));
            })?,
            Source::Length(table) => {
                self.probe(Probe::Length, [earlier[table], View::Nil, View::Nil])?
            }
            Source::Items(table) => {
                let list = earlier[table].table().filter(|it| it.metatable().is_none())?;
                View::Number(list.count_items()? as f64)
            }
            Source::Call(function, [first, second]) => self.probe(
                Probe::Call,
                [earlier[function], self.view_of(first), self.view_of(second)],
            )?,
        })
    }

    fn shape_of_table(&self, mut table: &'a Table<'a>) -> Shape {
        for _ in 0..MAX_REDIRECTS {
            match table.metatable().map(|it| it.get(&self.key(name::INDEX_METAMETHOD))) {
                None | Some(View::Nil) => return Shape::Table,
                Some(View::Table(next)) => table = next,
                _ if self.is_entity(table) => return Shape::Entity,
                _ => break,
            }
        }
        Shape::Proxy
    }

    pub fn shape_of(&self, view: Option<View<'a>>) -> Shape {
        match view {
            Some(View::Table(table)) => self.shape_of_table(table),
            Some(view @ View::Function(function)) => match function.proto() {
                Some(proto) if !proto.source().starts_with(RUNTIME_SOURCE.as_bytes()) => {
                    Shape::LuaFunction(proto.id)
                }
                _ => Shape::Builtin(view.address()),
            },
            _ => Shape::Scalar,
        }
    }
}
