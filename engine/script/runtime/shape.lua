-- Checks the table that a script returns, and keeps its own copy of what the engine calls.

local check = require("runtime.check")
local host = require("host")
local methods = require("runtime.methods")

local shape = {}

local SCRIPT_FIELDS, PHASE_FIELDS = host.SCRIPT_FIELDS, host.PHASE_FIELDS
local KINDS = { "function", "number", "string", "table" }

---No line of the script is running, so the fault goes where the word is written.
---@param path string
---@param word string
---@param format string
---@param ... any
local function refuse(path, word, format, ...)
  check.fail("%s:%d: " .. format, path, host.line_of(path, word), ...)
end

---@param path string
---@param given table
---@param fields table<string, string>
---@return table
local function take(path, given, fields)
  local taken = {}
  for name, kind in next, fields do
    local value = given[name]
    if name == "real_time" and type(value) ~= kind then
      -- A game may have had its own use for the name before the engine did.
      value = nil
    elseif value ~= nil and type(value) ~= kind then
      refuse(path, name, "`%s` must be a %s, not %s", name, kind, check.show(value))
    end
    taken[name] = value
  end
  return taken
end

---Warns of a name that is nearly a missing field of the same type.
---@param path string
---@param given table
---@param fields table<string, string>
---@param taken table
---@param is_used table<string, true>
local function warn_if_misspelt(path, given, fields, taken, is_used)
  for _, kind in ipairs(KINDS) do
    local others, missing = {}, {}
    for name, value in pairs(given) do
      if type(name) == "string" and type(value) == kind and not (fields[name] or is_used[name]) then
        others[#others + 1] = name
      end
    end
    for name, its_kind in next, fields do
      missing[#missing + 1] = its_kind == kind and taken[name] == nil and name or nil
    end
    if #others > 0 then
      host.warn_if_misspelt(path, others, missing)
    end
  end
end

---@param path string
---@param given table
---@return Phase[]
local function take_phases(path, given)
  local list, names, any_has_health = {}, {}, false
  for index, each in ipairs(given) do
    if type(each) ~= "table" then
      refuse(path, "phases", "phase %d must be a table, not %s", index, check.show(each))
    end
    local phase = take(path, each, PHASE_FIELDS)
    warn_if_misspelt(path, each, PHASE_FIELDS, phase, {})
    if not phase.name then
      refuse(path, "phases", "phase %d needs a `name`", index)
    elseif names[phase.name] then
      refuse(path, phase.name, "two phases are named `%s`", phase.name)
    elseif phase.seconds and not (phase.seconds >= 0) then
      refuse(path, phase.name, "`seconds` of phase `%s` must be 0 or more", phase.name)
    elseif phase.health and not (phase.health > 0 and phase.health <= check.MAX) then
      refuse(path, phase.name, "`health` of phase `%s` must be a finite number above 0", phase.name)
    end
    list[index], names[phase.name] = phase, true
    any_has_health = any_has_health or phase.health ~= nil
  end
  if #list == 0 then
    refuse(path, "phases", '`phases` must be a list such as `{ { name = "opening", run = fn } }`')
  end
  host.note_last_phase(path, list[#list], any_has_health)
  return list
end

---@param path string
---@param returned any
---@return Behaviour
function shape.of(path, returned)
  if type(returned) ~= "table" then
    local found = returned == true and "nothing" or check.show(returned)
    refuse(
      path,
      "",
      "a script must end with `return` and its table, but this one returns %s",
      found
    )
  end
  local callbacks = take(path, returned, SCRIPT_FIELDS)
  local names, called = methods.names(path, returned, callbacks)
  warn_if_misspelt(path, returned, SCRIPT_FIELDS, callbacks, called)
  if callbacks.phases and callbacks.run then
    refuse(path, "phases", "a script has either `run` or `phases`, not both")
  end
  callbacks.phases = callbacks.phases and take_phases(path, callbacks.phases)
  callbacks.methods, callbacks.returned = names, returned
  return callbacks
end

return shape
