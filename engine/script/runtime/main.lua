-- What the host calls. It crosses into Lua a few times a tick, never once for each entity.

local api = require("runtime.api")
local arguments = require("runtime.arguments")
local behaviour = require("runtime.behaviour")
local entity = require("runtime.entity")
local guard = require("runtime.guard")
local host = require("host")
local hot = require("runtime.hot")
local inspect = require("runtime.inspect")
local kernels = require("runtime.kernels")
local memory = require("runtime.memory")
local modules = require("runtime.modules")
local order = require("runtime.order")
local phases = require("runtime.phases")
local prefabs = require("runtime.prefabs")
local reload = require("runtime.reload")
local restart = require("runtime.restart")
local side_effects = require("runtime.side_effects")
local state = require("runtime.state")
local tasks = require("runtime.tasks")
local testing = require("runtime.testing")
local time = require("runtime.time")
local timers = require("runtime.timers")

for _, name in ipairs(host.API_MODULES) do
  require(name)
end
modules.set_globals(table.freeze(setmetatable(api, { __index = order.check_globals })))
host.know_globals(api)
kernels.install(api)

local main = {}

local stage = entity.adopt(0)

---Loads the scripts that the scene names, so that their faults show before they are needed.
---@param paths string[]
function main.learn_scene(paths)
  prefabs.learn()
  for _, path in ipairs(paths) do
    modules.script(path)
  end
end

---Starts the scene's entities and then, if it is not the one running, the stage's script.
---@param path string?
---@param params table?
function main.set_stage(path, params)
  for key, value in next, params or {} do
    stage.params[key] = value
  end
  behaviour.catch_up()
  if (stage.script and stage.script.path) ~= path then
    restart.undo(stage)
    behaviour.assign(stage, path)
  end
end

function main.seed()
  math.randomseed(host.seed())
end

---The names of each loaded script's phases, by its path.
---@return table<string, string[]>
function main.phase_names()
  local names = {}
  for path, script in next, modules.scripts do
    for index, phase in ipairs(script.callbacks and script.callbacks.phases or {}) do
      names[path] = names[path] or {}
      names[path][index] = phase.name
    end
  end
  return names
end

---@param stage_phase string?
---@param other_phase string?
function main.start_at(stage_phase, other_phase)
  phases.first = { stage = stage_phase, others = other_phase }
end

---Tasks that are due, then each `update`; and round again for whatever those have started.
function main.step()
  behaviour.catch_up()
  hot.tidy()
  kernels.begin_tick()
  time.begin_tick()
  phases.check_limits()
  local run_updates = timers.world.is_running and hot.run_updates or time.run_updates
  repeat
    local busy = tasks.run_due() or phases.finish_idle() or run_updates()
  until not busy
end

---@param id integer
---@return Entity?
local function other_entity(id)
  return id ~= 0 and behaviour.record_for(id).entity or nil
end

---Calls the handlers for this tick's hits, touches and deaths, as the world works through them.
function main.handle()
  while true do
    behaviour.catch_up()
    local handler, id, other, detail = host.next_notice()
    if not handler then
      return
    end
    local record = state.by_id[id]
    local callback = record.script and record.script.callbacks and record.script.callbacks[handler]
    if handler == "emptied" then
      phases.finish(record, "health")
    elseif handler == "on_death" then
      behaviour.die(record)
      phases.finish(record, "health")
      guard.call(record, false, callback)
    elseif handler == "on_spent" then
      behaviour.die(record)
      guard.call(record, false, callback, detail)
    elseif handler == "on_animation_end" then
      guard.call(record, false, callback, detail)
    else
      guard.call(record, false, callback, other_entity(other), detail)
    end
  end
end

---@param paths string[]
---@return string[]?, Failure?
function main.reload(paths)
  behaviour.catch_up()
  return reload.attempt(paths)
end

main.forget_unused = reload.forget_unused
main.set_state = inspect.set_state
main.console, main.console_globals = inspect.console, inspect.console_globals

function main.keep_running()
  restart.keeps_running_on = state.tick + 1
end

---@return table<string, table<string, true>>
function main.needs()
  return modules.needs
end

---@return table<integer, Record>
function main.records()
  return state.by_id
end
main.load_module, main.start_test = testing.load, testing.start

---@param next_scene string?
---@param ... any The answer to the search that the test last asked for.
---@return any
function main.resume_test(next_scene, ...)
  behaviour.catch_up()
  return testing.resume(stage, next_scene, table.pack(...))
end

main.greediest, main.stop_hoarders = memory.greediest, memory.stop_hoarders

---The way in for all of the above.
---@param name string
---@param tick integer
---@param start_tick integer
---@param world_tick integer
---@param birth_tick integer
---@param world_steps boolean
---@param rate integer
---@param tracing boolean
---@param ... any
---@return any, any
return function(name, tick, start_tick, world_tick, birth_tick, world_steps, rate, tracing, ...)
  local real, world = timers.real, timers.world
  real.tick, real.start_tick, state.world_tick = tick, start_tick, world_tick
  world.tick, world.start_tick, world.is_running = world_tick, birth_tick, world_steps
  state.tick, state.start_tick, state.rate, state.tracing = tick, start_tick, rate, tracing
  state.players, state.acting, state.scope, state.task = false, 0, false, false
  guard.enter(state.engine)
  hot.begin_call()
  local first, second = main[name](...)
  hot.end_call()
  side_effects.rest()
  order.rest()
  arguments.warn()
  return first, second
end
