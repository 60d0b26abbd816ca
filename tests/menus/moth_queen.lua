local test = require("volley.test")

local function fight(phase, params)
  return { scene = "spellcards.ron", phase = phase, params = params }
end

local function beat_the_card()
  test.step_until(function()
    return find("boss") and find("boss").health.invulnerable == 0
  end)
  damage(find("boss"), 1e6)
end

local function has_ended()
  return game.outcome ~= "Playing"
end

local function tap_until_the_next_scene()
  test.step_until(function()
    test.input({ start = scene.tick % 20 == 0 })
    return test.next_scene()
  end)
end

for _, card in ipairs({ "frost", "moths" }) do
  local phase = "boss/" .. card
  local params = { practice = phase, difficulty = "Easy" }
  test.case("practice ends with " .. card .. ", and notes it", fight(phase, params), function()
    beat_the_card()
    test.step_until(has_ended, 3)
    test.equal(game.outcome, "Victory")
    test.equal(save.get("captured.easy." .. card), true)
    tap_until_the_next_scene()
    test.equal(test.next_scene(), "scenes/spellcards.ron")
    test.equal(save.get("scores.easy"), nil)
  end)
end

test.case("a victory's score has the lives", fight("boss/moths", { story = true }), function()
  beat_the_card()
  test.step_until(has_ended, 3)
  tap_until_the_next_scene()
  test.equal(test.next_scene(), "scenes/spellcards/title.ron")
  local row = save.get("scores.normal")[2]
  test.equal(row.note, "Clear")
  assert(row.score >= 100000 + 50000 + 5 * 20000, "the bonuses are missing")
end)

local last_try = { story = true, lives = 1, continued = 3, best = 900000, reached = "Card 5" }
test.case("the best try is the one that counts", fight("boss/frost", last_try), function()
  test.step_until(has_ended)
  tap_until_the_next_scene()
  local row = save.get("scores.normal")[1]
  test.equal(row.score, 900000)
  test.equal(row.note, "Card 5")
end)
