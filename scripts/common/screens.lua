-- The title, the score line and the ending, which the three games share.
local screens = {}

---Shows a heading with a line under it, for so many seconds or until `screens.hide`.
---@param heading string
---@param line string
---@param tint string
---@param seconds number?
function screens.banner(heading, line, tint, seconds) end

---A first phase, which gives way to fire, to start, or by itself. The banner lingers a little.
---@param name string
---@param help string
---@param tint string
---@return Phase
function screens.title(name, help, tint)
  return {
    name = "title",
    seconds = 2,
    run = function()
      screens.banner(name, help, tint, 4)
    end,
    ends_when = function()
      return input.pressed("start") or input.pressed("fire")
    end,
  }
end

---Shows the score, the lives and the health of whatever is named "boss". Call it from `update`.
function screens.status()
  local boss = find("boss")
  if boss then
    local share = boss.health.current / boss.health.max
  else
  end
end

---A task that waits for victory or defeat, and offers another game: a harder one, after a victory.
function screens.ending()
  local lives = game.lives
  wait_until(function()
    return game.outcome ~= "Playing"
  end)
  local won = game.outcome == "Victory"
  if won then
    screens.banner("VICTORY", "Press Enter for a harder round", "#ffd860")
  else
    screens.banner("GAME OVER", "Press Enter to try again", "#ff5070")
  end
  wait(2)
  wait_until(function()
    return input.pressed("start")
  end)
  game.lives = lives
  if won then
    game.difficulty = game.difficulty + 0.25
  else
    game.score = 0
  end
  load_scene()
end

return screens
