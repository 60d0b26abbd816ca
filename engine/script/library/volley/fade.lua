---Fades to a colour and back, within a scene or between two. All but `fade.open` wait, so call them
---from `run` or a task.
local fade = {}

local expect = require("volley.internal.expect")

---@class FadeOptions
---@field seconds? number The default is 0.4.
---@field tint? string The default is black.
---@field layer? number The default is 120, which is in front of menus.

---@class SceneFadeOptions: FadeOptions
---@field phase? string The phase to start at, as for `load_scene`.
---@field keep_music? boolean True lets the music play on. By default it fades too.

local OPTIONS = { seconds = "amount", tint = "tint", layer = "number" }
local SCENE_OPTIONS = expect.merged(OPTIONS, { phase = "text", keep_music = "boolean" })
local DEFAULTS = { seconds = 0.4, tint = "#000000", layer = 120 }
local COVER = { anchor = "Center" }

---@param options FadeOptions
---@param opacity number
local function cover(options, opacity)
  local width, height = draw.screen_size()
  COVER.tint, COVER.layer, COVER.opacity = options.tint, options.layer, opacity
  draw.rect(0, 0, width + 2, height + 2, COVER)
end

---@param options table
---@param from number
---@param to number
local function pass(options, from, to)
  local ticks = math.round(options.seconds * scene.tick_rate)
  for tick = 0, ticks - 1 do
    cover(options, from + (to - from) * tick / ticks)
    wait(0)
  end
  if to > 0 then
    cover(options, to)
  end
end

---Fades out. It returns on a tick when the screen is covered, so change things then and call
---`fade.back`. The cover lasts no longer than that tick.
---@param options FadeOptions?
function fade.out(options)
  pass(expect.fields(options, OPTIONS, "the fade's options", DEFAULTS), 0, 1)
end

---Fades from the colour back to the game.
---@param options FadeOptions?
function fade.back(options)
  pass(expect.fields(options, OPTIONS, "the fade's options", DEFAULTS), 1, 0)
end

---Opens a scene with a fade from the colour. Call it from the stage's `init`.
---@param stage Entity
---@param options FadeOptions?
function fade.open(stage, options)
  local o = expect.fields(options, OPTIONS, "the fade's options", DEFAULTS)
  -- The scene is shown once before its first tick.
  cover(o, 1)
  stage:task(function()
    pass(o, 1, 0)
  end)
end

---Fades the picture and the music out, and then calls `load_scene`.
---@param path string?
---@param params table?
---@param options SceneFadeOptions?
function fade.load_scene(path, params, options)
  local o = expect.fields(options, SCENE_OPTIONS, "the fade's options", DEFAULTS)
  if not o.keep_music then
    fade_music(nil, o.seconds)
  end
  pass(o, 0, 1)
  load_scene(path, params, o.phase and { phase = o.phase })
  -- The scene changes on the next tick, and what follows the call should not run before that.
  wait(0)
end

return fade
