-- Runs a script's code so that its failure stops only its entity.

local host = require("host")
local state = require("runtime.state")

local traceback, watch = debug.traceback, host.watch

---@class Failure
---@field message string
---@field traceback string
---@field blamed string? The saved file that kept a save from loading.
---@field body function? The function of the task that failed.
---@field field string? The hot field whose bad value was noticed only after the script had run.

local guard = {
  ---Set by `behaviour`, which knows how to stop an entity.
  ---@type fun(record: Record, failure: Failure, culprit: Script?)
  on_failure = nil,
  ---Calls with wrong arguments. Each is warned of, unless it ends in an error, which says enough.
  ---@type { script: Script, message: string, traceback: string }[]
  doubts = {},
}

---@param problem any
---@return string
local function message_of(problem)
  local kind = type(problem)
  if kind == "string" or kind == "number" or kind == "userdata" then
    return tostring(problem)
  end
  return "`error` was given a " .. kind .. " value in place of a message"
end

---The failure that `rethrow` is passing on.
---@type Failure?
local rethrown

---Raises a failure again, keeping the call stack from where it began.
---@param failure Failure
function guard.rethrow(failure)
  rethrown = failure
  error(failure.message, 0)
end

---@param problem any
---@param stack string
---@return Failure
local function failure_from(problem, stack)
  local earlier, doubt = rethrown, guard.doubts[#guard.doubts]
  if doubt and string.find(stack, string.match(doubt.traceback, "[^\n]+"), 1, true) then
    table.remove(guard.doubts)
  end
  rethrown = nil
  return earlier and earlier.message == problem and earlier
    or { message = message_of(problem), traceback = stack }
end

---A message handler for `xpcall`.
---@param problem any
---@return Failure
function guard.capture(problem)
  return failure_from(problem, traceback())
end

---@param thread thread
---@param problem any
---@return Failure
function guard.capture_in(thread, problem)
  return failure_from(problem, traceback(thread))
end

---What `xpcall` gave back, which is bare when even the handler could not run.
---@param result any
---@return Failure
function guard.failure(result)
  if type(result) == "table" then
    return result
  end
  local message = result == "error in error handling" and "stack overflow" or message_of(result)
  return { message = message, traceback = traceback() }
end

---The warnings of this tick, so that one in a loop costs little.
---@type table<string, true>, integer?
local warned, warned_on = {}, nil

---Warns at the running script's line.
---@param message string
function guard.warn(message)
  if warned_on ~= state.tick then
    warned, warned_on = {}, state.tick
  end
  local stack = traceback()
  local key = message .. stack
  if not warned[key] then
    warned[key] = true
    host.warn(state.script.path, message, stack)
  end
end

---From here on, work and memory count against this script.
---@param script Script
function guard.enter(script)
  state.script = script
  watch(script.index, script.population)
end

---Does the runtime's own bookkeeping, whose work and memory are no script's.
---@param job function
---@param ... any
---@return any
function guard.as_engine(job, ...)
  local script = state.script
  guard.enter(state.engine)
  local result = job(...)
  guard.enter(script)
  return result
end

---Calls a function for a script, outside any task. Returns whether it worked, and its result or failure.
---@param script Script
---@param slot integer
---@param scope Scope|false
---@param body function
---@param ... any
---@return boolean, any
function guard.try(script, slot, scope, body, ...)
  local outer, acting, outer_scope, task = state.script, state.acting, state.scope, state.task
  state.acting, state.scope, state.task = slot, scope, false
  guard.enter(script)
  local ok, result = xpcall(body, guard.capture, ...)
  state.acting, state.scope, state.task = acting, outer_scope, task
  guard.enter(outer)
  if ok then
    return true, result
  end
  return false, guard.failure(result)
end

---Calls one of an entity's callbacks, if it has it and its script has not failed.
---@param record Record
---@param scope Scope|false
---@param callback function?
---@param ... any
---@return any
function guard.call(record, scope, callback, ...)
  if callback and not record.failed then
    local ok, result = guard.try(record.script, record.slot, scope, callback, record.entity, ...)
    if ok then
      return result
    end
    guard.on_failure(record, result)
  end
end

return guard
