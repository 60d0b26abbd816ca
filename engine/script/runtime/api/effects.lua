-- Effects and sound.

local api = require("runtime.api")
local check = require("runtime.check")
local host = require("host")
local hot = require("runtime.hot")

---Plays an effect, or a sound, by default at the position of the script's entity.
---@param name string
---@param options? EffectOptions
function api.play_effect(name, options)
  local record = check.acting("play_effect")
  local x, y = hot.locate(record.entity, "play_effect")
  host.play_effect(name, options, record.id, x, y)
end

---Plays one of the scene's `sounds`.
---@param name string
---@param options? SoundOptions
function api.play_sound(name, options)
  check.acting("play_sound")
  host.play_sound(name, options)
end

---Loops one of the scene's `sounds` instead of its `music`. If that sound is already the music, it
---does not restart.
---@param name string? Nil stops the music.
function api.play_music(name)
  check.acting("play_music")
  host.play_music(name)
end

---Changes the music as `play_music` does, but the old fades out while the new fades in. It does not
---wait for the fade.
---@param name string? Nil fades to silence.
---@param seconds number How long the fade takes.
function api.fade_music(name, seconds)
  check.acting("fade_music")
  host.fade_music(name, seconds)
end

---Shakes everything on the screen except the HUD.
---@param strength number How far it shakes, in units.
---@param seconds? number How long it takes to die away. The default is 0.5.
function api.shake_screen(strength, seconds)
  check.acting("shake_screen")
  host.shake_screen(strength, seconds)
end
