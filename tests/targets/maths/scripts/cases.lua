-- A call of each function of `math`, in the form that Luau's quick paths and native code know,
-- and then the operators. The arguments are between 0 and 1.
-- selene: allow(incorrect_standard_library_use)
return {
  abs = function(a)
    return math.abs(a - 0.5)
  end,
  acos = function(a)
    return math.acos(a * 2 - 1)
  end,
  asin = function(a)
    return math.asin(a * 2 - 1)
  end,
  atan = function(a, b)
    return math.atan(a * 20 - 10) + math.atan(a, b)
  end,
  atan2 = function(a, b)
    return math.atan2(a * 900 - 450, b * 900 - 450)
  end,
  ceil = function(a)
    return math.ceil(a * 200 - 100)
  end,
  clamp = function(a, b, c)
    return math.clamp(a, b / 2, c + 0.5)
  end,
  cos = function(a, b)
    return math.cos(a * 200 - 100), math.cos(b * 1e12)
  end,
  cosh = function(a)
    return math.cosh(a * 20 - 10)
  end,
  deg = function(a)
    return math.deg(a)
  end,
  exp = function(a)
    return math.exp(a * 1400 - 740)
  end,
  floor = function(a)
    return math.floor(a * 200 - 100)
  end,
  fmod = function(a, b)
    return math.fmod(a * 1e9 - 5e8, b + 0.1)
  end,
  frexp = function(a)
    return math.frexp(a * 1e-305 * a)
  end,
  isfinite = function(a)
    return math.isfinite(1e308 * (a * 4))
  end,
  isinf = function(a)
    return math.isinf(1e308 * (a * 4))
  end,
  isnan = function(a)
    return math.isnan(math.sqrt(a - 0.5))
  end,
  ldexp = function(a, b)
    return math.ldexp(a, b * 2200 - 1100)
  end,
  lerp = function(a, b, c)
    return math.lerp(a * 100, b * 100, c)
  end,
  log = function(a, b)
    return math.log(a * 100), math.log(a, 2), math.log(a, 10), math.log(a, b)
  end,
  log10 = function(a)
    return math.log10(a * 100)
  end,
  map = function(a, b, c)
    return math.map(a, 0.1, 1.3, b, c * 9)
  end,
  max = function(a, b, c)
    return math.max(a, b, math.sqrt(c - 0.1))
  end,
  min = function(a, b, c)
    return math.min(math.sqrt(a - 0.1), b, c)
  end,
  modf = function(a)
    return math.modf(a * 200 - 100)
  end,
  noise = function(a, b, c)
    return math.noise(a * 50, b * 50, c * 50), math.noise(a * 2e9, b)
  end,
  pow = function(a, b)
    return math.pow(a * 10, b * 6 - 3)
  end,
  rad = function(a)
    return math.rad(a * 360)
  end,
  random = function()
    return math.random(), math.random(1000), math.random(-5, 5)
  end,
  randomseed = function(a)
    math.randomseed(a * 1e6)
    return math.random()
  end,
  round = function(a)
    return math.round(a * 200 - 100), math.round(math.floor(a * 200) / 2 - 50)
  end,
  sign = function(a)
    return math.sign(a - 0.5)
  end,
  sin = function(a, b)
    return math.sin(a * 200 - 100), math.sin(b * 1e12)
  end,
  sinh = function(a)
    return math.sinh(a * 20 - 10)
  end,
  sqrt = function(a)
    return math.sqrt(a * 100)
  end,
  tan = function(a)
    return math.tan(a * 20 - 10)
  end,
  tanh = function(a)
    return math.tanh(a * 8 - 4)
  end,

  ["+ * /"] = function(a, b, c)
    return a * b + c / a - b * c
  end,
  ["%"] = function(a, b)
    return (a * 1000) % (b + 0.1), tostring(a * 1000) % b
  end,
  ["^"] = function(a, b)
    return (a * 10) ^ (b * 6 - 3), a ^ 2, a ^ 0.5, a ^ 3, 2 ^ a, tostring(a) ^ b
  end,
  bit32 = function(a, b)
    return bit32.band(a * 2e18 - 1e18, 0xffffffff), bit32.bxor(a * 2e10, -b * 9)
  end,
  text = function(a)
    local text =
      string.format("%.3f %g %e %.17g %d %x", a * 100, a * 1e-7, a * 1e200, a, a * 1e15, a * 1e15)
    return text, tostring(a * 1e21), tonumber(tostring(a)), tonumber(string.format("%.25f", a))
  end,
}
