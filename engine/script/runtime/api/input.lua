-- Input.

local api = require("runtime.api")
local check = require("runtime.check")
local host = require("host")

local input = {}

---Returns whether a button is down. `up`, `down`, `left`, `right`, `MouseLeft`, `MouseRight` and
---`MouseMiddle` are buttons in every scene.
---@param button string
---@param seat? integer
---@return boolean
function input.held(button, seat)
  return (host.button(button, seat))
end

---Returns whether a button went down on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.pressed(button, seat)
  local now, before = host.button(button, seat)
  return now and not before
end

---Returns whether a button came up on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.released(button, seat)
  local now, before = host.button(button, seat)
  return before and not now
end

---Returns the direction of the stick or the arrow keys, as x and y from -1 to 1.
---@param seat? integer
---@return number x
---@return number y
function input.move(seat)
  return host.axes(seat)
end

---Returns the direction of the right stick, as x and y from -1 to 1.
---@param seat? integer
---@return number x
---@return number y
function input.aim(seat)
  return host.aim_axes(seat)
end

---Returns where the mouse is, in world units. It is (0, 0) for a seat that has no mouse.
---@param seat? integer
---@param anchor? string A point of the screen, such as `"TopLeft"` or `"Center"`. The result is then in screen units from that point, like the `x` and `y` of a text with that anchor.
---@return number x
---@return number y
function input.pointer(seat, anchor)
  return host.pointer(seat, anchor)
end

---Returns whether the player moved the mouse on this tick. A moving camera does not count.
---@param seat? integer
---@return boolean
function input.pointer_moved(seat)
  return host.pointer_moved(seat)
end

---Returns the letters that were typed on this tick, with `"\b"` for Backspace. For as long as a
---script calls it on every tick, the keys that type press no buttons and do not pause.
---@param seat? integer
---@return string
function input.typed(seat)
  return host.typed(seat)
end

---Returns whether a player has joined in a seat. Seats are numbered from 1 to 4, and a single
---player has seat 1.
---@param seat? integer If left out, it asks whether any seat is taken.
---@return boolean
function input.joined(seat)
  return host.is_seat_taken(seat)
end

api.input = check.namespace("input", input)
