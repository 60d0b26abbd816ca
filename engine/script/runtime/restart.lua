-- What a save does to the entities whose scripts it changes: their `run` or phase starts over, and
-- those that had failed go on.

local behaviour = require("runtime.behaviour")
local host = require("host")
local hud_items = require("runtime.hud_items")
local phases = require("runtime.phases")
local pools = require("runtime.pools")
local state = require("runtime.state")
local tasks = require("runtime.tasks")
local time = require("runtime.time")
local versions = require("runtime.versions")

local restart = {
  ---The tick whose saves start nothing over, but for what has failed.
  keeps_running_on = -1,
}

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
  if next(undone) then
    pools.empty_spawned()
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
function restart.undo(record)
  local undone = {}
  undo_run(record, undone)
  remove_spawned(undone)
  time.undo(undone)
end

---@param record Record
---@return boolean
local function starts_over(record)
  return record.failed
    or restart.keeps_running_on ~= state.tick and (not record.is_missile or not record.run)
end

---Takes back what is to be done again, and returns the entities concerned.
---@param inits table<Script, function|false> The scripts that have changed, with the `init` that each had.
---@return Record[]
function restart.take_back(inits)
  local records = state.select(state.by_id, function(record)
    return inits[record.script] ~= nil and not record.dead
  end)
  local undone, scripts = {}, {}
  for _, record in ipairs(records) do
    local script = record.script --[[@as Script]]
    scripts[script] = true
    record.init_fingerprint = record.init_fingerprint or versions.fingerprint(inits[script])
    if record.failed and record.init_fingerprint ~= versions.fingerprint(script.callbacks.init) then
      record.needs_init = true
    end
    if starts_over(record) then
      undo_run(record, undone)
    end
    if record.needs_init then
      tasks.end_scope(record.init)
      tasks.end_all_of(record)
      undone[record.init or record] = true
    end
  end
  remove_spawned(undone)
  hud_items.undo(scripts, undone)
  time.undo(undone)
  return records
end

---@param records Record[]
function restart.start_over(records)
  for _, record in ipairs(records) do
    if record.id == 0 and starts_over(record) then
      math.randomseed(host.seed())
    end
    if record.needs_init and not record.dead then
      record.needs_init, record.init_fingerprint = nil, nil
      behaviour.start(record)
    elseif not record.dead and not record.script.stopped then
      local goes_again = starts_over(record)
      if record.failed then
        record.failed = nil
        tasks.resume_all_of(record, versions.is_retired)
      end
      behaviour.connect(record)
      if goes_again and not record.failed then
        phases.start(record)
      end
    end
  end
end

return restart
