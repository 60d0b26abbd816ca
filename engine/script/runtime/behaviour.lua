-- An entity's life under its script: starting, failing and ending.

local entity = require("runtime.entity")
local guard = require("runtime.guard")
local host = require("host")
local hot = require("runtime.hot")
local modules = require("runtime.modules")
local order = require("runtime.order")
local phases = require("runtime.phases")
local pools = require("runtime.pools")
local state = require("runtime.state")
local tasks = require("runtime.tasks")
local time = require("runtime.time")

local behaviour = {
  ---The entities that have an `on_event`.
  ---@type table<integer, Record>
  hearing = {},
}

---@param value any
---@param copies table<table, table>
---@return any
local function copy(value, copies)
  if type(value) ~= "table" or getmetatable(value) then
    return value
  elseif not copies[value] then
    copies[value] = order.inherit({}, value)
    for key, item in pairs(value) do
      copies[value][key] = copy(item, copies)
    end
    host.charge(#value)
  end
  return copies[value]
end

---Each entity gets its own copy of a table, unless that has a metatable.
---@param self table
---@param defaults table
local function fill_defaults(self, defaults)
  for key, value in pairs(defaults) do
    if rawget(self, key) == nil and not hot.OFFSETS[key] then
      order.rawset(self, key, type(value) == "table" and copy(value, {}) or value)
    end
  end
end

---Points an entity at its script's current `update` and handlers.
---@param record Record
function behaviour.connect(record)
  local callbacks = record.script.callbacks --[[@as Behaviour]]
  time.retime(record)
  hot.set_update(record, not record.is_frozen and callbacks.update or nil)
  behaviour.hearing[record.id] = callbacks.on_event and record or nil
  phases.listen(record)
  if callbacks.defaults then
    guard.call(record, false, fill_defaults, callbacks.defaults)
  end
end

---Runs `init`, and starts `run` or a phase.
---@param record Record
function behaviour.start(record)
  local script = record.script --[[@as Script]]
  record.failed = not script.callbacks or script.stopped or nil
  if record.failed then
    record.needs_init = true
    return
  end
  behaviour.connect(record)
  if script.callbacks.init then
    record.init = phases.new_scope(record)
    guard.call(record, record.init, script.callbacks.init)
  end
  if record.failed then
    record.needs_init = true
  elseif not record.dead and record.script == script then
    phases.start(record)
  end
end

---Stops everything that an entity's script is doing, but for its tasks.
---@param record Record
local function silence(record)
  phases.forget(record)
  hot.set_update(record, nil)
  behaviour.hearing[record.id] = nil
end

---Its `run` or phase ends, and its other tasks wait for the script to be mended.
---@param record Record
---@param failure Failure?
local function fail(record, failure)
  record.failed = true
  phases.halt(record)
  tasks.suspend_all_of(record, failure and failure.body)
  silence(record)
  phases.listen(record)
end

---The entity is no longer alive. Its script hears what is already on its way, and runs no more.
---@param record Record
function behaviour.die(record)
  if not record.dead then
    record.dead = true
    tasks.end_all_of(record)
    silence(record)
  end
end

---@param slots integer[]
local function die_all(slots)
  for _, slot in ipairs(slots) do
    if slot >= host.FIRST_POOLED_SLOT then
      host.kill_pooled(slot)
    else
      behaviour.die(state.record_at[slot] --[[@as Record]])
    end
  end
end

---@param slots integer[]
function behaviour.die_all(slots)
  guard.as_engine(die_all, slots)
end

---@param record Record
function behaviour.despawn(record)
  if not record.dead and record.id ~= 0 then
    if host.despawn(record.id) then
      state.players = false
    end
    behaviour.die(record)
  end
end

---Stops a script for all its entities, until it is saved. Returns them.
---@param script Script
---@param failure Failure?
---@return Record[]
function behaviour.stop_script(script, failure)
  local records = guard.as_engine(function()
    pools.empty(script)
    return state.select(state.by_id, function(record)
      return record.script == script
    end)
  end)
  for _, record in ipairs(records) do
    fail(record, failure)
  end
  -- Last: on a full stack the lines above can fail, and a caller further out then does it all.
  script.stopped = true
  return records
end

function guard.on_failure(record, failure, culprit)
  local script = culprit or record.script
  if not script or script.stopped then
    return
  end
  local count = 1
  if host.ran_away(script.index, failure.message) then
    count = math.max(#behaviour.stop_script(script, failure), 1)
  elseif record.script == script and not record.remains then
    fail(record, failure)
  end
  host.report(script.path, failure.message, failure.traceback, count, failure.field)
end

---Gives an entity a script in place of any that it has, or with nil none.
---@param record Record
---@param path string?
function behaviour.assign(record, path)
  local old = record.script
  if old then
    fail(record)
    tasks.end_all_of(record)
    record.needs_init, record.init_fingerprint = nil, nil
    old.population = old.population - 1
    record.failed, record.progress, record.run, record.init = nil, nil, nil, nil
  end
  local script = path and modules.script(path)
  record.script = script
  if script then
    script.population = script.population + 1
    behaviour.start(record)
  end
end

---The record of an entity that is in the world, made if Lua does not hold it yet.
---@param id integer
---@return Record
function behaviour.record_for(id)
  local record = state.by_id[id]
  if not record then
    local path
    record, path = entity.adopt(id)
    if time.may_be_frozen and host.is_frozen(id) then
      time.freeze(record, true)
    end
    behaviour.assign(record, path)
  end
  return record
end

---@type table<string, fun(subject: integer, detail: any)>
local CHANGES = {
  behaviour = function(id, path)
    local record = path and behaviour.record_for(id) or state.by_id[id]
    if record and not record.dead and (record.script and record.script.path) ~= path then
      behaviour.assign(record, path)
    end
  end,
  params = function(id, changed)
    local record = state.by_id[id]
    for key, value in next, record and changed or {} do
      record.params[key] = value[1]
    end
  end,
  departed = function(pool, count)
    local script = pools.scripts[pool] --[[@as Script]]
    script.population = script.population - count
  end,
  removed = function(slot, remains)
    local record = state.record_at[slot] --[[@as Record]]
    behaviour.die(record)
    if record.script then
      record.script.population = record.script.population - 1
    end
    entity.abandon(record, remains)
  end,
}

---Catches up with what the world has done by itself.
function behaviour.catch_up()
  while true do
    local kind, subject, detail = host.next_change()
    if not kind then
      return
    end
    CHANGES[kind](subject, detail)
  end
end

return behaviour
