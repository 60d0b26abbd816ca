-- The title, the score line and the ending, which the games share.
local screens = {}

---Shows a heading with a line under it, for so many seconds or for good.
---@param heading string
---@param line string
---@param tint string
---@param seconds number?
function screens.banner(heading, line, tint, seconds)
  hud.text(
    "heading",
    heading,
    { anchor = "Center", y = -140, size = 56, tint = tint, seconds = seconds }
  )
  hud.text("line", line, { anchor = "Center", y = -90, size = 19, seconds = seconds })
end

---A first phase, which gives way to fire, to start, or by itself. The help stays a while.
---@param name string
---@param help string
---@param tint string
---@return Phase
function screens.title(name, help, tint)
  return {
    name = "title",
    seconds = 2,
    run = function()
      screens.banner(name, "", tint)
      hud.text("help", help, { anchor = "Bottom", y = -44, size = 18, seconds = 8 })
    end,
    on_end = function()
      screens.banner(name, "", tint, 1.2)
    end,
    ends_when = function()
      return input.pressed("start") or input.pressed("fire")
    end,
  }
end

-- What is on the HUD stays there, so each part is shown again only when it changes.
local shown = {}

---Shows the score, the lives and the health of whatever is named "boss". Call it from `update`.
function screens.status()
  local score, lives, boss = game.score, game.lives, find("boss")
  local share = boss and boss.health.current / boss.health.max or false
  if score ~= shown.score then
    hud.text("score", string.format("%08d", score), { anchor = "TopRight", x = -14, y = 8 })
  end
  if lives ~= shown.lives then
    hud.text("lives", string.rep("♥", lives), { x = 14, y = 8, tint = "#ff6080" })
  end
  if share and share ~= shown.share then
    hud.bar("boss", share, { anchor = "Top", y = 16, width = 280, height = 8, tint = "#ff5070" })
  elseif share ~= shown.share then
    hud.remove("boss")
  end
  shown.score, shown.lives, shown.share = score, lives, share
end

---@param heading string
---@param line string
---@param tint string
---@param tune string
local function finish(heading, line, tint, tune)
  screens.banner(heading, line, tint)
  play_music(nil)
  play_sound(tune)
end

---Waits for victory or defeat, and offers another game: a harder one, after a victory. Call it from
---the stage's `init`.
---@param stage Entity
---@param first_scene string? Where the game begins, if not here.
function screens.ending(stage, first_scene)
  local lives = stage.params.starting_lives or game.lives
  stage:task(function()
    wait_until(function()
      return game.outcome ~= "Playing"
    end)
    if game.outcome == "Victory" then
      finish("VICTORY", "Press Enter for a harder round", "#ffd860", "victory")
    else
      finish("GAME OVER", "Press Enter to try again", "#ff5070", "defeat")
    end
    wait(2)
    wait_until(function()
      return input.pressed("start")
    end)
    if game.outcome == "Victory" then
      game.difficulty = game.difficulty + 0.25
    else
      game.score = 0
    end
    game.lives = lives
    load_scene(first_scene)
  end)
end

return screens
