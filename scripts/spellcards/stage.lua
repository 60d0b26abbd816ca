-- The stage brings on the Queen, and waits for her to fall. With no `params` it is the fight alone.
-- The title screen gives it `difficulty`, `lives`, and either `story` or `practice`.
local captures = require("spellcards.captures")
local difficulty = require("spellcards.difficulty")
local ending = require("spellcards.ending")
local fade = require("volley.fade")
local look = require("spellcards.look")
local panel = require("spellcards.panel")
local rules = require("volley.rules")
local talks = require("spellcards.talks")

-- A save makes this table anew, and so shows the whole panel again.
local shown = {}

---@param self Entity
local function opening(self)
  if self.params.story then
    return talks.before()
  end
  hud.image("name", "logo", { anchor = "Center", x = look.field_x, y = -110, seconds = 2.4 })
  wait_until(function()
    return self.age >= 2 or input.pressed("start") or input.pressed("fire")
  end)
  hud.remove("name")
end

local function duel()
  local figure = find("figure")
  spawn("queen", { x = 300, y = figure and figure.y or -90, name = "boss" })
  if figure then
    figure:despawn()
  end
  rules.wait_for_clear("boss")
  wait(2)
  rules.win()
end

local Stage = {
  defaults = { captured = 0, card_number = 1 },
  phases = { { name = "title", run = opening }, { name = "boss", run = duel } },
}

---@param self Entity
function Stage.init(self)
  local params = self.params
  if params.difficulty ~= nil then
    game.difficulty = difficulty.factor(params.difficulty)
  end
  if params.story or params.practice then
    game.score = 0
    fade.open(self)
  end
  game.lives = params.lives or game.lives
  self.starting_lives = game.lives
  rules.keep_players(self, "swift", {
    place = function(seat)
      return ({ 300, 380, 220, 460 })[seat], 640
    end,
  })
end

---@param self Entity
function Stage.update(self)
  panel.update(self, shown)
end

---@param self Entity
---@param event string
---@param card string
---@param detail any The card's number as it begins, and whether it was captured as it ends.
function Stage.on_event(self, event, card, detail)
  if event == "victory" or event == "game_over" then
    self:task(ending)
  elseif event == "card_began" then
    self.card, self.card_number = card, detail
  elseif event == "card_ended" then
    if detail then
      self.captured = self.captured + 1
    end
    if detail and (self.params.story or self.params.practice) then
      captures.add(difficulty.current().name, card)
    end
    local boss = self.params.practice and find("boss")
    if boss then
      boss:despawn()
    end
  end
end

return Stage
