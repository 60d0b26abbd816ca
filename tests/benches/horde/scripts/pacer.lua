-- Stops the world for a hit-stop, and for a level-up that picks itself after a third of a second.
return {
  real_time = true,
  defaults = { level = 1, stopped_until = 0, slow_until = 0 },
  update = function(self)
    local tick = scene.tick
    if game.score >= 100 * self.level then
      self.level, self.stopped_until = self.level + 1, tick + 20
      for _, hero in ipairs(players()) do
        hero.power = hero.power + 0.1
      end
    end
    game.time_scale = tick < self.stopped_until and 0 or tick < self.slow_until and 0.25 or 1
    local words = "Level %d, %d gems, %d monsters"
    hud.text("status", string.format(words, self.level, game.score, count("monster")))
  end,
  on_event = function(self)
    self.stopped_until, self.slow_until = scene.tick + 5, scene.tick + 24
  end,
}
