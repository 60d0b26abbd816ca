-- The stage brings on the Queen, and waits for her to fall.
local rules = require("volley.rules")
local screens = require("common.screens")

local function duel()
  spawn("queen", { x = 300, y = -90, name = "boss" })
  rules.wait_for_clear("boss")
  wait(2)
  rules.win()
end

local Stage = {
  phases = {
    screens.title(
      "MOTH QUEEN",
      "Arrows move  ·  Z fires  ·  Shift focuses  ·  C bombs",
      "#a0ffd8"
    ),
    { name = "boss", run = duel },
  },
  update = screens.status,
}

---@param self Entity
function Stage.init(self)
  rules.keep_players(self, "swift", {
    place = function(seat)
      return ({ 300, 380, 220, 460 })[seat], 640
    end,
  })
  screens.ending(self)
end

return Stage
