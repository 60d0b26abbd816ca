-- Turns the keys, pads and mice of one seat, or of all, into one command a tick.
local steering = {}

local DIRECTIONS = { "up", "down", "left", "right" }
local CLICK = { "MouseLeft" }
local SEATS = 4
---A direction that is held repeats after the first of these many seconds, and then every second.
local REPEAT_AFTER, REPEAT_EVERY = 0.4, 0.09

---@alias Command "up"|"down"|"left"|"right"|"confirm"|"back"|"click"|"point"

---@class Steering
---@field style table
---@field seat integer?
---@field deaf_for integer Ticks left on which it hears nothing.
---@field held string? The direction that will repeat.
---@field held_by integer?
---@field repeats_in integer

---@param seconds number
---@return integer
function steering.ticks(seconds)
  return math.round(seconds * scene.tick_rate)
end

---It hears nothing on its first tick, so that the press that opened it is not taken twice.
---@param style table
---@param seat integer?
---@param delay number?
---@return Steering
function steering.new(style, seat, delay)
  -- A misspelt button is an error now, and not when somebody first presses another.
  for _, buttons in ipairs({ style.confirm_buttons, style.back_buttons }) do
    for _, button in ipairs(buttons) do
      input.held(button)
    end
  end
  local deaf_for = math.max(steering.ticks(delay or 0), 1)
  return { style = style, seat = seat, deaf_for = deaf_for, repeats_in = 0 }
end

---Each seat is asked, since a button that one player holds would hide another's press of it.
---@param self Steering
---@param buttons string[]
---@return integer? seat
---@return string? button
local function pressed(self, buttons)
  for _, button in ipairs(buttons) do
    if input.held(button, self.seat) then
      for seat = self.seat or 1, self.seat or SEATS do
        if input.pressed(button, seat) then
          return seat, button
        end
      end
    end
  end
end

---Call it once a tick. It counts calls, and so works in real time as well as in the world's.
---@param self Steering
---@return Command?
---@return integer seat
---@return boolean? is_repeat
function steering.read(self)
  if self.deaf_for > 0 then
    self.deaf_for = self.deaf_for - 1
    return nil, 0
  end
  -- First, since a game may have bound the mouse's button to one that confirms.
  local seat = pressed(self, CLICK)
  if seat then
    return "click", seat
  end
  seat = pressed(self, self.style.back_buttons)
  if seat then
    return "back", seat
  end
  seat = pressed(self, self.style.confirm_buttons)
  if seat then
    return "confirm", seat
  end
  local by, direction = pressed(self, DIRECTIONS)
  if by then
    self.held, self.held_by, self.repeats_in = direction, by, steering.ticks(REPEAT_AFTER)
    return direction, by
  elseif self.held and input.held(self.held, self.held_by) then
    self.repeats_in = self.repeats_in - 1
    if self.repeats_in <= 0 then
      self.repeats_in = steering.ticks(REPEAT_EVERY)
      return self.held, self.held_by, true
    end
  else
    self.held = nil
  end
  if input.pointer_moved(self.seat) then
    for each = self.seat or 1, self.seat or SEATS do
      if input.pointer_moved(each) then
        return "point", each
      end
    end
  end
  return nil, 0
end

return steering
