-- Keeps 2,180 monsters alive. One more kind begins each second.
local KINDS = {
  { prefab = "zombie", most = 2000, each_tick = 8 },
  { prefab = "bat", most = 150, each_tick = 2 },
  { prefab = "sniper", most = 20, each_tick = 1 },
  { prefab = "brute", most = 10, each_tick = 1 },
}

return {
  update = function(self)
    local gates = find_all("gate")
    for index = 1, math.min(self.age + 1, #KINDS) do
      local kind = KINDS[index]
      for _ = 1, math.min(kind.most - count(kind.prefab), kind.each_tick) do
        local gate = gates[math.random(#gates)]
        spawn(kind.prefab, { x = gate.x + math.random(-40, 40), y = gate.y + math.random(-40, 40) })
      end
    end
  end,
}
