-- The first level. The map places everything, so this only looks after the players.
local rules = require("volley.rules")
local screens = require("common.screens")

---@param self Entity
local function tunnels(self)
  wait_for("door")
  load_scene("cavern/lair.ron", { starting_lives = self.starting_lives })
end

local Stage = {
  phases = {
    screens.title("EMBER DEEP", "Arrows run  ·  Space jumps  ·  Z lobs a grenade", "#ffb060"),
    { name = "tunnels", run = tunnels },
  },
  update = screens.status,
}

---@param self Entity
function Stage.init(self)
  self.checkpoint, self.starting_lives = find("start"), game.lives
  rules.keep_players(self, "hero", {
    place = function(seat)
      return self.checkpoint.x + (seat - 1) * 20, self.checkpoint.y - 8
    end,
  })
  screens.ending(self)
end

---@param self Entity
---@param name string
---@param brazier Entity
function Stage.on_event(self, name, brazier)
  if name == "checkpoint" then
    self.checkpoint = brazier
  end
end

return Stage
