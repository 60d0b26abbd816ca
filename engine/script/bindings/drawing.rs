//! What `draw` cannot do in Lua alone. Nothing here changes the hash.

use std::collections::BTreeMap;

use mlua::{BorrowedStr, Buffer, LuaString};

use super::{Binder, reply};
use crate::components::LAYER;
use crate::schema::{Color, FieldValue, Kind, Map, Named, Names, Record, Text, Value, record};
use crate::script::drawing_queue::SHARED;
use crate::script::host::Host;
use crate::script::shared_buffer::SharedBuffer;
use crate::script::watchdog;
use crate::state::{Anchor, Detail, MAX_DRAWINGS, MAX_TEXT_CHARS, Picture, TEXT_SIZE};

/// A game in a script that its fonts lack would otherwise crowd out every other fault.
const MAX_LETTER_WARNINGS: usize = 20;
const MAX_LETTERS_NAMED: usize = 40;
/// What laying out a byte of text counts for against a script's work limit.
const WORK_PER_BYTE: i64 = 50;

record! {
    /// The options of `draw`'s functions. One that is not for the function is an error.
    pub struct DrawOptions as "draw" {
        /// The point of the screen that its coordinates count from. With `World` they are the
        /// world's, and it is among the entities.
        anchor: Anchor = Anchor::World => Anchor::KIND,
        /// An entity that its coordinates count from, so that it keeps to that entity's picture.
        parent: u64 = 0 => Kind::Entity,
        /// Its colour, which multiplies a sheet's.
        tint: Color = Color::WHITE => Kind::Color,
        /// From 0, which is unseen, to 1.
        opacity: f32 = 1.0 => Kind::SHARE,
        /// Adds its light to what is behind it.
        glow: bool = false => Kind::Flag,
        /// Higher layers are in front. Within one, later calls are.
        layer: i32 = 0 => LAYER,
        /// Not for a line: radians that it is turned about `x` and `y`.
        rotation: f32 = 0.0 => Kind::REAL,
        /// Not for a line or a polygon: the point of it that stands at `x` and `y`. When left out
        /// it is the middle, a sheet's pivot, or for a text the same as `anchor`.
        align: Option<Anchor> = None => Kind::Optional(&Anchor::POINT),
        /// A line's thickness, which is 1 when left out. A text wraps at it.
        width: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// For a rectangle, a circle, a polygon or a text: the thickness of its border. A shape
        /// that has one is hollow, unless it has an `outline_tint`.
        outline: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// The border's colour. When left out it is a shape's `tint`, and black for a text.
        outline_tint: Option<Color> = None => Kind::Optional(&Kind::Color),
        /// For a rectangle or a line: rounds its corners.
        corner_radius: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// A text's or a sprite's height in units. When left out it is 20, and for a sheet its
        /// frame's height.
        size: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// For a sprite or a polygon: multiplies its size.
        scale: f32 = 1.0 => Kind::NON_NEGATIVE,
        /// For a sprite: its sheet's frame.
        frame: u32 = 0 => Kind::COUNT,
        /// For a sprite: one of its sheet's animations, to show in place of `frame`.
        animation: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Animation)),
        /// For a sprite: how long its animation has played; as long as the game when left out.
        seconds: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// For a sprite: mirrors it left to right.
        flip_x: bool = false => Kind::Flag,
        /// For a sprite: mirrors it top to bottom.
        flip_y: bool = false => Kind::Flag,
        /// For a text: one of the scene's `fonts`.
        font: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Font)),
        /// For a text: shows only so many of its characters, each where it is in the whole.
        letters: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// For a polygon: where in the world, or from the anchor, its points count from.
        x: f32 = 0.0 => Kind::REAL,
        /// See `x`.
        y: f32 = 0.0 => Kind::REAL,
    }
}

type Lua = mlua::Value;

impl Host {
    fn draw_option(&self, name: &str, value: &Lua) -> Result<Value, String> {
        let kind = DrawOptions::SCHEMA.field(name)?.kind;
        kind.check(name, self.value_of(value)?, &**self.world.scene())
    }

    fn text_detail(&self, text: &LuaString, font: &Lua) -> Result<(Text, Option<Text>), String> {
        let bytes = text.as_bytes();
        if bytes.len() > 4 * MAX_TEXT_CHARS {
            return Err(format!("a text can have at most {MAX_TEXT_CHARS} characters"));
        }
        watchdog::charge(bytes.len() as i64 * WORK_PER_BYTE);
        let font = match font {
            Lua::Nil => None,
            Lua::String(name) => {
                let name: Text = String::from_utf8_lossy(&name.as_bytes()).into();
                Some(self.world.scene().check_name(Named::Font, &name).map(|()| name)?)
            }
            other => self.draw_option("font", other)?.as_text().cloned(),
        };
        Ok((String::from_utf8_lossy(&bytes).into(), font))
    }

    /// The warning for a text's letters that no font has, unless they have been warned of.
    pub(super) fn missing_letters(&mut self, text: &str, font: Option<&str>) -> Option<String> {
        let (known, warnings) = &mut self.vm.missing_letters;
        if text.is_ascii() || *warnings == MAX_LETTER_WARNINGS {
            return None;
        }
        let missing = self.state.world.scene().media.fonts.get(font).family.missing(text);
        let new: Vec<char> = missing.filter(|it| known.insert(*it)).collect();
        let first = u32::from(*new.first()?);
        *warnings += 1;
        let named: String = new.iter().take(MAX_LETTERS_NAMED).collect();
        let others = match new.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let last = match *warnings {
            MAX_LETTER_WARNINGS => ". No more missing letters will be reported",
            _ => "",
        };
        Some(format!(
            "no font has `{named}` (U+{first:04X}{others}), so `?` is shown; \
             add a font that does to the scene's `fonts`{last}"
        ))
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    bind_queue(binder)?;
    bind_details(binder)?;
    binder.with_lua(
        "text_size",
        |_, host, (text, font, size, width): (LuaString, Lua, Lua, Lua)| {
            let measure = || {
                let (text, font) = host.text_detail(&text, &font)?;
                let number =
                    |name, value| host.draw_option(name, value).map(|it| Option::from_value(&it));
                let size: f32 = number("size", &size)?.unwrap_or(TEXT_SIZE);
                let width = number("width", &width)?.map(|width| width / size);
                let layout = host.world.scene().media.fonts.get(font.as_deref()).of(&text, width);
                Ok(vec![layout.size.x * size, layout.size.y * size, layout.lines as f32])
            };
            Ok(reply(measure()))
        },
    )?;
    binder.raise_errors_of("text_size", 1)?;
    binder
        .with_lua("screen_size", |_, host, ()| Ok(<(f32, f32)>::from(host.world.screen_size())))?;
    binder.function(
        "warn_of_letters",
        |host, (script, message, stack): (String, String, LuaString)| {
            let mut fault = host.script_fault(&script, &message, &stack.to_string_lossy(), None);
            // With a traceback, a second warning from the same line would count as the first again.
            fault.traceback.clear();
            host.faults.report(&script, fault.into_warning());
        },
    )
}

fn bind_queue(binder: &Binder) -> mlua::Result<()> {
    binder.with_lua("share_drawing_queue", |lua, host, buffer: Buffer| {
        SharedBuffer::new(lua, buffer).map(|shared| host.share_drawing_queue(shared))
    })?;
    binder.with_lua("flush_drawings", |_, host, ()| {
        let full = || format!("`draw` is at its limit of {MAX_DRAWINGS} calls in one tick");
        Ok(reply(host.show_queued_drawings().then_some(()).ok_or_else(full)))
    })?;
    binder.raise_errors_of("flush_drawings", 0)?;
    binder.plain("draw_options", |_, ()| {
        let options = DrawOptions::SCHEMA.fields.iter().map(|field| {
            let at = SHARED.iter().find(|(name, _)| *name == field.name).map(|(_, at)| *at as u32);
            let (min, max) = field.kind.bounds().filter(|_| field.name != "parent").unzip();
            let parts = [("at", at.to_value()), ("min", min.to_value()), ("max", max.to_value())];
            (field.name, Value::Map(Map::from(parts.map(|(name, it)| (name.into(), it)))))
        });
        Ok(options.collect::<BTreeMap<_, _>>())
    })?;
    // What Lua writes in the queue for an option that is not a plain number.
    binder.with_lua("draw_option", |_, host, (name, value): (BorrowedStr, Lua)| {
        Ok(reply(host.draw_option(&name, &value).map(|value| match &value {
            Value::Flag(flag) => f64::from(*flag),
            Value::Text(text) => match Color::parse(text) {
                Some(color) => u32::from_le_bytes(color.0).into(),
                None => f64::from(Anchor::from_value(&value) as u8),
            },
            other => other.as_number().unwrap_or(0.0),
        })))
    })?;
    binder.raise_errors_of("draw_option", 1)
}

fn bind_details(binder: &Binder) -> mlua::Result<()> {
    binder.with_lua("queue_text", |_, host, (text, font): (LuaString, Lua)| {
        Ok(reply(host.text_detail(&text, &font).and_then(|(text, font)| {
            let detail = Detail::Text { text: text.clone(), font: font.clone() };
            Ok((host.queue_detail(detail)?, host.missing_letters(&text, font.as_deref())))
        })))
    })?;
    binder.raise_errors_of("queue_text", 2)?;
    binder.with_lua(
        "queue_picture",
        |_, host, (name, animation, frame): (LuaString, Lua, Lua)| {
            Ok(reply(host.draw_option("animation", &animation).and_then(|animation| {
                let (name, animation) =
                    (name.to_string_lossy().into(), animation.as_text().cloned());
                let picture = Picture { name, animation };
                picture.check(
                    host.world.scene(),
                    u32::from_value(&host.draw_option("frame", &frame)?),
                )?;
                host.queue_detail(Detail::Picture(picture))
            })))
        },
    )?;
    binder.raise_errors_of("queue_picture", 1)?;
    binder.with_lua("queue_points", |_, host, count: usize| Ok(reply(host.queue_points(count))))?;
    binder.raise_errors_of("queue_points", 1)
}
