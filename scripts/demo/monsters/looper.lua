-- Loops the loop along a spline, which is mirrored for those that start low.
local move = require("volley.move")

local PATH = { { 620, 90 }, { 400, 220 }, { 540, 370 }, { 690, 240 }, { 480, 130 }, { -100, 200 } }

local Saucer = {}

---@param self Entity
function Saucer.run(self)
  local points = {}
  for index, point in ipairs(PATH) do
    points[index] = { point[1], self.y < 270 and point[2] or 540 - point[2] }
  end
  move.path(self, points, { speed = 280 })
end

return Saucer
