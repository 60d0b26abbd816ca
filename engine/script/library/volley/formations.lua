---Functions that spawn a group of monsters and return it as a list. Each passes `options` on to
---`spawn`, and numbers the members from 1 in `params.index`.
local formations = {}

---@param prefab string
---@param options SpawnOptions
---@param index integer
---@param dx number
---@param dy number
---@param parent table?
---@return Entity
local function member(prefab, options, index, dx, dy, parent)
  local own = table.clone(options)
  own.x, own.y, own.parent = (options.x or 0) + dx, (options.y or 0) + dy, parent or options.parent
  -- A child goes by its offset from its parent, and not by `x` and `y`.
  if type(options.parent) == "table" and (dx ~= 0 or dy ~= 0) then
    local link = table.clone(options.parent) --[[@as table]]
    link.x, link.y = (link.x or 0) + dx, (link.y or 0) + dy
    own.parent = link
  end
  own.params = table.clone(options.params or {})
  own.params.index = index
  return spawn(prefab, own)
end

---Spawns a line all at once, with each member `dx`, `dy` from the one before.
---@param prefab string
---@param count integer
---@param dx number
---@param dy number
---@param options SpawnOptions
---@return Entity[]
function formations.line(prefab, count, dx, dy, options)
  local members = {}
  for index = 1, count do
    members[index] = member(prefab, options, index, (index - 1) * dx, (index - 1) * dy)
  end
  return members
end

---Spawns the members one by one at the same place, `seconds` apart. It waits, so call it from `run`
---or a task.
---@param prefab string
---@param count integer
---@param seconds number
---@param options SpawnOptions
---@return Entity[]
function formations.stagger(prefab, count, seconds, options)
  local members = {}
  for index = 1, count do
    if index > 1 then
      wait(seconds)
    end
    members[index] = member(prefab, options, index, 0, 0)
  end
  return members
end

---Spawns a V: a leader, and then pairs. Each pair is `dx` further along x, and `dy` further out on
---each side.
---@param prefab string
---@param count integer
---@param dx number
---@param dy number
---@param options SpawnOptions
---@return Entity[]
function formations.v(prefab, count, dx, dy, options)
  local members = {}
  for index = 1, count do
    local rank, side = math.floor(index / 2), index % 2 == 0 and -1 or 1
    members[index] = member(prefab, options, index, rank * dx, rank * dy * side)
  end
  return members
end

---Spawns a head, and `count` segments that follow its path, `lag` seconds apart. The segments are
---removed when the head is. The head comes first in the result.
---@param head string
---@param segment string
---@param count integer
---@param lag number
---@param options SpawnOptions
---@return Entity[]
function formations.serpent(head, segment, count, lag, options)
  local members = { member(head, options, 1, 0, 0) }
  local place = { x = members[1].x, y = members[1].y }
  for index = 1, count do
    members[index + 1] =
      member(segment, place, index + 1, 0, 0, { id = members[1], lag = lag * index })
  end
  return members
end

return formations
