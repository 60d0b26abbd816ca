---@meta
--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)
-- What Luau's library has beyond Lua 5.1's.

---@param value number
---@param min number
---@param max number
---@return number
function math.clamp(value, min, max) end

---@param value number
---@return integer
function math.round(value) end

---@param value number
---@return integer
function math.sign(value) end

---@param from number
---@param to number
---@param share number
---@return number
function math.lerp(from, to, share) end

---Perlin noise, from -1 to 1.
---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---@param text string
---@param separator? string
---@return string[]
function string.split(text, separator) end

---@generic T: table
---@param list T
---@return T
function table.clone(list) end

---@param list table
function table.clear(list) end

---@generic T: table
---@param list T
---@return T
function table.freeze(list) end

---@param list table
---@return boolean
function table.isfrozen(list) end

---@generic T
---@param length integer
---@param value? T
---@return T[]
function table.create(length, value) end

---@param list any[]
---@param value any
---@param from? integer
---@return integer?
function table.find(list, value, from) end

---@param value any
---@return string
function typeof(value) end

---@param value table|string
---@return integer
function rawlen(value) end

---@class buffer

---@type table<string, function>
buffer = {}

---@type table<string, function>
bit32 = {}

---@type table<string, any>
utf8 = {}
