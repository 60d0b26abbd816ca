-- Tasks and waiting.

local api = require("runtime.api")
local check = require("runtime.check")
local handle_for = require("runtime.api.task_handles")
local hot = require("runtime.hot")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

local Entity, yield = require("runtime.entity").methods, coroutine.yield

local MAX_TASKS = 50000

---Starts a task, later in this tick or, from a handler, on the next. It ends with the entity, and
---with the `run` or phase that started it.
---@param body fun(self: Entity)
---@return Task
function Entity:task(body)
  local record = check.self(self, "task")
  check.acting("task")
  check.type(body, "function", "the argument of `task`")
  if (record.task_count or 0) >= MAX_TASKS then
    check.fail("an entity may have %d tasks at once. Is one started on every tick?", MAX_TASKS)
  end
  return handle_for(tasks.start(record, state.script, state.scope, body))
end

---Sleeps for the nearest whole number of ticks, and at least one. It costs nothing meanwhile.
---@param seconds number
function api.wait(seconds)
  local task = tasks.current("wait")
  if type(seconds) ~= "number" or seconds ~= seconds then
    check.fail("`wait` takes seconds (0 is one tick), not %s", check.show(seconds))
  end
  task.wakes_on = state.tick + math.max(math.floor(seconds * state.rate + 0.5), 1)
  yield()
end

---Sleeps until a function returns true, which is asked at once and then on every tick. Given a
---number, it sleeps until the tick on which the entity's `age` is nearest to that, if that is to come.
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
