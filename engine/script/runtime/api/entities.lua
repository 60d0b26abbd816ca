-- Entities.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local components = require("runtime.components")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")

local Entity = require("runtime.entity").methods

---The angle to the nearest player, or straight left when there is none.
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

---Removes it, without a death.
function Entity:despawn()
  behaviour.despawn(check.self(self, "despawn"))
end

---Whether it still exists. Using one that does not harms nothing.
---@return boolean
function Entity:alive()
  local record = check.self(self, "alive")
  return record.id == 0 or not record.dead and host.is_alive(record.id)
end

---Hurts an entity, as a hit would, in this tick's damage step.
---@param target Entity
---@param amount number
---@param source? Entity What its `on_hit` gets as `other`.
function api.damage(target, amount, source)
  check.acting("damage")
  local from = source and check.entity(source, "the source of `damage`").id
  host.damage(check.entity(target, "the target of `damage`").id, amount, from or 0)
end

---Sets some of a component's fields, adding the component if need be. Nil removes it.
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
