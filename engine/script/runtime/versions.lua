-- What is remembered of each load of a file, so that the next can take its place.

local host = require("host")
local snapshot = require("runtime.snapshot")

---One function as it is written in a file.
---@class Proto
---@field number integer
---@field name string Empty if it has none.
---@field parameter_count integer
---@field upvalues string[]
---@field file_locals table<string, true> The upvalues that are locals of the file itself.
---@field children Proto[]
---@field successor Proto? The same function in the next version.

---The part of a version that lasts while any of its functions does. It must not lead to them.
---@class Code
---@field path string
---@field fingerprints table<integer, integer>
---@field root Proto?
---@field protos table<integer, Proto>? By number; read when a save first needs them.
---@field is_retired boolean?

---One load of a file.
---@class Version
---@field path string
---@field value any What it returned.
---@field environment table Its globals.
---@field chunk function
---@field code Code
---@field contents table<Object, Fields> The objects that it made, as it left them.
---@field metatables table<table, table> Likewise.
---@field side_effects SideEffect[]

local versions = {
  ---By each version's globals.
  ---@type table<table, Code>
  code_of = setmetatable({}, host.WEAK_KEYS),
  ---The file that made each object.
  ---@type table<Object, string>
  maker_of = setmetatable({}, host.WEAK_KEYS),
}

---The fields that are remembered of one file. What lies beyond is data, and is never replaced.
local MAX_FIELDS = 100000

---@param path string
---@param environment table
---@param chunk function It has not run yet.
---@return Version
function versions.new(path, environment, chunk)
  local code =
    { path = path, fingerprints = host.HAS_RAW_ACCESS and host.fingerprints(chunk) or {} }
  versions.code_of[environment] = code
  return {
    path = path,
    environment = environment,
    chunk = chunk,
    code = code,
    contents = {},
    metatables = {},
    side_effects = {},
  }
end

---Notes the objects that a file has just made.
---@param version Version
---@param older table<Object, any> Objects that were there before it.
function versions.take_stock(version, older)
  local roots = { version.environment, version.value }
  for _, effect in ipairs(version.side_effects) do
    roots[#roots + 1] = effect.after
  end
  snapshot.take(roots, MAX_FIELDS, function(object)
    return not versions.maker_of[object] and not older[object]
  end, function(object, fields)
    version.contents[object], versions.maker_of[object] = fields, version.path
    version.metatables[object] = host.metatable_of(object)
  end)
end

---The tables of a version that play has changed, and those that hold such a table at any depth.
---@param version Version
---@return table<table, true>
function versions.changed_tables(version)
  local changed, queue, holders = {}, {}, {}
  for object, fields in next, version.contents do
    if type(object) == "table" then
      queue[#queue + 1] = not snapshot.matches(object, fields) and object or nil
      for _, value in next, fields do
        if type(value) == "table" and version.contents[value] then
          holders[value] = holders[value] or {}
          table.insert(holders[value], object)
        end
      end
    end
  end
  for _, object in ipairs(queue) do
    if not changed[object] then
      changed[object] = true
      local more = holders[object] or {}
      table.move(more, 1, #more, #queue + 1, queue)
    end
  end
  return changed
end

---@param version Version
---@return table<integer, Proto>
function versions.protos(version)
  local code = version.code
  if not code.protos then
    code.root, code.protos = host.read_protos(version.chunk), {}
    local queue = { code.root }
    for _, proto in ipairs(queue) do
      code.protos[proto.number] = proto
      table.move(proto.children, 1, #proto.children, #queue + 1, queue)
    end
  end
  return code.protos
end

---A number that changes with what a function does, and not with its comments or its place.
---@param subject function?
---@return number
function versions.fingerprint(subject)
  local environment, number = host.origin_of(subject)
  local code = versions.code_of[environment]
  -- One that cannot be told is NaN, and so like no other.
  return not code and -1 or code.fingerprints[number] or math.huge - math.huge
end

---Whether a function is of a version that a save has replaced.
---@param subject function
---@return boolean
function versions.is_retired(subject)
  local code = versions.code_of[host.origin_of(subject) or false]
  return code ~= nil and code.is_retired == true
end

return versions
