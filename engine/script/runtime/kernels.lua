-- What kernels need of the runtime: its lists, the functions that they can stand for, and the
-- values that only Lua can look up. `kernel_compiler/vm.rs` is the other side.

local entity = require("runtime.entity")
local host = require("host")
local hot = require("runtime.hot")
local pools = require("runtime.pools")
local queries = require("runtime.api.queries")
local state = require("runtime.state")

local kernels = {}

local by_id, record_of = state.by_id, state.record_of

---With more entities, listing them may be too much work for a short call.
local MAX_LISTED = 4

---A probe's arguments. The first then has its answer.
local arguments = { false, false, false } ---@type any[]
---The tables whose fields can be read with no effect, and how to call the like functions.
local proxies, pure = {}, {} ---@type table<table, true>, table<function, function>

---A field that an entity's table lacks, as `entity.lua` would give it.
---@param record Record
---@param key any
---@return boolean is_known
---@return any
local function entity_field(record, key)
  if hot.OFFSETS[key] then
    return hot.peek(record.slot, hot.OFFSETS[key])
  elseif key == "age" then
    return record.slot ~= nil, record.slot and hot.age(record.slot)
  elseif key == "id" or key == "params" then
    return true, record[key]
  end
  for _, names in ipairs(entity.NAMES) do
    if names[key] then
      return false
    end
  end
  local script = record.script or record.last_script
  return not (script and script.callbacks and script.callbacks.methods[key])
end

---@param holder table
---@param key any
---@return any
local function read(holder, key)
  return holder[key]
end

---Each says whether it can tell, and then the answer.
---@type (fun(a: any, b: any, c: any): boolean, any)[]
local PROBES = {
  function(holder, key)
    if record_of[holder] and type(key) == "string" then
      return entity_field(record_of[holder], key)
    elseif proxies[holder] or not host.metatable_of(holder) then
      return pcall(read, holder, key)
    end
    return false
  end,
  function(list)
    return not host.metatable_of(list), rawlen(list)
  end,
  function(callee, first, second)
    return pure[callee](first, second)
  end,
  pools.share,
}

---@param kind integer
---@return boolean is_known
local function probe(kind)
  local is_known, answer = PROBES[kind](arguments[1], arguments[2], arguments[3])
  arguments[1] = answer
  return is_known
end

---Finding an entity that has no table yet would make one.
---@param name any
---@param extra any
---@return boolean, any
local function find(name, extra)
  if type(name) ~= "string" or extra ~= nil then
    return false
  end
  local id = host.find(name)
  local record = id and rawget(by_id, id)
  return not id or record ~= nil, record and record.entity
end

---@param list any[] Ids, which it replaces with their entities.
---@return boolean, any
local function entities_in(list)
  for index, id in ipairs(list) do
    local record = rawget(by_id, id)
    if not record then
      return false
    end
    list[index] = record.entity
  end
  return #list <= MAX_LISTED, list
end

---@param extra any
---@return boolean, any
local function players(extra)
  if extra ~= nil then
    return false
  end
  return entities_in(host.players())
end

---@param tag any
---@param extra any
---@return boolean, any
local function find_all(tag, extra)
  if
    type(tag) ~= "string"
    or extra ~= nil
    or host.count(tag) > MAX_LISTED
    or host.check_tag(tag)
  then
    return false
  end
  return entities_in(host.find_all(tag) --[[@as integer[] ]])
end

---@param tag string
---@return boolean, any
local function nearest(tag)
  local list = host.count(tag) <= MAX_LISTED and queries.few_with(tag)
  return list and true or false, list
end

---@param ask function
---@return function
local function button(ask)
  return function(name, seat)
    if type(name) ~= "string" or seat ~= nil and type(seat) ~= "number" then
      return false
    end
    return pcall(ask, name, seat)
  end
end

---@param api table
function kernels.install(api)
  setmetatable(by_id, { __index = host.find_in_pools })
  if not host.HAS_KERNELS then
    return
  end
  proxies[api.game], proxies[api.camera], proxies[api.scene] = true, true, true
  pure[api.find], pure[api.players], pure[api.find_all] = find, players, find_all
  for _, name in ipairs({ "held", "pressed", "released" }) do
    pure[api.input[name]] = button(api.input[name])
  end
  local builtins = { [assert] = "assert", [ipairs] = "ipairs", [type] = "type" }
  builtins[entity.methods.aim], builtins[entity.methods.despawn] = "aim", "despawn"
  for name, member in next, math do
    if type(member) == "function" then
      builtins[member] = "math." .. name
    end
  end
  for callee in next, pure do
    builtins[callee] = "pure"
  end
  pure[api.nearest], builtins[api.nearest] = nearest, "nearest"
  -- In the order of `Shared`.
  local shared = hot.lists()
  for _, list in ipairs({
    state,
    {},
    arguments,
    entity.METATABLE,
    entity.methods,
    pools.scripts,
    pools.fired,
  }) do
    shared[#shared + 1] = list
  end
  host.share_kernels(shared, probe, pools.make_table, builtins)
end

function kernels.begin_tick()
  if host.HAS_KERNELS then
    host.begin_kernels_tick()
    pools.begin_tick()
  end
end

return kernels
