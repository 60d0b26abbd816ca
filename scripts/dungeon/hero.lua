-- A lamplighter. The engine walks it; this aims, shoots and dashes. Its rotation is its aim.
local aim = require("dungeon.aim")
local powers = require("dungeon.powers")

local DASH_SPEED, DASH_SECONDS, DASH_REST = 620, 0.16, 0.9

local Hero = { defaults = { by_mouse = false, shoot_at = 0, dashed_at = -math.huge } }

---@param self Entity
---@param angle number
local function shoot(self, angle)
  local kit = self.kit
  self.shoot_at = self.age + 0.2 / (1 + 0.25 * kit.haste)
  self:fire("spark", {
    angle = angle,
    radius = 20,
    count = 1 + kit.fan,
    spread = 0.12 * kit.fan,
    damage = 8 + 3 * kit.might,
    pierce = kit.pierce,
  })
end

---@param self Entity
local function dash(self)
  local x, y = input.move(self.player.seat)
  local is_ready = self.age - self.dashed_at > DASH_REST and (x ~= 0 or y ~= 0)
  if is_ready and input.pressed("dash", self.player.seat) then
    self.dashed_at = self.age
    self.health.invulnerable = math.max(self.health.invulnerable, 2 * DASH_SECONDS)
    play_effect("dash", { angle = math.atan2(-y, -x) })
  end
  local is_dashing = self.age - self.dashed_at < DASH_SECONDS
  self.player.speed = is_dashing and DASH_SPEED or 190 + 20 * self.kit.boots
end

---@param self Entity
---@param angle number
local function show(self, angle)
  local seat = self.player.seat
  self.sprite.flip_x = math.cos(angle) < 0
  self.sprite.animation = ((self.vx ~= 0 or self.vy ~= 0) and "run" or "stand") .. seat
  draw.sprite(
    "Glow",
    0,
    0,
    { parent = self, size = 380, tint = "#ffb0501c", glow = true, layer = -3 }
  )
  local wand = { parent = self, animation = "wand", scale = 2, rotation = angle, layer = 11 }
  draw.sprite("figures", 13 * math.cos(angle), 4 + 13 * math.sin(angle), wand)
  if self.by_mouse then
    local x, y = input.pointer(seat, "TopLeft")
    draw.circle(x, y, 9, { anchor = "TopLeft", outline = 2, tint = "#ffd860" })
  end
end

---@param self Entity
function Hero.init(self)
  self.kit = powers.kit(self.player.seat)
  self.health.max = 5 + self.kit.vigour
  self.health.current = self.health.max
end

---@param self Entity
function Hero.update(self)
  local angle, is_firing = aim.read(self)
  self.transform.rotation = angle
  if is_firing and self.age >= self.shoot_at then
    shoot(self, angle)
  end
  dash(self)
  show(self, angle)
end

---@param self Entity
function Hero.run(self)
  self:task(powers.nova)
  self:task(powers.lightning)
end

-- A blow makes the lamp flare, so that one mistake does not cost every heart.
---@param self Entity
function Hero.on_hit(self)
  emit("hit_stop", 0.12)
  for _, other in ipairs(find_near(self.x, self.y, 70, { tag = "monster" })) do
    damage(other, 16, self)
  end
  play_effect("nova", { scale = 0.45 })
end

---@param self Entity
---@param name string
function Hero.on_event(self, name)
  if name == "heal" then
    self.health.current = math.min(self.health.current + 1, self.health.max)
  elseif name == "gem" then
    local party = assert(find("party"), "there is no party")
    party.gems = party.gems + 1
  end
end

return Hero
