-- Fights by itself, with a gun, a nova and chain lightning.
local move = require("volley.move")

local MONSTERS = { tag = "monster" }

---@param self Entity
local function gun(self)
  while true do
    local target = nearest(self, "monster")
    self:fire("bolt", { angle = target and move.angle(self, target) or 0, count = 3, spread = 0.3 })
    wait(8 / 60)
  end
end

---@param self Entity
local function nova(self)
  wait(2)
  while true do
    play_effect("blast", { scale = 0.6 })
    local struck, pushes = find_near(self.x, self.y, 110, MONSTERS), {}
    for index, other in ipairs(struck) do
      pushes[index] = move.angle(self, other)
      damage(other, 8 * self.power, self)
    end
    if #struck > 20 then
      send(assert(find("pacer"), "there is no pacer"), "hit_stop")
    end
    -- The knock-back dies away over half a second.
    for tick = 0, 29 do
      local step = 500 / 60 * 0.9 ^ tick
      for index, other in ipairs(struck) do
        local x, y =
          other.x + step * math.cos(pushes[index]), other.y + step * math.sin(pushes[index])
        if other:alive() and not solid_at(x, y) then
          other.x, other.y = x, y
        end
      end
      wait(0)
    end
    wait(2.5)
  end
end

---@param self Entity
local function lightning(self)
  wait(1)
  while true do
    local chain = { self }
    for leap = 1, 3 do
      local from = chain[#chain]
      for _, other in ipairs(find_near(from.x, from.y, 130, { tag = "monster", limit = leap })) do
        if not table.find(chain, other) then
          table.insert(chain, other)
          damage(other, 20 * self.power, self)
          break
        end
      end
    end
    for _ = 1, 9 do
      for index = 2, #chain do
        draw.line(chain[index - 1].x, chain[index - 1].y, chain[index].x, chain[index].y)
      end
      wait(0)
    end
    wait(0.35)
  end
end

return {
  defaults = { power = 1 },
  run = function(self)
    self:task(gun)
    self:task(nova)
    self:task(lightning)
  end,
}
