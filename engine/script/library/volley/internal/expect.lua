-- Checks on what scripts give to the library. An error lands on the line of the script that called.
local expect = {}

---@param template string
---@param ... any
function expect.fail(template, ...)
  error(string.format(template, ...), 0)
end

---@param value any
---@return string
function expect.show(value)
  local kind = type(value)
  return kind == "string" and (utf8.len(value) and string.format("%q", value) or "other bytes")
    or (kind == "table" or kind == "function") and "a " .. kind
    or tostring(value)
end

---@param value any
---@return boolean
function expect.is_finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

---What a field may hold.
---@type table<string, { words: string, test: fun(value: any): any }>
local KINDS = {
  any = {
    words = "anything",
    test = function()
      return true
    end,
  },
  text = {
    words = "a string in UTF-8",
    test = function(value)
      return type(value) == "string" and utf8.len(value)
    end,
  },
  number = { words = "a finite number", test = expect.is_finite },
  positive = {
    words = "a number above 0",
    test = function(value)
      return expect.is_finite(value) and value > 0
    end,
  },
  amount = {
    words = "a number, 0 or more",
    test = function(value)
      return expect.is_finite(value) and value >= 0
    end,
  },
  count = {
    words = "a whole number, 1 or more",
    test = function(value)
      return expect.is_finite(value) and value >= 1 and value % 1 == 0
    end,
  },
  seat = {
    words = "1, 2, 3 or 4",
    test = function(value)
      return value == 1 or value == 2 or value == 3 or value == 4
    end,
  },
  tint = {
    words = 'a colour such as "#ff8040" or "#ff804080"',
    test = function(value)
      return type(value) == "string"
        and string.find(value, "^#%x+$")
        and table.find({ 4, 7, 9 }, #value)
    end,
  },
  texts = {
    words = "a list of strings",
    test = function(value)
      if type(value) ~= "table" then
        return false
      end
      for key, each in pairs(value) do
        if type(key) ~= "number" or key > #value or type(each) ~= "string" then
          return false
        end
      end
      return true
    end,
  },
}

for _, name in ipairs({ "boolean", "table", "function" }) do
  KINDS[name] = {
    words = "a " .. name,
    test = function(value)
      return type(value) == name
    end,
  }
end

---@param value any
---@param kind string A key of `KINDS`.
---@param label string
function expect.value(value, kind, label)
  if not KINDS[kind].test(value) then
    expect.fail("%s must be %s, not %s", label, KINDS[kind].words, expect.show(value))
  end
end

---Checks a table whose fields may all be left out, and returns a copy with the defaults filled in.
---@param given table?
---@param kinds table<string, string> Each field's kind.
---@param owner string What the table is, as in "item 2".
---@param defaults table?
---@return any
function expect.fields(given, kinds, owner, defaults)
  local read = table.clone(defaults or {})
  for name, value in pairs(given or {}) do
    if not kinds[name] then
      expect.fail("in %s: %s", owner, suggest("field", tostring(name), kinds))
    end
    expect.value(value, kinds[name], string.format("`%s` of %s", name, owner))
    read[name] = value
  end
  return read
end

---Checks that a table is a list with something in it, and no gap where a `nil` was written.
---@param list table
---@param label string
function expect.list(list, label)
  local count = 0
  for _ in pairs(list) do
    count = count + 1
  end
  for index = 1, math.max(count, 1) do
    if list[index] == nil then
      expect.fail("%s must be a list with no gaps, but has nothing at %d", label, index)
    end
  end
end

---The fields of several tables in one. Later tables win.
---@param ... table
---@return any
function expect.merged(...)
  local all = {}
  for _, each in ipairs({ ... }) do
    for name, value in pairs(each) do
      all[name] = value
    end
  end
  return all
end

---Those of a table's fields that `kinds` names.
---@param given table
---@param kinds table<string, string>
---@return any
function expect.only(given, kinds)
  local some = {}
  for name in pairs(kinds) do
    some[name] = given[name]
  end
  return some
end

return expect
