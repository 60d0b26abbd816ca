-- The globals that scripts get: Lua's own, to which each file of `api/` adds its functions.
--
-- The comment above such a function is its whole declaration. `declarations.rs` checks its arguments
-- by that, and the editors' definitions, the linter's list and the reference are made from it.

---@type table<string, any>
local api = table.clone(require("runtime.sandbox"))

return api
