-- Checks on what scripts pass to the engine.

local host = require("host")
local state = require("runtime.state")

local check = {}

---The largest finite f32.
check.MAX = 3.4028234663852886e38

---Raises an error. The report finds the script's line from the call stack.
---@param format string
---@param ... any
function check.fail(format, ...)
  error(string.format(format, ...), 0)
end

---A value as a message shows it.
---@param value any
---@return string
function check.show(value)
  local kind = type(value)
  if kind == "string" then
    return '"' .. string.sub(value, 1, 60) .. '"'
  elseif kind == "number" then
    return value ~= value and "NaN" or tostring(value)
  elseif kind == "nil" or kind == "boolean" then
    return tostring(value)
  end
  return state.record_of[value] and "an entity" or "a " .. kind
end

---@param value any
---@param kind type
---@param label string
function check.type(value, kind, label)
  if type(value) ~= kind then
    check.fail("%s must be a %s, not %s", label, kind, check.show(value))
  end
end

---@param value any
---@return boolean
function check.is_finite(value)
  return type(value) == "number" and math.abs(value) <= check.MAX
end

---@param value any
---@param label string
function check.finite(value, label)
  if not check.is_finite(value) then
    check.fail("%s must be a finite number (f32), not %s", label, check.show(value))
  end
end

---@param entity any
---@param label string
---@return Record
function check.entity(entity, label)
  local record = state.record_of[entity]
  if not record then
    check.fail("%s must be an entity, not %s", label, check.show(entity))
  end
  return record
end

---The record of a method's `self`.
---@param entity any
---@param method string
---@return Record
function check.self(entity, method)
  local record = state.record_of[entity]
  if not record then
    check.fail("`%s` is a method: call it with a colon, as in `self:%s(...)`", method, method)
  end
  return record
end

---Raises the error for a name that is not a key of any of the tables.
---@param what string
---@param name any
---@param ... table<string, any>
function check.unknown(what, name, ...)
  local valid = {}
  for _, names in ipairs({ ... }) do
    for key in next, names do
      valid[#valid + 1] = type(key) == "string" and key or nil
    end
  end
  error(host.unknown(what, type(name) == "string" and name or check.show(name), valid), 0)
end

---Refuses what would change the world while a file is loading, since loading happens again on each save.
---@param name string
---@return Record
function check.acting(name)
  local record = state.record_at[state.acting]
  if not record then
    check.fail("`%s` cannot be called while a file is loading; call it from `init` or `run`", name)
  end
  return record --[[@as Record]]
end

---A table that cannot be changed, and whose misspelt names are errors.
---@param name string
---@param members table
---@return table
function check.namespace(name, members)
  local function refuse(_, key)
    check.unknown("`" .. name .. "` field", key, members)
  end
  return table.freeze(setmetatable(members, table.freeze({ __index = refuse })))
end

return check
