-- Entities that no script holds, and whose `init` and `update` are kernels. The host keeps their
-- fields, and `state.by_id` makes one's table when something asks for it, just as it would have been.

local entity = require("runtime.entity")
local host = require("host")
local hot = require("runtime.hot")
local phases = require("runtime.phases")
local state = require("runtime.state")

local MAX_POOLS, MAX_DEFAULTS = 128, 24
---Origins and shared fields are let go on these ticks, which include those on which weak tables are emptied.
local TICKS_PER_RELEASE = 100
local RESERVED = { x = true, y = true, vx = true, vy = true, age = true, id = true, params = true }

local defaults = table.create(2 * MAX_DEFAULTS + 1, false) ---@type any[]

local pools = {
  ---By pool.
  ---@type (Script|false)[]
  scripts = table.create(MAX_POOLS, false),
  ---False from a scene's first query by place, which could find what `spawn` has made.
  take_spawned = true,
  ---What the host reads of the entities that are entering one.
  ---@type any[]
  fired = { false, defaults },
}

local are_open = host.HAS_KERNELS
---By pool, whether its entities have run an `init`.
local has_init = {} ---@type boolean[]
local has_spawned = {} ---@type table<Script, true> Those whose pools may hold what `spawn` has made.
-- The scopes that pooled entities were made in, which the host knows by number.
local origins, numbers = {}, {} ---@type table<integer, Scope>, table<Scope, integer>
local last_number = 0
local sharing = {} ---@type table<Script, true>

---@param origin Scope?
---@return integer
local function number_of(origin)
  if origin and not numbers[origin] then
    last_number = last_number + 1
    origins[last_number], numbers[origin] = origin, last_number
  end
  return origin and numbers[origin] or 0
end

---Lists a script's `defaults` in the order that they would be given in. False if they need a table.
---@param given table?
---@return boolean
local function list_defaults(given)
  local count = 0
  if given then
    for key, value in pairs(given) do
      if count == 2 * MAX_DEFAULTS or type(key) ~= "string" or RESERVED[key] then
        return false
      end
      defaults[count + 1], defaults[count + 2], count = key, value, count + 2
    end
  end
  defaults[count + 1] = nil
  return true
end

---Keeps what a field of a script's pooled entities holds. False if it already keeps something else.
---@param script Script
---@param key string
---@param object table|function
---@return boolean
function pools.share(script, key, object)
  script.shared[key], sharing[script] = script.shared[key] or object, true
  return rawequal(script.shared[key], object)
end

---Whether a script has no callback that needs a table. It is the same with no kernels.
---@param script Script?
---@return Behaviour|false|nil callbacks
function pools.suit(script)
  local callbacks = script and not script.stopped and script.callbacks
  return callbacks
    and callbacks.update ~= nil
    and not (callbacks.run or callbacks.phases or callbacks.real_time)
    and not (callbacks.on_event or callbacks.on_animation_end)
    and callbacks
end

---Starts entities that have just been made with no tables, up to the first whose `init` needs
---Luau. Call it as the engine.
---@param script Script?
---@param first integer
---@param count integer
---@param origin Scope?
---@param were_fired boolean?
---@return integer? taken Nil if none of them can do without.
function pools.take(script, first, count, origin, were_fired)
  local callbacks = are_open and pools.suit(script)
  if not (script and callbacks and list_defaults(callbacks.defaults)) then
    return nil
  end
  local inits = callbacks.init ~= nil
  if inits then
    origin = phases.nearest_living(origin)
  end
  pools.fired[1] = script
  local pool, taken = host.enter_pool(inits, script.listens, first, count, number_of(origin))
  if pool and taken > 0 then
    pools.scripts[pool], has_init[pool] = script, inits
    script.population = script.population + taken
    has_spawned[script] = has_spawned[script] or not were_fired or nil
    hot.note_pooled(first + taken)
  end
  return pool and taken
end

---Does what `behaviour.assign` would have done when the entity was made, and all that came after.
---@param id integer
---@param pool integer
---@return Record
function pools.make_table(id, pool)
  local script = pools.scripts[pool] --[[@as Script]]
  local record = entity.adopt(id, script)
  local origin, params, fields, unrounded, is_dead, was_fired = host.leave_pool(id, record.slot)
  record.script, record.params, record.origin, record.was_fired =
    script, params, origins[origin], was_fired or nil
  if has_init[pool] then
    record.init = { record = record, parent = record.origin, phase = record.phase, running = 0 }
  end
  hot.join_late(record, function(self)
    for at = 1, #fields, 2 do
      local key = fields[at]
      rawset(self, key, RESERVED[key] and record[key] or fields[at + 1])
    end
  end, unrounded)
  phases.listen(record)
  if is_dead then
    record.dead = true
    hot.set_update(record, nil)
  end
  return record
end

---Gives tables to the pooled entities of one script, or of all. Call it as the engine.
---@param script Script?
function pools.empty(script)
  for pool, its_script in ipairs(pools.scripts) do
    if its_script and (its_script == script or not script) then
      for _, id in ipairs(host.pooled_ids(pool)) do
        local _ = state.by_id[id]
      end
    end
  end
end

---Gives tables to all that `spawn` has made. Call it as the engine, and not among the `update`s.
function pools.empty_spawned()
  for _, script in ipairs(pools.scripts) do
    if script and has_spawned[script] then
      has_spawned[script] = nil
      pools.empty(script)
    end
  end
end

---The order of this tick's turns is simple to mend only if no pool is left.
local function close_for_this_tick()
  are_open, has_spawned = false, {}
  pools.empty()
  hot.merge_pooled()
end

---A query by place follows each entity that it could find, so from a scene's first for a tag on,
---every missile that has the tag has a table. Call it as the engine.
---@param tag string
function pools.close_to(tag)
  if host.HAS_KERNELS and host.close_pools_to(tag) then
    close_for_this_tick()
  end
end

---The same for all that `spawn` makes, from a scene's first query by place on.
function pools.close_to_spawned()
  pools.take_spawned, hot.has_left_pools = false, true
  if next(has_spawned) then
    close_for_this_tick()
  end
end

function pools.begin_tick()
  are_open = true
  if state.tick % TICKS_PER_RELEASE ~= 0 then
    return
  end
  for script in next, sharing do
    if not host.has_pool(script.index) then
      script.shared, sharing[script] = {}, nil
    end
  end
  if next(origins) then
    local old = origins
    origins, numbers, pools.fired[1] = {}, {}, false
    for _, number in ipairs(host.pooled_origins()) do
      if number ~= 0 then
        origins[number], numbers[old[number]] = old[number], number
      end
    end
  end
end

return pools
