-- The part of Lua's own library that scripts get. Nothing in it reaches a file, a process, a
-- socket or a clock, and nothing shows an address.

local guard = require("runtime.guard")
local host = require("host")
local state = require("runtime.state")

local record_of = state.record_of

local sandbox = {
  _VERSION = _VERSION,
  assert = assert,
  bit32 = bit32,
  buffer = buffer,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  math = math,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  rawset = rawset,
  select = select,
  setmetatable = setmetatable,
  string = string,
  table = table,
  tonumber = tonumber,
  type = type,
  typeof = typeof,
  unpack = unpack,
  utf8 = utf8,
}

---Catching an error takes as long as this many steps.
local WORK_PER_ERROR = 2000

---@param ok boolean
---@param ... any
---@return boolean, any ...
local function charge_if_failed(ok, ...)
  if not ok then
    host.charge(WORK_PER_ERROR)
    table.remove(guard.doubts)
    -- The error may have left a pattern match, whose steps weigh more until a script is next entered.
    host.watch(state.script.index, state.script.population)
  end
  return ok, ...
end

---@param catcher function
---@return function
local function charging(catcher)
  return function(...)
    return charge_if_failed(catcher(...))
  end
end

sandbox.pcall, sandbox.xpcall = charging(pcall), charging(xpcall)
sandbox.coroutine = table.clone(coroutine)
sandbox.coroutine.resume = charging(coroutine.resume)
table.freeze(sandbox.coroutine)

local HAS_ADDRESS =
  { table = true, ["function"] = true, thread = true, buffer = true, userdata = true }

local serials, last_serial = setmetatable({}, { __mode = "k" }), 0

---Numbers a table or function in place of showing its address.
---@param value any
---@return string
function sandbox.tostring(value)
  local kind, text = type(value), tostring(value)
  if not HAS_ADDRESS[kind] or string.sub(text, -18, -17) ~= "0x" then
    return text
  elseif not serials[value] then
    last_serial = last_serial + 1
    serials[value] = last_serial
  end
  return kind .. ": " .. serials[value]
end

local format = string.format

---`%*` shows any value, and is what an interpolated string compiles to.
---@param template string
---@param ... any
---@return string
local function format_without_addresses(template, ...)
  for index = 1, select("#", ...) do
    if HAS_ADDRESS[type((select(index, ...)))] and string.find(template, "%*", 1, true) then
      local values = table.pack(...)
      for at = index, values.n do
        if HAS_ADDRESS[type(values[at])] then
          values[at] = sandbox.tostring(values[at])
        end
      end
      return format(template, table.unpack(values, 1, values.n))
    end
  end
  return format(template, ...)
end

-- In the library's own table, which is also where strings find their methods.
rawset(string, "format", format_without_addresses)

local atan, atan2 = math.atan, math.atan2

---With `x` it is `atan2`, as in Lua 5.3.
---@param y number
---@param x number?
---@return number
local function atan_of_either(y, x)
  return x == nil and atan(y) or atan2(y, x --[[@as number]])
end

rawset(math, "atan", atan_of_either)

local function warn_of_order()
  local message =
    "tables and functions as keys come in another order on each run, which breaks replays"
  guard.warn(message .. "; use a list, or key by `entity.id`")
end

---@param list table
---@param key any
---@return any, any
function sandbox.next(list, key)
  local found, value = next(list, key)
  if HAS_ADDRESS[type(found)] and key ~= nil then
    warn_of_order()
  end
  return found, value
end

local RANKS = { number = 1, string = 2, boolean = 3 }

---@param a any
---@param b any
---@return boolean
local function comes_before(a, b)
  local rank_a, rank_b = RANKS[type(a)] or 4, RANKS[type(b)] or 4
  if rank_a ~= rank_b then
    return rank_a < rank_b
  elseif rank_a == 4 then
    return record_of[a].id < record_of[b].id
  end
  return rank_a == 3 and b and not a or rank_a < 3 and a < b
end

local has_object_keys = host.has_object_keys
  or function(list)
    for key in next, list do
      if HAS_ADDRESS[type(key)] then
        return true
      end
    end
  end

---A table with entities among its keys is visited in sorted order, since its own follows their addresses.
---@param list table
---@return function, table|false, nil
function sandbox.pairs(list)
  if type(list) ~= "table" then
    error("`pairs` takes a table, not " .. (list == nil and "nil" or "a " .. type(list)), 0)
  end
  if not has_object_keys(list) then
    return next, list, nil
  end
  for key in next, list do
    if HAS_ADDRESS[type(key)] and not record_of[key] then
      warn_of_order()
      return next, list, nil
    end
  end
  local keys, index = {}, 0
  for key in next, list do
    keys[#keys + 1] = key
  end
  table.sort(keys, comes_before)
  local function step()
    repeat
      index = index + 1
    until keys[index] == nil or rawget(list, keys[index]) ~= nil
    local key = keys[index]
    if key ~= nil then
      return key, rawget(list, key)
    end
  end
  -- Given a table, Luau would walk that by itself and never call `step`.
  return step, false, nil
end

---@param ... any
function sandbox.print(...)
  local parts = table.pack(...)
  for index = 1, parts.n do
    local value = parts[index]
    local is_plain = type(value) == "table" and getmetatable(value) == nil
    parts[index] = is_plain and host.show(value) or sandbox.tostring(value)
  end
  host.print(table.concat(parts, "\t"))
end

return sandbox
