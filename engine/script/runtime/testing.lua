-- A game's own tests. Each is a coroutine that runs between ticks, with the whole of the scripts' API.

local guard = require("runtime.guard")
local host = require("host")
local modules = require("runtime.modules")
local state = require("runtime.state")

local testing = {}

local LIBRARY = "volley/test.lua"

local running ---@type { script: Script, thread: thread, answer: any[]? }

---Loads a file as a module. A failure is reported. Returns the tests that have been declared.
---@param path string
---@return table[]
function testing.load(path)
  local failure = modules.try_module(path)
  if failure then
    host.report(path, failure.message, failure.traceback, 1)
    return {}
  end
  local library = modules.loaded[LIBRARY]
  return library and library.value._cases or {}
end

---@param path string
---@param index integer
---@return boolean found
function testing.start(path, index)
  local case = testing.load(path)[index]
  if case then
    -- It shares the account of the module loader, which is idle between ticks.
    running = { script = state.new_script(path, 1), thread = coroutine.create(case.body) }
  end
  return case ~= nil
end

---@return any
local function resume()
  local ok, result = coroutine.resume(running.thread, table.unpack(running.answer or {}, 1, 4))
  if not ok then
    guard.rethrow(guard.capture_in(running.thread, result))
  end
  return coroutine.status(running.thread) ~= "dead" and (result or {})
end

---Runs the test until it wants a tick or a search. Returns what it asks, or nil once it has ended.
---@param stage Record
---@param next_scene string?
---@param answer any[]
---@return any
function testing.resume(stage, next_scene, answer)
  running.answer = answer
  local library = modules.loaded[LIBRARY].value
  library._next_scene, library._has_quit = next_scene, host.has_quit()
  local ok, result = guard.try(running.script, stage.slot, false, resume)
  if not ok then
    host.report(running.script.path, result.message, result.traceback, 1)
  end
  return ok and result or nil
end

return testing
