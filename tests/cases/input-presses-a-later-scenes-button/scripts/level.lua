return {
  update = function()
    if input.pressed("dash") then
      game.score = game.score + 1
    end
  end,
}
