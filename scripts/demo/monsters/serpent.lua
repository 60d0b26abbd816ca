-- The serpent's head. Its segments trail along its path by themselves.
local move = require("volley.move")
local patterns = require("volley.patterns")

-- stylua: ignore
local COILS = {
  { 760, 110 }, { 520, 150 }, { 600, 430 }, { 860, 400 }, { 800, 200 }, { 400, 100 },
  { 330, 380 }, { 700, 450 }, { 880, 270 }, { 600, 200 }, { 300, 300 }, { -600, 200 },
}

local Serpent = {}

---@param self Entity
function Serpent.run(self)
  self:task(function()
    while true do
      wait(1.6 / game.difficulty)
      patterns.fan(self, "needle", 3, 0.4)
    end
  end)
  move.path(self, COILS, { speed = 230 })
  self:despawn()
end

---@param self Entity
function Serpent.on_death(self)
  for _, segment in ipairs(find_all("segment")) do
    spawn("gem", { x = segment.x, y = segment.y })
    play_effect("explosion", { x = segment.x, y = segment.y, tint = "#60e060" })
  end
  spawn("power", { x = self.x, y = self.y })
end

return Serpent
