-- On each tick, every bit of many results of one function goes into the score, and so into the hash.
local bits = buffer.create(8)

local function mix(digest, number)
  buffer.writef64(bits, 0, number)
  local low, high = buffer.readu32(bits, 0), buffer.readu32(bits, 4)
  return bit32.bxor(bit32.lrotate(digest, 7), low, bit32.lrotate(high, 13))
end

-- Each is given three numbers between 0 and 1.
-- stylua: ignore
local FUNCTIONS = {
  function(a, b, c) return a * b + c, a / b - c, (a * 500) % (b + 0.01), math.floor(a * 500 / (b + 0.01)) end,
  function(a, b) return (a * 30) ^ (b * 8 - 4), a ^ 2, a ^ 3, a ^ 0.5, math.pow(b * 9, a * 5) end,
  function() return 1.7 ^ 2.9, math.exp(0.37), math.tan(1.21), math.log(7.3, 3), math.sinh(0.83) end,
  function(a) return math.sin(a * 90 - 45), math.cos(a * 90 - 45), math.tan(a * 90 - 45) end,
  function(a) return math.sin(a * 1e9), math.cos(a * 1e18), math.tan(a * 1e9) end,
  function(a) return math.asin(2 * a - 1), math.acos(2 * a - 1), math.atan(40 * a - 20) end,
  function(a, b) return math.atan2(a - 0.5, b - 0.5), math.atan(a - 0.5, b - 0.5) end,
  function(a) return math.sinh(9 * a - 4), math.cosh(9 * a - 4), math.tanh(9 * a - 4) end,
  function(a) return math.exp(60 * a - 30), math.log(a * 50), math.log10(a * 50), math.sqrt(a) end,
  function(a, b) return math.log(a * 50, 2), math.log(a * 50, 10), math.log(a * 50, 2 + b) end,
  function(a, b, c) return math.noise(a * 40), math.noise(a * 40, b * 40, c * 40) end,
  function(a, b, c) return math.lerp(a * 70, b * 70, c), math.map(a, -0.3, 1.9, b, c * 11) end,
  function(a, b) return math.fmod(a * 500, b + 0.01), math.ldexp(a, 9), math.frexp(b * 77) end,
  function(a) return math.floor(a * 99), math.ceil(a * 99), math.round(a * 99), math.modf(a * 99) end,
  function(a, b) return math.deg(a), math.rad(a), math.abs(a - b), math.sign(a - b) end,
  function(a, b, c) return math.min(a, b), math.max(a, b), math.clamp(a, b / 2, 0.5 + c) end,
  function(a) return math.random(1000), tonumber(tostring(a)), tonumber(string.format("%.4f", a)) end,
  function(a) return #string.format("%f %g", (a - a) / (a - a), -((a - a) / (a - a))) end,
}

return {
  run = function()
    for _, each in ipairs(FUNCTIONS) do
      local digest = game.score
      for _ = 1, 1000 do
        for _, result in ipairs({ each(math.random(), math.random(), math.random()) }) do
          digest = mix(digest, result)
        end
      end
      game.score = digest % 16777213
      wait(0)
    end
  end,
}
