-- Prints a digest of the bits of each function's results, and adds it to the score, which is hashed.
local CASES = require("cases")
local SAMPLES = 2000

local cell, state, digest = buffer.create(8), 12345, 0

-- Exact on any machine.
local function share()
  state = bit32.bxor(state, bit32.lshift(state, 13))
  state = bit32.bxor(state, bit32.rshift(state, 17))
  state = bit32.bxor(state, bit32.lshift(state, 5))
  return (state + 1) / 4294967311
end

local function take(...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) == "number" and value == value then
      buffer.writef64(cell, 0, value)
      digest = bit32.lrotate(digest, 5) + buffer.readu32(cell, 0)
      digest = bit32.bxor(digest, buffer.readu32(cell, 4))
    else
      local text = tostring(value)
      for at = 1, #text do
        take(string.byte(text, at))
      end
    end
  end
end

local function report(name)
  print(string.format("%s %08x", name, digest))
  game.score, digest = (game.score * 31 + digest) % 2 ^ 40, 0
  wait(0.01)
end

local function sample_functions()
  local names = {}
  for name in pairs(CASES) do
    table.insert(names, name)
  end
  table.sort(names)
  for _, name in ipairs(names) do
    -- A call through a variable goes to the library's function, and takes no quick path.
    local by_name = not string.find(name, "random") and math[name]
    for _ = 1, name == "text" and SAMPLES / 10 or SAMPLES do
      take(CASES[name](share(), share(), share()))
      if by_name then
        take(by_name(share(), share(), 1 + share(), share(), share()))
      end
    end
    report(name)
  end
end

local function sample_kernel()
  local samplers = {}
  for index = 1, 300 do
    samplers[index] = spawn("sampler")
    samplers[index].a, samplers[index].b = share(), share()
  end
  wait(0.05)
  for _ = 1, 10 do
    for _, sampler in ipairs(samplers) do
      take(sampler.waves, sampler.angles, sampler.powers, sampler.others)
    end
    wait(0.01)
  end
  report("kernel")
end

-- C leaves these to the processor or to its library.
local function show_edges()
  local zero = share() * 0
  for _, value in ipairs({
    zero / zero,
    -(zero / zero),
    1 / zero,
    -1 / zero,
    1e19,
    1e20,
    -1e20,
    -zero,
  }) do
    local text = string.format("%.1f %g %d %x %s", value, value, value, value, value)
    print(text)
    take(text)
  end
  take(tonumber("0x1p-2"), tonumber("0xffffffffff"), tonumber("1e400"), tonumber("4.9e-324"))
  take(tonumber("nan"), tonumber("inf"), tonumber("ffffffffff", 16), string.packsize("lTjnd"))
  report("edges")
end

return {
  run = function()
    for name, value in pairs(math) do
      assert(type(value) ~= "function" or CASES[name], "no case for math." .. name)
    end
    take(table.unpack(require("constants")))
    report("constants")
    sample_functions()
    sample_kernel()
    show_edges()
  end,
}
