local Populate = {}

-- Squares of each prefab: its name, how many at scale 1, and how far apart.
local SQUARES = {
  curtain = { { "fountain", 100, 12 } },
  swarm = { { "moth", 10000, 30 }, { "lamp", 100, 300 } },
  tasks = { { "guard", 10000, 30 } },
  weave = { { "censer", 100, 12 } },
}

function Populate.run(self)
  for _, square in ipairs(SQUARES[self.params.workload]) do
    local prefab, total, gap = square[1], square[2] * self.params.scale, square[3]
    local side = math.ceil(math.sqrt(total))
    for index = 0, total - 1 do
      spawn(prefab, { x = 300 + index % side * gap, y = 100 + math.floor(index / side) * gap })
    end
  end
end

return Populate
