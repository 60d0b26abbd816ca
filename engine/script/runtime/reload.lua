-- Saved scripts take effect: all that depend on them load, or none does.

local behaviour = require("runtime.behaviour")
local host = require("host")
local modules = require("runtime.modules")
local phases = require("runtime.phases")
local show = require("runtime.show")
local state = require("runtime.state")
local tasks = require("runtime.tasks")

local reload = {}

---@param set table<string, any>
---@return string[]
local function sorted(set)
  local keys = {}
  for key in next, set do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---The files given, and all that require them at any depth.
---@param paths string[]
---@return string[]
local function with_dependents(paths)
  local found, queue = {}, table.clone(paths)
  for _, path in ipairs(queue) do
    if not found[path] then
      found[path] = true
      for dependent, needed in next, modules.needs do
        queue[#queue + 1] = needed[path] and dependent or nil
      end
    end
  end
  return sorted(found)
end

---Forgets a file that no script in use depends on, and returns the files forgotten with it.
---@param path string
---@param named table<string, true> The scripts that the scene names.
---@return string[]
function reload.forget_if_unused(path, named)
  local affected = with_dependents({ path })
  for _, each in ipairs(affected) do
    local script = modules.scripts[each]
    if named[each] or script and script.population > 0 then
      return {}
    end
  end
  for _, each in ipairs(affected) do
    modules.loaded[each], modules.needs[each], modules.scripts[each] = nil, nil, nil
  end
  return affected
end

---Removes what the ended scopes had spawned, at any depth. Fired missiles fly on.
---@param undone table<Scope, boolean>
local function remove_spawned(undone)
  local function is_undone(record)
    local scope = not record.was_fired and record.origin
    while scope and not undone[scope] do
      scope = scope.parent
    end
    return scope
  end
  for _, record in ipairs(state.select(state.by_id, is_undone)) do
    behaviour.despawn(record)
  end
end

---Ends an entity's `run` or phase, and adds its scope to those undone.
---@param record Record
---@param undone table<Scope, boolean>
local function undo_run(record, undone)
  if record.run then
    undone[record.run] = true
    phases.halt(record)
    behaviour.die_all(phases.undo(record))
  end
end

---Takes back what an entity's `run` or phase has done, before it gets another script.
---@param record Record
function reload.undo(record)
  local undone = {}
  undo_run(record, undone)
  remove_spawned(undone)
end

---Lets go of a script and of the modules that it needs, with whatever they hold.
---@param script Script
function reload.unload(script)
  local queue = { script.path }
  script.callbacks = nil
  for _, path in ipairs(queue) do
    for needed in next, modules.loaded[path] and modules.needs[path] or {} do
      queue[#queue + 1] = needed
    end
    modules.loaded[path] = nil
  end
end

---@param record Record
---@return boolean
local function starts_over(record)
  return record.failed or not record.is_missile or not record.run
end

---@param scripts table<Script, true>
local function restart(scripts)
  local records = state.select(state.by_id, function(record)
    return scripts[record.script] and not record.dead
  end)
  local undone = {}
  for _, record in ipairs(records) do
    if starts_over(record) then
      undo_run(record, undone)
    end
    if record.failed and record.init then
      undone[record.init] = true
      tasks.end_scope(record.init)
    end
  end
  remove_spawned(undone)
  show.undo(scripts, undone)
  for _, record in ipairs(records) do
    if record.id == 0 then
      math.randomseed(host.seed())
    end
    if record.failed and not record.dead then
      behaviour.start(record)
    elseif not record.dead then
      behaviour.connect(record)
      if starts_over(record) and not record.failed then
        phases.start(record)
      end
    end
  end
end

---Loads the saved files. On a failure nothing has changed, and it is returned.
---@param paths string[]
---@return Failure?
function reload.attempt(paths)
  local affected = with_dependents(paths)
  local loaded, needs = modules.loaded, modules.needs
  modules.loaded, modules.needs = table.clone(loaded), table.clone(needs)
  for _, path in ipairs(affected) do
    modules.loaded[path] = nil
  end
  local fresh = {}
  for _, path in ipairs(affected) do
    local script, failure = modules.scripts[path], nil
    if script and script.callbacks then
      fresh[path], failure = modules.try_script(script)
    elseif loaded[path] and not script then
      failure = modules.try_module(path)
    end
    if failure then
      modules.loaded, modules.needs = loaded, needs
      return failure
    end
  end
  local restarted = {}
  for _, path in ipairs(affected) do
    host.clear_faults(path)
  end
  for _, path in ipairs(affected) do
    local script = modules.scripts[path]
    if fresh[path] then
      modules.adopt(script, fresh[path])
    elseif script then
      modules.load_first_version(script)
    end
    if script and script.callbacks then
      restarted[script] = true
    end
  end
  restart(restarted)
end

return reload
