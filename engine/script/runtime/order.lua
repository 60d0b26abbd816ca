-- Walks a table that has had an object as a key in an order that no address affects: numbers,
-- strings, false and true, entities by id, and then other objects as they were made.
--
-- The runtime's `pairs` is this file's. It is for the tables that a script has filled or could
-- have, and `next` is for the runtime's own, where the order is of no account or no key is an object.

local host = require("host")
local state = require("runtime.state")

local record_of = state.record_of
local sorted_keys, place_after, seek_key = host.sorted_keys, host.place_after, host.seek_key
local clone = table.clone

---A table's sorted keys, some of which it may have lost since. It lasts for one visit to Lua.
---@class KeyIndex
---@field objects any[] Those that are objects.
---@field first integer Where they begin in that list.
---@field added any[] Objects that have yet to be put there.
---@field is_shared boolean A walk is using that list, so it must not change.
---@field at integer The place there of the key that `next` last gave.
---@field plain any[]? The other keys, as they were when `next` last started.

local order = {
  IS_OBJECT = { table = true, ["function"] = true, thread = true, buffer = true, userdata = true },
  ---The marked tables.
  ---@type table<table, KeyIndex|true>
  marks = setmetatable({}, host.WEAK_KEYS),
}
local IS_OBJECT, marks = order.IS_OBJECT, order.marks
host.know_marks(marks)

---With more new keys than this, and an eighth of the rest, sorting them all again is quicker.
local FEW = 4
---Luau follows no longer chain of `__newindex`.
local MAX_REDIRECTS = 100
local SLOTS_PER_WORK = 128

local indexed = {} ---@type table[]
---Whether any table has been marked, which is quicker for a loop to read than `marks`.
local any_marks = { false }

---Lets go of the indexes, which would keep garbage alive.
function order.rest()
  for at = #indexed, 1, -1 do
    marks[indexed[at]], indexed[at] = true, nil
  end
end

---Marks a table, and those to which its `__newindex` passes a write.
---@param list any
---@param key any
local function note_key(list, key)
  if rawget(marks, list) == true and getmetatable(list) == nil or not IS_OBJECT[type(key)] then
    return
  end
  any_marks[1] = true
  for _ = 1, MAX_REDIRECTS do
    if type(list) ~= "table" then
      return
    end
    local mark = rawget(marks, list)
    if not mark then
      marks[list] = not table.isfrozen(list) or nil
    elseif mark ~= true and rawget(list, key) == nil then
      table.insert(mark.added, key)
    end
    local metatable = getmetatable(list) ~= nil and host.metatable_of(list)
    list = metatable and rawget(metatable, "__newindex")
  end
end

---@param list table
---@param key any
---@param value any
---@return table
function order.rawset(list, key, value)
  if IS_OBJECT[type(key)] then
    note_key(list, key)
  end
  return rawset(list, key, value)
end

---Marks a table that is being given another's keys, if that one is marked.
---@param copy table
---@param original table
---@return table copy
function order.inherit(copy, original)
  if rawget(marks, original) then
    marks[copy] = marks[copy] or true
  end
  return copy
end

---@param index KeyIndex
---@param key any
local function insert(index, key)
  local place = place_after(record_of, index.objects, index.first, key)
  if place > index.first and rawequal(index.objects[place - 1], key) then
    return
  elseif index.is_shared then
    index.objects, index.is_shared = clone(index.objects), false
  end
  if place == index.first and place > 1 then
    index.objects[place - 1], index.first = key, place - 1
  else
    table.insert(index.objects, place, key)
  end
end

---@param list table It is marked.
---@return KeyIndex
local function index_of(list)
  local index = marks[list]
  if index == true then
    indexed[#indexed + 1] = list
  elseif #index.added <= FEW + #index.objects / 8 then
    for at = #index.added, 1, -1 do
      insert(index, index.added[at])
      index.added[at] = nil
    end
    return index
  end
  local objects = sorted_keys(record_of, list, true)
  index = { objects = objects, first = 1, added = {}, is_shared = false, at = 0 }
  marks[list] = index
  return index
end

---Whether any key is no object. Its work is counted by the keys, since the slots follow addresses.
---@param list table
---@param index KeyIndex
---@return any
local function has_plain_keys(list, index)
  if #index.objects >= SLOTS_PER_WORK then
    host.charge(math.floor(#index.objects / SLOTS_PER_WORK))
  end
  return (host.has_plain_keys or host.first_plain_key)(list) ~= nil
end

---@param list table
---@param key any
---@return any, any
local function next_in_order(list, key)
  local index, found = index_of(list), nil
  local objects, at = index.objects, index.at
  if IS_OBJECT[type(key)] then
    local follows_on = at >= index.first and rawequal(objects[at], key)
    at = follows_on and at + 1 or place_after(record_of, objects, index.first, key)
    at = seek_key(list, objects, at)
  else
    if key ~= nil then
      local plain = index.plain or sorted_keys(record_of, list, false)
      index.plain, found =
        plain, plain[seek_key(list, plain, place_after(record_of, plain, 1, key))]
    elseif has_plain_keys(list, index) then
      index.plain, found = nil, host.first_plain_key(list)
    end
    if found ~= nil then
      return found, rawget(list, found)
    end
    at = seek_key(list, objects, index.first)
    index.first = at
  end
  index.at, found = at, objects[at]
  return found, found and rawget(list, found)
end

order.next = host.checked_next(marks, next_in_order)

---Walks the keys that a marked table has now, but for those that it loses on the way.
---@param list table
---@return function, false, nil
local function walk(list)
  local index = index_of(list)
  index.first = seek_key(list, index.objects, index.first)
  local keys, first = index.objects, index.first
  if has_plain_keys(list, index) then
    local plain = sorted_keys(record_of, list, false)
    keys, first = table.move(keys, first, #keys, #plain + 1, plain), 1
  else
    index.is_shared = true
  end
  -- Given a table, Luau would walk that by itself and never call the iterator.
  return host.key_iterator(list, keys, first), false, nil
end

---@param list table
---@return function, table|false, nil
function order.pairs(list)
  if rawget(marks, list) then
    return walk(list)
  elseif type(list) ~= "table" then
    error("`pairs` takes a table, not " .. (list == nil and "nil" or "a " .. type(list)), 0)
  end
  return next, list, nil
end

---What a `for` goes on with, when it was given a marked table, alone or after `next`.
---@param iterator any
---@param subject any
---@param control any
---@return any, any, any
local function walk_instead(iterator, subject, control)
  local list = type(iterator) == "table" and iterator or subject
  local metatable = rawequal(list, iterator) and host.metatable_of(list)
  if
    not rawget(marks, list)
    or metatable and (rawget(metatable, "__iter") ~= nil or rawget(metatable, "__call") ~= nil)
  then
    return iterator, subject, control
  end
  return walk(list)
end

---Walks one of the runtime's own tables, whose keys are objects.
---@param list table
---@return function
function order.sorted(list)
  return host.key_iterator(list, sorted_keys(record_of, list, true), 1)
end

---What the checks in a script's bytecode look up among its globals.
order.check_globals = {
  [host.CHECK_NAMES[1]] = note_key,
  [host.CHECK_NAMES[2]] = marks,
  [host.CHECK_NAMES[3]] = walk_instead,
  [host.CHECK_NAMES[4]] = any_marks,
}

return order
