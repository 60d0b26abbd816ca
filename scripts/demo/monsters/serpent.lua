-- The serpent's head. Its segments trail along its path by themselves.
local move = require("volley.move")
local patterns = require("volley.patterns")

local COILS = {
  { 760, 110 },
  { 520, 150 },
  { 600, 430 },
  { 860, 400 },
  { 800, 200 },
  { 400, 100 },
  { 330, 380 },
  { 700, 450 },
  { 880, 270 },
  { 600, 200 },
  { 300, 300 },
  { -600, 200 },
}

---@type Behaviour
local Serpent = {}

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

function Serpent.on_death(self)
  for _, segment in ipairs(find_all("segment")) do
    spawn("gem", { x = segment.x, y = segment.y })
  end
  spawn("power", { x = self.x, y = self.y })
end

return Serpent
