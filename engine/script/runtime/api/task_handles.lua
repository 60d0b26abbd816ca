-- Tasks that have been started.

local check = require("runtime.check")
local tasks = require("runtime.tasks")

---@param task TaskState
---@return TaskState
local function latest(task)
  while task.successor do
    task = task.successor --[[@as TaskState]]
  end
  return task
end

---What a script holds of a task. Its methods work with a dot too.
---@param task TaskState
---@return Task
return function(task)
  local Task = {}

  ---Ends the task.
  function Task:cancel()
    tasks.finish(latest(task))
  end

  ---Waits until the task has ended.
  function Task:join()
    local waiter, joined = tasks.current("join"), latest(task)
    if waiter == joined then
      check.fail("a task cannot `join` itself")
    elseif joined.thread then
      joined.waiters = tasks.append(joined.waiters, waiter)
      tasks.park(waiter)
    end
  end

  ---Returns whether the task has ended.
  ---@return boolean
  function Task:done()
    return not latest(task).thread
  end

  return Task
end
