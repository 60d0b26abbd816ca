-- 5,000 moving drawings, each with a new table of options, and 30 lines of text, of which one changes.

local TINTS = { "#ff6070", "#60a0ff", "#ffd050", "#80ffff80" }
local WORDS =
  "The quick brown fox jumps over the lazy dog, and the moth flies round the lamp all night. "

return {
  update = function()
    local tick = scene.tick
    for index = 1, 1250 do
      local x, y, tint = (index * 37 + tick) % 960, index * 53 % 540, TINTS[index % 4 + 1]
      draw.rect(x, y, 12, 6, { tint = tint })
      draw.circle(x, y, 5, { tint = tint, layer = 1 })
      draw.line(x, y, x + 20, y + 9, { tint = tint, width = 2 })
      if index % 10 == 0 then
        draw.polygon({ x, y, x + 12, y + 4, x + 6, y + 6, x + 4, y + 12 }, { tint = tint })
      else
        draw.sprite("Star", x, y, { tint = tint, size = 9 })
      end
    end
    for row = 1, 30 do
      draw.text(WORDS .. (row == 1 and tick or row), 8, row * 17, { anchor = "TopLeft", size = 15 })
    end
  end,
}
