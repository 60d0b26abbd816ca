return {
  update = function()
    local y = scene.tick
    assert(math.atan(y, -1) == math.atan2(y, -1) and math.atan(1, -1) > 2, "with x")
    assert(math.atan(y) == math.pi / 4, "without x")
    game.score = 1
  end,
}
