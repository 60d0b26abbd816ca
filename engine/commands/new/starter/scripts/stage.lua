-- The stage: it keeps a ship in play, shows the title, and sends the waves and then the boss.
local formations = require("volley.formations")
local menu = require("volley.menu")
local rules = require("volley.rules")

local Stage = {}

---The best score. What `save` keeps is still there when the game is next started.
local function best()
  return tonumber(save.get("best")) or 0
end

---@param self Entity
function Stage.init(self)
  rules.keep_players(self, "ship")
end

function Stage.update()
  if game.score > best() then
    save.set("best", game.score)
  end
  hud.text("status", "SCORE " .. game.score .. "   LIVES " .. game.lives, { x = 16, y = 16 })
  if game.outcome ~= "Playing" then
    local words = game.outcome == "Victory" and "YOU WIN" or "GAME OVER"
    hud.text("ending", words .. " - PRESS ENTER", { anchor = "Center", size = 32 })
    if input.pressed("start") then
      game.score, game.lives = 0, 3
      load_scene()
    end
  end
end

local function title()
  local look = { title = "MY GAME", text = "Best score: " .. best(), back = false }
  if menu.choose({ "Play", "Quit" }, look) == "Quit" then
    quit()
  end
end

local function waves()
  for _ = 1, 3 do
    formations.stagger("drone", 5, 0.4, { x = 990, y = math.random(100, 440) })
    wait(2)
  end
  rules.wait_for_clear("enemy", 10)
end

local function boss()
  spawn("warden", { x = 1020, y = 270 })
  rules.wait_for_clear("enemy")
  rules.win()
end

Stage.phases = {
  { name = "title", run = title },
  { name = "waves", run = waves },
  { name = "boss", run = boss },
}

return Stage
