-- A pick-up that sends the event in `params.gives` to the player who takes it.
local Gift = {}

---@param self Entity
---@param other Entity
function Gift.on_touch(self, other)
  if other.player then
    send(other, self.params.gives)
  end
end

return Gift
