-- Slows, stops and freezes the game over and over, and meddles with it meanwhile.
return {
  real_time = true,
  run = function(self)
    while true do
      for _, scale in ipairs({ 1, 0.3, 0, 0.75, 0.1 }) do
        game.time_scale = scale
        wait(0.3)
        self:fire("curving", { x = 300, y = 300, count = 3 })
        freeze("all", scale == 0.3)
        damage(find("boss"), 1)
        wait(0.2)
      end
    end
  end,
}
