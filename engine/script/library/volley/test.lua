---A game's own tests, which `volley test` runs from `tests/`. A test runs between ticks, and can
---call whatever a script can, except `wait`.
local test = { _cases = {} }

local read = require("volley.options").read

local held = {} ---@type table

---@class TestSetup
---@field scene string Relative to `scenes/`.
---@field seed integer? Used instead of the scene's seed.
---@field phase string? The phase to start at, written as for `--phase`.

---Declares a test. It gets a new game, and begins after every `init` has run and before tick 1.
---@param name string
---@param setup string|TestSetup The scene, relative to `scenes/`.
---@param body fun()
function test.case(name, setup, body)
  local given = type(setup) == "string" and { scene = setup } or setup
  if type(name) ~= "string" or type(given) ~= "table" or type(body) ~= "function" then
    error('a test is written as `test.case("name", "main.ron", function() ... end)`', 0)
  end
  local case = read(given, { scene = "", seed = 0, phase = "" })
  if case.scene == "" then
    error("a test needs a `scene`", 0)
  elseif case.seed < 0 or case.seed % 1 ~= 0 then
    error("`seed` must be a whole number, 0 or more", 0)
  end
  table.insert(
    test._cases,
    { name = name, scene = case.scene, seed = given.seed, phase = given.phase, body = body }
  )
end

---Holds this input from the next tick until the next call: `move_x` and `move_y` from -1 to 1, and
---buttons such as `fire = true`.
---@param pressed table<string, number|boolean>
function test.input(pressed)
  for name, value in pairs(pressed) do
    if name == "move_x" or name == "move_y" then
      if type(value) ~= "number" or not (math.abs(value) <= 1) then
        error("`" .. name .. "` must be a number from -1 to 1", 0)
      end
    else
      input.held(name) -- It refuses a button that the scene lacks.
      if type(value) ~= "boolean" then
        error("`" .. name .. "` must be true or false", 0)
      end
    end
  end
  held = { input = table.clone(pressed) }
end

---Lets the autopilot play, until `test.input` is called.
function test.autopilot()
  held = { autopilot = true }
end

---Returns the scene that a script has asked for with `load_scene`, as a path within the game's
---folder, or nil. A test cannot follow the game into that scene.
---@return string?
function test.next_scene()
  return rawget(test, "_next_scene")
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
    end
    coroutine.yield(held)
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
