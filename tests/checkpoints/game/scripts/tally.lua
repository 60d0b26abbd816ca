local tally = { count = 0 }

local counter = coroutine.wrap(function()
  local junk
  while true do
    -- Enough garbage for a collection every few ticks.
    junk = buffer.create(math.random(200000))
    tally.count = tally.count + buffer.len(junk) % 7
    coroutine.yield(tally.count)
  end
end)

function tally.next()
  return counter()
end

return tally
