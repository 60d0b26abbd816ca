-- Written before the engine had `save` or `quit`.
save = save or { best = 3 }

return {
  update = function()
    if not quit then
      game.score = game.score + save.best
      quit = scene.tick == 2
    end
    game.lives = require("other")()
  end,
}
