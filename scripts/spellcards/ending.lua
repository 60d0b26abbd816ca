-- What follows a victory or a defeat: a continue, the high scores, or another round.
local difficulty = require("spellcards.difficulty")
local fade = require("volley.fade")
local look = require("spellcards.look")
local menu = require("volley.menu")
local scores = require("volley.scores")
local style = require("volley.style")
local talks = require("spellcards.talks")

local TITLE = "spellcards/title.ron"
local CONTINUES = 3
local LIFE_BONUS = 20000

---@param words string
---@param tint string
local function announce(words, tint)
  hud.text(
    "heading",
    words,
    { anchor = "Center", x = look.field_x, y = -190, size = 56, outline = 4, tint = tint }
  )
end

local function stop_the_fight()
  freeze("boss")
  clear_missiles()
  -- The keys that work the menus would also fly and fire.
  for _, player in ipairs(players()) do
    freeze(player)
  end
end

---Asks over the playfield. Only `start` and the mouse confirm unless `any_button` is set.
---@param items string[]
---@param text string?
---@param any_button boolean?
---@return integer?
local function ask(items, text, any_button)
  local buttons = style.with(look.menus, any_button and {} or { confirm_buttons = { "start" } })
  local delay = any_button and 0.4 or 0
  local _, index = menu.choose(
    items,
    { text = text, x = look.field_x, width = 380, back = false, delay = delay, style = buttons }
  )
  return index
end

---A game from the title screen. A continue starts the card again, and the best of the tries counts.
---@param stage Entity
---@param has_won boolean
local function end_story(stage, has_won)
  local params = table.clone(stage.params)
  local left = CONTINUES - (params.continued or 0)
  if has_won then
    game.score = game.score + game.lives * LIFE_BONUS
    talks.after()
  end
  if game.score >= (params.best or 0) then
    params.best, params.reached = game.score, has_won and "Clear" or "Card " .. stage.card_number
  end
  local text = "Your score starts again from 0.\nContinues left: " .. left
  if not has_won and left > 0 and ask({ "Continue", "Give up" }, text, true) == 1 then
    params.continued = CONTINUES - left + 1
    return fade.load_scene(nil, params, { phase = stage.card and "boss/" .. stage.card or "boss" })
  end
  hud.remove("heading")
  local table_options = difficulty.scores(difficulty.current())
  table_options.x = look.field_x
  scores.record(params.best, table_options, params.reached)
  fade.load_scene(TITLE)
end

---@param stage Entity
local function end_practice(stage)
  if ask({ "Try again", "Title screen" }, nil, true) == 1 then
    fade.load_scene(nil, stage.params, { phase = stage.params.practice })
  else
    fade.load_scene(TITLE)
  end
end

---The fight was started by itself, as for working on it.
---@param stage Entity
---@param has_won boolean
local function end_round(stage, has_won)
  if ask({ has_won and "A harder round" or "Try again", "Title screen" }, "Enter chooses") ~= 1 then
    return fade.load_scene(TITLE)
  elseif has_won then
    game.difficulty = game.difficulty + 0.25
  else
    game.score = 0
  end
  game.lives = stage.starting_lives
  load_scene()
end

---Call it from a task of the stage, once the game is won or lost.
---@param stage Entity
return function(stage)
  local has_won, params = game.outcome == "Victory", stage.params
  if params.story or params.practice then
    stop_the_fight()
  end
  if not has_won then
    announce("GAME OVER", "#ff5070")
  elseif params.practice then
    announce(stage.captured > 0 and "CAPTURED" or "SURVIVED", look.gold)
  else
    announce("VICTORY", look.gold)
  end
  play_music(nil)
  play_sound(has_won and "victory" or "defeat")
  wait(params.practice and 0.5 or 1.5)
  if params.practice then
    end_practice(stage)
  elseif params.story then
    end_story(stage, has_won)
  else
    end_round(stage, has_won)
  end
end
