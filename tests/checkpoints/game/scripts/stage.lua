local tally = require("tally")

return {
  run = function()
    bulletml(find("boss"), "fan.xml", { bullet = "shot" })
    while true do
      spawn("drone", { x = math.random(150, 250), y = math.random(60, 120) })
      wait(math.random(2, 5) / 60)
    end
  end,
  update = function()
    if input.held("fire") then
      find("ship"):fire("bolt", { angle = math.random() * 6 })
    end
    hud.text("tally", tally.next())
    print(tally.count, math.random())
  end,
}
