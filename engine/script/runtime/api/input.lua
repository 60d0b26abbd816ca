-- Input.

local api = require("runtime.api")
local check = require("runtime.check")
local host = require("host")

local input = {}

---Returns whether a button is down.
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

---Returns whether a player has joined in a seat. Seats are numbered from 1 to 4, and a single
---player has seat 1.
---@param seat? integer If left out, it asks whether any seat is taken.
---@return boolean
function input.joined(seat)
  return host.is_seat_taken(seat)
end

api.input = check.namespace("input", input)
