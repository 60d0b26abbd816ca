-- Events between scripts.

local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

local messages = {}

local waiting = {} ---@type table<string, TaskState[]>

---@param record Record
---@param name string
---@param ... any
local function deliver(record, name, ...)
  if behaviour.hearing[record.id] then
    guard.call(record, false, record.script.callbacks.on_event, name, ...)
  end
end

---Wakes the tasks that wait for an event: one entity's, or everybody's.
---@param only Record?
---@param name string
---@param ... any
local function wake(only, name, ...)
  local list = waiting[name]
  waiting[name] = nil
  for _, task in ipairs(list or {}) do
    if not only or task.record == only then
      task.heard = table.pack(...)
      tasks.wake(task)
    elseif task.thread then
      waiting[name] = tasks.append(waiting[name], task)
    end
  end
  host.charge(list and #list or 0)
end

---@param name string
---@param ... any
function messages.emit(name, ...)
  check.acting("emit")
  check.type(name, "string", "an event's name")
  wake(nil, name, ...)
  local hearers = state.select(behaviour.hearing, type)
  host.charge(#hearers * 10)
  for _, record in ipairs(hearers) do
    deliver(record, name, ...)
  end
end

---@param target Entity
---@param name string
---@param ... any
function messages.send(target, name, ...)
  local record = check.entity(target, "the first argument of `send`")
  check.type(name, "string", "an event's name")
  wake(record, name, ...)
  deliver(record, name, ...)
end

---@param name string
---@return any ...
function messages.wait_for(name)
  local task = tasks.current("wait_for")
  check.type(name, "string", "an event's name")
  waiting[name] = tasks.append(waiting[name], task)
  tasks.park(task)
  local heard = task.heard or { n = 0 }
  task.heard = nil
  return table.unpack(heard, 1, heard.n)
end

return messages
