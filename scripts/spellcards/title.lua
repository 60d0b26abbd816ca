-- The title screen, from which a player's game starts. It loads the fight with `params`.
local captures = require("spellcards.captures")
local difficulty = require("spellcards.difficulty")
local fade = require("volley.fade")
local look = require("spellcards.look")
local menu = require("volley.menu")
local practice = require("volley.practice")
local queen = require("spellcards.queen")
local scores = require("volley.scores")
local style = require("volley.style")

local FIGHT = "../spellcards.ron"
local BACK = { back_buttons = { "cancel", "bomb", "MouseRight" } }
local STYLE = style.with(look.menus, BACK)
local LIVES =
  { label = "Lives", choices = { "1", "2", "3", "4", "5" }, value = "5", save = "lives" }

---Options that put a menu under the logo.
---@param given table
---@return any
local function placed(given)
  given.anchor, given.x, given.y, given.style = "Top", -200, 290, STYLE
  given.width = given.width or 420
  return given
end

---@param title string
---@return Difficulty?
local function choose_difficulty(title)
  local items, selected = {}, 2
  for index, level in ipairs(difficulty.all) do
    items[index] = { id = level, label = level.name, detail = level.motto, tint = level.tint }
    selected = level.name == save.get("difficulty") and index or selected
  end
  local level = menu.choose(items, placed({ title = title, selected = selected }))
  if level then
    save.set("difficulty", level.name)
  end
  return level
end

---@param level Difficulty
---@return table
local function params_for(level)
  return { difficulty = level.name, lives = tonumber(menu.value(LIVES)) }
end

local function start()
  local level = choose_difficulty("Difficulty")
  if level then
    local params = params_for(level)
    params.story = true
    fade.load_scene(FIGHT, params)
  end
end

local function train()
  for level in choose_difficulty, "Practice" do
    local entries = practice.phases(queen, "boss")
    for index, phase in ipairs(queen.phases) do
      local card = require("spellcards.cards." .. phase.name) ---@type Card
      entries[index].label, entries[index].tint = card.title, card.tint
      entries[index].note = captures.has(level.name, phase.name) and "★" or "·"
    end
    local title = "Practice  ·  " .. level.name
    practice.choose(entries, placed({ title = title, scene = FIGHT, params = params_for(level) }))
  end
end

local function high_scores()
  for level in choose_difficulty, "High scores" do
    local table_options = difficulty.scores(level)
    table_options.style = style.with(look.shaded, BACK)
    scores.show(table_options)
  end
end

---An item that shows and sets one of the player's options.
---@param label string
---@param name string
---@return MenuItem
local function option(label, name)
  local function set(value)
    options.set(name, value)
  end
  return { label = label, value = options.get(name), on_change = set }
end

local function settings()
  local selected = nil
  while true do
    local choice, index = menu.choose({
      LIVES,
      option("Music", "music_volume"),
      option("Effects", "effects_volume"),
      option("Full screen", "fullscreen"),
      { id = "more", label = "Controls and display" },
      "Back",
    }, placed({ title = "Options", selected = selected }))
    if choice ~= "more" then
      return
    end
    options.open()
    -- The options screen may change the values, so they are read again after it.
    wait(0)
    selected = index
  end
end

local ITEMS = {
  { label = "Start", id = start },
  { label = "Practice", id = train },
  { label = "High scores", id = high_scores },
  { label = "Options", id = settings },
  { label = "Quit", id = quit },
}

local Title = { init = fade.open }

function Title.run()
  hud.image("logo", "logo", { anchor = "Top", x = -200, y = 24 })
  local help = "Arrows or the mouse choose  ·  Enter confirms  ·  Escape goes back"
  hud.text("help", help, { anchor = "Bottom", y = -8, size = 16, tint = look.menus.faint })
  local selected = 1
  while true do
    local chosen, index =
      menu.choose(ITEMS, placed({ selected = selected, back = false, width = 300 }))
    selected = index or 1
    chosen()
  end
end

---@param self Entity
function Title.update(self)
  local figure = find("queen")
  if figure then
    figure.vy = 14 * math.cos(self.age * 1.3)
  end
end

return Title
