-- What a hero can gain with a level. A *kit* holds one seat's level and ranks, and outlasts a death.
local monster = require("dungeon.monster")

local powers = {}

powers.MOST_RANKS = 4

---In the order of the frames of the sheet `powers`.
---@type MenuItem[]
powers.ALL = {
  { id = "fan", label = "Forked Flame", detail = "One more spark in each shot" },
  { id = "haste", label = "Quick Wick", detail = "Shoot faster" },
  { id = "might", label = "White Heat", detail = "Sparks hit harder" },
  { id = "pierce", label = "Needle Fire", detail = "Sparks pass through one more" },
  { id = "nova", label = "Sunburst", detail = "Burns all that is near you" },
  { id = "lightning", label = "Storm Jar", detail = "Lightning leaps through the crowd" },
  { id = "boots", label = "Light Boots", detail = "Run faster" },
  { id = "vigour", label = "Stout Heart", detail = "One more heart, and all are filled" },
}

---@param seat integer
---@return table<string, integer>
function powers.kit(seat)
  local kits = assert(find("party"), "there is no party").kits
  kits[seat] = kits[seat] or { level = 1 }
  for _, power in ipairs(powers.ALL) do
    kits[seat][power.id] = kits[seat][power.id] or 0
  end
  return kits[seat]
end

---Returns three powers at random for a menu, or as many as the hero can still gain.
---@param hero Entity
---@return MenuItem[]
function powers.offer(hero)
  local items = {}
  for index, power in ipairs(powers.ALL) do
    local rank = hero.kit[power.id]
    if rank < powers.MOST_RANKS then
      local item = table.clone(power)
      item.icon, item.frame = "powers", index - 1
      item.note = rank == 0 and "new" or "rank " .. rank + 1
      table.insert(items, math.random(#items + 1), item)
    end
  end
  return { items[1], items[2], items[3] }
end

---@param hero Entity
---@param id string
function powers.grant(hero, id)
  hero.kit[id] = hero.kit[id] + 1
  if id == "vigour" then
    hero.health.max = hero.health.max + 1
    hero.health.current = hero.health.max
  end
  play_effect("reward", { x = hero.x, y = hero.y })
end

---A hero's task.
---@param hero Entity
function powers.nova(hero)
  while true do
    wait(2.5)
    local rank = hero.kit.nova
    if rank > 0 then
      local radius = 100 + 20 * rank
      play_effect("nova", { scale = radius / 150 })
      for _, other in ipairs(find_near(hero.x, hero.y, radius, { tag = "monster" })) do
        damage(other, 8 + 8 * rank, hero)
      end
    end
  end
end

---The monsters that lightning leaps through, each the nearest in sight of the one before.
---@param hero Entity
---@return Entity[]
local function chain_from(hero)
  local chain = { hero }
  for leap = 1, 3 * hero.kit.lightning do
    local from = chain[leap]
    for _, other in ipairs(find_near(from.x, from.y, 200, { tag = "monster", limit = 16 })) do
      if not table.find(chain, other) and monster.sees(from, other, math.huge) then
        chain[leap + 1] = other
        break
      end
    end
    if not chain[leap + 1] then
      break
    end
  end
  return chain
end

---A hero's task.
---@param hero Entity
function powers.lightning(hero)
  local look = { tint = "#a0f8ff", width = 3, glow = true, layer = 16 }
  while true do
    wait(1.2)
    local points = {}
    for index, struck in ipairs(chain_from(hero)) do
      points[index] = { x = struck.x, y = struck.y }
      if index > 1 then
        damage(struck, 18, hero)
        play_sound("tick", { pitch = 0.6 })
      end
    end
    for _ = 1, 8 do
      for index = 2, #points do
        local from, to = points[index - 1], points[index]
        local x, y =
          (from.x + to.x) / 2 + math.random(-12, 12), (from.y + to.y) / 2 + math.random(-12, 12)
        draw.line(from.x, from.y, x, y, look)
        draw.line(x, y, to.x, to.y, look)
      end
      wait(0)
    end
  end
end

return powers
