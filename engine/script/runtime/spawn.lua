-- `spawn` and `self:fire`.
--
-- A shot is checked here, so that a mistake has a line, and then queued in a buffer that the host
-- empties the next time that it is called.

local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local components = require("runtime.components")
local entity = require("runtime.entity")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")

local readf64, writef64 = buffer.readf64, buffer.writef64

---@class PrefabInfo
---@field index integer
---@field is_missile boolean
---@field has_behaviour boolean

---An option of `fire` that is a number or a flag.
---@class ShotOption
---@field code integer
---@field min number?
---@field max number?

local spawn = {}

local MAX_PER_TICK = 200000
---Making an entity allocates, which is fair work for as long as the limit above holds.
local WORK_REFUND = -500
local SPAWN_OPTIONS = { x = true, y = true, vx = true, vy = true, name = true, params = true }
local SHOT_OPTIONS = host.shot_options() ---@type table<string, ShotOption>
local COUNT, STACK = SHOT_OPTIONS.count.code, SHOT_OPTIONS.stack.code
local NO_OPTIONS = {}

-- The queue's layout is described in `shots.rs`.
local NEXT_ID, ROOM, END, LONGEST_SHOT = 0, 8, 16, 8 * 64
local queue = buffer.create(64 * 1024)
local FULL = buffer.len(queue) - LONGEST_SHOT
host.share_queue(queue)

local prefabs = {} ---@type table<string, PrefabInfo>

function spawn.learn_prefabs()
  prefabs = host.prefabs()
end

---@param name any
---@return PrefabInfo
function spawn.prefab(name)
  return prefabs[name] or check.unknown("prefab", name, prefabs)
end

---Counts new entities against the running script's limit and the world's.
---@param count integer
local function admit(count)
  local script = state.script
  if script.spawned_on ~= state.tick then
    script.spawned_on, script.spawned = state.tick, 0
  end
  script.spawned = script.spawned + count
  if script.spawned > MAX_PER_TICK or count > readf64(queue, ROOM) then
    host.refuse_spawn(script.path, script.spawned > MAX_PER_TICK and MAX_PER_TICK or nil)
  end
end

---The phase that what is made now counts toward.
---@param acting Record
---@return integer
local function phase_of(acting)
  local scope = state.scope
  if scope and not rawequal(scope, acting.init) then
    return scope.phase
  end
  return acting.run and acting.run.phase or acting.phase
end
spawn.phase_of = phase_of

---Makes the table for an entity that the running script has made, and runs its `init`.
---@param id integer
---@param acting Record
---@param params table?
---@param was_fired boolean?
---@return Record
local function welcome(id, acting, params, was_fired)
  local record, path = entity.adopt(id)
  record.origin, record.was_fired = state.scope or acting.origin, was_fired
  for key, value in next, params or NO_OPTIONS do
    record.params[key] = value
  end
  state.script.adopted = (state.script.adopted or 0) + 1
  host.charge(WORK_REFUND)
  behaviour.assign(record, path)
  return record
end

---@param name string
---@param options SpawnOptions?
---@return Entity
function spawn.spawn(name, options)
  local acting, prefab = check.acting("spawn"), spawn.prefab(name)
  options = options or NO_OPTIONS
  check.type(options, "table", "the options of `spawn`")
  for key in next, options do
    if not SPAWN_OPTIONS[key] and not components.INFO[key] then
      check.unknown("`spawn` option", key, SPAWN_OPTIONS, components.INFO)
    end
  end
  admit(1)
  state.players = false
  local call_site = state.tracing and host.call_site() or 0
  local id = host.spawn(prefab.index, options, phase_of(acting), call_site)
  return welcome(id, acting, rawget(options, "params")).entity
end

---Queues a shot's numbers and flags. Returns where they end, how many missiles they make, and any other options.
---@param at integer
---@param options table
---@return integer, integer, table?
local function queue_options(at, options)
  local missiles, others = 1, nil
  for key, value in next, options do
    local option = SHOT_OPTIONS[key]
    if option then
      local min = option.min
      if not (min and type(value) == "number" and value >= min and value <= option.max) then
        value = host.shot_option(key, value)
      end
      if option.code == COUNT or option.code == STACK then
        missiles = missiles * math.round(value)
      end
      writef64(queue, at, option.code)
      writef64(queue, at + 8, value)
      at = at + 16
    elseif key == "params" or components.INFO[key] and key ~= "missile" then
      others = others or {}
      others[key] = value
    else
      check.unknown("`fire` option", key, SHOT_OPTIONS, { params = true })
    end
  end
  return at, missiles, others
end

---@param self Entity
---@param name string
---@param options FireOptions?
---@return integer
function spawn.fire(self, name, options)
  local x, y, firer = hot.locate(self, "fire")
  local acting, task = state.record_at[state.acting] or check.acting("fire"), state.task
  local prefab = prefabs[name] or spawn.prefab(name)
  if not prefab.is_missile then
    check.fail("prefab `%s` cannot be fired, because it has no `missile`; use `spawn`", name)
  elseif options ~= nil and type(options) ~= "table" then
    check.type(options, "table", "the options of `fire`")
  elseif not firer then
    return 0
  end
  local call_site = state.tracing and host.call_site() or 0
  if readf64(queue, END) > FULL then
    host.flush()
  end
  local start = readf64(queue, END)
  local finish, count, others = queue_options(start + 56, options or NO_OPTIONS)
  admit(count)
  writef64(queue, start, finish)
  writef64(queue, start + 8, prefab.index)
  writef64(queue, start + 16, firer)
  writef64(queue, start + 24, task and task.phase or phase_of(acting))
  writef64(queue, start + 32, call_site)
  writef64(queue, start + 40, x)
  writef64(queue, start + 48, y)
  local first = readf64(queue, NEXT_ID)
  writef64(queue, NEXT_ID, first + count)
  writef64(queue, ROOM, readf64(queue, ROOM) - count)
  writef64(queue, END, finish)
  if others then
    host.override_shots(prefab.index, first, count, others)
  end
  if prefab.has_behaviour or others and (others.params or others.behaviour) then
    for id = first, first + count - 1 do
      if not state.by_id[id] then
        welcome(id, acting, others and others.params, true)
      end
    end
  end
  return first
end

return spawn
