-- The second level: one room, and the Slime King.
local rules = require("volley.rules")
local screens = require("common.screens")

local function fight()
  screens.banner("THE SLIME KING", "Grenades hurt him. So does a boot.", "#80f070", 3)
  wait(1)
  spawn("king", { x = 720, y = 150, name = "boss" })
  rules.wait_for_clear("boss")
  wait(2)
  rules.win()
end

local Stage = { phases = { { name = "boss", run = fight } }, update = screens.status }

---@param self Entity
function Stage.init(self)
  rules.keep_players(self, "hero", {
    place = function(seat)
      return 130 + seat * 30, 440
    end,
  })
  screens.ending(self, "../cavern.ron")
end

return Stage
