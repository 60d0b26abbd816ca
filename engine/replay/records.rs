//! The format: the records that the blocks hold, one after another, in postcard.
//!
//! These types are the format, and must open for ever. None of them is or holds a type of the
//! engine's, so a change there fails to compile here and cannot alter the bytes. Never reorder or
//! change a variant or a field. A new variant goes last, and raises `FORMAT_VERSION`.

use serde::{Deserialize, Serialize};

use crate::assets::ReadError;
use crate::{input, schema};

/// The most that a record takes, apart from a file's bytes.
pub const MAX_RECORD_BYTES: usize = 256 << 10;
const MAX_BUTTONS_HELD: usize = 1024;
const MAX_VALUE_DEPTH: usize = 64;

#[derive(Serialize, Deserialize)]
pub enum Record {
    /// The first record, and only that.
    Start {
        version: String,
        platform: String,
        scene: String,
        seed: Option<u64>,
        phase: Option<String>,
    },
    /// A file as the game first read it.
    Read(File),
    /// A file saved for the next tick.
    Save(File),
    /// An edit for the next tick.
    Edit(Edit),
    /// What is pressed from the next tick on.
    Controls(Controls),
    Tick,
    /// A tick, with the low bits of the hash that it left.
    TickWithDigest([u8; 2]),
    /// The hash that the last tick left, or the start.
    Hash([u8; 8]),
    End,
    /// Since version 2. A script was stopped on the last tick, or is on the next.
    Stop {
        tick: u32,
        script: u32,
        steps: u64,
        cause: Cause,
    },
    /// Since version 2. The stage's params, if it starts with any, before the first tick.
    Params(Vec<Token>),
    /// Since version 2. Up to this tick it was made in version 1, which has no stops.
    StopsUnrecorded(u32),
    /// Since version 2. More of one seat's input in the `Controls` before it.
    Pointing {
        seat: u8,
        aim: [f32; 2],
        pointer: Option<Pointer>,
        typed: String,
    },
    /// Since version 2. The player's options and keys at the start, before the first tick.
    FirstSetup(Vec<Token>),
    /// Since version 2. The same, or `None`, as each later `Controls` has them.
    Setup(Vec<Token>),
    /// Since version 2. The save data at the start, before the first tick. So many bytes of JSON follow.
    SaveData(u32),
}

#[derive(Serialize, Deserialize)]
pub enum Cause {
    Runaway,
    Growth,
    Kept,
    Collection,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub path: String,
    pub content: Content,
}

#[derive(Serialize, Deserialize)]
pub enum Content {
    /// So many bytes follow the record.
    Bytes(u32),
    Missing,
    Outside,
    TooLarge,
    Unreadable(String),
}

#[derive(Serialize, Deserialize)]
pub enum Controls {
    Shared(Player),
    Seats([Option<Player>; 4]),
}

#[derive(Serialize, Deserialize)]
pub struct Player {
    move_x: f32,
    move_y: f32,
    held: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Pointer {
    World([f32; 2]),
    Screen([f32; 2]),
}

#[derive(Serialize, Deserialize)]
pub enum Edit {
    Field { entity: u64, component: String, field: String, value: Vec<Token> },
    Invulnerable(bool),
    State { entity: u64, path: Vec<String>, value: Vec<Token> },
    Lua { entity: u64, code: String },
    KeepRunning,
}

/// A value is a flat list of these, so that reading one cannot run out of stack.
#[derive(Serialize, Deserialize)]
pub enum Token {
    None,
    Flag(bool),
    Number(f64),
    Text(String),
    /// So many values follow.
    List(u32),
    /// So many pairs of a `Text` and a value follow.
    Map(u32),
}

impl Record {
    /// The first version of the format that has it.
    pub fn version(&self) -> u16 {
        if matches!(
            self,
            Self::Stop { .. }
                | Self::Params(_)
                | Self::SaveData(_)
                | Self::StopsUnrecorded(_)
                | Self::Pointing { .. }
                | Self::FirstSetup(_)
                | Self::Setup(_)
        ) {
            2
        } else {
            1
        }
    }

    /// For a seat whose input has more than `Controls` holds.
    pub fn pointing(seat: u8, player: &input::PlayerInput) -> Option<Self> {
        let pointer = player.pointer.map(|pointer| match pointer {
            input::Pointer::World(point) => Pointer::World(point.into()),
            input::Pointer::Screen(point) => Pointer::Screen(point.into()),
        });
        let (aim, typed) = (player.aim().to_array(), player.typed().to_owned());
        (aim != [0.0; 2] || pointer.is_some() || !typed.is_empty()).then_some(Self::Pointing {
            seat,
            aim,
            pointer,
            typed,
        })
    }

    /// How many bytes of a file follow it.
    pub fn attached(&self) -> usize {
        match self {
            Self::Read(file) | Self::Save(file) => match file.content {
                Content::Bytes(length) => length as usize,
                _ => 0,
            },
            Self::SaveData(length) => *length as usize,
            _ => 0,
        }
    }

    /// What it counts for against `MAX_WEIGHT`: no less than it takes in memory.
    pub fn weight(&self, encoded_bytes: usize) -> usize {
        let in_a_tree = matches!(self, Self::Read(_) | Self::Save(_) | Self::Edit(_));
        self.attached() + 32 * encoded_bytes + if in_a_tree { 512 } else { 0 }
    }
}

impl Cause {
    pub fn of(cause: input::Cause) -> Self {
        match cause {
            input::Cause::Runaway => Self::Runaway,
            input::Cause::Growth => Self::Growth,
            input::Cause::Kept => Self::Kept,
            input::Cause::Collection => Self::Collection,
        }
    }

    pub fn open(self) -> input::Cause {
        match self {
            Self::Runaway => input::Cause::Runaway,
            Self::Growth => input::Cause::Growth,
            Self::Kept => input::Cause::Kept,
            Self::Collection => input::Cause::Collection,
        }
    }
}

impl Pointer {
    /// `None` if it is nowhere.
    pub fn open(self) -> Option<input::Pointer> {
        let pointer = match self {
            Self::World(point) => input::Pointer::World(point.into()),
            Self::Screen(point) => input::Pointer::Screen(point.into()),
        };
        pointer.is_finite().then_some(pointer)
    }
}

impl Content {
    pub fn of(content: &crate::assets::Content) -> Self {
        match content {
            Ok(bytes) => Self::Bytes(bytes.len() as u32),
            Err(ReadError::Missing) => Self::Missing,
            Err(ReadError::Outside) => Self::Outside,
            Err(ReadError::TooLarge) => Self::TooLarge,
            Err(ReadError::Unreadable(why)) => Self::Unreadable(why.clone()),
        }
    }

    pub fn open(self, attached: &[u8]) -> crate::assets::Content {
        match self {
            Self::Bytes(_) => Ok(attached.into()),
            Self::Missing => Err(ReadError::Missing),
            Self::Outside => Err(ReadError::Outside),
            Self::TooLarge => Err(ReadError::TooLarge),
            Self::Unreadable(why) => Err(ReadError::Unreadable(why)),
        }
    }
}

impl Controls {
    pub fn of(controls: &input::Controls) -> Self {
        match controls {
            input::Controls::Shared(player) => Self::Shared(Player::of(player)),
            input::Controls::Seats(seats) => {
                Self::Seats(seats.each_ref().map(|seat| seat.as_ref().map(Player::of)))
            }
        }
    }

    pub fn open(self) -> Option<input::Controls> {
        let mut opened = Box::<[Option<input::PlayerInput>; 4]>::default();
        match self {
            Self::Shared(player) => return player.open().map(input::Controls::Shared),
            Self::Seats(seats) => {
                for (opened, seat) in opened.iter_mut().zip(seats) {
                    if let Some(player) = seat {
                        *opened = Some(player.open()?);
                    }
                }
            }
        }
        Some(input::Controls::Seats(opened))
    }
}

impl Player {
    fn of(player: &input::PlayerInput) -> Self {
        let (axes, held) = (player.axes(), player.buttons().map(str::to_owned).collect());
        Self { move_x: axes.x, move_y: axes.y, held }
    }

    fn open(self) -> Option<input::PlayerInput> {
        let moving = input::PlayerInput::default().moving(self.move_x, self.move_y);
        (self.held.len() <= MAX_BUTTONS_HELD)
            .then(|| self.held.iter().fold(moving, |player, button| player.holding(button)))
    }
}

impl Edit {
    pub fn of(edit: &input::Edit) -> Self {
        match edit {
            input::Edit::Field { entity, component, field, value } => Self::Field {
                entity: *entity,
                component: component.clone(),
                field: field.clone(),
                value: flat(value),
            },
            input::Edit::Invulnerable(shielded) => Self::Invulnerable(*shielded),
            input::Edit::KeepRunning => Self::KeepRunning,
            input::Edit::State { entity, path, value } => {
                Self::State { entity: *entity, path: path.clone(), value: flat(value) }
            }
            input::Edit::Lua { entity, code } => Self::Lua { entity: *entity, code: code.clone() },
        }
    }

    pub fn open(self) -> Option<input::Edit> {
        Some(match self {
            Self::Field { entity, component, field, value } => {
                input::Edit::Field { entity, component, field, value: whole(value)? }
            }
            Self::Invulnerable(shielded) => input::Edit::Invulnerable(shielded),
            Self::KeepRunning => input::Edit::KeepRunning,
            Self::State { entity, path, value } => {
                input::Edit::State { entity, path, value: whole(value)? }
            }
            Self::Lua { entity, code } => input::Edit::Lua { entity, code },
        })
    }
}

pub fn flat(value: &schema::Value) -> Vec<Token> {
    let mut tokens = Vec::new();
    flatten(value, &mut tokens);
    tokens
}

pub fn whole(tokens: Vec<Token>) -> Option<schema::Value> {
    gather(&mut tokens.into_iter(), 0)
}

fn flatten(value: &schema::Value, tokens: &mut Vec<Token>) {
    match value {
        schema::Value::None => tokens.push(Token::None),
        schema::Value::Flag(flag) => tokens.push(Token::Flag(*flag)),
        schema::Value::Number(number) => tokens.push(Token::Number(*number)),
        schema::Value::Text(text) => tokens.push(Token::Text(text.to_string())),
        schema::Value::List(items) => {
            tokens.push(Token::List(items.len() as u32));
            items.iter().for_each(|item| flatten(item, tokens));
        }
        schema::Value::Map(map) => {
            tokens.push(Token::Map(map.len() as u32));
            for (key, item) in map {
                tokens.push(Token::Text(key.to_string()));
                flatten(item, tokens);
            }
        }
    }
}

fn gather(tokens: &mut std::vec::IntoIter<Token>, depth: usize) -> Option<schema::Value> {
    let token = tokens.next().filter(|_| depth < MAX_VALUE_DEPTH)?;
    let mut next = || gather(tokens, depth + 1);
    Some(match token {
        Token::None => schema::Value::None,
        Token::Flag(flag) => schema::Value::Flag(flag),
        Token::Number(number) => schema::Value::Number(number),
        Token::Text(text) => schema::Value::text(&text),
        Token::List(count) => {
            schema::Value::List((0..count).map(|_| next()).collect::<Option<_>>()?)
        }
        Token::Map(count) => {
            let pairs = (0..count).map(|_| Some((next()?.as_text()?.clone(), next()?)));
            schema::Value::Map(pairs.collect::<Option<_>>()?)
        }
    })
}
