-- Error messages.

local api = require("runtime.api")
local check = require("runtime.check")

---The message for a name that is not a key of `valid`, with a close one that is, or else all.
---@param what string
---@param name any
---@param valid table<string, any>
---@return string
function api.suggest(what, name, valid)
  check.type(valid, "table", "the valid names")
  return (select(2, pcall(check.unknown, tostring(what), name, valid)))
end
