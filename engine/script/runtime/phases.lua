-- A script's `run`, or the phases that stand in its place.

local components = require("runtime.components")
local guard = require("runtime.guard")
local host = require("host")
local state = require("runtime.state")
local tasks = require("runtime.tasks")
local timers = require("runtime.timers")

---How far an entity is through its phases.
---@class Progress
---@field index integer
---@field phase Phase
---@field began_on integer By the entity's timer.
---@field as_it_began table<string, any> Components to put back when the phase starts over.
---@field over boolean? The phase has ended, and no other has begun.

local phases = {
  ---From `--phase`: where the stage starts, and where any other script that has such a phase does.
  ---@type { stage: string?, others: string? }
  first = {},
}

local RESTORED = { "transform", "velocity", "health" }
local numbered = 0
local in_a_phase = {} ---@type table<integer, Record>
local idle = {} ---@type Scope[]

---A scope whose entity has gone can never start over, so chains skip it and stay short.
---@param scope Scope?
---@return Scope?
local function nearest_living(scope)
  while scope and scope.record.dead do
    scope = scope.parent
  end
  return scope
end

phases.nearest_living = nearest_living

---@param record Record
---@return Scope
function phases.new_scope(record)
  record.origin = nearest_living(record.origin)
  return { record = record, parent = record.origin, phase = record.phase, running = 0 }
end

---The phase that what is made now counts toward.
---@param acting Record
---@return integer
function phases.current_for(acting)
  local scope = state.scope
  if scope and not rawequal(scope, acting.init) then
    return scope.phase
  end
  return acting.run and acting.run.phase or acting.phase
end

---Tells the world which handlers the entity has now.
---@param record Record
function phases.listen(record)
  local script, progress = record.script, record.progress
  local callbacks = script and not record.failed and script.callbacks
  if script and callbacks and progress and not progress.over then
    local is_last = progress.index >= #(callbacks.phases or {})
    host.listen(
      record.id,
      bit32.bor(script.listens, is_last and host.LISTENS.on_death or host.LISTENS.emptied)
    )
  else
    host.listen(record.id, script and callbacks and script.listens or 0)
  end
end

---@param scope Scope
local function note_idle(scope)
  idle[#idle + 1] = scope
end

---@param record Record
---@param index integer
local function begin(record, index)
  local script = record.script --[[@as Script]]
  local phase = script.callbacks.phases[index]
  local scope = phases.new_scope(record)
  numbered = numbered + 1
  scope.phase, scope.phases = numbered, { numbered }
  local outer = scope.parent
  while outer do
    if outer.phases and not outer.ended then
      table.insert(outer.phases, numbered)
    end
    outer = outer.parent
  end
  local as_it_began = {}
  if record.id == 0 then
    math.randomseed(host.seed(phase.name))
  else
    local health = record.entity.health
    if phase.health then
      components.set(record, "health", { max = phase.health, current = phase.health })
    elseif health and health.current <= 0 then
      health.current = health.max
    end
    for _, name in ipairs(RESTORED) do
      as_it_began[name] = components.copy(record, name)
    end
  end
  record.run, in_a_phase[record.id] = scope, record
  local began_on = (record.timer or timers.world).start_tick
  record.progress = { index = index, phase = phase, began_on = began_on, as_it_began = as_it_began }
  phases.listen(record)
  host.phase_started(record.id, phase.name)
  if not (phase.seconds or phase.health or phase.ends_when) then
    scope.on_idle = note_idle
  end
  tasks.start(record, script, scope, phase.run or function() end)
end

---@param list Phase[]
---@param name string?
---@return integer?
local function index_of(list, name)
  for index, phase in ipairs(list) do
    if phase.name == name then
      return index
    end
  end
end

---Starts an entity's `run` or, if it has been in a phase, that phase again.
---@param record Record
function phases.start(record)
  local script = record.script --[[@as Script]]
  local progress = record.progress
  local callbacks = script.callbacks --[[@as Behaviour]]
  local list = callbacks.phases
  record.progress, record.run = nil, nil
  if list and progress then
    begin(record, index_of(list, progress.phase.name) or math.min(progress.index, #list))
  elseif list then
    begin(record, index_of(list, phases.first[record.id == 0 and "stage" or "others"]) or 1)
  elseif callbacks.run then
    record.run = phases.new_scope(record)
    tasks.start(record, script, record.run, callbacks.run)
  end
end

---Ends an entity's `run` or phase without a word to its script.
---@param record Record
function phases.halt(record)
  tasks.end_scope(record.run)
  in_a_phase[record.id] = nil
end

---Clears a phase's missiles and puts its entity back as it began. Returns the slots of the missiles that Lua holds.
---@param record Record
---@return integer[]
function phases.undo(record)
  if not record.progress then
    return {}
  end
  for _, name in ipairs(RESTORED) do
    local fields = record.progress.as_it_began[name]
    if fields then
      components.set(record, name, fields)
    end
  end
  return host.clear_phases(record.run.phases)
end

---Ends the current phase, and begins the next if the entity is still there to play it.
---@param record Record
---@param reason PhaseEnd
function phases.finish(record, reason)
  local progress, scope = record.progress, record.run
  if not progress or not scope or progress.over then
    return
  end
  progress.over = true
  host.phase_ended(record.id, reason == "health")
  phases.halt(record)
  local aftermath = phases.new_scope(record)
  aftermath.parent, aftermath.phase = scope, scope.phase
  guard.call(record, aftermath, progress.phase.on_end, reason)
  local list = not record.failed
    and not record.dead
    and record.script
    and record.script.callbacks.phases
  if list and record.progress == progress and progress.index < #list then
    begin(record, progress.index + 1)
  else
    phases.listen(record)
  end
end

---@param record Record
---@return boolean
local function has_a_limit(record)
  local phase = record.progress.phase
  return (phase.seconds or phase.ends_when) ~= nil
end

---Ends the phases whose time is up or whose `ends_when` holds.
function phases.check_limits()
  if not next(in_a_phase) then
    return
  end
  for _, record in ipairs(state.select(in_a_phase, has_a_limit)) do
    local progress, timer = record.progress, record.timer or timers.world
    if
      progress
      and in_a_phase[record.id]
      and timer.is_running
      and progress.began_on < timer.tick
    then
      local phase = progress.phase
      if
        phase.seconds
        and timer.tick - progress.began_on >= math.floor(phase.seconds * state.rate + 0.5)
      then
        phases.finish(record, "seconds")
      elseif guard.call(record, false, phase.ends_when) and record.progress == progress then
        phases.finish(record, "ends_when")
      end
    end
  end
end

---Ends the phases that have no limit and whose tasks have all finished.
---@return boolean any_ended
function phases.finish_idle()
  if #idle == 0 then
    return false
  end
  local scopes = idle
  idle = {}
  for _, scope in ipairs(scopes) do
    if not scope.ended and scope.running == 0 and not scope.record.dead then
      phases.finish(scope.record, "finished")
    end
  end
  return true
end

---@param record Record
function phases.forget(record)
  in_a_phase[record.id] = nil
end

return phases
