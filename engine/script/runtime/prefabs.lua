-- What the runtime knows of the scene's prefabs.

local check = require("runtime.check")
local host = require("host")

---@class PrefabInfo
---@field index integer
---@field is_missile boolean
---@field has_behaviour boolean

local prefabs = {
  ---@type table<string, PrefabInfo>
  by_name = {},
}

function prefabs.learn()
  prefabs.by_name = host.prefabs()
end

---Raises the error for a name that no prefab has.
---@param name any
---@return any
function prefabs.refuse(name)
  return check.unknown("prefab", name, prefabs.by_name)
end

return prefabs
