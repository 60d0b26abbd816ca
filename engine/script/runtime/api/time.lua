-- Time.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local time = require("runtime.time")

---Stops or restarts an entity, or all that now have a tag. Its movement, lifetime, steps, age,
---animation, `update`, tasks and phases stand still. It still collides, and its handlers still run.
---@param target Entity|string
---@param frozen? boolean The default is true.
function api.freeze(target, frozen)
  check.acting("freeze")
  frozen, time.may_be_frozen = frozen ~= false, true
  if type(target) ~= "string" then
    local record = check.entity(target, "the first argument of `freeze`, if not a tag,")
    host.freeze(record.id, frozen)
    return time.freeze(record, frozen)
  end
  local problem = host.check_tag(target)
  if problem then
    guard.warn(problem)
  end
  for _, id in ipairs(host.freeze_tag(target, frozen)) do
    time.freeze(behaviour.record_for(id), frozen)
  end
end

---Returns whether `freeze` has stopped an entity.
---@param entity Entity
---@return boolean
function api.is_frozen(entity)
  return check.entity(entity, "the argument of `is_frozen`").is_frozen == true
end
