-- What a file's top level does to the modules that it requires, such as wrapping a function or
-- adding a listener. It is taken back before the file runs again, so that saves do not add up.

local order = require("runtime.order")
local snapshot = require("runtime.snapshot")
local versions = require("runtime.versions")

local get, set, same = snapshot.get, snapshot.set, snapshot.same

---A field that was set or, with no `key`, an item that was added to a list.
---@class SideEffect
---@field holder Object
---@field module string The file whose state that is.
---@field key any
---@field before any
---@field after any
---@field within SideEffect? The one that gave the module its holder.

---The objects that one module leads to.
---@class Reach
---@field path string
---@field objects Object[]
---@field known table<Object, true>
---@field unseen Object[] Those that are yet to be looked into.
---@field budget integer

---The objects that one loading file could change.
---@class Watch
---@field objects Object[]
---@field reach_of table<Object, Reach>

---What a file that is loading has taken back, and must put right once it has run.
---@class Withdrawal
---@field fields { effect: SideEffect, current: any, now: any }[] With what each field held until then.
---@field tails { holder: table, start: integer, items: any[] }[] Lists, from its first item on.

local side_effects = {
  ---What each watched object held when it was last looked at.
  ---@type table<Object, Fields>
  watched = {},
  ---While a save is being tried: what each object that it has touched held before.
  ---@type table<Object, Fields>?
  originals = nil,
}

---The fields that are watched in one module, nearest to its table first.
local MAX_FIELDS = 20000

local reaches = {} ---@type table<Version, Reach>
---By list, how many times each value is still in it as an item that has been taken back.
local withdrawn = {} ---@type table<table, table<any, integer>>

---Lets go of the snapshots, which would keep garbage alive.
function side_effects.rest()
  if next(reaches) or next(withdrawn) then
    side_effects.watched, reaches, withdrawn = {}, {}, {}
  end
end

---@param reach Reach
---@param roots Object[]
local function extend(reach, roots)
  reach.budget = snapshot.take(roots, reach.budget, function(object)
    return not reach.known[object]
  end, function(object, fields)
    reach.objects[#reach.objects + 1], reach.known[object] = object, true
    side_effects.watched[object] = side_effects.watched[object] or fields
  end)
end

---The items of `now` that `was` lacks, if that is all that tells the two lists apart.
---@param was any[]
---@param now any[]
---@return any[]?
local function added_items(was, now)
  local added, matched = {}, 0
  for _, item in ipairs(now) do
    if same(was[matched + 1], item) then
      matched = matched + 1
    else
      added[#added + 1] = item
    end
  end
  return was[matched + 1] == nil and added or nil
end

---Adds what tells two snapshots of an object apart.
---@param effects SideEffect[]
---@param holder Object
---@param module string
---@param was Fields
---@param now Fields
local function add_differences(effects, holder, module, was, now)
  local added, listed = added_items(was, now), {}
  for _, item in ipairs(added or {}) do
    effects[#effects + 1] = { holder = holder, module = module, after = item }
  end
  for index in ipairs(added and now or {}) do
    listed[index] = true
  end
  local function note(key)
    if not listed[key] and not same(was[key], now[key]) then
      listed[key] = true
      effects[#effects + 1] =
        { holder = holder, module = module, key = key, before = was[key], after = now[key] }
    end
  end
  for key in pairs(now) do
    note(key)
  end
  for key in pairs(was) do
    note(key)
  end
end

---@param object Object
---@param fields Fields?
local function remember(object, fields)
  local originals = side_effects.originals
  if originals and not originals[object] then
    originals[object] = fields or snapshot.of(object)
  end
end

---Brings an object's snapshot up to date. What has changed is added to `effects`, if that is given.
---@param object Object
---@param reach Reach
---@param effects SideEffect[]?
local function look_at(object, reach, effects)
  local was = side_effects.watched[object]
  if snapshot.matches(object, was) then
    return
  end
  local now = snapshot.of(object) or {}
  side_effects.watched[object] = now
  if effects then
    remember(object, was)
    add_differences(effects, object, versions.maker_of[object] or reach.path, was, now)
  end
  for key, value in pairs(now) do
    local is_new = type(value) == "table" and not rawequal(was[key], value)
    reach.unseen[#reach.unseen + 1] = is_new and value or nil
  end
end

---Starts to watch a module for a file that has just required it.
---@param watch Watch
---@param module Version
function side_effects.watch(watch, module)
  reaches[module] = reaches[module]
    or {
      path = module.path,
      objects = {},
      known = {},
      unseen = { module.environment, module.value },
      budget = MAX_FIELDS,
    }
  local reach, looked = reaches[module], 0
  repeat
    local unseen = reach.unseen
    reach.unseen = {}
    extend(reach, unseen)
    for index = looked + 1, #reach.objects do
      local object = reach.objects[index]
      if not watch.reach_of[object] then
        watch.objects[#watch.objects + 1], watch.reach_of[object] = object, reach
        look_at(object, reach)
      end
    end
    looked = #reach.objects
  until #reach.unseen == 0
end

---Adds what has changed since the last look to `effects`, or with nil passes it over as another's doing.
---@param watch Watch
---@param effects SideEffect[]?
function side_effects.collect(watch, effects)
  for _, object in ipairs(watch.objects) do
    look_at(object, watch.reach_of[object], effects)
  end
end

---A version's side effects. Where it made a table for a module and others have added to that, as to
---a list of listeners, the table stays and only what the file had put in it counts.
---@param version Version
---@return SideEffect[]
local function effects_to_undo(version)
  local changed = #version.side_effects > 0 and versions.changed_tables(version) or {}
  local queue, effects = table.clone(version.side_effects), {}
  for _, effect in ipairs(queue) do
    local made = effect.key ~= nil and effect.before == nil and effect.after
    if made and changed[made] then
      changed[made] = nil
      local inner = {}
      add_differences(inner, made, effect.module, {}, version.contents[made])
      for _, each in ipairs(inner) do
        each.within, queue[#queue + 1] = effect, each
      end
    else
      effects[#effects + 1] = effect
    end
  end
  return effects
end

---Takes back what a version did to other modules.
---@param version Version
---@return Withdrawal
function side_effects.withdraw(version)
  local effects, withdrawal = effects_to_undo(version), { fields = {}, tails = {} }
  local starts, lists, undone = {}, {}, {}
  for index = #effects, 1, -1 do
    local effect = effects[index]
    local holder = effect.holder
    remember(holder)
    if effect.key ~= nil then
      undone[holder] = undone[holder] or {}
      if not undone[holder][effect.key] then
        undone[holder][effect.key] = true
        table.insert(withdrawal.fields, { effect = effect, current = get(holder, effect.key) })
      end
    elseif type(holder) == "table" and rawequal(effect.after, effect.after) then
      withdrawn[holder] = withdrawn[holder] or {}
      withdrawn[holder][effect.after] = (withdrawn[holder][effect.after] or 0) + 1
      for at = 1, starts[holder] or rawlen(holder) do
        if rawequal(rawget(holder, at), effect.after) then
          lists[#lists + 1] = not starts[holder] and holder or nil
          starts[holder] = at
          break
        end
      end
    end
  end
  for index = #effects, 1, -1 do
    if effects[index].key ~= nil then
      set(effects[index].holder, effects[index].key, effects[index].before)
    end
  end
  -- With the rest of a list out of the way, an item goes back where it was, however it is added.
  for index, holder in ipairs(lists) do
    local items = table.move(holder, starts[holder], rawlen(holder), 1, {})
    for at = rawlen(holder), starts[holder], -1 do
      set(holder, at, nil)
    end
    withdrawal.tails[index] = { holder = holder, start = starts[holder], items = items }
  end
  return withdrawal
end

---Puts the rest of a list back, with the items that have just been added where the old ones were.
---@param holder table
---@param start integer
---@param items any[]
local function rejoin(holder, start, items)
  local added = table.move(holder, start, rawlen(holder), 1, {})
  local joined, used, after_last = {}, 0, 1
  for _, item in ipairs(items) do
    local count = withdrawn[holder][item] or 0
    if count > 0 then
      withdrawn[holder][item], used = count - 1, used + 1
      joined[#joined + 1] = added[used]
      after_last = #joined + 1
    else
      joined[#joined + 1] = item
    end
  end
  for index = #added, used + 1, -1 do
    table.insert(joined, after_last, added[index])
  end
  for index, item in ipairs(joined) do
    set(holder, start + index - 1, item)
  end
end

---Puts back what others had done since the withdrawn version ran. A function that they may have
---wrapped is noted in `replacements`. Returns the modules that are not as a fresh run would leave them.
---@param withdrawal Withdrawal
---@param replacements table<Object, Object>
---@return string[]
function side_effects.settle(withdrawal, replacements)
  for _, tail in ipairs(withdrawal.tails) do
    rejoin(tail.holder, tail.start, tail.items)
  end
  -- Read first, since several functions may share one upvalue.
  for _, field in ipairs(withdrawal.fields) do
    field.now = get(field.effect.holder, field.effect.key)
  end
  local unsettled = {}
  for _, field in ipairs(withdrawal.fields) do
    local effect, outer = field.effect, field.effect.within
    local now, is_in_use = field.now, true
    while outer do
      is_in_use, outer =
        is_in_use and rawequal(get(outer.holder, outer.key), outer.after), outer.within
    end
    if not is_in_use then
      set(effect.holder, effect.key, field.current)
    elseif not same(field.current, effect.after) then
      set(effect.holder, effect.key, field.current)
      if type(now) == "function" and type(effect.after) == "function" then
        replacements[effect.after] = now
      elseif not same(now, effect.after) and not (snapshot.is_object(now) and effect.after) then
        unsettled[#unsettled + 1] = effect.module
      end
    end
  end
  return unsettled
end

---Puts every object that a refused save has touched back as it was.
---@param originals table<Object, Fields>
function side_effects.roll_back(originals)
  for object, fields in order.sorted(originals) do
    for key in pairs(snapshot.of(object) or {}) do
      set(object, key, fields[key])
    end
    for key, value in pairs(fields) do
      set(object, key, value)
    end
  end
  withdrawn = {}
end

return side_effects
