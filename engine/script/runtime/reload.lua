-- Saved scripts take effect: all that depend on them load, or none does.

local host = require("host")
local modules = require("runtime.modules")
local patch = require("runtime.patch")
local pools = require("runtime.pools")
local restart = require("runtime.restart")
local side_effects = require("runtime.side_effects")
local state = require("runtime.state")

local reload = {}

local NO_PATCHING = "objects and functions that were kept still run the old code, because this build"
  .. " of Volley has another Luau than it expects; build it with `--locked`"

---@param list string[]
---@return table<string, true>
local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---@param set table<string, any>
---@return string[]
local function sorted(set)
  local keys = {}
  for key in next, set do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---The files given, and all that they lead to at any depth.
---@param paths string[]
---@param links table<string, table<string, true>> `modules.needs` or `modules.needed_by`.
---@return table<string, true>
local function reached_from(paths, links)
  local found, queue = set_of(paths), table.clone(paths)
  for _, path in ipairs(queue) do
    for linked in next, links[path] or {} do
      queue[#queue + 1] = not found[linked] and linked or nil
      found[linked] = true
    end
  end
  return found
end

---Forgets those of the files that no script in use depends on, and returns all that it forgets.
---@param paths string[]
---@param named string[] The scripts that the scene names.
---@return string[]
function reload.forget_unused(paths, named)
  for path, script in next, modules.scripts do
    named[#named + 1] = script.population > 0 and path or nil
  end
  local used, unused = reached_from(named, modules.needs), {}
  for _, path in ipairs(paths) do
    unused[#unused + 1] = not used[path] and path or nil
  end
  local forgotten = sorted(reached_from(unused, modules.needed_by))
  for _, path in ipairs(forgotten) do
    if modules.loaded[path] then
      modules.undo_side_effects(modules.loaded[path])
    end
    modules.loaded[path], modules.scripts[path] = nil, nil
    modules.set_needs(path, nil)
  end
  return forgotten
end

---Lets go of a script and of the modules that it needs, with whatever they hold.
---@param script Script
function reload.unload(script)
  script.callbacks = nil
  for path in next, reached_from({ script.path }, modules.needs) do
    modules.loaded[path] = nil
  end
end

---Loads each file that was running. Returns the saved files that are to blame, and a failure.
---@param trial Trial
---@param affected string[]
---@param is_alone boolean Only one file was saved, so the first failure settles it.
---@return table<string, true>, Failure?
local function load_all(trial, affected, is_alone)
  local blamed, first = {}, nil
  -- Scripts go first, so that each answers for the work of loading its modules.
  for _, is_script in ipairs({ true, false }) do
    for _, path in ipairs(affected) do
      local script, failure = modules.scripts[path], nil
      if is_script and script and script.callbacks then
        failure = select(2, modules.try_script(script))
      elseif not is_script and not script and trial.replaced[path] then
        failure = modules.try_module(path)
      end
      if failure and is_alone then
        return trial.saved, failure
      elseif failure then
        first = first or failure
        local suspects = failure.blamed and { [failure.blamed] = true }
          or trial.saved[path] and { [path] = true }
          or reached_from({ path }, modules.needs)
        for suspect in next, suspects do
          blamed[suspect] = trial.saved[suspect]
        end
      end
    end
  end
  return first and not next(blamed) and trial.saved or blamed, first
end

---@param trial Trial
local function roll_back(trial)
  side_effects.roll_back(side_effects.originals or {})
  for path, version in next, trial.replaced do
    modules.loaded[path] = version or nil
  end
  for path, needs in next, trial.needs do
    modules.set_needs(path, needs or nil)
  end
end

---@param path string
---@param module string
local function warn_of_side_effects(path, module)
  local template = "this file changes the state of `%s` as it loads, and so have others since, so that"
    .. " state may not be as in a fresh run; save that module too to start it afresh"
  local name = string.match(module, "([^/]*)%.lua$") or module
  host.warn(path, string.format(template, module), path .. ":" .. host.line_of(path, name))
end

---Gives the game the versions that have loaded.
---@param trial Trial
---@param affected string[]
local function accept(trial, affected)
  trial.is_accepted, side_effects.originals = true, nil
  local inits = {} ---@type table<Script, function|false>
  for _, path in ipairs(affected) do
    host.clear_faults(path)
  end
  for _, path in ipairs(affected) do
    local script = modules.scripts[path]
    if script then
      pools.empty(script)
      inits[script] = script.callbacks and script.callbacks.init or false
      modules.load_script(script)
      inits[script] = script.callbacks and inits[script]
    end
  end
  modules.trial = nil
  side_effects.rest()
  local successions = {}
  for _, path in ipairs(sorted(trial.replaced)) do
    local old, new = trial.replaced[path], modules.loaded[path]
    successions[#successions + 1] = old and new and { old = old, new = new } or nil
    if new and not modules.scripts[path] then
      host.note_good(path)
    end
    if trial.unsettled[path] then
      warn_of_side_effects(path, trial.unsettled[path])
    end
  end
  local records = restart.take_back(inits)
  if host.HAS_RAW_ACCESS then
    patch.apply({ state, modules }, successions, trial.wrapped)
  else
    local path = sorted(trial.saved)[1]
    host.warn(path, NO_PATCHING, path .. ":1")
  end
  restart.start_over(records)
end

---Loads the saved files. On a failure nothing has changed: it returns those to blame, and the failure.
---@param paths string[]
---@return string[]?, Failure?
function reload.attempt(paths)
  local affected = sorted(reached_from(paths, modules.needed_by))
  ---@type Trial
  local trial = {
    saved = set_of(paths),
    replaced = {},
    needs = {},
    failures = {},
    wrapped = {},
    unsettled = {},
  }
  for _, path in ipairs(affected) do
    trial.replaced[path], modules.loaded[path] = modules.loaded[path] or false, nil
  end
  modules.trial, side_effects.originals = trial, {}
  local blamed, failure = load_all(trial, affected, #paths == 1)
  if not failure then
    return accept(trial, affected)
  end
  roll_back(trial)
  modules.trial, side_effects.originals = nil, nil
  return sorted(blamed), failure
end

return reload
