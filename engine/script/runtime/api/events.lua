-- Events between scripts.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

---The tasks that wait for one event, in the order in which they began to.
---@class Waiters
---@field [integer] TaskState
---@field places table<integer, integer[]>? By entity id, where its tasks are. Only `send` needs it.
---@field placed integer? How many of the tasks `places` has taken in.

local waiting = {} ---@type table<string, Waiters>
---How many more events may be waited for before those that nobody waits for are forgotten.
local LEAST_SPARE_NAMES = 1024
local spare_names = LEAST_SPARE_NAMES

---Takes the place of a task that `send` has woken, and looks like one that has ended.
local WOKEN = { thread = false } ---@type any

---@param record Record
---@param name string
---@param ... any
local function deliver(record, name, ...)
  if behaviour.hearing[record.id] then
    guard.call(record, false, record.script.callbacks.on_event, name, ...)
  end
end

---@param name string
---@param ... any
local function wake_all(name, ...)
  local list = waiting[name]
  waiting[name] = nil
  for _, task in ipairs(list or {}) do
    if task.thread then
      task.heard = table.pack(...)
      tasks.wake(task)
    end
  end
end

---Wakes one entity's tasks, at a cost that does not grow with how many others wait.
---@param record Record
---@param name string
---@param ... any
local function wake_one(record, name, ...)
  local list = waiting[name]
  if not list then
    return
  end
  local places = list.places or {}
  for at = (list.placed or 0) + 1, #list do
    local id = list[at].record.id
    places[id] = places[id] or {}
    table.insert(places[id], at)
  end
  list.places, list.placed = places, #list
  for _, at in ipairs(places[record.id] or {}) do
    list[at].heard = table.pack(...)
    tasks.wake(list[at])
    list[at] = WOKEN
  end
  places[record.id] = nil
end

---@param list Waiters
---@return boolean
local function has_a_live_task(list)
  for _, task in ipairs(list) do
    if task.thread then
      return true
    end
  end
  return false
end

---A game may make up a name for each entity, and an ended task keeps its entity's tables.
local function forget_unawaited_names()
  spare_names = LEAST_SPARE_NAMES
  for name, list in next, waiting do
    if has_a_live_task(list) then
      spare_names = spare_names + 1
    else
      waiting[name] = nil
    end
  end
end

---Sends an event to every script. It calls each `on_event`, in order of id, and wakes every task
---that is in a `wait_for` of that name.
---@param name string
---@param ... any
function api.emit(name, ...)
  check.acting("emit")
  check.type(name, "string", "an event's name")
  wake_all(name, ...)
  local hearers = state.select(behaviour.hearing, type)
  host.charge(#hearers * 10)
  for _, record in ipairs(hearers) do
    deliver(record, name, ...)
  end
end

---Sends an event to one entity, as `emit` does to all.
---@param to Entity
---@param name string
---@param ... any
function api.send(to, name, ...)
  local record = check.entity(to, "the first argument of `send`")
  check.type(name, "string", "an event's name")
  wake_one(record, name, ...)
  deliver(record, name, ...)
end

---Waits for an event from `emit` or `send`, and returns the values that were sent with it.
---@param name string
---@return any ...
function api.wait_for(name)
  local task = tasks.current("wait_for")
  check.type(name, "string", "an event's name")
  if not waiting[name] then
    spare_names = spare_names - 1
    if spare_names < 0 then
      forget_unawaited_names()
    end
  end
  -- Where this drops ended tasks it makes a new list, which has no `places` yet.
  waiting[name] = tasks.append(waiting[name], task) --[[@as Waiters]]
  tasks.park(task)
  local heard = task.heard or { n = 0 }
  task.heard = nil
  return table.unpack(heard, 1, heard.n)
end
