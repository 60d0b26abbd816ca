-- The player. Only the dot at its centre can be hit.
local panel = require("spellcards.panel")

local FAST, FOCUSED = 260, 110
local UP = -math.pi / 2
local TINTS = { "#ffffff", "#ffd070", "#90ff90", "#ff90ff" }

-- By seat. Nil has the panel show that player again.
local shown_grazes = {}

local Swift = { defaults = { bombs = 3 } }

---@param self Entity
local function bomb(self)
  self.bombs = self.bombs - 1
  shown_grazes[self.player.seat] = nil
  self.health.invulnerable = 3
  clear_missiles({ x = self.x, y = self.y, radius = 90, into = "dust" })
  clear_missiles({ x = self.x, y = self.y, radius = 300 })
  play_effect("bomb")
  emit("card_spoiled")
end

---@param self Entity
function Swift.init(self)
  self.sprite.tint = TINTS[self.player.seat]
  shown_grazes[self.player.seat] = nil
  spawn("spot", { parent = { id = self } })
end

---@param self Entity
function Swift.update(self)
  local seat = self.player.seat
  self.player.speed = input.held("focus", seat) and FOCUSED or FAST
  local may_bomb = input.pressed("bomb", seat) and self.bombs > 0 and find("boss")
  if may_bomb and self.health.invulnerable == 0 then
    bomb(self)
  end
  local grazes = self.graze.count
  if grazes ~= shown_grazes[seat] then
    shown_grazes[seat] = grazes
    panel.show_player(seat, self.bombs, grazes, TINTS[seat])
  end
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
  emit("card_spoiled")
end

return Swift
