-- Error messages.

local api = require("runtime.api")
local check = require("runtime.check")

---Returns an error message for a name that is not a key of `valid`, such as "unknown weapon
---`lazer`; did you mean `laser`?". If no key is close, the message lists them all.
---@param what string
---@param name any
---@param valid table<string, any>
---@return string
function api.suggest(what, name, valid)
  check.type(valid, "table", "the valid names")
  return (select(2, pcall(check.unknown, tostring(what), name, valid)))
end
