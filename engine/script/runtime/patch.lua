-- Carries a save into what the game has kept: objects, functions and sleeping tasks.

local host = require("host")
local key_order = require("runtime.order")
local matching = require("runtime.matching")
local snapshot = require("runtime.snapshot")
local versions = require("runtime.versions")

local patch = {}

---A file that has been loaded again.
---@class Succession
---@field old Version
---@field new Version
---@field locals table<string, FileLocal>? The new version's.

---Whether a table is a class or holds functions, and so is more code than state.
---@param fields Fields
---@return boolean
local function is_code(fields)
  for key, value in next, fields do
    if key == "__index" or type(value) == "function" then
      return true
    end
  end
  return false
end

---Gives a variable that has loaded as nil what play had put in the old version's.
---@param old Version
---@param was Object
---@param now Object
---@param name any
local function carry_over(old, was, now, name)
  local value = snapshot.get(was, name)
  if snapshot.get(now, name) == nil and not snapshot.same(value, old.contents[was][name]) then
    snapshot.set(now, name, value)
  end
end

---Keeps a file's variables, and adds its old objects to those to be replaced.
---@param succession Succession
---@param replacements table<Object, Object>
local function prepare(succession, replacements)
  local old, new = succession.old, succession.new
  local successors, order = matching.objects(old, new)
  matching.code(old, new, successors, order)
  succession.locals = matching.file_locals(new)
  for name, was in next, matching.file_locals(old) do
    if succession.locals[name] then
      carry_over(old, was.holder, succession.locals[name].holder, name)
    end
  end
  local changed = versions.changed_tables(old)
  for _, was in ipairs(order) do
    local is_globals = rawequal(was, old.environment)
    if is_globals or type(was) == "function" then
      for name in pairs(snapshot.of(was) or {}) do
        carry_over(old, was, successors[was], name)
      end
    end
    -- A table of data that play has changed is progress, and stays with whoever holds it.
    if not is_globals and (not changed[was] or is_code(old.contents[was])) then
      replacements[was] = successors[was]
    end
  end
  old.code.is_retired = true
end

---By their number of upvalues.
local blank_makers = {} ---@type table<integer, fun(): function>

---A function with the new code, and with the variables that the old one had captured. If the new code
---needs one that it had not, that one's name is returned instead.
---@param kept function
---@param was Proto
---@param now Proto
---@param succession Succession
---@return function?, string?
local function rebuild(kept, was, now, succession)
  local count = #now.upvalues
  blank_makers[count] = blank_makers[count] or host.blank_maker(count)
  local built = blank_makers[count]()
  assert(host.assume_code(built, succession.new.chunk, now.number))
  for index, name in ipairs(now.upvalues) do
    local shared = now.file_locals[name] and succession.locals[name]
    local own = was.file_locals[name] == now.file_locals[name] and table.find(was.upvalues, name)
    if not shared and not own then
      return nil, name
    end
    host.share_upvalue(
      built,
      index,
      shared and shared.holder or kept,
      shared and shared.index or own
    )
  end
  return built
end

---@param path string
---@param now Proto
---@param missing string
local function warn_of_old_code(path, now, missing)
  local template = "a `%s` that was made before the save runs its old code, because the new code"
    .. " uses `%s` from the function around it; those made from now on are new"
  local place = path .. ":" .. host.line_of(path, now.name)
  host.warn(path, string.format(template, now.name, missing), place)
end

---Finds a kept function its replacement. In case it is running, it also gets the file's new locals.
---@param kept function
---@param successions table<string, Succession>
---@param replacements table<Object, Object>
local function renew(kept, successions, replacements)
  local environment, number = host.origin_of(kept)
  local code = versions.code_of[environment]
  local succession, was = successions[code.path], code.protos[number]
  local current, now = versions.protos(succession.new), was
  while now and not rawequal(current[now.number], now) do
    now = now.successor
  end
  if now and not replacements[kept] then
    local built, missing = rebuild(kept, was, now, succession)
    replacements[kept] = built
    if missing and now.name ~= "" and rawequal(was.successor, now) then
      warn_of_old_code(code.path, now, missing)
    end
  end
  for index, name in ipairs(was.upvalues) do
    local shared = was.file_locals[name] and succession.locals[name]
    if shared then
      host.share_upvalue(kept, index, shared.holder, shared.index)
    end
  end
end

---@param holder table
---@param replacements table<Object, Object>
local function replace_keys(holder, replacements)
  for key, value in pairs(snapshot.of(holder) or {}) do
    local new = replacements[key]
    if new then
      snapshot.set(holder, key, nil)
      if rawget(holder, new) == nil then
        snapshot.set(holder, new, value)
      end
    end
  end
end

---Puts the new versions' functions and tables wherever the old ones' are held.
---@param root table It leads to all that the game holds, and not to the old versions.
---@param list Succession[]
---@param wrapped table<Object, Object> Replacements for what has no match in the new version.
function patch.apply(root, list, wrapped)
  local replacements, successions, retired = table.clone(wrapped), {}, {}
  for _, succession in ipairs(list) do
    successions[succession.new.path] = succession
    prepare(succession, replacements)
  end
  for environment, code in next, versions.code_of do
    local succession = code.is_retired and successions[code.path]
    if succession then
      -- Old code that is still running shares the new code's globals.
      local metatable = host.metatable_of(environment)
      metatable.__index, metatable.__newindex =
        succession.new.environment, succession.new.environment
      for name in next, table.isfrozen(environment) and {} or environment do
        rawset(environment, name, nil)
      end
      retired[#retired + 1] = environment
    end
  end
  local function renew_all(functions)
    for _, kept in ipairs(functions) do
      renew(kept, successions, replacements)
    end
  end
  local weak = { versions.code_of, versions.maker_of, key_order.marks }
  local keyed = host.replace_everywhere(root, weak, retired, replacements, renew_all)
  for _, holder in ipairs(keyed) do
    replace_keys(holder, replacements)
  end
end

return patch
