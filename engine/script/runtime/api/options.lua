-- The player's options.

local api = require("runtime.api")
local check = require("runtime.check")
local host = require("host")

local options = {}

---Opens the options screen, which pauses the game until the player leaves it.
function options.open()
  check.acting("options.open")
  host.open_options()
end

---Returns one of the player's options.
---@param name string `music_volume` or `effects_volume` (0 to 1), `fullscreen` (true or false), or `scaling` (`"Auto"`, `"Fit"` or `"Whole"`).
---@return any
function options.get(name)
  return host.option(name)
end

---Sets one of the player's options, which is then remembered.
---@param name string
---@param value number|boolean|string
function options.set(name, value)
  check.acting("options.set")
  host.set_option(name, value)
end

---Returns the names of the keys and pad buttons that work an action, such as `"fire"` or `"left"`.
---@param action string
---@param seat? integer The default is 1.
---@return string[]
function options.keys(action, seat)
  return host.keys_of(action, seat)
end

---Gives an action these keys, as a list in a scene's `keys` does. They are remembered.
---@param action string
---@param keys string[]
---@param seat? integer The default is 1.
function options.set_keys(action, keys, seat)
  check.acting("options.set_keys")
  host.set_keys(action, keys, seat)
end

---Gives an action the next key or pad button that the player presses. The game plays on and gets no
---input until then. Escape, or five seconds with no press, leaves the keys as they were.
---@param action string
---@param seat? integer The default is 1.
function options.rebind(action, seat)
  check.acting("options.rebind")
  host.rebind(action, seat)
end

---Returns the action that is waiting for a key, or nil.
---@return string?
function options.rebinding()
  return host.rebinding()
end

---Puts every option and key back to its default.
function options.reset()
  check.acting("options.reset")
  host.reset_options()
end

api.options = check.namespace("options", options)
