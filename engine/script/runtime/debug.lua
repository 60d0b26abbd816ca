---@meta
--# selene: allow(unused_variable, incorrect_standard_library_use)
-- The part of Luau's `debug` that the runtime uses, for the type checker.

---@overload fun(thread: thread, level: integer, what: string): any
---@param subject function|integer
---@param what string
---@return any ...
function debug.info(subject, what) end
