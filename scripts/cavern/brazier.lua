-- A checkpoint, which lights as a miner passes.
local Brazier = {}

---@param self Entity
---@param other Entity
function Brazier.on_touch(self, other)
  if other.player and self.sprite.animation == "unlit" then
    self.sprite.animation = "lit"
    spawn("lamplight", { parent = { id = self } })
    play_effect("reward", { tint = "#ffb050" })
    emit("checkpoint", self)
  end
end

return Brazier
