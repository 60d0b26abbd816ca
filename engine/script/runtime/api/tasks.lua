-- Tasks and waiting.

local api = require("runtime.api")
local check = require("runtime.check")
local handle_for = require("runtime.api.task_handles")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")
local tasks = require("runtime.tasks")
local timers = require("runtime.timers")

local Entity, yield = require("runtime.entity").methods, coroutine.yield

local WORLD = timers.world
local MAX_TASKS = 50000

---Starts a function as a task, so that it can wait. It begins later in this tick, or on the next if
---a handler started it. It is ended when the entity is removed, and when the phase that started it
---ends or the `run` that started it is reloaded.
---@param body fun(self: Entity)
---@return Task
function Entity:task(body)
  local record = check.self(self, "task")
  check.acting("task")
  check.type(body, "function", "the argument of `task`")
  if (record.task_count or 0) >= MAX_TASKS then
    check.fail("an entity may have %d tasks at once. Is one started on every tick?", MAX_TASKS)
  end
  local task = tasks.start(record, state.script, state.scope, body)
  -- Noted even while nothing is traced, so that tracing changes no table.
  if string.sub(debug.info(body, "s"), 1, 7) == "volley/" then
    task.call_site = host.call_site()
  end
  return handle_for(task)
end

---Pauses the current task. The time is rounded to a whole number of ticks, and is at least one. A
---waiting task takes no processor time.
---@param seconds number
function api.wait(seconds)
  local task = tasks.current("wait")
  if type(seconds) ~= "number" or seconds ~= seconds then
    check.fail("`wait` takes seconds (0 is one tick), not %s", check.show(seconds))
  end
  task.wakes_on = (task.timer or WORLD).tick + math.max(math.floor(seconds * state.rate + 0.5), 1)
  yield()
end

---Pauses the current task until a function returns true. The function is called at once, and then
---on every tick. Given a number instead, it pauses until the tick on which the entity's `age` is
---nearest to that number, and returns at once if that has passed.
---@param condition number|fun(): any
function api.wait_until(condition)
  local task = tasks.current("wait_until")
  if type(condition) == "number" and condition == condition then
    local seconds = condition - hot.age(task.slot)
    if seconds * state.rate >= 0.5 then
      api.wait(seconds)
    end
    return
  end
  check.type(condition, "function", "the condition of `wait_until`, if not an age,")
  while not condition() do
    api.wait(0)
  end
end
