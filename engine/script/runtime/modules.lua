-- Loading files: `require`, and scripts. It remembers which file needs which, for reloading.

local arguments = require("runtime.arguments")
local check = require("runtime.check")
local guard = require("runtime.guard")
local host = require("host")
local shape = require("runtime.shape")
local side_effects = require("runtime.side_effects")
local snapshot = require("runtime.snapshot")
local state = require("runtime.state")
local versions = require("runtime.versions")

---A save that is being tried.
---@class Trial
---@field saved table<string, true>
---@field replaced table<string, Version|false> What each file that it affects or loads had.
---@field needs table<string, table<string, true>|false> Likewise.
---@field failures table<string, Failure>
---@field wrapped table<Object, Object> See `side_effects.settle`.
---@field unsettled table<string, string> By file, a module that its side effects have left astray.
---@field is_accepted boolean?

local modules = {
  ---What every file can see.
  ---@type table
  globals = nil,
  ---@type table<string, Version>
  loaded = {},
  ---The files that each file has required, whether or not they loaded.
  ---@type table<string, table<string, true>>
  needs = {},
  ---The other way round.
  ---@type table<string, table<string, true>>
  needed_by = {},
  ---@type table<string, Script>
  scripts = {},
  ---@type Trial?
  trial = nil,
}

local as_engine = guard.as_engine

local MAX_DEPTH = 50
local WORK_PER_WATCHED_OBJECT = 10

local loading = {} ---@type string[]
local watches = {} ---@type { version: Version, watch: Watch, required: table<Version, true> }[]
---What each file was first required as, which its top level gets as `...`.
local names = {} ---@type table<string, string>
local script_count = 0
local load_file

---@param globals table
function modules.set_globals(globals)
  modules.globals, snapshot.opaque[globals], snapshot.opaque[arguments] = globals, true, true
end

---@param path string
---@param needed string
function modules.add_need(path, needed)
  modules.needs[path], modules.needed_by[needed] =
    modules.needs[path] or {}, modules.needed_by[needed] or {}
  modules.needs[path][needed], modules.needed_by[needed][path] = true, true
end

---@param path string
---@param needs table<string, true>?
function modules.set_needs(path, needs)
  for needed in next, modules.needs[path] or {} do
    modules.needed_by[needed][path] = nil
  end
  modules.needs[path] = needs and {}
  for needed in next, needs or {} do
    modules.add_need(path, needed)
  end
end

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
    local needed, in_folder = host.module_path(name)
    modules.add_need(path, needed)
    if in_folder and not modules.loaded[needed] and not host.has_file(needed) then
      modules.add_need(path, in_folder)
      needed = host.has_file(in_folder) and in_folder or needed
    end
    names[needed] = names[needed] or name
    return load_file(needed)
  end
  local metatable = { __index = modules.globals, __metatable = "globals" }
  snapshot.opaque[metatable] = true
  return setmetatable(environment, metatable)
end

modules.new_script, modules.environment_for = new_script, environment_for

---Takes back what a version's top level did to other modules.
---@param version Version
function modules.undo_side_effects(version)
  side_effects.settle(side_effects.withdraw(version), {})
end

---Runs a file's top level, in place of the version that a save replaces.
---@param version Version
---@return Failure?
local function run_top_level(version)
  local path, trial, depth = version.path, modules.trial, #loading + 1
  local old = trial and not trial.failures[path] and trial.replaced[path]
  local withdrawal = old and as_engine(side_effects.withdraw, old)
  local name = names[path] or string.gsub(string.match(path, "/(.*)%.") or path, "/", ".")
  -- The standard library's functions have their arguments checked.
  local extras = { string.sub(path, 1, 7) == "volley/" and arguments or nil }
  local watch = { objects = {}, reach_of = {} }
  loading[depth], watches[depth] = path, { version = version, watch = watch, required = {} }
  local ok, result = guard.try(state.script, 0, false, version.chunk, name, unpack(extras))
  loading[depth], watches[depth] = nil, nil
  version.value = ok and (result == nil or result)
  as_engine(function()
    side_effects.collect(watch, version.side_effects)
    versions.take_stock(version, side_effects.watched)
    if not ok then
      modules.undo_side_effects(version)
    end
    if trial and withdrawal then
      for _, module in ipairs(side_effects.settle(withdrawal, trial.wrapped)) do
        -- One that is being loaded again starts afresh anyway.
        trial.unsettled[path] = not trial.replaced[module] and module or trial.unsettled[path]
      end
    end
  end)
  if not ok then
    host.charge(#watch.objects * WORK_PER_WATCHED_OBJECT)
    return result
  end
end

---@param path string
---@return Failure?
local function try_file(path)
  local trial = modules.trial
  if trial and trial.needs[path] == nil then
    trial.needs[path], trial.replaced[path] =
      modules.needs[path] or false, trial.replaced[path] or false
  end
  modules.set_needs(path, {})
  local environment = environment_for(path)
  local ok, chunk = guard.try(state.script, 0, false, host.compile, path, environment)
  if not ok then
    return chunk
  end
  local version = versions.new(path, environment, chunk)
  local failure = run_top_level(version)
  modules.loaded[path] = not failure and version or nil
  return failure
end

---Says whether a file that has failed to load is to be tried again, as it was when it last did load.
---@param path string
---@param failure Failure
---@return boolean
local function falls_back(path, failure)
  local is_a_save = modules.trial and not modules.trial.is_accepted
  return not is_a_save and host.fall_back(path, failure.message, failure.traceback)
end

---@param path string
local function load_anew(path)
  local first, outer, trial = table.find(loading, path), watches[#watches], modules.trial
  if first then
    check.fail("modules require each other: %s -> %s", table.concat(loading, " -> ", first), path)
  elseif #loading >= MAX_DEPTH then
    check.fail("modules require each other over %d deep, from %s on", MAX_DEPTH, loading[1])
  elseif outer then
    as_engine(side_effects.collect, outer.watch, outer.version.side_effects)
  end
  local known = trial and not trial.is_accepted and trial.failures[path]
  local failure = known and table.clone(known) or try_file(path)
  if failure and falls_back(path, failure) then
    failure = try_file(path)
  end
  if outer then
    as_engine(side_effects.collect, outer.watch)
  end
  if failure then
    -- The innermost file that a save has changed is the likeliest cause.
    failure.blamed = failure.blamed or trial and trial.saved[path] and path or nil
    if trial then
      trial.failures[path] = table.clone(failure)
    end
    guard.rethrow(failure)
  elseif not trial and not modules.scripts[path] then
    host.note_good(path)
  end
end

---@param path string
---@return any
function load_file(path)
  if not modules.loaded[path] then
    load_anew(path)
  end
  local version, outer = modules.loaded[path], watches[#watches]
  if outer and not outer.required[version] then
    outer.required[version] = true
    as_engine(side_effects.watch, outer.watch, version)
  end
  return version.value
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
local function adopt(script, callbacks)
  script.callbacks, script.stopped, script.listens = callbacks, nil, 0
  script.real_time = callbacks.real_time or nil
  host.set_real_time(script.index, callbacks.real_time == true)
  for name, bit in next, host.LISTENS do
    if callbacks[name] then
      script.listens = script.listens + bit
    end
  end
end

---Loads a script, and takes what it returns. A failure is reported, and leaves it as it was.
---@param script Script
function modules.load_script(script)
  local path = script.path
  local callbacks, failure = modules.try_script(script)
  -- It ran, and returned what is no script.
  if failure and modules.loaded[path] and falls_back(path, failure) then
    modules.undo_side_effects(modules.loaded[path])
    modules.loaded[path] = nil
    callbacks, failure = modules.try_script(script)
  end
  if callbacks then
    adopt(script, callbacks)
    host.note_good(path)
  elseif failure then
    host.report(path, failure.message, failure.traceback, 1)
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
    modules.load_script(script)
  end
  return script
end

return modules
