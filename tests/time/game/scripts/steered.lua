return {
  update = function(self)
    self.vy = 90 * math.sin(self.age * 5)
  end,
}
