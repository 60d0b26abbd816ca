-- Save data.

local api = require("runtime.api")
local check = require("runtime.check")
local host = require("host")

local save = {}

---Returns a copy of what is stored under a key, or nil.
---@param key string
---@return any
function save.get(key)
  check.type(key, "string", "`key` of `save.get`")
  return host.save_get(key)
end

---Stores a copy of a value, which later scenes and later runs of the game can `save.get`.
---@param key string
---@param value any A number, a string, a boolean, or a table of those. nil deletes the key.
function save.set(key, value)
  check.acting("save.set")
  check.type(key, "string", "`key` of `save.set`")
  host.save_set(key, value)
end

api.save = check.namespace("save", save)
