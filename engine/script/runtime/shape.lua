-- Checks the table that a script returns, and keeps its own copy of what the engine calls.

local check = require("runtime.check")
local host = require("host")

local shape = {}

local SCRIPT_FIELDS = {
  defaults = "table",
  phases = "table",
  init = "function",
  update = "function",
  run = "function",
  on_hit = "function",
  on_touch = "function",
  on_graze = "function",
  on_spent = "function",
  on_crush = "function",
  on_death = "function",
  on_event = "function",
}

local PHASE_FIELDS = {
  name = "string",
  run = "function",
  seconds = "number",
  health = "number",
  ends_when = "function",
  on_end = "function",
}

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
  local taken, missing = {}, {}
  for name, kind in next, fields do
    local value = given[name]
    if value == nil then
      missing[#missing + 1] = name
    elseif type(value) ~= kind then
      refuse(path, name, "`%s` must be a %s, not %s", name, kind, check.show(value))
    end
    taken[name] = value
  end
  local others = {}
  for name in next, given do
    if type(name) == "string" and not fields[name] then
      others[#others + 1] = name
    end
  end
  host.warn_if_misspelt(path, others, missing)
  return taken
end

---@param path string
---@param given table
---@return Phase[]
local function take_phases(path, given)
  local list, names = {}, {}
  for index, each in ipairs(given) do
    if type(each) ~= "table" then
      refuse(path, "phases", "phase %d must be a table, not %s", index, check.show(each))
    end
    local phase = take(path, each, PHASE_FIELDS)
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
  end
  if #list == 0 then
    refuse(path, "phases", '`phases` must be a list such as `{ { name = "opening", run = fn } }`')
  end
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
  if callbacks.phases and callbacks.run then
    refuse(path, "phases", "a script has either `run` or `phases`, not both")
  end
  callbacks.phases = callbacks.phases and take_phases(path, callbacks.phases)
  return callbacks
end

return shape
