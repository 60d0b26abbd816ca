-- `bulletml`: a pattern as a task. The engine plays it for as long as the task renews it.

local check = require("runtime.check")
local host = require("host")
local modules = require("runtime.modules")
local spawn = require("runtime.spawn")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

local patterns = {}

---@param emitter Entity
---@param name string
---@param options PatternOptions?
---@return PatternTask
function patterns.play(emitter, name, options)
  local acting = check.acting("bulletml")
  local record = check.entity(emitter, "the first argument of `bulletml`")
  if record.id == 0 then
    check.fail("the stage has no position to fire from; give `bulletml` an entity")
  end
  check.type(name, "string", "the pattern given to `bulletml`")
  check.type(options or {}, "table", "the options of `bulletml`")
  -- Saving the pattern starts this script over, as saving a module does.
  local path = host.pattern_path(name)
  modules.add_need(state.script.path, path)

  local phase, seed = spawn.phase_of(acting), math.random(0, 2 ^ 30)
  local lease, rank = host.start_pattern(record.id, path, options, phase, seed)
  local handle ---@type PatternTask
  local task = tasks.start(record, state.script, state.scope, function()
    while true do
      check.finite(handle.rank, "a pattern's `rank`")
      if not host.renew_pattern(record.id, lease, handle.rank) then
        return
      end
      tasks.wait(0)
    end
  end)
  handle = tasks.handle(task) --[[@as PatternTask]]
  handle.rank = rank
  return handle
end

return patterns
