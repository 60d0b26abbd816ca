-- Which cards the player has ever captured, for the practice menu.
local captures = {}

---@param difficulty string
---@param card string
---@return string
local function key(difficulty, card)
  return "captured." .. string.lower(difficulty) .. "." .. card
end

---@param difficulty string
---@param card string
function captures.add(difficulty, card)
  save.set(key(difficulty, card), true)
end

---@param difficulty string
---@param card string
---@return boolean
function captures.has(difficulty, card)
  return save.get(key(difficulty, card)) == true
end

return captures
