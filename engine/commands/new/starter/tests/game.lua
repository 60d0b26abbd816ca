-- Run these with `volley test`.
local test = require("volley.test")

test.case("the ship moves right at its speed", "main.ron", function()
  test.step()
  local ship = players()[1]
  local from = ship.x
  test.input({ move_x = 1 })
  test.step(30)
  test.near(ship.x - from, ship.player.speed / 2)
end)

test.case("shooting a drone scores", "main.ron", function()
  local drone = spawn("drone", { x = 300, y = 270, behaviour = false })
  test.input({ fire = true })
  test.step_until(function()
    return not drone:alive()
  end, 2)
  test.equal(game.score, 100)
end)

test.case("the boss can be beaten", { scene = "main.ron", phase = "boss" }, function()
  game.lives = 99
  test.autopilot()
  test.step_until(function()
    return game.outcome == "Victory"
  end, 120)
end)

test.case("only a better score is kept", { scene = "main.ron", save = { best = 500 } }, function()
  game.score = 400
  test.step()
  test.equal(save.get("best"), 500)
  game.score = 600
  test.step()
  test.equal(save.get("best"), 600)
end)
