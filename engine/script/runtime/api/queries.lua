-- Finding entities.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")

local by_id = state.by_id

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

---Returns the entity with a tag that is nearest to `to`, not counting `to` itself, or nil.
---@param to Entity
---@param tag string
---@return Entity?
function api.nearest(to, tag)
  local record = check.entity(to, "the first argument of `nearest`")
  local x, y = hot.locate(to, "nearest")
  return entity_for(host.nearest(known_tag(tag), record.id, x, y))
end

---Returns the living entities that have a `player` component, in order of id.
---@return Entity[]
function api.players()
  return entities_for(host.players())
end
