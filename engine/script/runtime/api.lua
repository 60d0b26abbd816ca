-- Everything that scripts can call. `definitions/volley.lua` declares and documents each name.

local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local components = require("runtime.components")
local entity = require("runtime.entity")
local host = require("host")
local hot = require("runtime.hot")
local messages = require("runtime.messages")
local patterns = require("runtime.patterns")
local queries = require("runtime.queries")
local sandbox = require("runtime.sandbox")
local show = require("runtime.show")
local spawn = require("runtime.spawn")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

local api, methods = table.clone(sandbox), entity.methods

local MAX_TASKS = 50000

methods.fire = spawn.fire

function methods.aim(self)
  local x, y = hot.locate(self, "aim")
  local players = state.players or host.player_positions()
  state.players = players
  local nearest, toward_x, toward_y = math.huge, -1, 0
  for index = 1, #players, 2 do
    local dx, dy = players[index] - x, players[index + 1] - y
    if dx * dx + dy * dy < nearest then
      nearest, toward_x, toward_y = dx * dx + dy * dy, dx, dy
    end
  end
  return math.atan2(toward_y, toward_x)
end

function methods.despawn(self)
  behaviour.despawn(check.self(self, "despawn"))
end

function methods.alive(self)
  local record = check.self(self, "alive")
  return record.id == 0 or not record.dead and host.is_alive(record.id)
end

function methods.task(self, body)
  local record = check.self(self, "task")
  check.acting("task")
  check.type(body, "function", "the argument of `task`")
  if (record.task_count or 0) >= MAX_TASKS then
    check.fail("an entity may have %d tasks at once. Is one started on every tick?", MAX_TASKS)
  end
  return tasks.handle(tasks.start(record, state.script, state.scope, body))
end

api.spawn = spawn.spawn
api.bulletml = patterns.play
api.wait, api.wait_until = tasks.wait, tasks.wait_until
api.emit, api.send, api.wait_for = messages.emit, messages.send, messages.wait_for
api.find, api.find_all, api.count = queries.find, queries.find_all, queries.count
api.nearest, api.players = queries.nearest, queries.players

function api.damage(target, amount, source)
  check.acting("damage")
  local from = source and check.entity(source, "the source of `damage`").id
  host.damage(check.entity(target, "the target of `damage`").id, amount, from or 0)
end

function api.set_component(target, name, value)
  local record = check.entity(target, "the first argument of `set_component`")
  if not components.INFO[name] then
    check.unknown("component", name, components.INFO)
  end
  components.set(record, name, value)
  behaviour.catch_up()
end

function api.clear_missiles(options)
  local acting = check.acting("clear_missiles")
  local count, slots =
    host.clear_missiles(options or {}, state.scope and state.scope.phase or acting.phase)
  behaviour.die_all(slots)
  return count
end

function api.suggest(what, name, valid)
  check.type(valid, "table", "the valid names")
  return (select(2, pcall(check.unknown, tostring(what), name, valid)))
end

function api.load_scene(path, params)
  check.acting("load_scene")
  host.load_scene(path, params)
end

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

api.input = check.namespace("input", {
  held = function(button, seat)
    return (host.button(button, seat))
  end,
  pressed = function(button, seat)
    local now, before = host.button(button, seat)
    return now and not before
  end,
  released = function(button, seat)
    local now, before = host.button(button, seat)
    return before and not now
  end,
  move = host.axes,
  joined = host.is_seat_taken,
})

for name, member in next, show.api do
  api[name] = member
end

host.know_globals(api)

return api
