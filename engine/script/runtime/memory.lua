-- Stops the scripts that keep too much memory. `memory.rs` says when.

local behaviour = require("runtime.behaviour")
local host = require("host")
local modules = require("runtime.modules")
local reload = require("runtime.reload")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

local memory = {}

---A script that holds no more than this beyond its entities' share is never the cause.
local HARMLESS = 2 ^ 18

---Stops a script, and lets go of what it holds. Its entities start from `init` when it is saved.
---@param script Script
---@param message string
local function stop(script, message)
  local callbacks = script.callbacks --[[@as Behaviour]]
  local busiest = callbacks.update or callbacks.run
  local place = busiest and table.concat({ debug.info(busiest, "sl") }, ":") or script.path .. ":1"
  local records = behaviour.stop_script(script)
  for _, record in ipairs(records) do
    table.clear(record.entity)
    tasks.end_all_of(record)
    record.needs_init = true
  end
  reload.unload(script)
  host.report(script.path, message, place, math.max(#records, 1))
end

---Ends the tasks that scripts which have been let go of had started on others' entities.
local function end_stray_tasks()
  local function has_tasks(record)
    return record.tasks
  end
  for _, record in ipairs(state.select(state.by_id, has_tasks)) do
    for _, task in ipairs(record.tasks or {}) do
      if task.script.stopped and not task.script.callbacks then
        tasks.finish(task)
      end
    end
  end
end

---Those that hold the most beyond their entities' share, and together enough.
---@param share integer The bytes allowed for each entity.
---@param wanted integer The bytes to free.
---@param entities integer How many have a share.
---@return integer[] greediest The scripts' numbers.
function memory.greediest(share, wanted, entities)
  local suspects = {} ---@type { script: Script, excess: number }[]
  for _, script in next, modules.scripts do
    -- An entity's tables count against the script that made them, which may not be its own.
    local served = math.max(script.population, math.min(script.adopted or 0, entities))
    local held = host.memory_of(script.index)
    if script.callbacks and held - script.population * share > HARMLESS then
      suspects[#suspects + 1] = { script = script, excess = held - served * share }
    end
  end
  table.sort(suspects, function(a, b)
    return a.excess > b.excess or a.excess == b.excess and a.script.index < b.script.index
  end)
  local greediest = {}
  for _, suspect in ipairs(suspects) do
    if wanted > 0 then
      wanted = wanted - host.memory_of(suspect.script.index)
      greediest[#greediest + 1] = suspect.script.index
    end
  end
  return greediest
end

---@param numbers integer[]
---@param message string
function memory.stop_hoarders(numbers, message)
  local by_number = {}
  for _, script in next, modules.scripts do
    by_number[script.index] = script
  end
  for _, number in ipairs(numbers) do
    local script = by_number[number]
    if script and script.callbacks then
      stop(script, message)
    end
  end
  end_stray_tasks()
end

return memory
