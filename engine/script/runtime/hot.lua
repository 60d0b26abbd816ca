-- x, y, vx and vy, which cross between the world and Lua in one buffer.
--
-- An entity reads and writes the buffer through its metatable, and so costs nothing asleep. One
-- with an `update` is "open" for that call: its table holds them, and `age`. Opening, updating and
-- closing each in turn goes over the tables once a tick, which matters when they outgrow the cache.
-- If other code touches such an entity, it stays open until the host's call ends.

local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local state = require("runtime.state")

local readf32, writef32, readu32, writeu32 =
  buffer.readf32, buffer.writef32, buffer.readu32, buffer.writeu32
local readi32, writei32 = buffer.readi32, buffer.writei32
local abs, MAX = math.abs, check.MAX

-- `Slot` in `slot.rs`, and the values of its `hold`.
local STRIDE, BORN, HOLD = host.SLOT.size, host.SLOT.born, host.SLOT.hold
local X, Y, VX, VY = host.SLOT.x, host.SLOT.y, host.SLOT.vx, host.SLOT.vy
local NO_UPDATE, CLOSED = host.SLOT.NO_UPDATE, host.SLOT.CLOSED
local OPEN_FOR_UPDATE, HELD_OPEN = host.SLOT.OPEN_FOR_UPDATE, host.SLOT.HELD_OPEN
local FIELDS = { "x", "y", "vx", "vy" }

local hot = {
  ---Where each field lies within a slot.
  OFFSETS = { x = X, y = Y, vx = VX, vy = VY },
  ---False until a missile with a script is fired, and so until any could be in a pool.
  has_missile_scripts = false,
  ---Whether what `spawn` has made could be in a pool earlier on this call, and has been queried since.
  has_left_pools = false,
}

local shared = buffer.create(256 * STRIDE)
host.share_hot(shared)

-- By slot. They have no holes, so that they lie in arrays, where the host reads them.
local entity_at, id_at = {}, {} ---@type (table|false)[], integer[]
local update_at, script_at = {}, {} ---@type (function|false)[], (Script|false)[]
local listed = {} ---@type boolean[]

local order = {} ---@type integer[] The slots of entities with an `update`, in id order.
---The buffer, how far this tick has got through `order`, and how much of that `tidy` has sorted.
local progress = { shared, 0, 0 } ---@type any[]
---For the rest of `order`: the pooled entities whose ids are below this have their turns first.
local turns, pooled_below = {}, 0 ---@type integer[], integer
---The slots of those that have come out of pools, and are not yet in `order`.
local late = {} ---@type integer[]
---Stand for `order` and `progress` while one of those has its turn.
local alone, alone_progress = { 0 }, { shared, 0 } ---@type integer[], any[]
local held = {} ---@type integer[] The slots that have been held open.
local needs_tidying, needs_sorting = false, false
local free, freed = {}, {} ---@type integer[], integer[]
---From a call's first query on, what hears of moves. Touching an entity then does not open it.
local on_move = false ---@type fun(slot: integer, id: integer)|false
local reported = 0 -- How far through `order` it has heard.
local ran_alone = {} ---@type integer[] The slots of `late` whose turns it has yet to hear of.
---While `update`s run: their list, and its `progress`.
local updating, updating_progress = false, progress ---@type integer[]|false, any[]
---Entities have been pooled on this call, and no query has rounded their motion since.
local has_unrounded = false

---The start of `Shared` in `kernel_compiler/vm.rs`.
---@return table[]
function hot.lists()
  return { entity_at, id_at, update_at, script_at, order, progress, turns }
end

---@param id integer Every entity that has been put in a pool has a lower one.
function hot.note_pooled(id)
  pooled_below, has_unrounded = id, true
end

---@param id integer
---@return integer slot
function hot.allocate(id)
  local slot = #free > 0 and table.remove(free) or #entity_at + 1
  entity_at[slot], id_at[slot] = false, id
  update_at[slot], script_at[slot], listed[slot] = false, false, false
  if (slot + 1) * STRIDE > buffer.len(shared) then
    local larger = buffer.create(buffer.len(shared) * 2)
    buffer.copy(larger, 0, shared)
    shared, progress[1], alone_progress[1] = larger, larger, larger
    host.share_hot(larger)
  end
  return slot
end

local spare_tables = {} ---@type table[]

---Makes the table of the entity in a slot. Those that will have an `update` are made in batches, so
---that they lie side by side and a tick reads memory in order.
---@param slot integer
---@param born integer
---@param will_update boolean
---@return table
function hot.new_table(slot, born, will_update)
  if will_update and #spare_tables == 0 then
    for index = math.min(#order + 1, 256), 1, -1 do
      spare_tables[index] = { x = nil, y = nil, vx = nil, vy = nil, age = nil }
    end
  end
  local entity = will_update and table.remove(spare_tables) or {}
  entity_at[slot] = entity
  writei32(shared, slot * STRIDE + BORN, born)
  return entity
end

---The slot is used again only after `order` has forgotten it.
---@param slot integer
function hot.release(slot)
  entity_at[slot] = false
  freed[#freed + 1] = slot
end

---@param slot integer
---@return number
function hot.age(slot)
  return math.max(state.world_tick - readi32(shared, slot * STRIDE + BORN), 0) / state.rate
end

---@param slot integer
---@return integer
local function hold_of(slot)
  return readu32(shared, slot * STRIDE + HOLD)
end

---@param slot integer
---@return boolean
function hot.is_open(slot)
  return hold_of(slot) >= OPEN_FOR_UPDATE
end

---Makes an entity younger by so many ticks, or with a negative number older.
---@param slot integer
---@param ticks integer
function hot.delay_birth(slot, ticks)
  local at = slot * STRIDE + BORN
  writei32(shared, at, readi32(shared, at) + ticks)
  if hot.is_open(slot) then
    rawset(entity_at[slot] --[[@as table]], "age", hot.age(slot))
  end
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
hot.slot_of = slot_of

---@param id integer
---@param field string
---@param value any
---@return string
local function refusal(id, field, value)
  local template = "`%s` of %s was set to %s; it must be a finite number (f32)"
  return string.format(template, field, host.describe(id), check.show(value))
end

---Copies the buffer into an entity's table.
---@param slot integer
function hot.load(slot)
  local entity = entity_at[slot] --[[@as table]]
  local at = slot * STRIDE
  rawset(entity, "x", readf32(shared, at + X))
  rawset(entity, "y", readf32(shared, at + Y))
  rawset(entity, "vx", readf32(shared, at + VX))
  rawset(entity, "vy", readf32(shared, at + VY))
  rawset(entity, "age", hot.age(slot))
end

---Copies an open entity's good values to the buffer. Returns the first bad field, with its message.
---@param slot integer
---@return string?, string?
function hot.store(slot)
  local entity = entity_at[slot] --[[@as table]]
  local bad_field, message = nil, nil
  for index = #FIELDS, 1, -1 do
    local field = FIELDS[index]
    local value = rawget(entity, field)
    if type(value) == "number" and abs(value) <= MAX then
      writef32(shared, slot * STRIDE + hot.OFFSETS[field], value)
    else
      bad_field, message = field, refusal(id_at[slot], field, value)
    end
  end
  return bad_field, message
end

---@param slot integer
local function hold_open(slot)
  held[#held + 1] = slot
  if hold_of(slot) < OPEN_FOR_UPDATE then
    hot.load(slot)
  end
  writeu32(shared, slot * STRIDE + HOLD, HELD_OPEN)
end

---A bad value stays out of the buffer, which undoes it. Returns its field and message.
---@param slot integer
---@return string?, string?
local function close(slot)
  local entity = entity_at[slot] --[[@as table]]
  local field, message = hot.store(slot)
  -- Raw, since a field that the script has set to nil would reach `__newindex`.
  rawset(entity, "x", nil)
  rawset(entity, "y", nil)
  rawset(entity, "vx", nil)
  rawset(entity, "vy", nil)
  rawset(entity, "age", nil)
  writeu32(shared, slot * STRIDE + HOLD, CLOSED)
  return field, message
end

---Reads a field that an entity's table lacks. An open one lacks it only if a script has set it to nil.
---@param entity table
---@param offset integer
---@return number?
function hot.read(entity, offset)
  local slot = slot_of(entity)
  if not slot or hold_of(slot) >= OPEN_FOR_UPDATE then
    return nil
  elseif hold_of(slot) == CLOSED and not on_move then
    hold_open(slot)
  end
  return readf32(shared, slot * STRIDE + offset)
end

---What `read` would give, if it would change nothing.
---@param slot integer?
---@param offset integer
---@return boolean is_known
---@return number?
function hot.peek(slot, offset)
  if slot and (hold_of(slot) == NO_UPDATE or hold_of(slot) == CLOSED and on_move) then
    return true, readf32(shared, slot * STRIDE + offset)
  end
  return false
end

---Writes a field that an entity's table lacks.
---@param entity table
---@param field string
---@param offset integer
---@param value any
function hot.write(entity, field, offset, value)
  local slot = slot_of(entity)
  if not slot or hold_of(slot) >= OPEN_FOR_UPDATE then
    rawset(entity, field, value)
  elseif type(value) ~= "number" or not (abs(value) <= MAX) then
    error(refusal(id_at[slot], field, value), 0)
  elseif hold_of(slot) == CLOSED and not on_move then
    hold_open(slot)
    rawset(entity, field, value)
  else
    writef32(shared, slot * STRIDE + offset, value)
    if on_move and offset <= Y then
      on_move(slot, id_at[slot])
    end
  end
end

---@param a integer
---@param b integer
---@return boolean
local function has_lower_id(a, b)
  return id_at[a] < id_at[b]
end

---Puts those that have come out of pools where they would have been in `order`.
local function merge_late()
  table.sort(late, has_lower_id)
  local sorted, index, left = progress[3], #order, #late
  table.move(late, 1, left, index + 1, order)
  while left > 0 do
    local turn = index > sorted and turns[index - sorted] or index > 0 and id_at[order[index]] or 0
    if turn > id_at[late[left]] then
      order[index + left], index = order[index], index - 1
    else
      order[index + left], left = late[left], left - 1
    end
  end
  table.clear(late)
end

---Puts every entity in `order` in the midst of a tick, once the pools are empty.
function hot.merge_pooled()
  local had_their_turns = #late - host.forget_turns()
  merge_late()
  progress[2], reported = progress[2] + had_their_turns, 0
end

---Closes what is held open, or else each query would have to look at all of it again.
---@param note fun(slot: integer, id: integer)
---@param running integer?
local function report_held(note, running)
  local kept = 0
  for index = 1, #held do
    local slot = held[index]
    held[index] = nil
    if hot.is_open(slot) then
      if hot.store(slot) or slot == running or slot == state.acting then
        kept = kept + 1
        held[kept] = slot
      else
        close(slot)
      end
    end
    note(slot, id_at[slot])
  end
end

---@param note fun(slot: integer, id: integer)
local function report_moves(note)
  local done = progress[2]
  local running = updating and updating[updating_progress[2]] or nil
  if on_move then
    for index = math.max(reported, 1), updating == order and done - 1 or done do
      note(order[index], id_at[order[index]])
    end
  end
  on_move, reported = note, done
  if running then
    local entity = entity_at[running] --[[@as table]]
    local at = running * STRIDE
    if readu32(shared, at + HOLD) ~= OPEN_FOR_UPDATE then
      note(running, id_at[running])
    elseif entity.x ~= readf32(shared, at + X) or entity.y ~= readf32(shared, at + Y) then
      hot.store(running)
      note(running, id_at[running])
    end
  end
  if #held > 0 then
    report_held(note, running)
  end
end

---Brings one open entity's position in the buffer up to date, and leaves it open.
---@param slot integer
function hot.report_move(slot)
  hot.store(slot)
  if on_move then
    on_move(slot, id_at[slot])
  end
end

local rounded = buffer.create(4)

---Whether `report_move` would do nothing for an entity, or is not needed.
---@param slot integer
---@return boolean
function hot.is_reported(slot)
  if not hot.is_open(slot) then
    return true
  end
  for _, field in ipairs(FIELDS) do
    local value = rawget(entity_at[slot] --[[@as table]], field)
    writef32(rounded, 0, type(value) == "number" and value or math.huge)
    if readu32(rounded, 0) ~= readu32(shared, slot * STRIDE + hot.OFFSETS[field]) then
      return false
    end
  end
  return not on_move
end

---@param note fun(slot: integer, id: integer)
local function report_with_pools(note)
  if has_unrounded then
    has_unrounded = false
    host.round_newborns()
  end
  for index = #ran_alone, 1, -1 do
    note(ran_alone[index], id_at[ran_alone[index]])
    ran_alone[index] = nil
  end
  report_moves(note)
end

---Brings every position in the buffer up to date, for a query. From the first time in a host's
---call, `note` hears of each entity that may have moved.
---@param note fun(slot: integer, id: integer)
function hot.report_moves(note)
  if hot.has_missile_scripts or hot.has_left_pools then
    -- There is less to do for those in pools, so it can be no script's work.
    guard.as_engine(report_with_pools, note)
  else
    report_moves(note)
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
  elseif hold_of(slot) < OPEN_FOR_UPDATE then
    return readf32(shared, slot * STRIDE + X), readf32(shared, slot * STRIDE + Y), id_at[slot]
  end
  local x, y = entity.x, entity.y
  if type(x) ~= "number" or not (abs(x) <= MAX) then
    error(refusal(id_at[slot], "x", x), 0)
  elseif type(y) ~= "number" or not (abs(y) <= MAX) then
    error(refusal(id_at[slot], "y", y), 0)
  end
  return x, y, id_at[slot]
end

---Asks for the memory that some of a list's tasks will use when they wake.
---@param list TaskState[]
---@param first integer
---@param last integer
function hot.prefetch(list, first, last)
  if host.HAS_RAW_ACCESS then
    host.prefetch_tasks(list, first, last, "thread", "entity", "slot", shared, entity_at, id_at)
  end
end

---Gives an entity an `update`, or with nil takes it away.
---@param record Record
---@param update function?
function hot.set_update(record, update)
  local slot = record.slot
  update_at[slot], script_at[slot] = update or false, record.script or false
  if update and hold_of(slot) == NO_UPDATE then
    hold_open(slot)
    if not listed[slot] then
      local last = #order > 0 and id_at[order[#order]] or 0
      needs_sorting = needs_sorting or math.max(last, pooled_below) > record.id
      order[#order + 1], turns[#turns + 1], listed[slot] = slot, pooled_below, true
    end
  elseif not update and hold_of(slot) ~= NO_UPDATE then
    if hot.is_open(slot) then
      close(slot)
    end
    writeu32(shared, slot * STRIDE + HOLD, NO_UPDATE)
    needs_tidying = true
  end
end

---Gives its `update` to an entity that has come out of a pool. The pool keeps its turn on this tick.
---@param record Record
---@param fill fun(entity: table) Gives its table its own fields.
---@param unrounded number[]? Its x, y, vx and vy, if it would still be held open.
function hot.join_late(record, fill, unrounded)
  local slot = record.slot
  late[#late + 1], listed[slot] = slot, true
  hot.set_update(record, record.script.callbacks.update)
  fill(record.entity)
  if unrounded then
    for index, field in ipairs(FIELDS) do
      rawset(record.entity, field, unrounded[index])
    end
  else
    close(slot)
    held[#held] = nil
  end
end

---Drops from `order` the entities that have no `update` now, and frees the slots of those that have gone.
function hot.tidy()
  if #late > 0 then
    merge_late()
  end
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
    table.sort(order, has_lower_id)
  end
  if #freed > 0 then
    table.move(freed, 1, #freed, #free + 1, free)
    table.clear(freed)
  end
  table.clear(turns)
  progress[2], progress[3], reported, needs_tidying, needs_sorting = 0, #order, 0, false, false
end

---Some are still open only if the host's last call ran out of memory.
function hot.begin_call()
  on_move, updating, has_unrounded, hot.has_left_pools = false, false, false, false
  table.clear(ran_alone)
  for _, slot in ipairs(held) do
    if hot.is_open(slot) then
      hot.load(slot)
    end
  end
end

function hot.end_call()
  if #held == 0 then
    return
  end
  local failed, failures = {}, {} ---@type integer[], table<integer, Failure>
  for _, slot in ipairs(held) do
    if hot.is_open(slot) then
      local field, message = close(slot)
      if message then
        local source, line = debug.info(update_at[slot], "sl")
        failed[#failed + 1] = slot
        failures[slot] = { message = message, traceback = source .. ":" .. line, field = field }
      end
    end
  end
  held = {}
  -- One that comes out of a pool is held later than it would have been.
  table.sort(failed, has_lower_id)
  for _, slot in ipairs(failed) do
    guard.on_failure(state.record_at[slot] --[[@as Record]], failures[slot])
  end
end

---What `raw/updates.rs` does, several times more slowly.
---@param list integer[]
---@param counter any[]
---@param last number
local function update_in_lua(list, counter, last)
  while counter[2] < math.min(last, #list) do
    counter[2] = counter[2] + 1
    local slot = list[counter[2]]
    if hold_of(slot) ~= NO_UPDATE then
      if hold_of(slot) == CLOSED then
        hot.load(slot)
        writeu32(shared, slot * STRIDE + HOLD, OPEN_FOR_UPDATE)
      end
      local script = script_at[slot] --[[@as Script]]
      local update = update_at[slot] --[[@as function]]
      local work, steps = host.mark(script.index)
      state.acting = slot
      guard.enter(script)
      update(entity_at[slot], 1 / state.rate)
      guard.enter(state.engine)
      host.forgive(script.index, work, steps)
      if hold_of(slot) == OPEN_FOR_UPDATE then
        local finish = hot.store(slot) and hold_open or close
        finish(slot)
      end
    end
  end
end

---@param list integer[]
---@param counter any[]
---@param last number
local function update_in_rust(list, counter, last)
  while true do
    -- stylua: ignore
    local slot = host.run_updates(
      entity_at, update_at, script_at, list, counter, last, state, state.world_tick, state.rate,
      "script", "index", "population", "acting", "x", "y", "vx", "vy", "age"
    )
    if not slot then
      return
    elseif slot > 0 then
      counter[2] = counter[2] - 1
    end
    hold_open(math.abs(slot))
  end
end

local update_from_here = host.HAS_RAW_ACCESS and update_in_rust or update_in_lua

---Calls the `update`s of a list's slots up to an index, under one `xpcall` unless one fails.
---@param list integer[]
---@param counter any[] Like `progress`.
---@param last number
local function update_up_to(list, counter, last)
  while counter[2] < math.min(last, #list) do
    updating, updating_progress = list, counter
    local ok, result = xpcall(update_from_here, guard.capture, list, counter, last)
    updating, state.acting, state.scope, state.task = false, 0, false, false
    if not ok then
      guard.enter(state.engine)
      local slot = list[counter[2]]
      if hot.is_open(slot) then
        hold_open(slot)
      end
      guard.on_failure(state.record_at[slot] --[[@as Record]], guard.failure(result))
    end
  end
end

---Runs each `update` that has not yet run on this tick. Returns whether any was Luau's, which may
---have started something.
---@return boolean
function hot.run_updates()
  local any_ran = not host.HAS_KERNELS and progress[2] < #order
  if any_ran then
    update_up_to(order, progress, math.huge)
  end
  while host.HAS_KERNELS do
    local last, slot, id = host.run_kernels()
    if last then
      update_up_to(order, progress, last)
    elseif slot then
      alone[1], alone_progress[2] = slot, 0
      update_up_to(alone, alone_progress, 1)
      ran_alone[#ran_alone + 1] = on_move and slot or nil
    elseif not (id and state.by_id[id]) then
      break
    end
    any_ran = true
  end
  return any_ran
end

return hot
