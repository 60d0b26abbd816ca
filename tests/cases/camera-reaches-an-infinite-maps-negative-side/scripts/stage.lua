return {
  update = function()
    game.score = -camera.x * 1000 - camera.y
  end,
}
