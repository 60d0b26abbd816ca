-- Copies of what tables and functions hold, for telling later what has changed. A function holds
-- its upvalues, by their names.

local host = require("host")
local order = require("runtime.order")
local state = require("runtime.state")

local get_upvalue, origin_of = host.get_upvalue, host.origin_of

---@alias Object table|function
---@alias Fields table<any, any>

local snapshot = {
  ---The engine's own tables, which no snapshot looks into.
  ---@type table<table, true>
  opaque = setmetatable({}, host.WEAK_KEYS),
}

local RUNTIME = origin_of(function() end)

---Whether a value is a table or a function of the game's own. An entity is the world's.
---@param value any
---@return boolean
function snapshot.is_object(value)
  if type(value) == "table" then
    return not state.record_of[value] and not snapshot.opaque[value]
  end
  return type(value) == "function" and not rawequal(origin_of(value) or RUNTIME, RUNTIME)
end

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  return rawequal(a, b) or type(a) == "number" and type(b) == "number" and a ~= a and b ~= b
end
snapshot.same = same

---@param subject function
---@param name string
---@return integer? index
---@return any value
function snapshot.find_upvalue(subject, name)
  for index = 1, math.huge do
    local value, found = get_upvalue(subject, index)
    if found == name or not found then
      return found and index, value
    end
  end
end

---@param object Object
---@param key any
---@return any
function snapshot.get(object, key)
  if type(object) == "table" then
    return rawget(object, key)
  end
  return (select(2, snapshot.find_upvalue(object, key)))
end

---@param object Object
---@param key any
---@param value any
function snapshot.set(object, key, value)
  if type(object) == "function" then
    host.set_upvalue(object, snapshot.find_upvalue(object, key) or 0, value)
  elseif not table.isfrozen(object) then
    order.rawset(object, key, value)
  end
end

---What an object holds, and how many fields that is. Past `most` fields it gives up, with nil.
---@param object Object
---@param most number?
---@return Fields?, integer
function snapshot.of(object, most)
  local fields, count = {}, 0
  if type(object) == "function" then
    while true do
      local value, name = get_upvalue(object, count + 1)
      if not name then
        return fields, count
      end
      fields[name], count = value, count + 1
    end
  end
  most = most or math.huge
  if
    rawlen(object --[[@as table]]) > most
  then
    return nil, 0
  end
  order.inherit(fields, object --[[@as table]])
  for key, value in
    pairs(object --[[@as table]])
  do
    fields[key], count = value, count + 1
    if count > most then
      return nil, count
    end
  end
  return fields, count
end

---Whether an object still holds these fields and no others.
---@param object Object
---@param fields Fields
---@return boolean
function snapshot.matches(object, fields)
  if type(object) == "function" then
    for index = 1, math.huge do
      local value, name = get_upvalue(object, index)
      if not name or not same(fields[name], value) then
        return not name
      end
    end
  end
  local count = 0
  for key, value in next, object do
    if not same(fields[key], value) then
      return false
    end
    count = count + 1
  end
  for _ in next, fields do
    count = count - 1
  end
  return count == 0
end

---Goes through all that some objects lead to, nearest first, until `budget` fields have been copied.
---@param queue Object[]
---@param budget integer
---@param is_wanted fun(object: Object): any
---@param keep fun(object: Object, fields: Fields)
---@return integer left What is left of the budget.
function snapshot.take(queue, budget, is_wanted, keep)
  local seen = {}
  for _, object in ipairs(queue) do
    if budget > 0 and not seen[object] and snapshot.is_object(object) and is_wanted(object) then
      seen[object] = true
      local fields, count = snapshot.of(object, budget)
      -- One table that is too large must not use up the share of those behind it.
      budget = budget - 1 - (fields and count or math.floor(count / 4))
      if fields then
        keep(object, fields)
        for _, value in pairs(fields) do
          local kind = type(value)
          queue[#queue + 1] = (kind == "table" or kind == "function") and value or nil
        end
      end
      queue[#queue + 1] = origin_of(object) or host.metatable_of(object)
    end
  end
  return budget
end

return snapshot
