-- The boss. Each card becomes a phase, with a title, a clock and a bonus for a clean capture.
-- To work on one: volley run scenes/spellcards.ron --phase boss/stars
local look = require("spellcards.look")
local move = require("volley.move")

local CARDS = { "flower", "frost", "moonbeams", "lanterns", "stars", "moths" }
local BONUS = 50000
local PAUSE = 1.5 -- seconds between a card's title and its first bullet

---@class Card
---@field title string
---@field tint string
---@field seconds number
---@field health number? A card with none must be outlasted.
---@field run fun(self: Entity)

---@param card Card
local function count_down(card)
  for left = card.seconds, 1, -1 do
    local tint = left > 5 and "#ffffff" or "#ff6060"
    hud.text(
      "clock",
      tostring(left),
      { x = 618, y = 3, align = "TopRight", size = 26, outline = 3, tint = tint }
    )
    wait(1)
  end
end

---@param self Entity
---@param card Card
local function play(self, card)
  self.spoiled = false
  self.health.invulnerable = card.health and PAUSE or card.seconds
  self.sprite.opacity = card.health and 1 or 0.6
  self.sigil.sprite.tint = card.tint
  hud.text(
    "card",
    card.title,
    { anchor = "Top", x = look.field_x, y = 28, size = 20, outline = 3, tint = card.tint }
  )
  self:task(function()
    count_down(card)
  end)
  move.to(self, 300, 190, PAUSE)
  card.run(self)
end

---@param self Entity
---@param card Card
---@param captured boolean
local function settle(self, card, captured)
  clear_missiles({ x = self.x, y = self.y, radius = card.health and 140 or 30, into = "dust" })
  clear_missiles()
  hud.remove("card")
  hud.remove("clock")
  play_effect(captured and "reward" or "explosion", { scale = 3 })
  if captured then
    game.score = game.score + BONUS
    hud.text(
      "bonus",
      "Card captured  +" .. BONUS,
      { anchor = "Center", x = look.field_x, size = 28, outline = 3, tint = look.gold, seconds = 2 }
    )
  end
end

local Queen = { phases = {} }

for index, name in ipairs(CARDS) do
  local card = require("spellcards.cards." .. name) ---@type Card
  Queen.phases[index] = {
    name = name,
    seconds = card.seconds,
    health = card.health,
    run = function(self)
      emit("card_began", name, index)
      play(self, card)
    end,
    on_end = function(self, reason)
      local captured = not self.spoiled and (reason == "health" or not card.health)
      settle(self, card, captured)
      if index == #CARDS and reason == "seconds" then
        self.health.invulnerable = 0
        damage(self, self.health.max)
      end
      emit("card_ended", name, captured)
    end,
  }
end

---@param self Entity
function Queen.init(self)
  self.sigil = spawn("sigil", { parent = { id = self } })
end

---@param self Entity
---@param name string
function Queen.on_event(self, name)
  if name == "card_spoiled" then
    self.spoiled = true
  end
end

return Queen
