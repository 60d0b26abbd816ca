-- The difficulties, each with a table of high scores of its own.
local look = require("spellcards.look")

---@class Difficulty
---@field name string
---@field factor number For `game.difficulty`, which multiplies the bullets in a ring.
---@field tint string
---@field motto string

local difficulty = {}

---@type Difficulty[]
difficulty.all = {
  { name = "Easy", factor = 0.6, tint = "#90f0a0", motto = "A stroll by the pond" },
  { name = "Normal", factor = 1, tint = "#90c8ff", motto = "The Queen takes notice" },
  { name = "Hard", factor = 1.4, tint = "#ffb070", motto = "The Queen takes offence" },
  { name = "Lunatic", factor = 1.8, tint = "#ff80c0", motto = "Nobody sleeps tonight" },
}

local RIVALS = {
  { name = "OWL", score = 400000, note = "Clear" },
  { name = "HERON", score = 200000, note = "Card 6" },
  { name = "BAT", score = 100000, note = "Card 4" },
  { name = "FROG", score = 50000, note = "Card 2" },
}

---The factor for a name such as "hard", or for a number, as `--param difficulty=` gives them.
---@param given any
---@return number
function difficulty.factor(given)
  if type(given) == "number" and given > 0 and given <= 10 then
    return given
  end
  for _, each in ipairs(difficulty.all) do
    if string.lower(each.name) == string.lower(tostring(given)) then
      return each.factor
    end
  end
  local words =
    "`difficulty` must be easy, normal, hard, lunatic, or a number above 0 and up to 10, not "
  error(words .. tostring(given))
end

---@return Difficulty
function difficulty.current()
  for _, each in ipairs(difficulty.all) do
    if math.abs(each.factor - game.difficulty) < 0.001 then
      return each
    end
  end
  local name = string.format("Difficulty %.3g", game.difficulty)
  return { name = name, factor = game.difficulty, tint = look.gold, motto = "" }
end

---@param level Difficulty
---@return ScoreOptions
function difficulty.scores(level)
  return {
    key = "scores." .. string.lower(level.name),
    title = "High scores  ·  " .. level.name,
    places = 8,
    defaults = RIVALS,
    style = look.shaded,
  }
end

return difficulty
