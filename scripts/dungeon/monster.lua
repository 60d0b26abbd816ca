-- What the monsters share: seeing, walking, and what they leave behind.
local monster = {}

local MOST_GEMS = 200

---Whether `other` is within `range`, with no wall between.
---@param self Entity
---@param other Entity
---@param range number
---@return boolean
function monster.sees(self, other, range)
  local dx, dy = other.x - self.x, other.y - self.y
  return dx * dx + dy * dy <= range * range and not raycast(self.x, self.y, other.x, other.y)
end

---Sets off round the walls toward an entity or a point. With no target, it stands.
---@param self Entity
---@param target Point?
function monster.walk(self, target)
  local x, y = 0, 0
  if target then
    x, y = path_direction(self, target)
  end
  local speed = self.params.speed * game.difficulty
  self.vx, self.vy = x * speed, y * speed
end

---Walks after the nearest hero until one is in sight, and then stands and returns that hero.
---@param self Entity
---@param range number
---@return Entity
function monster.hunt(self, range)
  while true do
    local hero = nearest(self, "hero")
    if hero and monster.sees(self, hero, range) then
      monster.walk(self, nil)
      return hero
    end
    monster.walk(self, hero)
    wait(0)
  end
end

---Shows for so many seconds where an attack will go, as far as the first wall.
---@param self Entity
---@param angle number
---@param range number
---@param width number
---@param seconds number
function monster.warn(self, angle, range, width, seconds)
  local dx, dy, start = math.cos(angle), math.sin(angle), self.age
  local look = { parent = self, width = width, tint = "#ff4050", layer = -1 }
  while self.age - start < seconds do
    local wall = raycast(self.x, self.y, self.x + dx * range, self.y + dy * range)
    local length = wall and wall.distance or range
    look.opacity = 0.15 + 0.45 * (self.age - start) / seconds
    draw.line(0, 0, dx * length, dy * length, look)
    wait(0)
  end
end

---@param self Entity
function monster.drop_gem(self)
  if count("gem") < MOST_GEMS then
    spawn("gem", { x = self.x, y = self.y })
  end
end

return monster
