---@meta host
--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)
-- The types of what the Rust files beside this one bind. Only the runtime sees them.

---@overload fun(thread: thread, level: integer, what: string): any
---@param subject function|integer
---@param what string
---@return any ...
function debug.info(subject, what) end

---@class Host
---@field LISTENS table<string, integer>
---@field API_MODULES string[]
---@field watch fun(script: integer, population: integer)
---@field charge fun(work: number)
---@field attach fun(id: integer, slot: integer): integer, integer, boolean, string?, table?
---@field run_updates fun(...: table|number|string): integer?
---@field has_object_keys fun(list: table): 1?
---@field prefetch_tasks fun(...: any)
---@field listen fun(id: integer, handlers: integer)
---@field next_change fun(): string?, integer, any
---@field next_notice fun(): string?, integer, integer, any
---@field is_alive fun(id: integer): boolean
---@field despawn fun(id: integer)
---@field describe fun(id: integer): string
---@field components fun(): table<string, ComponentInfo>
---@field defaults fun(component: string): table
---@field has fun(id: integer, bit: integer): boolean
---@field field_number fun(component: string, field: any): integer
---@field get_field fun(id: integer, number: integer): any
---@field set_field fun(id: integer, component: string, field: any, value: any)
---@field get_component fun(id: integer, component: string): table?
---@field set_component fun(id: integer, component: string, value: any)
---@field prefabs fun(): table<string, PrefabInfo>
---@field spawn fun(prefab: integer, options: table, phase: integer, call_site: integer): integer
---@field shot_options fun(): table<string, ShotOption>
---@field clear_phases fun(phases: integer[]): integer[]
---@field find fun(name_or_id: string|number): integer?
---@field find_all fun(tag: string): integer[]
---@field player_positions fun(): number[]
---@field module_path fun(name: string): string, string?
---@field has_file fun(path: string): boolean
---@field methods_in fun(path: string): string[], string[], integer[]
---@field compile fun(path: string, environment: table): function
---@field report fun(script: string, message: string, traceback: string, count: integer, field: string?)
---@field warn fun(script: string, message: string, traceback: string)
---@field seed fun(phase: string?): integer
---@field get_upvalue fun(subject: function, index: number): any, string?
---@field origin_of fun(subject: any): table?, integer
---@field metatable_of fun(subject: any): table?
---@field fingerprints fun(chunk: function): table<integer, integer>
---@field read_protos fun(chunk: function): Proto
---@field [string] function
local host = {}

return host
