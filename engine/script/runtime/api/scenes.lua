-- The game and its scenes.

local api = require("runtime.api")
local check = require("runtime.check")
local components = require("runtime.components")
local host = require("host")
local state = require("runtime.state")

local stage = { id = 0 }
api.game = components.proxy(stage, "game")
api.camera = components.proxy(stage, "camera")
api.scene = setmetatable({}, {
  __metatable = "scene",
  __index = function(_, field)
    return field == "tick" and state.tick
      or field == "tick_rate" and state.rate
      or host.scene_field(field)
  end,
  __newindex = function()
    check.fail("`scene` can be read but not set")
  end,
})

---Switches to a scene on the next tick. `game` keeps its values, except that `game.outcome` is
---reset.
---@param path? string Relative to the current scene's file. If left out, the current scene starts again.
---@param params? table<string, any> Plain data, which the new stage gets as `self.params`.
---@param options? SceneOptions
function api.load_scene(path, params, options)
  check.acting("load_scene")
  options = type(options) == "table" and options or nil
  -- Only the new scene can say that a phase is wrong, and by then this call is over.
  host.load_scene(path, params, options, state.script.path, options and debug.traceback() or "")
end

---Ends a player's game when this tick is over. Under `volley run` it pauses the game and says so.
function api.quit()
  check.acting("quit")
  host.quit()
end
