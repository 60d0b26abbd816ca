-- Which of a script's functions its entities have as methods, so that `self:chase()` finds `chase`.
--
-- It is only those that are defined with a colon or called as `self:name()`. Any other field that
-- is not set stays nil, even where the script has a function of that name.

local host = require("host")

local methods = {}

---Longer chains of metatables are circles.
local MAX_INHERITANCE = 20

---The names that are methods in a script's file, and in the files whose functions it inherits.
---@param path string
---@param returned table The script's table.
---@param callbacks table
---@return table<string, true> names
---@return table<string, true> called Those of them that are called as `self:name()`.
function methods.names(path, returned, callbacks)
  local names, is_called, files, is_listed = {}, {}, { path }, { [path] = true }

  ---@param value any
  ---@return string? file
  local function add_file_of(value)
    local file = type(value) == "function" and debug.info(value, "s") or nil
    if file and not is_listed[file] then
      files[#files + 1], is_listed[file] = file, true
    end
    return file
  end

  for _, callback in next, callbacks do
    add_file_of(callback)
  end
  local holder = returned ---@type any
  for _ = 1, MAX_INHERITANCE do
    for key, value in pairs(holder) do
      if type(key) == "string" then
        add_file_of(value)
      end
    end
    local metatable = getmetatable(holder)
    holder = type(metatable) == "table" and rawget(metatable, "__index")
    if type(holder) ~= "table" then
      break
    end
  end

  for _, file in ipairs(files) do
    local called, defined, lines = host.methods_in(file)
    for _, name in ipairs(called) do
      names[name], is_called[name] = true, true
      add_file_of(returned[name])
    end
    for index, name in ipairs(defined) do
      -- Another class in the same file may have a method of the name that the script defines with a dot.
      local value = returned[name]
      if add_file_of(value) ~= file or debug.info(value, "l") == lines[index] then
        names[name] = true
      end
    end
  end
  return names, is_called
end

return methods
