-- BulletML patterns.
--
-- The engine plays one for as long as its task renews it.

local api = require("runtime.api")
local check = require("runtime.check")
local handle_for = require("runtime.api.task_handles")
local host = require("host")
local modules = require("runtime.modules")
local phases = require("runtime.phases")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

---Plays a BulletML pattern from an entity. Returns a task, which ends when the pattern's `top`
---actions have finished.
---@param entity Entity
---@param pattern string Relative to `scripts/`.
---@param options? PatternOptions
---@return PatternTask
function api.bulletml(entity, pattern, options)
  local acting = check.acting("bulletml")
  local record = check.entity(entity, "the first argument of `bulletml`")
  if record.id == 0 then
    check.fail("the stage has no position to fire from; give `bulletml` an entity")
  end
  check.type(pattern, "string", "the pattern given to `bulletml`")
  check.type(options or {}, "table", "the options of `bulletml`")
  -- Saving the pattern starts this script over, as saving a module does.
  local path = host.pattern_path(pattern)
  modules.add_need(state.script.path, path)

  local phase, seed = phases.current_for(acting), math.random(0, 2 ^ 30)
  local lease, rank = host.start_pattern(record.id, path, options, phase, seed)
  local handle ---@type PatternTask
  local task = tasks.start(record, state.script, state.scope, function()
    while true do
      check.finite(handle.rank, "a pattern's `rank`")
      if not host.renew_pattern(record.id, lease, handle.rank) then
        return
      end
      api.wait(0)
    end
  end)
  handle = handle_for(task) --[[@as PatternTask]]
  handle.rank = rank
  return handle
end
