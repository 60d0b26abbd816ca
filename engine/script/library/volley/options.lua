---Reads a table of options, as the rest of this library does.
local options = {}

---Returns `given` over `defaults`. A name that `defaults` lacks is an error with a hint,
---and so is a value of another type than its default. A default of `false` allows any type.
---@generic T: table
---@param given table?
---@param defaults T
---@return T
function options.read(given, defaults)
  local read = table.clone(defaults)
  for name, value in pairs(given or {}) do
    local default = defaults[name]
    if default == nil then
      error(suggest("option", name, defaults), 0)
    elseif default ~= false and type(value) ~= type(default) then
      error(
        string.format("option `%s` must be a %s, not a %s", name, type(default), type(value)),
        0
      )
    end
    read[name] = value
  end
  return read
end

return options
