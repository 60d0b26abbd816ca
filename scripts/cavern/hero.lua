-- The miner. The engine runs him left and right; this jumps, lobs and stomps.
local JUMP, BOUNCE = 660, 480
local FORGIVENESS = 0.1 -- seconds by which a jump may be early or late
local TINTS = { "#ffffff", "#90d0ff", "#a0ffa0", "#ffa0ff" }

local Hero = { defaults = { facing = 1, stood_at = -1, pressed_at = -1 } }

---@param self Entity
local function jump(self)
  local seat = self.player.seat
  if self.physics.on_floor then
    self.stood_at = self.age
  end
  if input.pressed("jump", seat) then
    self.pressed_at = self.age
  end
  if self.age - math.min(self.stood_at, self.pressed_at) <= FORGIVENESS then
    self.vy, self.stood_at, self.pressed_at = -JUMP, -1, -1
    play_sound("jump")
    play_effect("puff", { y = self.y + 16 })
  elseif input.released("jump", seat) and self.vy < 0 then
    self.vy = self.vy / 2
  end
end

---@param self Entity
local function animate(self)
  self.facing = self.vx == 0 and self.facing or math.sign(self.vx)
  self.sprite.flip_x = self.facing < 0
  if self.physics.on_floor then
    self.sprite.animation = self.vx == 0 and "stand" or "run"
  else
    self.sprite.animation = self.vy < 0 and "jump" or "fall"
  end
end

-- In co-op, whoever is left a screen behind joins the one in front.
---@param self Entity
local function keep_up(self)
  for _, other in ipairs(players()) do
    local is_far = other.x - self.x > 860 or other.x > self.x and math.abs(other.y - self.y) > 480
    if is_far and other.physics.on_floor then
      self.x, self.y, self.vy = other.x, other.y, 0
    end
  end
end

---@param self Entity
function Hero.init(self)
  self.sprite.tint = TINTS[self.player.seat]
  spawn("lamplight", { parent = { id = self } })
end

---@param self Entity
function Hero.update(self)
  jump(self)
  animate(self)
  keep_up(self)
  if self.y > scene.height then
    self.health.current = 0
  end
  local seat, share = self.player.seat, self.health.current / self.health.max
  hud.bar("health" .. seat, share, { x = 14, y = 24 + 16 * seat, width = 110, tint = "#60f080" })
end

---@param self Entity
function Hero.run(self)
  local seat = self.player.seat
  while true do
    wait_until(function()
      return input.held("fire", seat)
    end)
    local _, tilt = input.move(seat)
    local angle = -math.pi / 2 + self.facing * (1 + tilt / 2)
    self:fire("grenade", { angle = angle, speed = 460 + math.abs(self.vx) / 2 })
    wait(0.5)
  end
end

---@param self Entity
---@param other Entity
function Hero.on_touch(self, other)
  if other.health and other.contact and self.vy > 0 and self.y < other.y - 12 then
    damage(other, 10, self)
    self.vy = -BOUNCE
    self.health.invulnerable = math.max(self.health.invulnerable, 0.15)
  end
end

---@param self Entity
---@param name string
function Hero.on_event(self, name)
  if name == "heal" then
    self.health.current = self.health.max
  end
end

---@param self Entity
function Hero.on_death(self)
  hud.remove("health" .. self.player.seat)
end

return Hero
