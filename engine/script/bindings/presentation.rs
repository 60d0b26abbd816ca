//! Effects, sounds and the HUD. Nothing here changes the hash.

use super::Binder;
use crate::components::{EntityId, STAGE};
use crate::events::Cue;
use crate::math::Vec2;
use crate::schema::{Color, FieldValue, Kind, Named, Record, Text, record};
use crate::script::host::Host;
use crate::state::{HudContent, HudOptions, MAX_ICONS, Music, Picture};
use crate::world::color_of;

record! {
    /// The options of `play_effect`.
    pub struct EffectOptions as "play_effect" {
        /// Where it plays; where the script's entity is when left out.
        x: Option<f32> = None => Kind::Optional(&Kind::REAL),
        /// See `x`.
        y: Option<f32> = None => Kind::Optional(&Kind::REAL),
        /// The way that its particles fly.
        angle: f32 = 0.0 => Kind::REAL,
        /// Multiplies its sizes and speeds.
        scale: f32 = 1.0 => Kind::NON_NEGATIVE,
        /// The colour of particles that have none; the entity's when left out.
        tint: Option<Color> = None => Kind::Optional(&Kind::Color),
    }
}

record! {
    /// The options of `play_sound`.
    pub struct SoundOptions as "play_sound" {
        /// Multiplies its loudness.
        volume: f32 = 1.0 => Kind::Real(0.0, 4.0),
        /// Multiplies its speed: 2 is an octave higher.
        pitch: f32 = 1.0 => Kind::Real(0.125, 8.0),
    }
}

type Lua = mlua::Value;

impl Host {
    fn argument<T: FieldValue>(&self, label: &str, kind: Kind, value: &Lua) -> Result<T, String> {
        Ok(T::from_value(&kind.check(label, self.value_of(value)?, &**self.world.scene())?))
    }

    fn options_if_any<T: Record + FieldValue>(&self, value: &Lua) -> Result<Option<T>, String> {
        (!value.is_nil()).then(|| self.options(value)).transpose()
    }

    /// Gives the warning for any letters that no font has.
    fn show_on_hud(
        &mut self,
        key: &Lua,
        content: HudContent,
        options: &Lua,
    ) -> Result<Option<String>, String> {
        let key: Text = self.argument("key", Kind::Text, key)?;
        let options = self.options_if_any::<HudOptions>(options)?;
        let clock = self.world.clock();
        let kept = self.world.hud().items.get(&key).map(|item| &item.options);
        let used = options.as_ref().or(kept);
        let text = match &content {
            HudContent::Text(text) => Some((text.clone(), used.and_then(|it| it.font.clone()))),
            HudContent::Bar(_) => None,
            HudContent::Icons(name, _) => {
                let animation = used.and_then(|it| it.animation.clone());
                let picture = Picture { name: name.clone(), animation };
                picture.check(self.world.scene(), used.map_or(0, |it| it.frame))?;
                None
            }
        };
        self.world.presentation_mut().hud.show(&key, content, options, &clock)?;
        Ok(text.and_then(|(text, font)| self.missing_letters(&text, font.as_deref())))
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.fallible(
        "play_effect",
        |host, (name, options, id, x, y): (Lua, Lua, EntityId, f32, f32)| {
            let name = host.argument("effect", Kind::Name(Named::Effect), &name)?;
            let options: EffectOptions = host.options_if_any(&options)?.unwrap_or_default();
            let entry = host.world.entry(id).filter(|_| id != STAGE);
            let view = host.world.view();
            let here = if id == STAGE { view.min.midpoint(view.max) } else { Vec2::new(x, y) };
            let position = Vec2::new(options.x.unwrap_or(here.x), options.y.unwrap_or(here.y));
            let tint = options.tint.or(entry.as_ref().map(color_of)).unwrap_or(Color::WHITE);
            host.world.cue(Cue::Effect {
                name,
                position,
                angle: options.angle,
                scale: options.scale,
                tint,
            });
            Ok(())
        },
    )?;
    binder.fallible("play_sound", |host, (name, options): (Lua, Lua)| {
        let name = host.argument("sound", Kind::Name(Named::Sound), &name)?;
        let SoundOptions { volume, pitch } = host.options_if_any(&options)?.unwrap_or_default();
        host.world.cue(Cue::Sound { name, volume, pitch });
        Ok(())
    })?;
    binder.fallible("play_music", |host, name: Lua| {
        let name: Option<Text> =
            host.argument("music", Kind::Optional(&Kind::Name(Named::Sound)), &name)?;
        host.world.presentation_mut().music = name.map_or(Music::Silence, Music::Named);
        Ok(())
    })?;
    binder.fallible("fade_music", |host, (name, seconds): (Lua, Lua)| {
        let name = host.argument("music", Kind::Optional(&Kind::Name(Named::Sound)), &name)?;
        let seconds = host.argument("seconds", Kind::Real(0.0, 600.0), &seconds)?;
        host.world.presentation_mut().music = Music::FadedTo(name, seconds);
        Ok(())
    })?;
    binder.fallible("shake_screen", |host, (strength, seconds): (Lua, Lua)| {
        let strength = host.argument("strength", Kind::NON_NEGATIVE, &strength)?;
        let seconds: Option<f32> =
            host.argument("seconds", Kind::Optional(&Kind::NON_NEGATIVE), &seconds)?;
        host.world.cue(Cue::Shake { strength, seconds: seconds.unwrap_or(Cue::SHAKE_SECONDS) });
        Ok(())
    })?;
    binder.fallible("hud_text", |host, (key, text, options): (Lua, Lua, Lua)| {
        let text = host.argument("text", Kind::Text, &text)?;
        host.show_on_hud(&key, HudContent::Text(text), &options)
    })?;
    binder.fallible("hud_bar", |host, (key, share, options): (Lua, Lua, Lua)| {
        let share: f32 = host.argument("share", Kind::REAL, &share)?;
        host.show_on_hud(&key, HudContent::Bar(share.clamp(0.0, 1.0)), &options).map(drop)
    })?;
    binder.fallible("hud_icons", |host, (key, sheet, count, options): (Lua, Lua, Lua, Lua)| {
        let sheet = host.argument("sheet", Kind::Text, &sheet)?;
        let count: f32 = host.argument("count", Kind::REAL, &count)?;
        if count > MAX_ICONS {
            return Err(format!("`count` must be at most {MAX_ICONS}, not {count}"));
        }
        host.show_on_hud(&key, HudContent::Icons(sheet, count.max(0.0)), &options).map(drop)
    })?;
    binder.fallible("hud_remove", |host, key: Lua| {
        let key: Text = host.argument("key", Kind::Text, &key)?;
        host.world.presentation_mut().hud.items.remove(&key);
        Ok(())
    })?;
    binder.function("hud_clear", |host, ()| host.world.presentation_mut().hud.items.clear())
}
