-- Which table or function of a file's new version stands for which of the old.

local host = require("host")
local key_order = require("runtime.order")
local versions = require("runtime.versions")

local matching = {}

---An object is tried against this many at the most, which bounds the work on a tangle of aliases.
local MAX_CANDIDATES = 4

---Where to reach one of a file's own locals.
---@class FileLocal
---@field holder function
---@field index integer

---@param version Version
---@return table<string, FileLocal>
function matching.file_locals(version)
  local protos, found = versions.protos(version), {}
  for object in key_order.sorted(version.contents) do
    local environment, number = host.origin_of(object)
    local proto = rawequal(environment, version.environment) and protos[number]
    for index, name in ipairs(proto and proto.upvalues or {}) do
      if proto and proto.file_locals[name] then
        found[name] = { holder = object, index = index }
      end
    end
  end
  return found
end

---@param version Version
---@param item any
---@return string?
local function name_of(version, item)
  local name = type(item) == "function" and debug.info(item, "n")
    or type(item) == "table" and (version.contents[item] or {}).name
  return type(name) == "string" and name ~= "" and name or nil
end

---Offers the items of two lists: by their names, or else by their places if the lists are as long.
---@param old Version
---@param new Version
---@param was any[]
---@param now any[]
---@param offer fun(old: any, new: any)
local function offer_items(old, new, was, now, offer)
  local named, taken = {}, {}
  for _, item in ipairs(now) do
    local name = name_of(new, item) or ""
    named[name] = named[name] or {}
    table.insert(named[name], item)
  end
  local counts = {}
  for _, item in ipairs(was) do
    local name = name_of(old, item) or ""
    counts[name] = (counts[name] or 0) + 1
  end
  for _, item in ipairs(was) do
    local name = name_of(old, item) or ""
    taken[name] = (taken[name] or 0) + 1
    if named[name] and #named[name] == counts[name] then
      offer(item, named[name][taken[name]])
    end
  end
end

---Offers what two versions put in the same places of other modules.
---@param old Version
---@param new Version
---@param offer fun(old: any, new: any)
local function offer_side_effects(old, new, offer)
  local ITEMS = offer
  local function by_place(version)
    local places = {}
    for _, effect in ipairs(version.side_effects) do
      local fields = places[effect.holder] or { [ITEMS] = {} }
      places[effect.holder] = fields
      if effect.key == nil then
        table.insert(fields[ITEMS], effect.after)
      else
        fields[effect.key] = effect.after
      end
    end
    return places
  end
  local was, now = by_place(old), by_place(new)
  for _, effect in ipairs(old.side_effects) do
    local fields = now[effect.holder]
    if fields and effect.key ~= nil then
      offer(effect.after, fields[effect.key])
    elseif fields and was[effect.holder] then
      offer_items(old, new, was[effect.holder][ITEMS], fields[ITEMS], offer)
      was[effect.holder] = nil
    end
  end
end

---Pairs the objects that two versions left in the same places, or under the same local's name.
---@param old Version
---@param new Version
---@return table<Object, Object> successors
---@return Object[] order The old ones, as they were found.
function matching.objects(old, new)
  local order, candidates, queue = {}, {}, {}
  local function offer(was, now)
    local is_alike = was
      and now
      and old.contents[was]
      and new.contents[now]
      and type(was) == type(now)
    if not is_alike or type(was) == "function" and name_of(old, was) ~= name_of(new, now) then
      return
    end
    order[#order + 1] = not candidates[was] and was or nil
    candidates[was] = candidates[was] or {}
    for _, candidate in ipairs(candidates[was]) do
      if rawequal(candidate.now, now) then
        candidate.votes = candidate.votes + 1
        return
      end
    end
    if #candidates[was] < MAX_CANDIDATES then
      queue[#queue + 1] = { was = was, now = now, votes = 1 }
      table.insert(candidates[was], queue[#queue])
    end
  end

  local old_locals, new_locals, names = matching.file_locals(old), matching.file_locals(new), {}
  for name in next, old_locals do
    names[#names + 1] = new_locals[name] and name or nil
  end
  table.sort(names)
  for _, name in ipairs(names) do
    offer(old.contents[old_locals[name].holder][name], new.contents[new_locals[name].holder][name])
  end
  offer(old.environment, new.environment)
  offer(old.value, new.value)
  offer_side_effects(old, new, offer)
  for _, pair in ipairs(queue) do
    local was, now, length = old.contents[pair.was], new.contents[pair.now], 0
    offer(old.metatables[pair.was], new.metatables[pair.now])
    if was[1] ~= nil then
      offer_items(old, new, was, now, offer)
      length = #was
    end
    for key, value in pairs(was) do
      local is_item = type(key) == "number" and key >= 1 and key <= length
      if not is_item and type(key) ~= "table" and type(key) ~= "function" then
        offer(value, now[key])
      end
    end
  end

  -- An alias that was pointed elsewhere gives an object a second candidate, which is another's only one.
  local successors, is_taken = {}, {}
  for _, was in ipairs(order) do
    is_taken[candidates[was][1].now] = #candidates[was] == 1 or is_taken[candidates[was][1].now]
  end
  for _, was in ipairs(order) do
    local best = -math.huge
    for _, candidate in ipairs(candidates[was]) do
      local score = is_taken[candidate.now] and -1 / candidate.votes or candidate.votes
      if score > best then
        best, successors[was] = score, candidate.now
      end
    end
  end
  return successors, order
end

---Links those of two functions' children that `key_of` gives the same key, if as many have it in each.
---@param was Proto
---@param now Proto
---@param is_linked table<Proto, true>
---@param key_of fun(proto: Proto, is_old: boolean): string
local function link_children(was, now, is_linked, key_of)
  local groups = {}
  for side, parent in ipairs({ was, now }) do
    for _, child in ipairs(parent.children) do
      if not child.successor and not is_linked[child] then
        local key = key_of(child, side == 1)
        groups[key] = groups[key] or { {}, {} }
        table.insert(groups[key][side], child)
      end
    end
  end
  for _, group in next, groups do
    for index, child in ipairs(#group[1] == #group[2] and group[1] or {}) do
      child.successor, is_linked[group[2][index]] = group[2][index], true
    end
  end
end

---Gives each function written in the old version its `successor`, where the new one has it.
---@param old Version
---@param new Version
---@param successors table<Object, Object>
---@param order Object[]
function matching.code(old, new, successors, order)
  local was, now, is_linked = versions.protos(old), versions.protos(new), {}
  local queue = { old.code.root }
  old.code.root.successor = new.code.root
  for _, object in ipairs(order) do
    local old_globals, old_number = host.origin_of(object)
    local new_globals, new_number = host.origin_of(successors[object])
    local is_theirs = rawequal(old_globals, old.environment)
      and rawequal(new_globals, new.environment)
    if is_theirs and not was[old_number].successor then
      was[old_number].successor, is_linked[now[new_number]] = now[new_number], true
    end
  end
  -- Unchanged first, so that moving or adding a function confuses none of the others.
  local keys = {
    function(proto, is_old)
      return proto.name .. " " .. (is_old and old or new).code.fingerprints[proto.number]
    end,
    function(proto)
      return proto.name .. " " .. proto.parameter_count
    end,
    function(proto)
      return proto.name
    end,
  }
  for _, proto in ipairs(queue) do
    for _, key_of in ipairs(proto.successor and keys or {}) do
      link_children(proto, proto.successor --[[@as Proto]], is_linked, key_of)
    end
    table.move(proto.children, 1, #proto.children, #queue + 1, queue)
  end
end

return matching
