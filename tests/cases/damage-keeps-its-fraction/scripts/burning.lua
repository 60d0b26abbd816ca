return {
  update = function(self, dt)
    damage(self, 6 * dt)
  end,
  on_hit = function(_, _, amount)
    game.score = game.score + amount
  end,
}
