-- Entities that do not keep the world's time: those in real time, and those that are frozen.

local guard = require("runtime.guard")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")
local tasks = require("runtime.tasks")
local timers = require("runtime.timers")

local time = {
  ---False until a script first calls `freeze`.
  may_be_frozen = false,
}

local WORLD, REAL = timers.world, timers.real

local apart = {} ---@type table<integer, Record> By id, those that have a `timer`.
local in_real_time = {} ---@type table<integer, Record>

---`age` counts the world's steps, so a birth moves by as much as the entity's timer differs.
---@param record Record
---@param shift integer What to move it by besides.
local function keep_age(record, shift)
  local lead = WORLD.tick - (record.timer or WORLD).tick
  shift = shift + lead - (record.lead or 0)
  if shift ~= 0 then
    hot.delay_birth(record.slot, shift)
  end
  record.lead = lead
end

---Puts an entity on the timer that its script and `is_frozen` now call for. Its age, its phase
---and its tasks go on from where they are.
---@param record Record
function time.retime(record)
  local timer = timers.of(record, record.script)
  if timer == record.timer then
    return
  end
  local shift = (timer or WORLD).start_tick - (record.timer or WORLD).start_tick
  record.timer = timer
  apart[record.id] = timer and record
  in_real_time[record.id] = timer == REAL and record or nil
  keep_age(record, shift)
  if record.progress then
    record.progress.began_on = record.progress.began_on + shift
  end
  tasks.retime_all_of(record)
end

---Stops or restarts the script of an entity that the world has frozen or thawed.
---@param record Record
---@param is_frozen boolean
function time.freeze(record, is_frozen)
  if record.dead or (record.is_frozen or false) == is_frozen then
    return
  end
  record.is_frozen = is_frozen or nil
  time.retime(record)
  local callbacks = record.script and not record.failed and record.script.callbacks
  hot.set_update(record, callbacks and not is_frozen and callbacks.update or nil)
end

local SCALE = host.field_number("game", "time_scale") --[[@as integer]]
---The scope that last set `game.time_scale`, and what it was before that scope first did.
local scaled_by, scale_before = false, 1 ---@type Scope|false, any

---@param value any
function time.set_scale(value)
  local before = host.get_field(0, SCALE)
  host.set_field(0, "game", "time_scale", value)
  if state.scope ~= scaled_by then
    scaled_by, scale_before = state.scope, before
  end
end

---A `run` or phase that starts over would never restart a world that it had stopped.
---@param undone table<Scope, boolean>
function time.undo(undone)
  if scaled_by and undone[scaled_by] then
    host.set_field(0, "game", "time_scale", scale_before)
    scaled_by = false
  end
end

function time.begin_tick()
  for id, record in next, apart do
    if record.dead then
      apart[id], in_real_time[id] = nil, nil
    else
      keep_age(record, 0)
    end
  end
end

---@param record Record
---@return any
local function awaits_update(record)
  local callbacks = record.script and record.script.callbacks
  return record.updated_on ~= state.tick and callbacks and callbacks.update
end

---On a tick that the world skips, calls each `update` in real time that has not yet run.
---@return boolean any_ran
function time.run_updates()
  local records = state.select(in_real_time, awaits_update)
  for _, record in ipairs(records) do
    local update = record.timer == REAL and not record.dead and awaits_update(record)
    record.updated_on = state.tick
    guard.call(record, false, update or nil, 1 / state.rate)
  end
  return #records > 0
end

return time
