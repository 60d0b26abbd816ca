-- Flies straight to the left.
local move = require("volley.move")

local Dart = {}

---@param self Entity
function Dart.run(self)
  move.linear(self, self.params.speed * game.difficulty)
end

return Dart
