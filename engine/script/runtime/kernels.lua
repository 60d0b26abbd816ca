-- What kernels need of the runtime: its lists, the functions that they can stand for, and the
-- values that only Lua can look up. `kernel_compiler/vm.rs` is the other side.

local entity = require("runtime.entity")
local host = require("host")
local hot = require("runtime.hot")
local pools = require("runtime.pools")
local state = require("runtime.state")

local kernels = {}

local by_id, record_of = state.by_id, state.record_of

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
  -- Looking a field up for the first time takes work, which must not depend on who is first.
  for _, name in ipairs({ "game", "camera" }) do
    for _, field in ipairs(host.fields_of(name)) do
      local _ = api[name][field]
    end
  end
  setmetatable(by_id, { __index = host.find_in_pools })
  if not host.HAS_KERNELS then
    return
  end
  proxies[api.game], proxies[api.camera], proxies[api.scene] = true, true, true
  pure[api.find] = find
  for _, name in ipairs({ "held", "pressed", "released" }) do
    pure[api.input[name]] = button(api.input[name])
  end
  local builtins =
    { [assert] = "assert", [ipairs] = "ipairs", [type] = "type", [entity.methods.aim] = "aim" }
  for name, member in next, math do
    if type(member) == "function" then
      builtins[member] = "math." .. name
    end
  end
  for callee in next, pure do
    builtins[callee] = "pure"
  end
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
    pools.release_origins()
  end
end

return kernels
