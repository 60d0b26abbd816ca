return {
  run = function(self)
    for beat = 1, 64 do
      wait_until(beat * 60 / 128)
    end
    wait_until(1)
    print("after", self.age, "seconds")
  end,
}
