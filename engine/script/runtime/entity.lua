-- The one table that scripts hold for each entity.

local check = require("runtime.check")
local components = require("runtime.components")
local host = require("host")
local hot = require("runtime.hot")
local modules = require("runtime.modules")
local state = require("runtime.state")

local OFFSETS, INFO, record_of = hot.OFFSETS, components.INFO, state.record_of

local entity = {
  ---Filled in by `api`.
  ---@type table<string, function>
  methods = {},
}
local methods = entity.methods

---Fields that the engine answers only for a script that has no use of its own for the name.
local LABELS = { name = true, prefab = true }

---@param record Record
---@param key "name"|"prefab"
---@param file string? Where it is read.
---@param line integer?
---@return string?
local function label(record, key, file, line)
  local own_script = state.acting == record.slot and record.script
  local value = record.name
  if key == "prefab" then
    value = host.prefab_of(record.id, record.prefab)
  end
  local is_hidden = not value
    or file and host.is_own_field(file, line, key)
    or own_script and own_script.path ~= file and host.is_own_field(own_script.path, nil, key)
  return not is_hidden and value or nil
end

local metatable = { __metatable = "entity" }
entity.METATABLE = metatable

---@param self table
---@param key any
---@return any
function metatable.__index(self, key)
  local method = methods[key]
  if method then
    return method
  end
  local offset = OFFSETS[key]
  if offset then
    return hot.read(self, offset)
  elseif INFO[key] then
    return components.get(record_of[self], INFO[key])
  elseif key == "age" then
    return hot.age(record_of[self].slot)
  elseif key == "id" or key == "params" then
    -- A table with fewer fields is smaller and quicker, so only an `update` that asks keeps these.
    local record = record_of[self]
    if state.acting == record.slot and not state.scope and hot.is_open(record.slot) then
      rawset(self, key, record[key])
    end
    return record[key]
  end
  local record = record_of[self]
  local script = record.script or record.last_script
  local callbacks = script and script.callbacks
  if callbacks and callbacks.methods[key] then
    method = callbacks.returned[key]
    return type(method) == "function" and method or nil
  elseif LABELS[key] then
    return label(record, key, debug.info(2, "sl"))
  end
end

---@param self table
---@param key any
---@param value any
function metatable.__newindex(self, key, value)
  local offset = OFFSETS[key]
  if offset then
    return hot.write(self, key, offset, value)
  elseif INFO[key] and INFO[key].is_reserved and record_of[self].id ~= 0 then
    return components.set(record_of[self], key, value)
  elseif key == "id" or key == "params" or key == "age" then
    check.fail("`%s` can be read but not set", key)
  end
  rawset(self, key, value)
end

---@param self table
---@return string
function metatable.__tostring(self)
  return "entity " .. record_of[self].id
end

-- Scripts keep the dead for as long as they like, and the runtime must not.
setmetatable(record_of, host.WEAK_KEYS)
host.recognise_entities(record_of)
---Tables whose keys are the fields that the engine answers.
entity.NAMES = { methods, OFFSETS, INFO, { id = true, age = true, params = true }, LABELS }
host.know_entity_names(entity.NAMES)

---Makes the table for an entity that is in the world. Also returns the path of its script.
---@param id integer
---@param script Script? The one that it has had all along, if it comes out of a pool.
---@return Record, string?
function entity.adopt(id, script)
  local slot = hot.allocate(id)
  local born, phase, is_missile, path, params, prefab, name = host.attach(id, slot)
  script = script or modules.scripts[path]
  local self =
    hot.new_table(slot, born, (script and script.callbacks and script.callbacks.update) ~= nil)
  ---@type Record
  local record = {
    id = id,
    slot = slot,
    entity = setmetatable(self, metatable),
    phase = phase,
    params = params or {},
    is_missile = is_missile or nil,
    prefab = prefab,
    name = name,
    -- Room for what nearly every record is given next, which saves growing it twice.
    origin = nil,
    script = nil,
    run = nil,
    tasks = nil,
  }
  state.record_at[slot], record_of[self], state.by_id[id] = record, record, record
  return record, path
end

---Leaves a removed entity's table with its last values, and with no tie to the world.
---@param record Record
---@param remains integer
function entity.abandon(record, remains)
  hot.set_update(record, nil)
  hot.load(record.slot)
  record.remains, record.tasks = remains, nil
  components.forget(record)
  -- A weak key is kept alive by a value that leads back to it, so this one leads nowhere.
  local x, y = record.entity.x, record.entity.y
  rawset(record.entity, "params", record.params)
  local tombstone = { id = record.id, phase = 0, dead = true, remains = remains, last = { x, y } }
  tombstone.last_script, tombstone.prefab, tombstone.name =
    record.script, record.prefab, record.name
  record_of[record.entity], record.last = tombstone, tombstone.last
  state.record_at[record.slot], state.by_id[record.id] = false, nil
  hot.release(record.slot)
end

return entity
