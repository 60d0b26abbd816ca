return {
  run = function(self)
    wait(1)
    set_component(self, "steps", { { after = 0.5, speed = 120 } })
  end,
}
