return {
  init = function(self)
    self:fire("moon", { count = 2, radius = 25, parent = { id = self, rotate = true } })
  end,
}
