-- Flies straight to the left.
local move = require("volley.move")

---@type Behaviour
local Dart = {}

function Dart.run(self)
  move.linear(self, self.params.speed * game.difficulty)
end

return Dart
