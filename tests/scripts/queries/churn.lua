-- Changes the world at random, and holds each query to a search of everything.
local churn = { all = {}, checks = 0, found = 0 }
local random, abs = math.random, math.abs

-- Green is rare, since `nearest` has another way for a tag that few have.
local function any_tag()
  return random(12) == 1 and "green" or random(2) == 1 and "red" or "blue"
end

-- On a coarse grid, so that ties and touching edges are common, and `f32` holds every number.
local function place()
  return random(0, 50) * 4
end

local function living(test)
  local list = {}
  for _, e in churn.all do
    if e:alive() and test(e) then
      table.insert(list, e)
    end
  end
  table.sort(list, function(a, b)
    return a.id < b.id
  end)
  return list
end

local function has(e, tag)
  return e.tags ~= nil and table.find(e.tags, tag) ~= nil
end

local function expect(what, found, wanted)
  local function ids(list)
    local text = ""
    for _, e in list do
      text = text .. " " .. e.id
    end
    return text
  end
  assert(ids(found) == ids(wanted), what .. " gave" .. ids(found) .. " and not" .. ids(wanted))
  churn.checks = churn.checks + 1
  churn.found = churn.found + #found
end

local function shape()
  if random(2) == 1 then
    return { radius = random(1, 6) * 2 }
  end
  return { width = random(1, 8) * 4, height = random(1, 8) * 4 }
end

function churn.add(by)
  local prefab = ({ "mover", "mover", "sleeper", "plain", "wall", "wall", "shot" })[random(7)]
  local options = { x = place(), y = place(), hitbox = shape(), tags = { any_tag() } }
  if prefab == "shot" then
    table.insert(churn.all, find(by:fire(prefab, { x = options.x, y = options.y })))
  else
    table.insert(churn.all, (spawn(prefab, options)))
  end
end

function churn.change(self)
  local other, roll = churn.all[random(#churn.all)], random(12)
  if roll <= 3 and self.id ~= 0 then
    self.x, self.y = place(), place()
  elseif roll <= 6 then
    other[random(2) == 1 and "x" or "y"] = place()
  elseif roll == 7 and other:alive() then
    other.transform.x = place()
  elseif roll == 8 then
    other.hitbox = shape()
  elseif roll == 9 then
    set_component(other, "tags", { any_tag() })
  elseif roll == 10 and other ~= self and other:alive() then
    other:despawn()
    churn.add(self)
  elseif roll == 11 then
    set_component(other, "solid", random(2) == 1 and {} or nil)
  end
end

local function overlap(a, b)
  local p, q = a.hitbox, b.hitbox
  local dx = abs(a.x - b.x) - ((p.width or 0) + (q.width or 0)) / 2
  local dy = abs(a.y - b.y) - ((p.height or 0) + (q.height or 0)) / 2
  local radius = (p.radius or 0) + (q.radius or 0)
  if radius == 0 then
    return dx < 0 and dy < 0
  end
  return math.max(dx, 0) ^ 2 + math.max(dy, 0) ^ 2 < radius ^ 2
end

-- The share of the way at which a ray goes into a hitbox.
local function enter(e, x, y, dx, dy)
  local box, px, py = e.hitbox, x - e.x, y - e.y
  local first, last
  if box.radius then
    local a, b, c = dx * dx + dy * dy, px * dx + py * dy, px * px + py * py - box.radius ^ 2
    local root = math.sqrt(b * b - a * c)
    first, last = (-b - root) / a, (-b + root) / a
  else
    local w, h = box.width / 2 * math.sign(dx), box.height / 2 * math.sign(dy)
    first = math.max((-w - px) / dx, (-h - py) / dy)
    last = math.min((w - px) / dx, (h - py) / dy)
  end
  return first < last and last > 0 and first < 1 and math.max(first, 0) or nil
end

function churn.ask(self)
  local x, y, roll = place(), place(), random(6)
  local tag, other = ({ "red", "blue" })[random(3)], churn.all[random(#churn.all)]
  if roll == 1 then
    local radius, limit = ({ 0, 20, 60, math.huge })[random(4)], ({ 0, 1, 5 })[random(5)]
    local found = find_near(x, y, radius, { tag = tag, limit = limit, except = other })
    local far = {}
    local wanted = living(function(e)
      far[e.id] = (e.x - x) ^ 2 + (e.y - y) ^ 2
      local is_sought = tag and has(e, tag) or not tag and not e.missile
      return e ~= other and is_sought and far[e.id] <= radius ^ 2
    end)
    table.sort(wanted, function(a, b)
      return far[a.id] < far[b.id] or far[a.id] == far[b.id] and a.id < b.id
    end)
    expect("find_near", found, table.move(wanted, 1, limit or #wanted, 1, {}))
  elseif roll == 2 then
    local own = self.id ~= 0 and self or other
    local found = overlapping(own, tag or "red")
    local wanted = living(function(e)
      return own:alive() and e ~= own and has(e, tag or "red") and overlap(own, e)
    end)
    expect("overlapping", found, wanted)
  elseif roll == 3 then
    local found = solid_at(x, y)
    local wanted = living(function(e)
      local box, dx, dy = e.hitbox, abs(e.x - x), abs(e.y - y)
      if box.radius then
        return e.solid and dx * dx + dy * dy <= box.radius ^ 2
      end
      return e.solid and dx <= box.width / 2 and dy <= box.height / 2
    end)
    expect("solid_at", { found }, { wanted[1] })
  elseif roll >= 5 then
    local own, best, least = self.id ~= 0 and self or other, nil, math.huge
    if not own:alive() then
      return
    end
    tag = roll == 5 and "green" or tag or "red"
    local found = nearest(own, tag)
    for _, e in
      living(function(each)
        return each ~= own and has(each, tag)
      end)
    do
      local far = (e.x - own.x) ^ 2 + (e.y - own.y) ^ 2
      if far < least then
        best, least = e, far
      end
    end
    expect("nearest", { found }, { best })
  else
    x, y = x + random(), y + random()
    local dx, dy = (random() - 0.5) * 200, (random() - 0.5) * 200
    local hit = raycast(x, y, x + dx, y + dy, { tag = tag, except = other })
    local shares, least = {}, math.huge
    local function stops(e)
      shares[e.id] = e ~= other and (e.solid or tag and has(e, tag)) and enter(e, x, y, dx, dy)
      least = math.min(least, shares[e.id] or math.huge)
      return shares[e.id]
    end
    local any = living(stops)[1]
    local is_right = hit and abs((shares[hit.entity.id] or 9) - least) < 1e-9
    expect("raycast", { hit and hit.entity }, { is_right and hit.entity or any })
    assert(not hit or is_right, "it met one that is further on")
    assert(not hit or abs(hit.x - x - dx * least) + abs(hit.y - y - dy * least) < 1e-6, "the point")
    assert(
      not hit or abs(hit.distance - math.sqrt(dx * dx + dy * dy) * least) < 1e-6,
      "the distance"
    )
  end
end

-- Mostly a change alone, so that many gather between two queries.
function churn.act(self)
  for _ = 1, random(0, 2) do
    churn.change(self)
  end
  if random(4) == 1 then
    churn.ask(self)
    churn.change(self)
  end
end

return churn
