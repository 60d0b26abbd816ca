-- `self.health.current` and the like: tables that read and write the world through the host.

local check = require("runtime.check")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")
local time = require("runtime.time")

---@class ComponentInfo
---@field name string
---@field bit integer Its place in `Record.remains`.
---@field is_bare boolean It is one value, like `score`.
---@field is_reserved boolean Assigning to its name sets it, and is not the script's own state.

local components = {
  ---@type table<string, ComponentInfo>
  INFO = host.components(),
}

---Components that the hot fields are part of, or that follow them.
local MOVES = { transform = true, velocity = true, missile = true, parent = true }

---By component and field.
local numbers = host.field_numbers() ---@type table<string, table<string, integer>>

---@param name string
---@param field any
---@return integer
local function number_of(name, field)
  -- The host raises the error for a field that there is not.
  return numbers[name][field] or host.field_number(name, field)
end

---Calls the host with the entity's hot fields up to date in the world, and the other way after.
---@param record Record
---@param name string
---@param action function It is given the entity's id, and then the rest.
---@param ... any
---@return any
local function in_step(record, name, action, ...)
  if not MOVES[name] then
    return action(record.id, ...)
  end
  local is_open = hot.is_open(record.slot)
  if is_open then
    local _, message = hot.store(record.slot)
    if message then
      error(message, 0)
    end
  end
  host.pull_hot(record.id)
  local result = action(record.id, ...)
  host.push_hot(record.id)
  if is_open then
    hot.load(record.slot)
  end
  return result
end

---A missile's fields, with its `angle` as the direction that the world keeps.
---@param record Record
---@param fields table
---@return table
local function with_direction(record, fields)
  local angle = rawget(fields, "angle")
  check.finite(angle, "`missile.angle`")
  local given = table.clone(fields)
  given.angle, given.dir_x, given.dir_y = nil, math.cos(angle), math.sin(angle)
  record.direction = nil
  return given
end

---Sets some of a component's fields, adding it if need be. Nil removes it.
---@param record Record
---@param name string
---@param value any
function components.set(record, name, value)
  if name == "missile" and type(value) == "table" and rawget(value, "angle") ~= nil then
    value = with_direction(record, value)
  end
  if not record.remains then
    in_step(record, name, host.set_component, name, value)
    state.players = false
  end
end

---A plain table of a component's fields, or nil if the entity lacks it.
---@param record Record
---@param name string
---@return table?
function components.copy(record, name)
  return in_step(record, name, host.get_component, name)
end

---A direction is written one axis at a time, and is normalised only as the pair that was meant.
---@param record Record
---@param field "dir_x"|"dir_y"
---@param value any
local function set_direction(record, field, value)
  check.finite(value, "`missile." .. field .. "`")
  local written = record.direction
  if not written or written.tick ~= state.start_tick then
    local missile = components.copy(record, "missile") or host.defaults("missile")
    written = { tick = state.start_tick, dir_x = missile.dir_x, dir_y = missile.dir_y }
    record.direction, state.direction_tick = written, state.start_tick
  end
  written[field] = value
  if math.abs(written.dir_x) + math.abs(written.dir_y) > 1e-30 then
    components.set(record, "missile", { dir_x = written.dir_x, dir_y = written.dir_y })
  end
end

---What is left of a component once its entity has gone: values that harm nothing.
---@param name string
---@return table
local function remains_of(name)
  local fields = host.defaults(name)
  if name == "health" then
    fields.current = 0
  elseif name == "missile" then
    fields.angle = 0
  end
  return fields
end

---@param record Record
---@param name string
---@return table
function components.proxy(record, name)
  return setmetatable({}, {
    __metatable = name,
    __index = function(_, field)
      if record.remains then
        return remains_of(name)[field]
      elseif name == "missile" and field == "angle" then
        return in_step(record, name, host.missile_angle)
      elseif MOVES[name] then
        return in_step(record, name, host.get_field, number_of(name, field))
      end
      return host.get_field(record.id, number_of(name, field))
    end,
    __newindex = function(_, field, value)
      if record.remains then
        return
      elseif name == "missile" and (field == "dir_x" or field == "dir_y") then
        set_direction(record, field, value)
      elseif name == "missile" and field == "angle" then
        check.finite(value, "`missile.angle`")
        record.direction = nil
        in_step(record, name, host.set_missile_angle, value)
      elseif name == "game" and field == "time_scale" then
        time.set_scale(value)
      else
        in_step(record, name, host.set_field, name, field, value)
      end
    end,
  })
end

local proxies = {} ---@type table<integer, table<string, table>> By id.

---@param record Record
---@param name string
---@return table
local function add_proxy(record, name)
  local own = proxies[record.id] or {}
  proxies[record.id], own[name] = own, components.proxy(record, name)
  return own[name]
end

---@param record Record It has left the world.
function components.forget(record)
  if proxies[record.id] then
    proxies[record.id] = nil
  end
end

---The component as a script sees it, or nil if the entity lacks it.
---@param record Record
---@param info ComponentInfo
---@return any
function components.get(record, info)
  local name = info.name
  if record.remains then
    if not bit32.btest(record.remains, 2 ^ info.bit) then
      return nil
    end
    return info.is_bare and remains_of(name).value or remains_of(name)
  elseif info.is_bare then
    return host.get_field(record.id, number_of(name, "value"))
  elseif not host.has(record.id, info.bit) then
    return nil
  end
  local own = proxies[record.id]
  return own and own[name] or host.overlook(add_proxy, record, name)
end

return components
