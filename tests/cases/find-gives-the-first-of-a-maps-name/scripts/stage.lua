return {
  run = function()
    game.score = find("door").x
  end,
}
