-- Tasks: coroutines that sleep in a timer wheel, so that a sleeping one costs nothing.

local check = require("runtime.check")
local guard = require("runtime.guard")
local hot = require("runtime.hot")
local state = require("runtime.state")
local timers = require("runtime.timers")

local create, resume, running, status, yield =
  coroutine.create, coroutine.resume, coroutine.running, coroutine.status, coroutine.yield

---@class TaskState
---@field record Record The entity that it ends with.
---@field entity table The record's, here so that waking reads one table and not two.
---@field slot integer Likewise.
---@field phase integer|false The phase that its missiles count toward, if that cannot change.
---@field script Script
---@field scope Scope|false
---@field thread thread|false False once it has ended.
---@field wakes_on integer|false False while it waits for something other than time.
---@field timer Timer? What `wakes_on` goes by, if not the world's steps.
---@field call_site integer? For a task of the standard library, the game's line that started it.
---@field waiters TaskState[]?
---@field successor TaskState? It failed, and has started over as this one.
---@field heard table? The arguments of the event that woke it.
---@field suspended { script: Script, body: function? }? While its entity's script has failed. With `body`, it starts over.

local tasks = {}

---`wakes_on` from when a task is resumed until it waits.
local RUNNING = -1
---How many tasks' memory is asked for at a time. Fewer than that are in the cache already.
local PREFETCHED = 32

---Stands for a suspended task's script, so that no other task pays for the question.
local SUSPENDED = state.new_script("", 0)

local WORLD = timers.world
local spare_lists = {}
---The running task is in no list.
---@type TaskState|false
local resumed = false

---@param task TaskState
---@param tick integer
local function schedule(task, tick)
  local wheel = (task.timer or WORLD).wheel
  task.wakes_on = tick
  if wheel then
    local due = wheel[tick]
    if not due then
      due = table.remove(spare_lists) or { live = 0 }
      wheel[tick] = due
    end
    due[#due + 1], due.live = task, due.live + 1
  end
end

---@param task TaskState
local function schedule_soon(task)
  schedule(task, (task.timer or WORLD).start_tick)
end

---The task stays in its list, which goes when no task in it is waiting.
---@param task TaskState
local function unschedule(task)
  local timer, tick = task.timer or WORLD, task.wakes_on
  local wheel = timer.wheel
  local due = wheel and tick and tick > timer.tick and task ~= resumed and wheel[tick]
  if wheel and tick and due then
    due.live = due.live - 1
    if due.live == 0 then
      wheel[tick] = nil
    end
  end
end

---Wakes a parked task as soon as tasks next run.
---@param task TaskState
function tasks.wake(task)
  if task.thread and not task.wakes_on and task ~= resumed then
    schedule_soon(task)
  end
end

---Ends a task. One that is running goes on to its next wait.
---@param task TaskState
function tasks.finish(task)
  if not task.thread then
    return
  end
  task.thread = false
  task.record.task_count = task.record.task_count - 1
  unschedule(task)
  if task.waiters then
    for _, waiter in ipairs(task.waiters) do
      tasks.wake(waiter)
    end
  end
  local scope = task.scope
  if scope then
    scope.running = scope.running - 1
    if scope.running == 0 and scope.on_idle and not scope.ended then
      scope.on_idle(scope)
    end
  end
end

---Adds to a list of tasks, dropping the ended ones whenever its length reaches a power of two.
---@param list TaskState[]?
---@param task TaskState
---@return TaskState[]
function tasks.append(list, task)
  if not list then
    return { task }
  end
  local count = #list
  if bit32.band(count, count - 1) == 0 then
    local live = {}
    for _, other in ipairs(list) do
      if other.thread then
        live[#live + 1] = other
      end
    end
    list = #live * 2 <= count and live or list
  end
  list[#list + 1] = task
  return list
end

---Starts `body(entity)` later in this tick or, from a handler, on the next.
---@param record Record
---@param script Script
---@param scope Scope|false
---@param body function
---@return TaskState
function tasks.start(record, script, scope, body)
  ---@type TaskState
  local task = {
    record = record,
    entity = record.entity,
    slot = record.slot,
    phase = scope and not rawequal(scope, record.init) and scope.phase,
    script = script,
    scope = scope,
    thread = false,
    wakes_on = false,
  }
  if record.dead or record.failed or scope and scope.ended then
    return task
  end
  task.thread = create(body)
  record.task_count = (record.task_count or 0) + 1
  record.tasks = tasks.append(record.tasks, task)
  if scope then
    scope.running = scope.running + 1
    if scope.record ~= record then
      scope.record.tasks = tasks.append(scope.record.tasks, task)
    end
  end
  if record.is_frozen or script.real_time then
    task.timer = timers.of(record, script)
  end
  schedule_soon(task)
  return task
end

---Moves an entity's tasks to the timers that now apply. Each has as long to wait as it had.
---@param record Record
function tasks.retime_all_of(record)
  for _, task in ipairs(record.tasks or {}) do
    local timer = timers.of(record, (task.suspended or task).script)
    if task.record == record and task.thread and timer ~= task.timer then
      local left = task ~= resumed
        and task.wakes_on
        and task.wakes_on - (task.timer or WORLD).start_tick
      unschedule(task)
      task.timer = timer
      if left then
        schedule(task, (timer or WORLD).start_tick + math.max(left, 0))
      end
    end
  end
end

---@param record Record
function tasks.end_all_of(record)
  for _, task in ipairs(record.tasks or {}) do
    if task.record == record then
      tasks.finish(task)
    end
  end
end

---The function that a thread began with, once it has begun.
---@param thread thread
---@return function?
local function body_of(thread)
  local level = 0
  while debug.info(thread, level + 1, "f") do
    level = level + 1
  end
  return debug.info(thread, level, "f")
end

---@param body function
---@return string
local function place_of(body)
  return table.concat({ debug.info(body, "sl") }, ":")
end

---Holds an entity's own tasks until `resume_all_of`, and ends those that are part of another's `run`.
---@param record Record
---@param failed function? The function of a task that has failed. Its like cannot go on, and will start over.
function tasks.suspend_all_of(record, failed)
  for _, task in ipairs(record.tasks or {}) do
    if task.record == record and task.scope and task.scope.record ~= record then
      tasks.finish(task)
    elseif task.record == record and task.thread then
      task.suspended, task.script = task.suspended or { script = task.script }, SUSPENDED
      local body = failed and body_of(task.thread --[[@as thread]])
      if failed and body and place_of(body) == place_of(failed) then
        task.suspended.body = body
      end
    end
  end
end

---@param record Record
---@param is_retired fun(body: function): boolean Whether the saved file no longer has a function.
function tasks.resume_all_of(record, is_retired)
  for _, task in ipairs(record.tasks or {}) do
    local suspended, tick = task.record == record and task.thread and task.suspended, task.wakes_on
    if suspended then
      task.script, task.suspended = suspended.script, nil
      if suspended.body and is_retired(suspended.body) then
        tasks.finish(task)
      elseif suspended.body then
        -- A new state, since the old may still be listed for a tick or an event.
        local again = tasks.start(record, task.script, task.scope, suspended.body)
        again.call_site = task.call_site
        again.waiters, task.waiters, task.successor = task.waiters, nil, again
        tasks.finish(task)
      elseif tick and tick < (task.timer or WORLD).start_tick then
        schedule_soon(task)
      end
    end
  end
end

---Ends a scope's tasks, those that it started on other entities too.
---@param scope Scope?
function tasks.end_scope(scope)
  if scope then
    scope.ended = true
    for _, task in ipairs(scope.record.tasks or {}) do
      if task.scope == scope then
        tasks.finish(task)
      end
    end
  end
end

---@param task TaskState
---@param thread thread
local function run(task, thread)
  local script = task.script
  if not rawequal(script, state.script) then
    if rawequal(script, SUSPENDED) then
      return
    end
    guard.enter(script)
  end
  state.acting, state.scope, state.task = task.slot, task.scope, task
  task.wakes_on, resumed = RUNNING, task
  local ok, problem = resume(thread, task.entity)
  local wakes_on = task.wakes_on
  task.wakes_on, resumed = false, false
  if not ok then
    -- A task on another's entity is still the starter's code.
    local record, starter = task.record, task.scope and task.scope.record
    local blamed = record.script ~= script and starter or record
    local failure = guard.capture_in(thread, problem)
    failure.body = body_of(thread)
    guard.on_failure(blamed, failure, script)
    if not (task.suspended and task.suspended.body) then
      tasks.finish(task)
    end
  elseif wakes_on == RUNNING and status(thread) == "dead" then
    tasks.finish(task)
  elseif task.thread and wakes_on then
    -- A bare `coroutine.yield` waits one tick.
    schedule(task, math.max(wakes_on, (task.timer or WORLD).tick + 1))
  end
end

---@param timer Timer
---@return boolean any_ran
local function run_due_on(timer)
  local wheel, tick = timer.wheel, timer.tick
  local due = wheel and timer.is_running and wheel[tick]
  if not wheel or not due then
    return false
  end
  for index, task in ipairs(due) do
    if index % PREFETCHED == 1 and #due >= PREFETCHED then
      hot.prefetch(due, index, index + PREFETCHED - 1)
    end
    local thread = task.thread
    -- One that has moved to another timer is still listed here.
    if thread and task.wakes_on == tick and rawequal(task.timer or WORLD, timer) then
      run(task, thread)
    end
  end
  state.acting, state.scope, state.task = 0, false, false
  guard.enter(state.engine)
  wheel[tick] = nil
  table.clear(due)
  due.live = 0
  spare_lists[#spare_lists + 1] = due
  return true
end

---Runs the tasks that are due, in the order in which they went to sleep, and those that they start.
---Those in real time go first.
---@return boolean any_ran
function tasks.run_due()
  return run_due_on(timers.real) or run_due_on(WORLD)
end

---The task that may wait now.
---@param name string
---@return TaskState
function tasks.current(name)
  local task = state.task
  -- A cancelled task has no thread, and may still wait: it just never wakes.
  if not task or task.thread and not rawequal(task.thread, running()) then
    local advice = "not in `init`, `update`, a handler or a coroutine of your own"
    check.fail("`%s` works only in `run` or a task (`self:task(fn)`), %s", name, advice)
  end
  return task --[[@as TaskState]]
end

---Sleeps until `tasks.wake`.
---@param task TaskState
function tasks.park(task)
  task.wakes_on = false
  yield()
end

return tasks
