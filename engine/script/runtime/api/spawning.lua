-- Making entities and missiles.
--
-- A shot is checked here, so that a mistake has a line, and then queued in a buffer that the host
-- empties the next time that it is called.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local components = require("runtime.components")
local entity = require("runtime.entity")
local guard = require("runtime.guard")
local host = require("host")
local hot = require("runtime.hot")
local modules = require("runtime.modules")
local phases = require("runtime.phases")
local order = require("runtime.order")
local pools = require("runtime.pools")
local prefabs = require("runtime.prefabs")
local state = require("runtime.state")

local readf64, writef64 = buffer.readf64, buffer.writef64

---An option of `fire` that is a number or a flag.
---@class ShotOption
---@field code integer
---@field min number?
---@field max number?

local Entity, phase_of = entity.methods, phases.current_for

local MAX_PER_TICK = 200000
---Making an entity allocates, which is fair work for as long as the limit above holds.
local WORK_REFUND = -500
local SPAWN_OPTIONS = { x = true, y = true, vx = true, vy = true, name = true, params = true }
local SHOT_OPTIONS = host.shot_options() ---@type table<string, ShotOption>
local COUNT, STACK = SHOT_OPTIONS.count.code, SHOT_OPTIONS.stack.code
local NO_OPTIONS = {}
local MAX_PLAIN_PARAMS, MAX_PLAIN_BYTES = 32, 200

-- The queue's layout is described in `shots.rs`.
local NEXT_ID, ROOM, END = host.QUEUE.next_id, host.QUEUE.room, host.QUEUE.end_at
local LONGEST_SHOT = 8 * 64
local queue = buffer.create(64 * 1024)
local FULL = buffer.len(queue) - LONGEST_SHOT
host.share_queue(queue)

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

---Makes the table for an entity that the running script has made, and runs its `init`.
---@param id integer
---@param acting Record
---@param params table?
---@param was_fired boolean?
---@return Record
local function welcome(id, acting, params, was_fired)
  local record, path = entity.adopt(id)
  record.origin, record.was_fired = state.scope or acting.origin, was_fired
  if params then
    order.inherit(record.params, params)
    for key, value in pairs(params) do
      record.params[key] = value
    end
  end
  state.script.adopted = (state.script.adopted or 0) + 1
  host.charge(WORK_REFUND)
  behaviour.assign(record, path)
  return record
end

---@param value any
---@return boolean
local function is_plain_text(value)
  return type(value) == "string" and #value <= MAX_PLAIN_BYTES and utf8.len(value) ~= nil
end

---Whether the world's copy of some `params` is as good as Lua's.
---@param params table
---@return boolean
local function are_plain(params)
  local count = 0
  for key, value in next, params do
    local kind = type(value)
    count = count + 1
    if
      count > MAX_PLAIN_PARAMS
      or not is_plain_text(key)
      or not (kind == "boolean" or kind == "number" and value - value == 0 or is_plain_text(value))
    then
      return false
    end
  end
  return not order.marks[params]
end

---@param id integer
---@param origin Scope?
---@param params table?
---@param was_fired boolean?
local function start_with_table(id, origin, params, was_fired)
  local record, path = entity.adopt(id)
  record.origin, record.was_fired = origin, was_fired
  for key, value in next, params or NO_OPTIONS do
    record.params[key] = value
  end
  if path then
    local index = modules.script(path).index
    local work, steps = host.mark(index)
    behaviour.assign(record, path)
    host.forgive(index, work, steps)
  end
end

---Starts the scripts of missiles that have just been fired, in a pool or else one by one. It runs as
---the engine, and a start that does little is not counted, so the work is the same either way.
---@param first integer
---@param count integer
---@param origin Scope?
---@param others table? The options that are not numbers or flags.
local function welcome_shots(first, count, origin, others)
  local path, params = host.script_of_new(first), others and others.params
  local has_only_params = not others or next(others, (next(others))) == nil and params ~= nil
  local id, stop, streak = first, first + count, 1
  hot.has_missile_scripts = hot.has_missile_scripts or path ~= nil
  while id < stop do
    local taken = has_only_params and pools.take(modules.scripts[path], id, stop - id, origin, true)
    -- The longer that `init` keeps needing Luau, the more are started there before the next try.
    streak = taken == 0 and 2 * streak or 2
    id = id + (taken or 0)
    for _ = 1, math.min(taken and streak / 2 or count, stop - id) do
      if not state.by_id[id] then
        start_with_table(id, origin, params, true)
      end
      id = id + 1
    end
  end
end

---The same for an entity that `spawn` need not return.
---@param script Script
---@param id integer
---@param origin Scope?
---@param params table?
local function welcome_unseen(script, id, origin, params)
  if pools.take(script, id, 1, origin) ~= 1 then
    start_with_table(id, origin, params)
  end
end

---Creates an entity from a prefab, runs its `init` and returns it. It starts to move on this tick,
---or on the next if a handler spawned it.
---@param prefab string
---@param options? SpawnOptions
---@return Entity
function api.spawn(prefab, options)
  local acting, info = check.acting("spawn"), prefabs.by_name[prefab] or prefabs.refuse(prefab)
  options = options or NO_OPTIONS
  check.type(options, "table", "the options of `spawn`")
  local may_pool = pools.take_spawned and info.has_behaviour and host.HAS_RAW_ACCESS
  for key in pairs(options) do
    if not SPAWN_OPTIONS[key] and not components.INFO[key] then
      check.unknown("`spawn` option", key, SPAWN_OPTIONS, components.INFO)
    end
    may_pool = may_pool and key ~= "name" and SPAWN_OPTIONS[key]
  end
  admit(1)
  state.players = false
  local call_site = 0
  if state.tracing then
    call_site = host.call_site()
    call_site = call_site == 0 and state.task and state.task.call_site or call_site
  end
  local id = host.spawn(info.index, options, phase_of(acting), call_site)
  local params = rawget(options, "params")
  if may_pool and host.is_statement() then
    local script = modules.scripts[host.script_of_new(id)]
    if pools.suit(script) and (not params or are_plain(params)) then
      return guard.as_engine(welcome_unseen, script, id, state.scope or acting.origin, params)
    end
  end
  return welcome(id, acting, params).entity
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

---Fires a missile prefab from the entity's position. The missile is on the entity's team, and the
---entity is its owner. A missile that fires another passes on its own team and owner.
---@param prefab string
---@param options? FireOptions
---@return integer id The missile's id. If several are fired, their ids count up from this one.
function Entity:fire(prefab, options)
  local x, y, firer = hot.locate(self, "fire")
  local acting, task = state.record_at[state.acting] or check.acting("fire"), state.task
  local info = prefabs.by_name[prefab] or prefabs.refuse(prefab)
  if not info.is_missile then
    check.fail("prefab `%s` cannot be fired, because it has no `missile`; use `spawn`", prefab)
  elseif options ~= nil and type(options) ~= "table" then
    check.type(options, "table", "the options of `fire`")
  elseif not firer then
    return 0
  end
  local call_site = 0
  if state.tracing then
    call_site = host.call_site()
    call_site = call_site == 0 and state.task and state.task.call_site or call_site
  end
  if readf64(queue, END) > FULL then
    host.flush()
  end
  local start = readf64(queue, END)
  local finish, count, others = queue_options(start + host.QUEUE.options, options or NO_OPTIONS)
  admit(count)
  writef64(queue, start + host.QUEUE.next, finish)
  writef64(queue, start + host.QUEUE.prefab, info.index)
  writef64(queue, start + host.QUEUE.firer, firer)
  writef64(queue, start + host.QUEUE.phase, task and task.phase or phase_of(acting))
  writef64(queue, start + host.QUEUE.call_site, call_site)
  writef64(queue, start + host.QUEUE.x, x)
  writef64(queue, start + host.QUEUE.y, y)
  local first = readf64(queue, NEXT_ID)
  writef64(queue, NEXT_ID, first + count)
  writef64(queue, ROOM, readf64(queue, ROOM) - count)
  writef64(queue, END, finish)
  if others then
    host.override_shots(info.index, first, count, others)
  end
  local params = others and others.params
  if params and not are_plain(params) then
    for id = first, first + count - 1 do
      if not state.by_id[id] then
        welcome(id, acting, params, true)
      end
    end
  elseif count > 0 and (info.has_behaviour or params or others and others.behaviour) then
    guard.as_engine(welcome_shots, first, count, state.scope or acting.origin, others)
  end
  return first
end

---Removes the monsters' missiles, or those of the `team` in `options`, and returns how many.
---@param options? ClearOptions
---@return integer count
function api.clear_missiles(options)
  local acting = check.acting("clear_missiles")
  local count, slots =
    host.clear_missiles(options or {}, state.scope and state.scope.phase or acting.phase)
  behaviour.die_all(slots)
  return count
end
