-- The HUD: each hero's hearts, the party's level, the score and the boss's health.
local status = {}

local TINTS = { "#78a8ff", "#88c060", "#ff8838", "#f4f0e0" }

---@param party Entity
function status.show(party)
  local width, height = draw.screen_size()
  draw.sprite("gloom", 0, 0, { anchor = "Center", size = height, layer = -10 })

  for row, hero in ipairs(players()) do
    local seat, y = hero.player.seat, 28 * row - 4
    draw.text(
      "P" .. seat,
      14,
      y,
      { anchor = "TopLeft", align = "Left", tint = TINTS[seat], outline = 2 }
    )
    for heart = 1, hero.health.max do
      local tint = heart <= hero.health.current and "#ffffff" or "#303050"
      draw.sprite(
        "figures",
        36 + 24 * heart,
        y + 3,
        { anchor = "TopLeft", animation = "heart", scale = 3, tint = tint }
      )
    end
  end

  local best = math.max(save.get("best") or 0, game.score)
  draw.text(
    string.format("%d", game.score),
    -14,
    8,
    { anchor = "TopRight", size = 28, outline = 2 }
  )
  draw.text(
    string.format("Best %d", best),
    -14,
    42,
    { anchor = "TopRight", size = 16, tint = "#9490b0", outline = 2 }
  )

  local filled = width * math.min(party.gems / party.needs, 1)
  draw.rect(0, 0, width, 8, { anchor = "Bottom", align = "Bottom", tint = "#120e1c" })
  draw.rect(0, 0, filled, 8, { anchor = "BottomLeft", align = "BottomLeft", tint = "#a8e868" })
  draw.text(
    "Level " .. party.level,
    14,
    -14,
    { anchor = "BottomLeft", tint = "#c8ff70", outline = 2 }
  )
  draw.text("Lives " .. game.lives, -14, -14, { anchor = "BottomRight", outline = 2 })

  local boss = find("boss")
  if boss then
    local share = math.max(boss.health.current / boss.health.max, 0)
    draw.rect(0, 48, 404, 14, { anchor = "Top", tint = "#120e1c" })
    draw.rect(-200, 48, 400 * share, 10, { anchor = "Top", align = "Left", tint = "#b878f0" })
  end
end

return status
