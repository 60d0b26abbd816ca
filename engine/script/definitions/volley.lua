---@meta
--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)
-- Every name that Volley gives to scripts. Editors read this file for completion, and the Lua
-- reference is made from it.

-- Editors give a parameter named `self` the type of its function's table, so this has to be an Entity.

---What a script returns. All of it is optional.
---@class (partial) Behaviour: Entity
---@field defaults? table Fills the fields that `self` lacks, at the start and after each save. Each entity gets its own copy of a table.
---@field init? fun(self: Entity) Runs once, when the entity is made.
---@field update? fun(self: Entity, dt: number) Runs on every tick.
---@field run? fun(self: Entity) A task that starts after `init`, so it may wait.
---@field phases? Phase[] Played in order, in place of `run`.
---@field on_hit? fun(self: Entity, other: Entity, damage: integer) It was hit by a missile, by `contact` or by `damage`. `other` is nil for a `damage` with no source.
---@field on_touch? fun(self: Entity, other: Entity) Its hitbox began to touch one of another side, where having no team is a side too. On a missile: it hit `other`.
---@field on_graze? fun(self: Entity, missile: Entity) A missile came within its `graze`.
---@field on_crush? fun(self: Entity, solid: Entity?) Its body began to be squeezed against a solid, with no room to move away.
---@field on_spent? fun(self: Entity, reason: "hit"|"solid"|"lifetime") It is a missile, and is used up.
---@field on_death? fun(self: Entity) Its health ran out.
---@field on_event? fun(self: Entity, name: string, ...: any) Somebody called `emit`, or `send` to it.

---@alias PhaseEnd "seconds"|"health"|"ends_when"|"finished"

---One part of a stage or of a boss fight. With `seconds`, `health` or `ends_when` it lasts until
---one of them is met; with none, until its `run` and tasks finish. Its tasks end with it.
---@class Phase
---@field name string For `--phase`, for the timeline, and for finding it again after a save.
---@field run? fun(self: Entity) A task.
---@field seconds? number How long it lasts.
---@field health? number Becomes the entity's. Emptying it moves on, and only the last phase kills.
---@field ends_when? fun(self: Entity): any Asked on every tick.
---@field on_end? fun(self: Entity, reason: PhaseEnd) `reason` is `"seconds"`, `"health"`, `"ends_when"` or `"finished"`.

---Anything with a position, such as an entity.
---@class Point
---@field x number
---@field y number
---@field vx? number
---@field vy? number

---An entity, or the stage. It also has each of its components, under the scene's name. Any other
---field is the script's own state.
---@class Entity: Components, Point
---@field x number Its centre. Writing it is a jump, which sweeps nothing.
---@field y number
---@field vx number Units per second. Writing it moves the entity on this tick.
---@field vy number
---@field id integer Never reused. The stage's is 0.
---@field age number Seconds; 0 on its first tick.
---@field params table<string, any> Its behaviour's params, with those given to `spawn` or `fire`.
---@field [string] any
local Entity = {}

---Fires a missile from here, with its owner and team set. A missile passes on its own.
---@param prefab string
---@param options? FireOptions
---@return integer id The missile's id; for several, the first of a rising run.
function Entity:fire(prefab, options) end

---The angle to the nearest player, or straight left when there is none.
---@return number
function Entity:aim() end

---Removes it, without a death.
function Entity:despawn() end

---Whether it still exists. Using one that does not harms nothing.
---@return boolean
function Entity:alive() end

---Starts a task, later in this tick or, from a handler, on the next. It ends with the entity, and
---with the `run` or phase that started it.
---@param body fun(self: Entity)
---@return Task
function Entity:task(body) end

---A function that can wait.
---@class Task
local Task = {}

---Ends it.
function Task:cancel() end

---Waits until it has ended.
function Task:join() end

---Whether it has ended.
---@return boolean
function Task:done() end

---The options of `spawn`. A component's name overrides that component, and `false` removes it.
---@class (exact) SpawnOptions: ComponentOverrides
---@field x? number
---@field y? number
---@field vx? number
---@field vy? number
---@field name? string For `find`.
---@field params? table<string, any> Merged over the prefab's by key. They may hold any Lua value.

---Makes an entity, and runs its `init`. It moves on this tick or, from a handler, on the next.
---@param prefab string
---@param options? SpawnOptions
---@return Entity
function spawn(prefab, options) end

---The options of `bulletml`.
---@class (exact) PatternOptions
---@field bullet? string The missile prefab to fire, but for bullets whose label names another.
---@field rank? number `$rank`; 0.5 when left out.
---@field rand? number Fixes `$rand`.
---@field pinned? boolean False lets the pattern move and remove the entity.

---A pattern that is playing.
---@class PatternTask: Task
---@field rank number `$rank`, which may be changed as it plays.

---Plays a BulletML pattern from an entity, as a task that ends when its `top` actions have.
---@param entity Entity
---@param pattern string Relative to `scripts/`.
---@param options? PatternOptions
---@return PatternTask
function bulletml(entity, pattern, options) end

---The living entity with a name or an id, or nil.
---@param name_or_id string|integer
---@return Entity?
function find(name_or_id) end

---The living entities with a tag, in id order.
---@param tag string
---@return Entity[]
function find_all(tag) end

---How many living entities have a tag.
---@param tag string
---@return integer
function count(tag) end

---The nearest other entity with a tag, or nil.
---@param to Entity
---@param tag string
---@return Entity?
function nearest(to, tag) end

---The living entities that have a `player`, in id order.
---@return Entity[]
function players() end

---Sleeps for the nearest whole number of ticks, and at least one. It costs nothing meanwhile.
---@param seconds number
function wait(seconds) end

---Sleeps until a function returns true, which is asked at once and then on every tick. Given a
---number, it sleeps until the tick on which the entity's `age` is nearest to that, if that is to come.
---@param condition number|fun(): any
function wait_until(condition) end

---Sleeps until an event comes, and returns what came with it.
---@param name string
---@return any ...
function wait_for(name) end

---Calls every script's `on_event`, in id order, and wakes every `wait_for` of that name.
---@param name string
---@param ... any
function emit(name, ...) end

---Like `emit`, to one entity.
---@param to Entity
---@param name string
---@param ... any
function send(to, name, ...) end

---Hurts an entity, as a hit would, in this tick's damage step.
---@param target Entity
---@param amount number
---@param source? Entity What its `on_hit` gets as `other`.
function damage(target, amount, source) end

---Sets some of a component's fields, adding the component if need be. Nil removes it.
---@param entity Entity
---@param name string
---@param value any
function set_component(entity, name, value) end

---Removes missiles: the monsters', unless `team` says otherwise.
---@param options? ClearOptions
---@return integer count
function clear_missiles(options) end

---Moves on to a scene on the next tick, with `game` carried over and its outcome reset.
---@param path? string Relative to this scene; this one again when left out.
---@param params? table<string, any> Plain values, for the new stage's `self.params`.
function load_scene(path, params) end

---The message for a name that is not a key of `valid`, with the nearest one that is.
---@param what string
---@param name string
---@param valid table<string, any>
---@return string
function suggest(what, name, valid) end

---The score, the lives, the difficulty and the outcome.
---@type GameComponent
game = nil

---The part of the world that is on the screen.
---@type CameraComponent
camera = nil

---The running scene. It can be read but not set.
---@class SceneInfo
---@field width number The world's.
---@field height number
---@field tick_rate integer
---@field tick integer The first is 1.
scene = {}

---What players are pressing. The buttons are `fire`, `jump`, `bomb`, `focus`, `swap`, `start` and
---those that the scene's `keys` add. Give `self.player.seat` to ask about one player in co-op.
input = {}

---Whether a button is down.
---@param button string
---@param seat? integer
---@return boolean
function input.held(button, seat) end

---Whether it went down on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.pressed(button, seat) end

---Whether it came up on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.released(button, seat) end

---The stick, with each axis from -1 to 1.
---@param seat? integer
---@return number x
---@return number y
function input.move(seat) end

---Whether somebody sits in a seat, from 1 to 4. Alone, you are in seat 1.
---@param seat integer
---@return boolean
function input.joined(seat) end

---Plays an effect, or a sound, where the script's entity is.
---@param name string
---@param options? EffectOptions
function play_effect(name, options) end

---Plays one of the scene's `sounds`.
---@param name string
---@param options? SoundOptions
function play_sound(name, options) end

---Loops one of the scene's `sounds` in place of its `music`. Music that is playing goes on.
---@param name string? Nil is silence.
function play_music(name) end

---Shakes all but the HUD.
---@param strength number In units.
---@param seconds? number How long it takes to die away; 0.5 when left out.
function shake_screen(strength, seconds) end

---Text and bars over the game. Each stays until its key is shown again or removed.
hud = {}

---Shows text.
---@param key string
---@param text string|number
---@param options? HudOptions Left out, it keeps those it had.
function hud.text(key, text, options) end

---Shows a bar.
---@param key string
---@param share number How full it is, from 0 to 1.
---@param options? HudOptions Left out, it keeps those it had.
function hud.bar(key, share, options) end

---Removes a text or a bar.
---@param key string
function hud.remove(key) end

---Removes every text and bar.
function hud.clear() end
