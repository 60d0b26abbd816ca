-- The side panel, and the boss's health. What is on the HUD stays there, so each item is shown again
-- only when its value changes.
local difficulty = require("spellcards.difficulty")
local look = require("spellcards.look")
local scores = require("volley.scores")

local panel = {}

local LEFT, MIDDLE, RIGHT = 678, 797, 918
local ROWS = { Best = 116, Score = 180, Lives = 262, Bombs = 298, Graze = 334, Cards = 370 }
local KEYS = { { "fire", "Fire" }, { "focus", "Focus" }, { "bomb", "Bomb" } }

---@param row string
---@param text string|number
---@param size number
---@param tint string
local function show_number(row, text, size, tint)
  hud.text(row, text, { x = RIGHT, y = ROWS[row], align = "Right", size = size, tint = tint })
end

---@param row string
---@param shape string
---@param count number
---@param most number
---@param tint string
local function show_icons(row, shape, count, most, tint)
  local icons =
    { x = RIGHT, y = ROWS[row], align = "Right", size = 22, spacing = 4, max = most, tint = tint }
  hud.icons(row, shape, count, icons)
end

---@param stage Entity
local function show_frame(stage)
  local level, faint = difficulty.current(), look.menus.faint
  hud.image("frame", "frame", { layer = -1 })
  hud.image("logo", "logo", { x = MIDDLE, y = 622, align = "Center", size = 150 })
  local mode = level.name .. (stage.params.practice and "  ·  Practice" or "")
  hud.text("mode", mode, { x = MIDDLE, y = 42, align = "Center", size = 26, tint = level.tint })
  for row, y in pairs(ROWS) do
    hud.text(row .. " label", row, { x = LEFT, y = y, align = "Left", size = 19, tint = faint })
  end
  for index, action in ipairs(KEYS) do
    local y, key = 409 + 24 * index, options.keys(action[1])[1] or ""
    hud.text(
      action[2] .. " label",
      action[2],
      { x = LEFT, y = y, align = "Left", size = 16, tint = faint }
    )
    key = string.gsub(key, "(%l)(%u)", "%1 %2")
    hud.text(action[2] .. " key", key, { x = RIGHT, y = y, align = "Right", size = 16 })
  end
end

---Call it from the stage's `update`.
---@param stage Entity
---@param shown table What is on show. Give a new table to show everything again.
function panel.update(stage, shown)
  if not shown.record then
    show_frame(stage)
    shown.record =
      math.max(scores.best(difficulty.scores(difficulty.current())), stage.params.best or 0)
  end
  local score, lives, boss = game.score, game.lives, find("boss")
  if score ~= shown.score then
    show_number("Score", scores.format(score), 32, "#ffffff")
    if score > shown.record or not shown.score then
      show_number("Best", scores.format(math.max(score, shown.record)), 32, look.gold)
    end
  end
  if lives ~= shown.lives then
    show_icons("Lives", "Heart", math.min(lives, 6), 5, "#ff6080")
  end
  if stage.captured ~= shown.captured then
    show_icons("Cards", "Gem", stage.captured, 6, look.gold)
  end
  local share = boss and boss.health.current / boss.health.max or false
  if share and shown.share then
    if share ~= shown.share then
      hud.bar("boss", share)
    end
  elseif share then
    hud.bar(
      "boss",
      share,
      { anchor = "Top", x = look.field_x, y = 14, width = 480, height = 7, tint = "#ff5070" }
    )
  elseif share ~= shown.share then
    hud.remove("boss")
  end
  shown.score, shown.lives, shown.captured, shown.share = score, lives, stage.captured, share
end

---Shows a player's bombs and grazes. The first seat has rows of its own, and the others share a line.
---@param seat integer
---@param bombs integer
---@param grazes integer
---@param tint string
function panel.show_player(seat, bombs, grazes, tint)
  if seat == 1 then
    show_icons("Bombs", "Star", bombs, 3, "#80d0ff")
    show_number("Graze", grazes, 22, "#ffffff")
  else
    local text = string.format("%dP %s\nGraze %d", seat, string.rep("★", bombs), grazes)
    hud.text(
      "seat " .. seat,
      text,
      { x = LEFT + 88 * (seat - 2) - 10, y = 508, size = 14, tint = tint }
    )
  end
end

return panel
