-- The stage: it keeps a ship in play, and sends the waves and then the boss.
local formations = require("volley.formations")
local rules = require("volley.rules")

local Stage = {}

---@param self Entity
function Stage.init(self)
  rules.keep_players(self, "ship")
end

function Stage.update()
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
  { name = "waves", run = waves },
  { name = "boss", run = boss },
}

return Stage
