return {
  update = function(self)
    if scene.tick > 10 then
      self.x, self.y = self.x + 2, self.y - 1
    end
  end,
}
