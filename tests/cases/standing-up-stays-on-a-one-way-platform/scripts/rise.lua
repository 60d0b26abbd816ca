return {
  run = function(self)
    wait(0.2)
    self.hitbox.height = 24
  end,
}
