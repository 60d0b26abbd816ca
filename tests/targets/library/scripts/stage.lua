-- Prints a digest of each subject's results, and adds it to the score, which is hashed.
local function report(name, results)
  local text, digest = table.concat(results, " "), 0
  for at = 1, #text do
    digest = (digest * 31 + string.byte(text, at)) % 1000000007
  end
  print(name .. " " .. digest)
  game.score = (game.score * 31 + digest) % 2 ^ 40
  wait(0)
end

-- C's `char` has a sign on x86 and none on Arm, and its letters follow the locale.
local function bytes()
  local letters, results = {}, {}
  for byte = 0, 255 do
    table.insert(letters, string.char(byte * 77 % 256))
  end
  local all = table.concat(letters)
  for class in string.gmatch("acdglpsuwx", ".") do
    table.insert(results, (string.gsub(all, "[^%" .. class .. "]", "")))
  end
  table.insert(results, (string.gsub(all, "[a-\200]", "")))
  table.insert(results, string.upper(all) .. string.lower(all) .. string.format("%q", all))
  table.sort(letters)
  table.insert(results, table.concat(letters))
  table.insert(results, string.pack("<bBhlLjTifd!8xXi8", -1, 2, -3, -4, 5, -6, 7, -8, 0.1, 0.1))
  return results
end

local function keys()
  local set, results = {}, {}
  for index = 1, 200 do
    for _, key in ipairs({ index * 0.37, -index, index * 2 ^ 33, "é" .. index }) do
      set[key] = true
    end
    set[string.rep("\255", index)], set[index % 2 == 0] = true, true
  end
  for key in pairs(set) do
    table.insert(results, tostring(key))
  end
  return results
end

-- A collection frees the places of dead keys, and comes sooner where objects are larger.
local function churn()
  local set, results = {}, {}
  for tick = 1, 90 do
    local junk = {}
    for index = 1, 2000 do
      junk[index] = { tick, "junk" .. tick * 10000 + index }
    end
    for _ = 1, 16 do
      local key = "key" .. math.random(60)
      set[key] = not set[key] and #junk or nil
    end
    for key in pairs(set) do
      table.insert(results, key)
    end
    wait(0)
  end
  return results
end

-- Each of these unwinds the stack, which every target does in its own way.
local function errors()
  local function descend(depth)
    return 1 + descend(depth + 1)
  end
  local function refuse()
    error("from a callback")
  end
  local nested
  nested = function()
    return (string.gsub("a", ".", nested))
  end
  local results = {}
  for _, call in ipairs({
    { descend, 1 },
    { nested },
    { table.sort, { 3, 1, 2 }, refuse },
    { string.rep },
    { spawn, "nothing" },
    { coroutine.wrap(refuse) },
  }) do
    local ok, why = pcall(table.unpack(call))
    assert(not ok, "it did not fail")
    table.insert(results, tostring(why))
  end
  return results
end

return {
  run = function()
    report("bytes", bytes())
    report("keys", keys())
    report("churn", churn())
    report("errors", errors())
  end,
}
