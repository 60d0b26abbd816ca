---Reads a table of options, as the rest of this library does.
local options = {}

---Returns a copy of `defaults` with the values in `given` filled in. A name that is not in
---`defaults` is an error, with a "did you mean". So is a value whose type differs from its
---default's, except that a default of `false` allows any type.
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
