-- The way out. The stage decides where it leads.
local Door = {}

---@param _ Entity
---@param other Entity
function Door.on_touch(_, other)
  if other.player then
    emit("door")
  end
end

return Door
