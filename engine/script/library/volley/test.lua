---A game's own tests, which `volley test` runs from `tests/`. A test runs between ticks, and can
---call whatever a script can, except `wait`.
local test = { _cases = {} }

local read = require("volley.options").read

---What each seat holds, from `seat_1` to `seat_4`: a table of input, or "autopilot".
---@type table<string, table|string>
local held = { seat_1 = {} }

---The route that seat 1 is following.
---@type Route?
local followed

---The stick for each digit of a route's `moves`. The letters from `a` are the same with `focus`.
-- stylua: ignore
local STICKS = {
  { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 },
}

---The fields of an input that are numbers, each with the most that it may be either way.
local LIMITS = {
  move_x = 1,
  move_y = 1,
  aim_x = 1,
  aim_y = 1,
  pointer_x = 1e38,
  pointer_y = 1e38,
  screen_x = 1e38,
  screen_y = 1e38,
}

---@class TestSetup
---@field scene string Relative to `scenes/`.
---@field seed integer? Used instead of the scene's seed.
---@field phase string? The phase to start at, written as for `--phase`.
---@field params table<string, any>? What the stage gets as `self.params`.
---@field save table<string, any>? The save data at the start, which is otherwise empty.

---Declares a test. It gets a new game, and begins after every `init` has run and before tick 1.
---@param name string
---@param setup string|TestSetup The scene, relative to `scenes/`.
---@param body fun()
function test.case(name, setup, body)
  local given = type(setup) == "string" and { scene = setup } or setup
  if type(name) ~= "string" or type(given) ~= "table" or type(body) ~= "function" then
    error('a test is written as `test.case("name", "main.ron", function() ... end)`', 0)
  end
  local case = read(given, { scene = "", seed = 0, phase = "", params = {}, save = {} })
  if case.scene == "" then
    error("a test needs a `scene`", 0)
  elseif case.seed < 0 or case.seed % 1 ~= 0 then
    error("`seed` must be a whole number, 0 or more", 0)
  end
  case.name, case.seed, case.phase, case.body = name, given.seed, given.phase, body
  table.insert(test._cases, case)
end

---Holds this input from the next tick until the next call for the same seat. It takes what an entry
---of an input file does: buttons such as `fire = true`, `move_x`, `move_y`, `aim_x` and `aim_y`
---from -1 to 1, `pointer_x` and `pointer_y` or `screen_x` and `screen_y`, `typed` and `seat`.
---@param pressed table<string, number|boolean|string>
function test.input(pressed)
  local seat = 1 ---@type any
  for name, value in pairs(pressed) do
    -- A game may have a button of its own with the name of a field.
    local is_button = type(value) == "boolean" and pcall(input.held, name)
    if LIMITS[name] and not is_button then
      if type(value) ~= "number" or not (math.abs(value) <= LIMITS[name]) then
        local wanted = LIMITS[name] == 1 and "a number from -1 to 1" or "a finite number"
        error("`" .. name .. "` must be " .. wanted, 0)
      end
    elseif name == "seat" and not is_button then
      seat = value
    elseif name == "typed" and not is_button then
      if type(value) ~= "string" or (utf8.len(value) or math.huge) > 64 then
        error("`typed` must be text of at most 64 letters", 0)
      end
    elseif not is_button then
      input.held(name) -- It refuses a button that the scene lacks.
      error("`" .. name .. "` must be true or false", 0)
    end
  end
  if not table.find({ 1, 2, 3, 4 }, seat) then
    error("`seat` must be a whole number from 1 to 4", 0)
  elseif (pressed.pointer_x or pressed.pointer_y) and (pressed.screen_x or pressed.screen_y) then
    error("give `pointer_x` and `pointer_y`, or `screen_x` and `screen_y`, not both", 0)
  end
  held["seat_" .. seat] = table.clone(pressed)
  followed = seat ~= 1 and followed or nil
end

---@class Route
---@field margin number The least room that it leaves, up to 32 units.
---@field tightest_tick integer? When that is, unless nothing comes within 32 units.
---@field ticks integer How long it lasts.
---@field after integer The value of `scene.tick` at its start.
---@field moves string One letter for each tick.

---@class DodgeOptions
---@field seconds number? The most game time to last. The default is 60.
---@field margin number? The least room that `test.dodgeable` accepts, from 0 to 32 units. The default is 0.

---@param name string
---@param question table<string, number>
---@return string moves, number margin, integer? tightest_tick
local function search(name, question)
  if not (question.seconds > 0 and question.seconds <= 600) then
    error("`seconds` must be above 0, and at most 600", 0)
  elseif not coroutine.isyieldable() then
    error("`test." .. name .. "` works only in the function of a `test.case`", 0)
  end
  local failure, moves, margin, tightest_tick = coroutine.yield({ dodge = question })
  if failure then
    error(failure, 0)
  end
  return moves, margin, tightest_tick
end

---Fails unless the first player can get from this tick to the end of the test's `phase` unhit, as
---`volley dodge` would find. The game stays on this tick.
---@param options DodgeOptions?
---@return Route
function test.dodgeable(options)
  local question = read(options, { seconds = 60, margin = 0 })
  if not (question.margin >= 0 and question.margin <= 32) then
    error("`margin` must be from 0 to 32", 0)
  end
  local moves, margin, tightest = search("dodgeable", question)
  return {
    margin = margin,
    tightest_tick = tightest,
    ticks = #moves,
    after = scene.tick,
    moves = moves,
  }
end

---Fails if a place is found where the first player could stand still, from this tick to the end of
---the test's `phase`, and never be hit. The game stays on this tick.
---@param options DodgeOptions?
function test.no_safe_spot(options)
  search("no_safe_spot", read(options, { seconds = 60 }))
end

---@param route Route
---@return table|string
local function next_move(route)
  local letter = route.moves:byte(scene.tick - route.after + 1)
  if not letter then
    return "autopilot"
  end
  local focus = letter >= string.byte("a")
  local stick = STICKS[letter - string.byte(focus and "a" or "0") + 1]
  return { move_x = stick[1], move_y = stick[2], focus = focus }
end

---Lets the autopilot play seat 1, until `test.input` is called for that seat.
---@param route Route? From `test.dodgeable`, on this same tick. The autopilot follows it, and plays by itself after its end.
function test.autopilot(route)
  local is_route = type(route) == "table" and type(route.moves) == "string"
  if route and is_route and route.after ~= scene.tick then
    error("the route starts after tick " .. tostring(route.after) .. ", not " .. scene.tick, 0)
  elseif type(route) == "table" and not is_route then
    error("`test.autopilot` takes a route from `test.dodgeable`", 0)
  end
  held.seat_1, followed = "autopilot", is_route and route or nil
end

---Returns the scene that a script has asked for with `load_scene`, as a path within the game's
---folder, or nil. A test cannot follow the game into that scene.
---@return string?
function test.next_scene()
  return rawget(test, "_next_scene")
end

---Returns whether a script has called `quit`. No tick can be run after that.
---@return boolean
function test.has_quit()
  return rawget(test, "_has_quit") == true
end

---Runs ticks. An error in any of the game's scripts fails the test.
---@param ticks integer? The default is 1.
function test.step(ticks)
  if ticks ~= nil and (type(ticks) ~= "number" or ticks < 0 or ticks % 1 ~= 0) then
    error("`test.step` takes a whole number of ticks", 0)
  elseif not coroutine.isyieldable() then
    error("`test.step` works only in the function of a `test.case`", 0)
  end
  for _ = 1, ticks or 1 do
    if test.next_scene() then
      error("the game is moving on to " .. test.next_scene() .. ", where a test cannot follow", 0)
    elseif test.has_quit() then
      error("the game has quit, so no more ticks can run; `test.has_quit()` tells when it has", 0)
    end
    held.seat_1 = followed and next_move(followed) or held.seat_1
    coroutine.yield(held)
    for _, pressed in pairs(held) do
      if type(pressed) == "table" and type(pressed.typed) == "string" then
        pressed.typed = nil
      end
    end
  end
end

---Runs ticks until a function returns true, and fails if that takes too long.
---@param condition fun(): any
---@param seconds number? The most game time to allow. The default is 60.
---@return integer ticks How many it took.
function test.step_until(condition, seconds)
  local ticks, most = 0, (seconds or 60) * scene.tick_rate
  while not condition() do
    if ticks >= most then
      error("the condition was still not met after " .. (seconds or 60) .. " seconds", 0)
    end
    test.step()
    ticks = ticks + 1
  end
  return ticks
end

---@param value any
---@return string
local function show(value)
  return type(value) == "string" and string.format("%q", value) or tostring(value)
end

---Fails unless the two are equal, and shows both.
---@param found any
---@param expected any
function test.equal(found, expected)
  if found ~= expected then
    error("expected " .. show(expected) .. ", found " .. show(found), 0)
  end
end

---Fails unless a number is close to another.
---@param found number
---@param expected number
---@param tolerance number? The default is 0.01.
function test.near(found, expected, tolerance)
  tolerance = tolerance or 0.01
  if type(found) ~= "number" or not (math.abs(found - expected) <= tolerance) then
    error("expected " .. expected .. " to within " .. tolerance .. ", found " .. show(found), 0)
  end
end

return test
