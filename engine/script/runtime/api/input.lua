-- Input.

local api = require("runtime.api")
local check = require("runtime.check")
local host = require("host")

local input = {}

---Whether a button is down.
---@param button string
---@param seat? integer
---@return boolean
function input.held(button, seat)
  return (host.button(button, seat))
end

---Whether it went down on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.pressed(button, seat)
  local now, before = host.button(button, seat)
  return now and not before
end

---Whether it came up on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.released(button, seat)
  local now, before = host.button(button, seat)
  return before and not now
end

---The stick, with each axis from -1 to 1.
---@param seat? integer
---@return number x
---@return number y
function input.move(seat)
  return host.axes(seat)
end

---Whether somebody sits in a seat, from 1 to 4. Alone, you are in seat 1.
---@param seat? integer Any seat when left out.
---@return boolean
function input.joined(seat)
  return host.is_seat_taken(seat)
end

api.input = check.namespace("input", input)
