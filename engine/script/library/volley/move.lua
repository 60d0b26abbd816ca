---Functions that move an entity by setting its velocity. Those that take time wait until they are
---done, so call them from `run` or a task. Those with a `seconds` option go on for ever without it.
local move = {}

local ease = require("volley.ease")
local read = require("volley.options").read

local LEFT, TAU, FOREVER = math.pi, 2 * math.pi, math.huge

---@param seconds number
---@return number
local function ticks_in(seconds)
  return math.max(math.floor(seconds * scene.tick_rate + 0.5), 1)
end

---Sets the velocity that arrives at a point at the end of this tick.
---@param self Entity
---@param x number
---@param y number
local function arrive(self, x, y)
  local rate = scene.tick_rate
  self.vx, self.vy = (x - self.x) * rate, (y - self.y) * rate
end

---The angle from one point or entity to another.
---@param from Point
---@param to Point
---@return number
function move.angle(from, to)
  return math.atan2(to.y - from.y, to.x - from.x)
end

---The distance between two points or entities.
---@param from Point
---@param to Point
---@return number
function move.distance(from, to)
  return math.sqrt((to.x - from.x) ^ 2 + (to.y - from.y) ^ 2)
end

---Sets off in a straight line, and returns at once.
---@param self Entity
---@param speed number
---@param angle number? The default is straight left.
function move.linear(self, speed, angle)
  if angle then
    self.vx, self.vy = speed * math.cos(angle), speed * math.sin(angle)
  else
    self.vx, self.vy = -speed, 0
  end
end

---@class WaveOptions
---@field speed number? Units per second along its course. The default is 100.
---@field angle number? The direction of its course. The default is straight left.
---@field amplitude number? How far it swings to each side. The default is 50.
---@field period number? Seconds for one swing there and back. The default is 2.
---@field seconds number? How long to go on. The default is for ever.

---@param self Entity
---@param given WaveOptions?
---@param wave fun(cycles: number): number From -1 to 1.
local function weave(self, given, wave)
  local o =
    read(given, { speed = 100, angle = LEFT, amplitude = 50, period = 2, seconds = FOREVER })
  local along_x, along_y, rate = math.cos(o.angle), math.sin(o.angle), scene.tick_rate
  local before = 0
  for tick = 1, ticks_in(o.seconds) do
    local side = o.amplitude * wave(tick / rate / o.period)
    local across = (side - before) * rate
    self.vx, self.vy = along_x * o.speed + along_y * across, along_y * o.speed - along_x * across
    before = side
    wait(0)
  end
end

---Weaves along a course in a sine wave.
---@param self Entity
---@param options WaveOptions?
function move.sine(self, options)
  weave(self, options, function(cycles)
    return math.sin(cycles * TAU)
  end)
end

---Weaves along a course in a zigzag.
---@param self Entity
---@param options WaveOptions?
function move.zigzag(self, options)
  weave(self, options, function(cycles)
    return 1 - 4 * math.abs((cycles + 0.25) % 1 - 0.5)
  end)
end

---@class FollowOptions
---@field speed number? Units per second. The default is 100.
---@field turn_rate number? The most that it turns, in radians per second. By default there is no limit.
---@field target Entity? What to chase. The default is the nearest player.
---@field seconds number? How long to go on. The default is for ever.

---Chases a target. If the target is removed, the entity flies straight on.
---@param self Entity
---@param options FollowOptions?
function move.follow(self, options)
  local o = read(options, { speed = 100, turn_rate = FOREVER, target = false, seconds = FOREVER })
  local target, most =
    o.target, --[[@as Entity|false]]
    o.turn_rate / scene.tick_rate
  local heading = (self.vx ~= 0 or self.vy ~= 0) and math.atan2(self.vy, self.vx) or nil
  for _ = 1, ticks_in(o.seconds) do
    if not target or target:alive() then
      local wanted = target and move.angle(self, target) or self:aim()
      local off = (wanted - (heading or wanted) + math.pi) % TAU - math.pi
      heading = (heading or wanted) + math.clamp(off, -most, most)
      move.linear(self, o.speed, heading)
    end
    wait(0)
  end
end

---@class OrbitOptions
---@field radius number? The default is its distance from the centre when it starts.
---@field rate number? Radians per second. The default is 1.
---@field seconds number? How long to go on. The default is for ever.

---Circles a point, or a moving entity.
---@param self Entity
---@param centre Point
---@param options OrbitOptions?
function move.orbit(self, centre, options)
  local o = read(options, { radius = move.distance(centre, self), rate = 1, seconds = FOREVER })
  local angle, rate = move.angle(centre, self), scene.tick_rate
  for _ = 1, ticks_in(o.seconds) do
    angle = angle + o.rate / rate
    local x, y = centre.x + (centre.vx or 0) / rate, centre.y + (centre.vy or 0) / rate
    arrive(self, x + o.radius * math.cos(angle), y + o.radius * math.sin(angle))
    wait(0)
  end
end

---Moves to a point, taking `seconds` to get there, and stops.
---@param self Entity
---@param x number
---@param y number
---@param seconds number
---@param easing? fun(t: number): number The default is `ease.smooth`.
function move.to(self, x, y, seconds, easing)
  local from_x, from_y, ticks = self.x, self.y, ticks_in(seconds)
  for tick = 1, ticks do
    local share = (easing or ease.smooth)(tick / ticks)
    arrive(self, from_x + (x - from_x) * share, from_y + (y - from_y) * share)
    wait(0)
  end
  self.vx, self.vy = 0, 0
end

---A Catmull-Rom curve, between its second and third values.
---@param a number
---@param b number
---@param c number
---@param d number
---@param t number
---@return number
local function curve(a, b, c, d, t)
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
end

local PIECES = 16

---Whether a stretch ever moves against the line from its start to its end. Each of its four points
---is given as how far along that line it lies, the start being 0 and the end 1.
---@param before number
---@param after number
---@return boolean
local function doubles_back(before, after)
  local reached = 0
  for piece = 1, PIECES do
    local along = curve(before, 0, 1, after, piece / PIECES)
    if along < reached - 1e-9 then
      return true
    end
    reached = along
  end
  return false
end

---A tangent that is no longer than its stretch, and does not point back along it.
---@param x number
---@param y number
---@param line_x number
---@param line_y number
---@return number, number
local function limited(x, y, line_x, line_y)
  local square = line_x * line_x + line_y * line_y
  local back = math.min(x * line_x + y * line_y, 0) / square
  x, y = x - back * line_x, y - back * line_y
  local scale = math.min(math.sqrt(square / (x * x + y * y)), 1)
  return x * scale, y * scale
end

---The two outer points that shape the stretch from point `b` to the next. They are its neighbours,
---unless those would make it double back.
---@param xs number[]
---@param ys number[]
---@param b integer
---@param smooth boolean
---@return number, number, number, number
local function guides(xs, ys, b, smooth)
  local a, c, d = math.max(b - 1, 1), b + 1, math.min(b + 2, #xs)
  local line_x, line_y = xs[c] - xs[b], ys[c] - ys[b]
  local square = line_x * line_x + line_y * line_y
  local before = ((xs[a] - xs[b]) * line_x + (ys[a] - ys[b]) * line_y) / square
  local after = ((xs[d] - xs[b]) * line_x + (ys[d] - ys[b]) * line_y) / square
  if not smooth or square == 0 or not doubles_back(before, after) then
    return xs[a], ys[a], xs[d], ys[d]
  end
  local out_x, out_y = limited((xs[c] - xs[a]) / 2, (ys[c] - ys[a]) / 2, line_x, line_y)
  local in_x, in_y = limited((xs[d] - xs[b]) / 2, (ys[d] - ys[b]) / 2, line_x, line_y)
  return xs[c] - 2 * out_x, ys[c] - 2 * out_y, xs[b] + 2 * in_x, ys[b] + 2 * in_y
end

---@class PathOptions
---@field speed number? Units per second. The default is 100.
---@field smooth boolean? False joins the points with straight lines.

---Flies from where it is through each point, along a spline at an even speed. It keeps its last
---velocity, so a path may end by leaving the screen.
---@param self Entity
---@param points (Point|number[])[] Each `{ x, y }` or `{ x = ..., y = ... }`.
---@param options PathOptions?
function move.path(self, points, options)
  local o = read(options, { speed = 100, smooth = true })
  assert(o.speed > 0, "option `speed` must be above 0")
  local xs, ys = { self.x }, { self.y }
  for index, point in ipairs(points) do
    xs[index + 1], ys[index + 1] = point.x or point[1], point.y or point[2]
  end
  local stride, pieces = o.speed / scene.tick_rate, o.smooth and PIECES or 1
  local x, y, left, vx, vy = xs[1], ys[1], stride, self.vx, self.vy
  for index = 1, #xs - 1 do
    local before_x, before_y, after_x, after_y = guides(xs, ys, index, o.smooth)
    local is_repeat = xs[index] == xs[index + 1] and ys[index] == ys[index + 1]
    for piece = 1, (o.smooth and is_repeat) and 0 or pieces do
      local to_x = curve(before_x, xs[index], xs[index + 1], after_x, piece / pieces)
      local to_y = curve(before_y, ys[index], ys[index + 1], after_y, piece / pieces)
      local length = math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2)
      if length > 0 then
        vx, vy = (to_x - x) / length * o.speed, (to_y - y) / length * o.speed
      end
      while length >= left do
        x, y = x + (to_x - x) * left / length, y + (to_y - y) * left / length
        length, left = length - left, stride
        arrive(self, x, y)
        wait(0)
      end
      x, y, left = to_x, to_y, left - length
    end
  end
  if left < stride - 1e-6 then
    arrive(self, x, y)
    wait(0)
  end
  self.vx, self.vy = vx, vy
end

return move
