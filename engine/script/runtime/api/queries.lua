-- Finding entities, and asking what is in the way.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local hot = require("runtime.hot")
local pools = require("runtime.pools")
local state = require("runtime.state")

local by_id, record_of = state.by_id, state.record_of
local locate, report_moves, slot_of = hot.locate, hot.report_moves, hot.slot_of
local readf64, writef64, MAX = buffer.readf64, buffer.writef64, check.MAX

---An entity's table is made only once, which is no fault of the script that first finds it.
local WORK_REFUND = -150

---@param id integer
---@return Record
local function adopt(id)
  state.script.adopted = (state.script.adopted or 0) + 1
  host.charge(WORK_REFUND)
  return behaviour.record_for(id)
end

---@param id integer?
---@return Entity?
local function entity_for(id)
  return id and (by_id[id] or adopt(id)).entity
end

---@param ids integer[]
---@return Entity[]
local function entities_for(ids)
  local found = table.create(#ids)
  for index, id in ipairs(ids) do
    found[index] = (by_id[id] or adopt(id)).entity
  end
  return found
end

---@param packed string Ids, as `f64`.
---@return Entity[]
local function entities_in(packed)
  local ids, found = buffer.fromstring(packed), table.create(#packed / 8)
  for index = 1, #packed / 8 do
    local id = buffer.readf64(ids, 8 * index - 8)
    found[index] = (by_id[id] or adopt(id)).entity
  end
  return found
end

-- The host and `note_move` share this. It holds the byte at which the moves end, and then each
-- move as a slot and an id, all as `f64`.
local MOVE_BYTES = 16
local moves = buffer.create(8 + 512 * MOVE_BYTES)
local MOVES_END = buffer.len(moves)
writef64(moves, 0, 8)
-- A query's numbers go to the host in this, since mlua is slow to convert each. The host then
-- leaves in it the numbers that it has found, if they fit.
local results = buffer.create(8 * 256)
host.share_queries(moves, results)

---@param slot integer
---@param id integer
local function note_move(slot, id)
  local at = readf64(moves, 0)
  writef64(moves, at, slot)
  writef64(moves, at + 8, id)
  writef64(moves, 0, at + MOVE_BYTES)
  if at + MOVE_BYTES == MOVES_END then
    host.follow_moves()
  end
end

local last_tag = ""

---Tells the host the tag of the next query. Returns whether there is one.
---@param tag string?
---@return boolean
local function send_tag(tag)
  if tag and tag ~= last_tag then
    host.use_tag(tag)
    last_tag = tag
  end
  return tag ~= nil
end

---@param id integer Of the entity that asks.
---@param a number
---@param b number
---@param c number
---@param d number
---@param e number
local function send_numbers(id, a, b, c, d, e)
  writef64(results, 0, id)
  writef64(results, 8, a)
  writef64(results, 16, b)
  writef64(results, 24, c)
  writef64(results, 32, d)
  writef64(results, 40, e)
end

local queried = {} ---@type table<string, true>

---Readies a query by place that may find those with a tag.
---@param tag string?
local function report_moves_for(tag)
  if pools.take_spawned then
    guard.as_engine(pools.close_to_spawned)
  end
  if tag and not queried[tag] then
    queried[tag] = true
    guard.as_engine(pools.close_to, tag)
  end
  report_moves(note_move)
end

---@param found integer|string How many ids are in `results`, or the ids themselves.
---@return Entity[]
local function entities_found(found)
  if type(found) == "string" then
    return entities_in(found)
  end
  local entities = table.create(found)
  for index = 1, found do
    local record = by_id[readf64(results, 8 * index - 8)]
    if not record then
      -- Making its table may run its `init`, which may ask something else.
      return entities_in(buffer.readstring(results, 0, 8 * found))
    end
    entities[index] = record.entity
  end
  return entities
end

---@param value number
---@param parameter string
---@param name string
local function check_finite(value, parameter, name)
  if type(value) ~= "number" or not (math.abs(value) <= MAX) then
    check.finite(value, string.format("`%s` of `%s`", parameter, name))
  end
end

---Whose query it is, for the studio.
---@return integer
local function acting_id()
  local record = state.record_at[state.acting]
  return record and record.id or 0
end

local NO_OPTIONS = {}
local NEAR_OPTIONS = { tag = true, limit = true, except = true }
local RAY_OPTIONS = { tag = true, except = true }

---Checks the options of a query. Returns its tag, and the id of the entity to leave out or 0.
---@param options table
---@param valid table<string, true>
---@param name string
---@return string?, integer
local function read_options(options, valid, name)
  if record_of[options] then
    check.fail("`options` of `%s` must be a table such as `{ except = self }`", name)
  end
  for key in next, options do
    if not valid[key] then
      check.unknown("`" .. name .. "` option", key, valid)
    end
  end
  local tag, except = options.tag, options.except
  if tag ~= nil and type(tag) ~= "string" then
    check.type(tag, "string", "`tag` of `" .. name .. "`")
  elseif except == nil then
    return tag, 0
  end
  return tag, (record_of[except] or check.entity(except, "`except` of `" .. name .. "`")).id
end

---@param tag any
---@return string
local function known_tag(tag)
  check.type(tag, "string", "a tag")
  local problem = host.check_tag(tag)
  if problem then
    guard.warn(problem)
  end
  return tag
end

---Returns the living entity that has this name or id, or nil.
---@param name_or_id string|integer
---@return Entity?
function api.find(name_or_id)
  if type(name_or_id) ~= "number" then
    check.type(name_or_id, "string", "the argument of `find`, if not an id,")
  end
  return entity_for(host.find(name_or_id))
end

---Returns the living entities that have a tag, in order of id.
---@param tag string
---@return Entity[]
function api.find_all(tag)
  local ids = host.find_all(known_tag(tag)) --[[@as integer[]|string]]
  if type(ids) == "string" then
    return entities_in(ids)
  end
  return entities_for(ids)
end

---Returns how many living entities have a tag.
---@param tag string
---@return integer
function api.count(tag)
  return host.count(known_tag(tag))
end

---For when `host.nearest_of_few` could not tell. Among few, only their own moves are reported.
---@param tag string
---@param except integer
---@param x number
---@param y number
---@param answer integer Minus how many slots it has left in `results`, or minus infinity.
---@return integer id Or 0.
local function nearest_after_moves(tag, except, x, y, answer)
  if answer == -math.huge then
    report_moves_for(tag)
    send_tag(tag)
    send_numbers(except, x, y, 0, 0, 0)
    return host.nearest()
  end
  for index = 1, -answer do
    hot.report_move(readf64(results, 8 * index - 8))
  end
  send_numbers(except, x, y, 1, 0, 0)
  return host.nearest_of_few()
end

---Returns the entity with a tag that is nearest to `to`, not counting `to` itself, or nil.
---@param to Entity
---@param tag string
---@return Entity?
function api.nearest(to, tag)
  if not slot_of(to) then
    check.entity(to, "the first argument of `nearest`")
  end
  local x, y, own_id = locate(to, "nearest")
  if type(tag) ~= "string" then
    check.type(tag, "string", "a tag")
  elseif pools.take_spawned then
    guard.as_engine(pools.close_to_spawned)
  end
  send_tag(tag)
  send_numbers(own_id or 0, x, y, 0, 0, 0)
  local id = host.nearest_of_few()
  if id < 0 then
    id = nearest_after_moves(tag, own_id or 0, x, y, id)
  end
  if id == 0 then
    known_tag(tag)
    return nil
  end
  return (by_id[id] or adopt(id)).entity
end

---Returns the living entities whose centres are within `radius` of a point, nearest first and then
---in order of id. Missiles are found only by `tag`.
---@param x number
---@param y number
---@param radius number It may be `math.huge`.
---@param options? NearOptions
---@return Entity[]
function api.find_near(x, y, radius, options)
  check_finite(x, "x", "find_near")
  check_finite(y, "y", "find_near")
  if type(radius) ~= "number" or not (radius >= 0) then
    check.fail("`radius` of `find_near` must be 0 or more, not %s", check.show(radius))
  end
  options = options or NO_OPTIONS
  local tag, except = read_options(options, NEAR_OPTIONS, "find_near")
  local limit = options.limit
  if limit ~= nil and (type(limit) ~= "number" or not (limit >= 0) or limit % 1 > 0) then
    local shown = check.show(limit)
    check.fail("`limit` of `find_near` must be a whole number, 0 or more, not %s", shown)
  end
  report_moves_for(tag)
  send_numbers(acting_id(), x, y, radius, limit or math.huge, except)
  local found = host.find_near(send_tag(tag))
  if found == 0 and tag then
    known_tag(tag)
  end
  return entities_found(found --[[@as integer|string]])
end

---Returns the living entities with a tag whose hitboxes overlap that of `entity`, in order of id.
---@param entity Entity
---@param tag string
---@return Entity[]
function api.overlapping(entity, tag)
  local record = check.entity(entity, "`entity` of `overlapping`")
  check.type(tag, "string", "`tag` of `overlapping`")
  report_moves_for(tag)
  send_tag(tag)
  local found = host.overlapping(record.id)
  if found == 0 then
    known_tag(tag)
  end
  return entities_found(found --[[@as integer|string]])
end

---Returns the solid at a point, or nil. A point on its outline counts. Of several, it returns the
---one with the lowest id.
---@param x number
---@param y number
---@return Entity?
function api.solid_at(x, y)
  check_finite(x, "x", "solid_at")
  check_finite(y, "y", "solid_at")
  report_moves_for(nil)
  return entity_for(host.solid_at(x, y))
end

---Returns where the line from one point to another first meets a solid, or nil if it is clear.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? RayOptions
---@return RayHit?
function api.raycast(x1, y1, x2, y2, options)
  check_finite(x1, "x1", "raycast")
  check_finite(y1, "y1", "raycast")
  check_finite(x2, "x2", "raycast")
  check_finite(y2, "y2", "raycast")
  local tag, except = read_options(options or NO_OPTIONS, RAY_OPTIONS, "raycast")
  if tag then
    known_tag(tag)
  end
  report_moves_for(tag)
  send_numbers(acting_id(), x1, y1, x2, y2, except)
  local id = host.raycast(send_tag(tag))
  if not id then
    return nil
  end
  local x, y, distance = readf64(results, 0), readf64(results, 8), readf64(results, 16)
  local normal_x, normal_y = readf64(results, 24), readf64(results, 32)
  return {
    entity = entity_for(id) --[[@as Entity]],
    x = x,
    y = y,
    normal_x = normal_x,
    normal_y = normal_y,
    distance = distance,
  }
end

---Returns the unit vector in which an entity should go, to get round the fixed solids to `target`
---with room for its hitbox. It is (0, 0) if there is no way, or if the entity is there.
---@param entity Entity
---@param target Point An entity, or a table such as `{ x = 10, y = 20 }`.
---@return number x
---@return number y
function api.path_direction(entity, target)
  if not slot_of(entity) then
    check.entity(entity, "`entity` of `path_direction`")
  end
  local to_x, to_y, target_id ---@type number, number, integer?
  if record_of[target] then
    to_x, to_y, target_id = locate(target, "path_direction")
  else
    check.type(target, "table", "`target` of `path_direction`")
    to_x, to_y = target.x, target.y
    check_finite(to_x, "target.x", "path_direction")
    check_finite(to_y, "target.y", "path_direction")
  end
  local x, y, id = locate(entity, "path_direction")
  report_moves_for(nil)
  send_numbers(id or 0, x, y, target_id or 0, to_x, to_y)
  host.path_direction()
  return readf64(results, 0), readf64(results, 8)
end

---Returns the living entities that have a `player` component, in order of id.
---@return Entity[]
function api.players()
  return entities_for(host.players())
end

---What a kernel needs to stand for `nearest`, if few have the tag: whether a call would change
---nothing, and then each of them with its x and y.
---@param tag string
---@return any[]?
local function few_with(tag)
  send_tag(tag)
  local list, is_settled = host.list_few() ---@type any[]?, boolean
  if not list then
    return nil
  end
  for index = 1, #list, 3 do
    local record = rawget(by_id, list[index])
    if not record then
      return nil
    end
    list[index], is_settled = record.entity, is_settled and hot.is_reported(record.slot)
  end
  table.insert(list, 1, is_settled and (#list > 0 or not host.check_tag(tag)))
  return list
end

return { few_with = few_with }
