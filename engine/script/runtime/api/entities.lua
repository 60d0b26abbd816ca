-- Entities.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local components = require("runtime.components")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")

local Entity = require("runtime.entity").methods

---Returns the angle from the entity to the nearest player, or straight left if there is none.
---@return number
function Entity:aim()
  local x, y = hot.locate(self, "aim")
  local players = state.players or host.player_positions()
  state.players = players
  local nearest, toward_x, toward_y = math.huge, -1, 0
  for index = 1, #players, 2 do
    local dx, dy = players[index] - x, players[index + 1] - y
    if dx * dx + dy * dy < nearest then
      nearest, toward_x, toward_y = dx * dx + dy * dy, dx, dy
    end
  end
  return math.atan2(toward_y, toward_x)
end

---Removes the entity without killing it: there is no `on_death`, score or explosion.
function Entity:despawn()
  behaviour.despawn(check.self(self, "despawn"))
end

---Returns whether the entity still exists. It is safe to go on using one that has been removed.
---@return boolean
function Entity:alive()
  local record = check.self(self, "alive")
  return record.id == 0 or not record.dead and host.is_alive(record.id)
end

---Hurts an entity, as a hit would. It takes effect later in this tick, along with other damage.
---@param target Entity
---@param amount number
---@param source? Entity The entity that the target's `on_hit` receives as `other`.
function api.damage(target, amount, source)
  check.acting("damage")
  local from = source and check.entity(source, "the source of `damage`").id
  host.damage(check.entity(target, "the target of `damage`").id, amount, from or 0)
end

---Sets the given fields of a component, and adds the component if the entity lacks it. A `value` of
---nil removes the component.
---@param entity Entity
---@param name string
---@param value any
function api.set_component(entity, name, value)
  local record = check.entity(entity, "the first argument of `set_component`")
  if not components.INFO[name] then
    check.unknown("component", name, components.INFO)
  end
  components.set(record, name, value)
  behaviour.catch_up()
end
