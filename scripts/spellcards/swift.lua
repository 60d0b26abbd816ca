-- The player. Only the dot at its centre can be hit.
local FAST, FOCUSED = 260, 110
local UP = -math.pi / 2
local TINTS = { "#ffffff", "#ffd070", "#90ff90", "#ff90ff" }

local Swift = { defaults = { bombs = 3 } }

---@param self Entity
local function bomb(self)
  self.bombs = self.bombs - 1
  self.health.invulnerable = 3
  clear_missiles({ x = self.x, y = self.y, radius = 90, into = "dust" })
  clear_missiles({ x = self.x, y = self.y, radius = 300 })
  play_effect("bomb")
  emit("card_spoiled")
end

---@param self Entity
function Swift.init(self)
  self.sprite.tint = TINTS[self.player.seat]
  spawn("spot", { parent = { id = self } })
end

---@param self Entity
function Swift.update(self)
  local seat = self.player.seat
  self.player.speed = input.held("focus", seat) and FOCUSED or FAST
  if input.pressed("bomb", seat) and self.bombs > 0 and self.health.invulnerable == 0 then
    bomb(self)
  end
  local status = string.format("Graze %d   %s", self.graze.count, string.rep("★", self.bombs))
  hud.text(
    "swift" .. seat,
    status,
    { anchor = "BottomLeft", x = 14, y = 12 - 20 * seat, size = 16 }
  )
end

-- The side guns: straight ahead when focused, and otherwise homing.
---@param self Entity
function Swift.run(self)
  local seat = self.player.seat
  while true do
    if input.held("fire", seat) and input.held("focus", seat) then
      self:fire("down", { angle = UP, count = 4, spread = 0.12, radius = 20 })
    elseif input.held("fire", seat) then
      self:fire("down", { angle = UP, count = 2, spread = 1.2, homing = 4 })
    end
    wait(0.16)
  end
end

function Swift.on_graze()
  play_effect("graze")
end

---@param self Entity
function Swift.on_death(self)
  clear_missiles({ x = self.x, y = self.y, radius = 160 })
  hud.remove("swift" .. self.player.seat)
  emit("card_spoiled")
end

return Swift
