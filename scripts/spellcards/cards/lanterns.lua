-- Lanterns that burst, and burst again. The `steps` of "lantern" and "flame" split them.
local move = require("volley.move")

---@type Card
local Lanterns = {
  title = "Festival of Lanterns",
  tint = "#ffa060",
  seconds = 40,
  health = 2600,
  run = function(self)
    while true do
      for lantern = 1, 6 do
        local side = lantern % 2 == 0 and 1 or -1
        local angle = math.pi / 2 + side * (0.5 + math.random())
        self:fire("lantern", { angle = angle, speed = math.random(200, 290) })
        wait(0.4 / game.difficulty)
      end
      self:fire("ember", { angle = self:aim(), stack = 4, speed_step = 20 })
      move.to(self, math.random(220, 380), math.random(140, 200), 0.9)
    end
  end,
}

return Lanterns
