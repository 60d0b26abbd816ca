-- x, y, vx and vy, which cross between the world and Lua in one buffer.
--
-- An entity with an `update` is "raw": its table holds them, copied in before scripts run and out
-- after. Any other reads and writes the buffer through its metatable, and so costs nothing asleep.

local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local state = require("runtime.state")

local readf32, writef32, abs = buffer.readf32, buffer.writef32, math.abs
local MAX, STRIDE = check.MAX, 16

local hot = {
  ---Where each field lies within a slot.
  OFFSETS = { x = 0, y = 4, vx = 8, vy = 12 },
}

local shared = buffer.create(256 * STRIDE)
host.share_hot(shared)

-- By slot. They are dense, so that the loops below stay in arrays.
local entity_at, born_at = {}, {} ---@type (table|false)[], integer[]
local update_at, script_at = {}, {} ---@type (function|false)[], (Script|false)[]
local id_at = {} ---@type integer[]
local listed = {} ---@type boolean[]

local order = {} ---@type integer[] The slots of raw entities, in id order.
local updated = 0 -- How far this tick has got through `order`.
local needs_tidying, needs_sorting = false, false
local free, freed = {}, {} ---@type integer[], integer[]

---@param id integer
---@return integer slot
function hot.allocate(id)
  local slot = table.remove(free) or #entity_at + 1
  entity_at[slot], id_at[slot], born_at[slot] = false, id, 0
  update_at[slot], script_at[slot], listed[slot] = false, false, false
  if (slot + 1) * STRIDE > buffer.len(shared) then
    local larger = buffer.create(buffer.len(shared) * 2)
    buffer.copy(larger, 0, shared)
    shared = larger
    host.share_hot(larger)
  end
  return slot
end

local spare_tables = {} ---@type table[]

---Makes the table of the entity in a slot. Those for raw entities are made in batches, so that
---they lie side by side and the passes below read memory in order.
---@param slot integer
---@param born integer
---@param will_be_raw boolean
---@return table
function hot.new_table(slot, born, will_be_raw)
  if will_be_raw and #spare_tables == 0 then
    for index = math.min(#order + 1, 256), 1, -1 do
      spare_tables[index] = { x = nil, y = nil, vx = nil, vy = nil, age = nil }
    end
  end
  local entity = will_be_raw and table.remove(spare_tables) or {}
  entity_at[slot], born_at[slot] = entity, born
  return entity
end

---The slot is used again only after `order` has forgotten it.
---@param slot integer
function hot.release(slot)
  entity_at[slot] = false
  freed[#freed + 1] = slot
end

---@param record Record
---@return number
function hot.age(record)
  return math.max(state.tick - born_at[record.slot], 0) / state.rate
end

---The slot of an entity's table, or nil once the entity has left the world. Scripts mostly ask
---about the entity that is acting, which needs no lookup.
---@param entity any
---@return integer?
local function slot_of(entity)
  local acting = state.acting
  if rawequal(entity_at[acting], entity) and entity then
    return acting
  end
  local record = state.record_of[entity]
  return record and record.slot
end

---@param id integer
---@param field string
---@param value any
---@return string
local function refusal(id, field, value)
  local template = "`%s` of %s was set to %s; it must be a finite number (f32)"
  return string.format(template, field, host.describe(id), check.show(value))
end

---Reads a field that an entity's table lacks. A raw one lacks it only if a script has set it to nil.
---@param entity table
---@param offset integer
---@return number?
function hot.read(entity, offset)
  local slot = slot_of(entity)
  return slot and not update_at[slot] and readf32(shared, slot * STRIDE + offset) or nil
end

---Writes a field that an entity's table lacks.
---@param entity table
---@param field string
---@param offset integer
---@param value any
function hot.write(entity, field, offset, value)
  local slot = slot_of(entity)
  if not slot or update_at[slot] then
    rawset(entity, field, value)
  elseif type(value) == "number" and abs(value) <= MAX then
    writef32(shared, slot * STRIDE + offset, value)
  else
    error(refusal(id_at[slot], field, value), 0)
  end
end

---An entity's position, whichever way it is held, and its id unless it has left the world.
---@param entity any
---@param method string What to blame if it is no entity.
---@return number, number, integer?
function hot.locate(entity, method)
  local slot = slot_of(entity)
  if not slot then
    local last = check.self(entity, method).last --[[@as number[] ]]
    return last[1], last[2]
  elseif not update_at[slot] then
    return readf32(shared, slot * STRIDE), readf32(shared, slot * STRIDE + 4), id_at[slot]
  end
  local x, y = entity.x, entity.y
  if type(x) ~= "number" or not (abs(x) <= MAX) then
    error(refusal(id_at[slot], "x", x), 0)
  elseif type(y) ~= "number" or not (abs(y) <= MAX) then
    error(refusal(id_at[slot], "y", y), 0)
  end
  return x, y, id_at[slot]
end

---Copies the buffer into one entity's table.
---@param record Record
function hot.load_one(record)
  local entity, at = record.entity, record.slot * STRIDE
  rawset(entity, "x", readf32(shared, at))
  rawset(entity, "y", readf32(shared, at + 4))
  rawset(entity, "vx", readf32(shared, at + 8))
  rawset(entity, "vy", readf32(shared, at + 12))
  rawset(entity, "age", hot.age(record))
end

---Copies a raw entity's good values to the buffer. Returns the first bad field, with its message.
---@param record Record
---@return string?, string?
function hot.store_one(record)
  local bad_field, message
  for _, field in ipairs({ "vy", "vx", "y", "x" }) do
    local value = rawget(record.entity, field)
    if check.is_finite(value) then
      writef32(shared, record.slot * STRIDE + hot.OFFSETS[field], value)
    else
      bad_field, message = field, refusal(record.id, field, value)
    end
  end
  return bad_field, message
end

---Gives an entity an `update`, or with nil takes it away.
---@param record Record
---@param update function?
function hot.set_update(record, update)
  local slot = record.slot
  update_at[slot], script_at[slot] = update or false, record.script or false
  if update and not record.is_raw then
    record.is_raw = true
    hot.load_one(record)
    if not listed[slot] then
      needs_sorting = needs_sorting or #order > 0 and id_at[order[#order]] > record.id
      order[#order + 1], listed[slot] = slot, true
    end
  elseif record.is_raw and not update then
    hot.store_one(record)
    record.is_raw, needs_tidying = nil, true
    -- Raw, since a field that the script has set to nil would reach `__newindex`.
    for field in next, hot.OFFSETS do
      rawset(record.entity, field, nil)
    end
    rawset(record.entity, "age", nil)
  end
end

---Drops from `order` the entities that are no longer raw, and frees the slots of those that have gone.
function hot.tidy()
  if needs_tidying then
    local kept = 0
    for index = 1, #order do
      local slot = order[index]
      order[index] = nil
      if update_at[slot] then
        kept = kept + 1
        order[kept] = slot
      else
        listed[slot] = false
      end
    end
  end
  if needs_sorting then
    table.sort(order, function(a, b)
      return id_at[a] < id_at[b]
    end)
  end
  table.move(freed, 1, #freed, #free + 1, free)
  table.clear(freed)
  updated, needs_tidying, needs_sorting = 0, false, false
end

---Both copies go backward and the updates forward, so each pass starts on what is still in the cache.
function hot.load_all()
  local io, slots, entities, borns, tick, rate =
    shared, order, entity_at, born_at, state.tick, state.rate
  for index = #slots, 1, -1 do
    local slot = slots[index]
    if update_at[slot] then
      local entity, at = entities[slot], slot * 16
      entity.x, entity.y = readf32(io, at), readf32(io, at + 4)
      entity.vx, entity.vy = readf32(io, at + 8), readf32(io, at + 12)
      entity.age = math.max(tick - borns[slot], 0) / rate
    end
  end
end

---A bad value stays out of the buffer, which undoes it, and fails the entity's script.
---@param slot integer
local function store_with_care(slot)
  local record = state.record_at[slot] --[[@as Record]]
  local field, message = hot.store_one(record)
  if message and record.is_raw then
    local source, line = debug.info(update_at[slot], "sl")
    guard.on_failure(
      record,
      { message = message, traceback = source .. ":" .. line, field = field }
    )
  end
end

function hot.store_all()
  local io, slots, entities, suspects = shared, order, entity_at, nil
  for index = #slots, 1, -1 do
    local slot = slots[index]
    local entity, at = entities[slot], slot * 16
    if entity and update_at[slot] then
      local x, y, vx, vy = entity.x, entity.y, entity.vx, entity.vy
      if
        type(x) == "number"
        and type(y) == "number"
        and type(vx) == "number"
        and type(vy) == "number"
        and abs(x) + abs(y) + abs(vx) + abs(vy) <= MAX
      then
        writef32(io, at, x)
        writef32(io, at + 4, y)
        writef32(io, at + 8, vx)
        writef32(io, at + 12, vy)
      else
        suspects = suspects or {}
        suspects[#suspects + 1] = slot
      end
    end
  end
  while suspects and #suspects > 0 do
    store_with_care(table.remove(suspects))
  end
end

---@param dt number
local function update_from_here(dt)
  local slots, updates, scripts, entities, context = order, update_at, script_at, entity_at, state
  local current = context.script
  for index = updated + 1, #slots do
    local slot = slots[index]
    local update = updates[slot]
    updated = index
    if update then
      local script = scripts[slot]
      if not rawequal(script, current) then
        current = script --[[@as Script]]
        guard.enter(current)
      end
      context.acting = slot
      update(entities[slot], dt)
    end
  end
end

---Calls each `update` that has not yet run on this tick, under one `xpcall` unless one fails.
---@return boolean any_ran
function hot.run_updates()
  local any_ran = updated < #order
  while updated < #order do
    local ok, result = xpcall(update_from_here, guard.capture, 1 / state.rate)
    state.acting, state.scope, state.task = 0, false, false
    guard.enter(state.engine)
    if not ok then
      guard.on_failure(state.record_at[order[updated]] --[[@as Record]], guard.failure(result))
    end
  end
  return any_ran
end

return hot
