-- What the studio changes: a script's state, and whatever a line in the console does.

local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local modules = require("runtime.modules")
local sandbox = require("runtime.sandbox")
local state = require("runtime.state")

local inspect = {}

---Answers for the console's work, so that an endless loop there stops no script of the game's.
---@type Script?
local console
---@type table?
local globals

---The inspector names every key in text, a list's too.
---@param holder any
---@param name string
---@return any
local function key_in(holder, name)
  return rawget(holder, name) == nil and tonumber(name) or name
end

---Replaces a value within `self` by another of its type. Returns why not, if it cannot.
---@param id integer
---@param path string[]
---@param value any
---@return string?
function inspect.set_state(id, path, value)
  behaviour.catch_up()
  local record = state.by_id[id]
  local holder, key = nil, nil
  local old = record and record.entity ---@type any
  for _, name in ipairs(path) do
    if type(old) ~= "table" then
      old = nil
      break
    end
    holder, key = old, key_in(old, name)
    old = rawget(holder, key)
    if (key == "params" or key == "id") and state.record_of[holder] then
      old = state.record_of[holder][key]
    end
  end
  local label = "`self." .. table.concat(path, ".") .. "`"
  if not holder or old == nil then
    return string.format("entity %d has no %s", id, label)
  elseif type(old) ~= type(value) then
    return string.format("%s is %s, and stays of that type", label, check.show(old))
  elseif table.isfrozen(holder) or key == "id" and state.record_of[holder] then
    return label .. " can be read but not set"
  end
  rawset(holder, key, value)
  return nil
end

---The console's globals, which last from line to line.
---@return table
function inspect.console_globals()
  globals = globals or modules.environment_for("console")
  return globals
end

---@param ... any
local function print_any(...)
  if select("#", ...) > 0 then
    sandbox.print(...)
  end
end

---Runs a line as an entity, or as the stage if that is gone.
---@param id integer
---@param chunk function
function inspect.console(id, chunk)
  behaviour.catch_up()
  local record = behaviour.record_for(host.is_alive(id) and id or 0)
  console = console or modules.new_script("console")
  console.stopped = nil
  local ok, failure = guard.try(console, record.slot, false, function()
    print_any(chunk(record.entity))
  end)
  if not ok then
    host.print("error: " .. failure.message)
  end
end

return inspect
