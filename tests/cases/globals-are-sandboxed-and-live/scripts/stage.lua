-- Luau looks up globals when a file loads. It must do so in the script's own, and not too early.
local Stage = {}

function Stage.update()
  if debug == nil then
    game.score = game.score + 1
  end
end

return Stage
