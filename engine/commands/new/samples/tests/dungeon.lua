local move = require("volley.move")
local powers = require("dungeon.powers")
local test = require("volley.test")

-- The great hall has a pillar from (1056, 512) to (1120, 576), and a cracked wall at x = 544.
local SCENE = "dungeon.ron"

-- Puts the hero somewhere, in a barrow with no pits and so no waves.
local function alone_at(x, y)
  for _, pit in ipairs(find_all("pit")) do
    pit:despawn()
  end
  test.step(2)
  local hero = players()[1]
  hero.x, hero.y = x, y
  test.step(60)
  return hero
end

local function is_hurt(entity)
  return function()
    return entity.health.current < entity.health.max
  end
end

local function ranks(kit)
  local sum = 0
  for _, power in ipairs(powers.ALL) do
    sum = sum + kit[power.id]
  end
  return sum
end

local function tap(button, seat)
  test.input({ seat = seat, [button] = true })
  test.step(2)
  test.input({ seat = seat })
  test.step(2)
end

test.case("the hero aims by whichever was used last", SCENE, function()
  local hero = alone_at(896, 640)
  test.input({ pointer_x = 996, pointer_y = 740 })
  test.step(2)
  test.near(hero.transform.rotation, math.pi / 4, 0.001)
  test.input({ pointer_x = 996, pointer_y = 740, aim_y = -1 })
  test.step(2)
  test.near(hero.transform.rotation, -math.pi / 2, 0.001)
end)

test.case("a second player hits with the aiming keys, off their eight directions", SCENE, function()
  local first = alone_at(896, 640)
  test.input({ seat = 2 })
  test.step(30)
  local target = spawn("skeleton", { x = 700, y = 690, params = { speed = 0 } })
  test.input({ seat = 2, aim_left = true })
  test.step_until(is_hurt(target), 1)
  test.equal(first.transform.rotation, 0)
end)

test.case("a dash is quick and safe", SCENE, function()
  local hero = alone_at(896, 640)
  spawn("skeleton", { x = 950, y = 640, params = { speed = 0 } })
  test.input({ move_x = 1, dash = true })
  test.step(12)
  assert(hero.x > 990, "it did not get past")
  test.equal(hero.health.current, 5)
end)

test.case("a skeleton comes round the walls from the furthest room", SCENE, function()
  local hero = alone_at(896, 640)
  spawn("skeleton", { x = 112, y = 1000 })
  test.step_until(is_hurt(hero), 16)
end)

test.case("an archer shoots only on sight", SCENE, function()
  local hero = alone_at(1020, 544)
  spawn("archer", { x = 1170, y = 544, params = { speed = 0 } })
  test.step(180)
  test.equal(clear_missiles(), 0)
  test.equal(hero.health.current, 5)
  hero.x, hero.y = 1170, 700
  test.step_until(is_hurt(hero), 2)
end)

test.case("a hound pounces from outside the line of fire", SCENE, function()
  local hero = alone_at(896, 640)
  local hound = spawn("hound", { x = 1200, y = 640 })
  test.step_until(function()
    return hound.sprite.animation == "crouch"
  end, 4)
  assert(math.cos(move.angle(hero, hound) - hero.transform.rotation) < 0, "it is in front")
  test.step_until(is_hurt(hero), 1)
end)

test.case("an ogre's charge smashes a cracked wall", SCENE, function()
  local hero = alone_at(620, 640)
  hero.health.invulnerable = 9
  spawn("ogre", { x = 820, y = 640 })
  test.step_until(function()
    return not solid_at(528, 624) and not solid_at(496, 656)
  end, 3)
end)

test.case("a pillar leaves an ogre dazed", SCENE, function()
  local hero = alone_at(1150, 544)
  hero.health.invulnerable = 9
  local ogre = spawn("ogre", { x = 1300, y = 544 })
  test.step_until(function()
    return ogre.has_crashed
  end, 2)
  test.step(110)
  test.near(ogre.x, 1140, 0.1)
  test.equal(ogre.sprite.animation, "ogre")
end)

test.case("two shots break a cracked wall, and paths then go through it", SCENE, function()
  local hero = alone_at(620, 624)
  local beyond = spawn("skeleton", { x = 440, y = 624, params = { speed = 0 } })
  assert(path_direction(beyond, hero) < 0, "the way should be round the back")
  beyond.health.invulnerable = 9
  test.input({ aim_x = -1 })
  test.step(12)
  test.equal(tile_at(528, 624, "walls").class, "crumbling")
  test.step(60)
  test.equal(tile_at(496, 624).class, "rubble")
  test.near(path_direction(beyond, hero), 1, 0.001)
end)

test.case("a blow stops the world for a moment", SCENE, function()
  damage(alone_at(896, 640), 1)
  test.step(3)
  test.equal(game.time_scale, 0)
  test.step(30)
  test.equal(game.time_scale, 1)
end)

test.case("the world stands still until each player has chosen a power", SCENE, function()
  local hero, party = alone_at(896, 640), find("party")
  test.input({ seat = 2 })
  test.step(5)
  local skeleton = spawn("skeleton", { x = 1200, y = 640 })
  for _ = 1, party.needs do
    spawn("gem", { x = hero.x, y = hero.y })
  end
  test.step(10)
  local x = skeleton.x
  test.step(60)
  tap("dash", 2)
  test.equal(ranks(party.kits[1]) + ranks(party.kits[2]), 0)
  tap("start", 1)
  test.step(60)
  test.equal(skeleton.x, x)
  tap("dash", 2)
  test.step(30)
  test.equal(ranks(party.kits[1]), 1)
  test.equal(ranks(party.kits[2]), 1)
  assert(skeleton.x < x, "the world is still stopped")
end)

test.case("a player who joins late picks a power for each level missed", SCENE, function()
  local party = find("party")
  alone_at(896, 640).kit.level, party.level = 3, 3
  test.input({ seat = 2 })
  for _ = 1, 3 do
    test.step(40)
    tap("fire", 2)
  end
  test.equal(ranks(party.kits[2]), 2)
  test.equal(game.time_scale, 1)
end)

test.case("powers outlast a death", SCENE, function()
  local hero = alone_at(896, 640)
  powers.grant(hero, "vigour")
  damage(hero, 99)
  test.step(180)
  test.equal(game.lives, 2)
  test.equal(players()[1].health.max, 6)
end)

test.case("only a better score is kept", { scene = SCENE, save = { best = 500 } }, function()
  game.score = 400
  test.step(2)
  test.equal(save.get("best"), 500)
  game.score = 600
  test.step(2)
  test.equal(save.get("best"), 600)
end)

test.case(
  "the gate lets the lich out, and its death wins",
  { scene = SCENE, phase = "boss" },
  function()
    test.equal(tile_at(944, 368).class, "gate")
    alone_at(896, 800)
    local lich = find("boss")
    test.step_until(function()
      return lich.y > 400
    end, 8)
    test.step_until(function()
      damage(lich, 500)
      return game.outcome == "Victory"
    end, 5)
  end
)

test.case("the autopilot gets through a level-up", SCENE, function()
  test.autopilot()
  local party = find("party")
  test.step_until(function()
    return party.level == 2 and game.time_scale == 1 and ranks(party.kits[1]) == 1
  end)
end)
