-- The part of Lua's own library that scripts get. Nothing in it reaches a file, a process, a
-- socket or a clock, and nothing shows an address.

local guard = require("runtime.guard")
local host = require("host")
local order = require("runtime.order")
local state = require("runtime.state")

local sandbox = {
  _VERSION = _VERSION,
  assert = assert,
  bit32 = bit32,
  buffer = buffer,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  math = math,
  next = order.next,
  pairs = order.pairs,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  rawset = order.rawset,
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

---@param script Script
---@param ok boolean
---@param ... any
---@return boolean, any ...
local function charge_if_failed(script, ok, ...)
  if not ok then
    -- The error may have left the engine's own work, or a pattern match, whose steps weigh more.
    guard.enter(script)
    host.charge(WORK_PER_ERROR)
    table.remove(guard.doubts)
  end
  return ok, ...
end

---@param catcher function
---@return function
local function charging(catcher)
  return function(...)
    return charge_if_failed(state.script, catcher(...))
  end
end

sandbox.pcall, sandbox.xpcall = charging(pcall), charging(xpcall)
sandbox.coroutine = table.clone(coroutine)
sandbox.coroutine.resume = charging(coroutine.resume)
table.freeze(sandbox.coroutine)

local HAS_ADDRESS = order.IS_OBJECT

local serials, last_serial = setmetatable({}, host.WEAK_KEYS), 0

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

local INTEGER_LIMIT = 2 ^ 63

---C leaves it to the processor what whole number NaN or a huge number is, and NaN's sign. This gives
---x86-64's whole numbers, and no sign.
---@param value number
---@param conversion string
---@return number
local function portable(value, conversion)
  local is_unsigned = string.find("ouxX", conversion, 1, true)
  if not is_unsigned and conversion ~= "d" and conversion ~= "i" then
    return value ~= value and math.abs(value) or value
  elseif is_unsigned and value >= INTEGER_LIMIT then
    return value < 2 * INTEGER_LIMIT and value or 0
  end
  return math.abs(value) < INTEGER_LIMIT and value or -INTEGER_LIMIT
end

-- A message that names one of these gives only its field.
local replacements = {}

---`%*` shows any value, and is what an interpolated string compiles to.
---@param template string
---@param ... any
---@return string
function replacements.format(template, ...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    local kind = type(value)
    local is_odd = kind == "number" and not (value < INTEGER_LIMIT and value > -INTEGER_LIMIT)
    if is_odd or HAS_ADDRESS[kind] then
      local values, at = table.pack(...), 0
      for conversion in string.gmatch(template, "%%[-+ #%d.]*(.)") do
        if conversion ~= "%" then
          at = at + 1
          value = values[at]
          if conversion == "*" and HAS_ADDRESS[type(value)] then
            values[at] = sandbox.tostring(value)
          elseif type(value) == "number" then
            values[at] = portable(value, conversion)
          end
        end
      end
      return format(template, table.unpack(values, 1, values.n))
    end
  end
  return format(template, ...)
end

-- In the library's own table, which is also where strings find their methods.
rawset(string, "format", replacements.format)

local atan, atan2 = math.atan, math.atan2

---With `x` it is `atan2`, as in Lua 5.3.
---@param y number
---@param x number?
---@return number
function replacements.atan(y, x)
  return x == nil and atan(y) or atan2(y, x --[[@as number]])
end

rawset(math, "atan", replacements.atan)

local foreach = rawget(table, "foreach")

---@param list table
---@param visit function
---@return any
function replacements.foreach(list, visit)
  if not order.marks[list] or type(visit) ~= "function" then
    return foreach(list, visit)
  end
  for key, value in pairs(list) do
    local result = visit(key, value)
    if result ~= nil then
      return result
    end
  end
end

rawset(table, "clone", host.marking_clone(order.marks, table.clone))
rawset(table, "foreach", replacements.foreach)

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
