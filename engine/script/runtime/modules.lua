-- Loading files: `require`, and scripts. It remembers which file needs which, for reloading.

local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local shape = require("runtime.shape")
local state = require("runtime.state")

local modules = {
  ---What every file can see. Set by `api`.
  ---@type table
  globals = nil,
  ---What each loaded file returned.
  ---@type table<string, { value: any }>
  loaded = {},
  ---The files that each file has required, whether or not they loaded.
  ---@type table<string, table<string, true>>
  needs = {},
  ---@type table<string, Script>
  scripts = {},
}

local MAX_DEPTH = 50

local loading = {} ---@type string[]
local script_count = 0
local load_file

---@param path string
---@return Script
local function new_script(path)
  script_count = script_count + 1
  host.name_script(script_count, path)
  return state.new_script(path, script_count)
end

---Answers for the work of loading a module that no script is waiting for.
local loader = new_script("")

---Each file has its own globals, and its own `require`, so that a call at any time is known to be its.
---@param path string
---@return table
local function environment_for(path)
  local environment = {}
  environment._G = environment
  function environment.require(name)
    check.type(name, "string", "the name given to `require`")
    local needed = host.module_path(name)
    modules.needs[path] = modules.needs[path] or {}
    modules.needs[path][needed] = true
    return load_file(needed)
  end
  return setmetatable(environment, { __index = modules.globals, __metatable = "globals" })
end

modules.new_script, modules.environment_for = new_script, environment_for

---@param path string
---@return any
function load_file(path)
  local known = modules.loaded[path]
  if known then
    return known.value
  end
  local depth = #loading
  local first = table.find(loading, path)
  if first then
    check.fail("modules require each other: %s -> %s", table.concat(loading, " -> ", first), path)
  elseif depth >= MAX_DEPTH then
    check.fail("modules require each other over %d deep, from %s on", MAX_DEPTH, loading[1])
  end
  modules.needs[path] = {}
  local chunk = host.compile(path, environment_for(path))
  loading[depth + 1] = path
  local ok, result = guard.try(state.script, 0, false, chunk)
  loading[depth + 1] = nil
  if not ok then
    guard.rethrow(result)
  end
  modules.loaded[path] = { value = result == nil or result }
  return modules.loaded[path].value
end

---Loads a module under guard. Returns its failure, if any.
---@param path string
---@return Failure?
function modules.try_module(path)
  local ok, failure = guard.try(loader, 0, false, load_file, path)
  return not ok and failure or nil
end

---Loads a script and checks what it returns.
---@param script Script
---@return Behaviour?, Failure?
function modules.try_script(script)
  local ok, result = guard.try(script, 0, false, function()
    return shape.of(script.path, load_file(script.path))
  end)
  if ok then
    return result
  end
  return nil, result
end

---@param script Script
---@param callbacks Behaviour
function modules.adopt(script, callbacks)
  script.callbacks, script.stopped, script.listens = callbacks, nil, 0
  for name, bit in next, host.LISTENS do
    if callbacks[name] then
      script.listens = script.listens + bit
    end
  end
end

---Loads a script that has no good version yet. A failure is reported, and leaves it with none.
---@param script Script
function modules.load_first_version(script)
  local callbacks, failure = modules.try_script(script)
  if callbacks then
    modules.adopt(script, callbacks)
  elseif failure then
    host.report(script.path, failure.message, failure.traceback, 1)
  end
end

---The script at a path, loaded when it is first asked for.
---@param path string
---@return Script
function modules.script(path)
  local script = modules.scripts[path]
  if not script then
    script = new_script(path)
    modules.scripts[path] = script
    modules.load_first_version(script)
  end
  return script
end

return modules
