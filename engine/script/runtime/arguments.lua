-- What happens when a function's arguments are not as it declares. `declarations.rs` adds the calls.

local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local state = require("runtime.state")

local arguments = {}

---The level of the code that called the declared function, from `complain`.
local CALLER = 4

---By file and line, those that have been complained of since the host's call began.
local is_noted = {} ---@type table<string, table<integer, true>>

---@param is_lenient boolean
---@param template string
---@param ... any
local function complain(is_lenient, template, ...)
  local file, line = debug.info(CALLER, "sl")
  -- The engine passes `self` to whatever it calls, as with `on_death = rules.win`.
  if not file or string.sub(file, 1, 8) ~= "scripts/" and string.sub(file, 1, 6) ~= "tests/" then
    return
  elseif not is_lenient then
    check.fail(template, ...)
  end
  is_noted[file] = is_noted[file] or {}
  if not is_noted[file][line] then
    is_noted[file][line] = true
    local message, stack = string.format(template, ...), debug.traceback("", CALLER)
    table.insert(guard.doubts, { script = state.script, message = message, traceback = stack })
  end
end

---@param name string
---@param most integer
---@param is_lenient boolean
function arguments.too_many(name, most, is_lenient)
  local count = most == 0 and "no arguments" or most == 1 and "1 argument" or most .. " arguments"
  local outcome = is_lenient and ", and ignores " .. (most == 0 and "these" or "the rest") or ""
  complain(is_lenient, "`%s` takes %s%s", name, count, outcome)
end

---@param name string
---@param parameter string
---@param expected string
---@param value any
---@param is_lenient boolean
function arguments.wrong(name, parameter, expected, value, is_lenient)
  complain(
    is_lenient,
    "`%s` of `%s` must be %s, not %s",
    parameter,
    name,
    expected,
    check.show(value)
  )
end

---Warns of the wrong calls that have not ended in an error.
function arguments.warn()
  if next(is_noted) then
    for _, doubt in ipairs(guard.doubts) do
      host.warn(doubt.script.path, doubt.message, doubt.traceback)
    end
    is_noted, guard.doubts = {}, {}
  end
end

return arguments
