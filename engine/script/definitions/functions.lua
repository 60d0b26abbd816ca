---@meta
--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)
-- Generated from runtime/api/ by the engine's tests; do not edit.

---@class Entity
local Entity = {}

---@class Task
local Task = {}

---Plays a BulletML pattern from an entity, as a task that ends when its `top` actions have.
---@param entity Entity
---@param pattern string Relative to `scripts/`.
---@param options? PatternOptions
---@return PatternTask
function bulletml(entity, pattern, options) end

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

---The angle to the nearest player, or straight left when there is none.
---@return number
function Entity:aim() end

---Removes it, without a death.
function Entity:despawn() end

---Whether it still exists. Using one that does not harms nothing.
---@return boolean
function Entity:alive() end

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

---Calls every script's `on_event`, in id order, and wakes every `wait_for` of that name.
---@param name string
---@param ... any
function emit(name, ...) end

---Like `emit`, to one entity.
---@param to Entity
---@param name string
---@param ... any
function send(to, name, ...) end

---Sleeps until an event comes, and returns what came with it.
---@param name string
---@return any ...
function wait_for(name) end

---The message for a name that is not a key of `valid`, with a close one that is, or else all.
---@param what string
---@param name any
---@param valid table<string, any>
---@return string
function suggest(what, name, valid) end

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
---@param seat? integer Any seat when left out.
---@return boolean
function input.joined(seat) end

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

---Moves on to a scene on the next tick, with `game` carried over and its outcome reset.
---@param path? string Relative to this scene; this one again when left out.
---@param params? table<string, any> Plain values, for the new stage's `self.params`.
function load_scene(path, params) end

---Makes an entity, and runs its `init`. It moves on this tick or, from a handler, on the next.
---@param prefab string
---@param options? SpawnOptions
---@return Entity
function spawn(prefab, options) end

---Fires a missile from here, with its owner and team set. A missile passes on its own.
---@param prefab string
---@param options? FireOptions
---@return integer id The missile's id; for several, the first of a rising run.
function Entity:fire(prefab, options) end

---Removes missiles: the monsters', unless `team` says otherwise.
---@param options? ClearOptions
---@return integer count
function clear_missiles(options) end

---Ends it.
function Task:cancel() end

---Waits until it has ended.
function Task:join() end

---Whether it has ended.
---@return boolean
function Task:done() end

---Starts a task, later in this tick or, from a handler, on the next. It ends with the entity, and
---with the `run` or phase that started it.
---@param body fun(self: Entity)
---@return Task
function Entity:task(body) end

---Sleeps for the nearest whole number of ticks, and at least one. It costs nothing meanwhile.
---@param seconds number
function wait(seconds) end

---Sleeps until a function returns true, which is asked at once and then on every tick. Given a
---number, it sleeps until the tick on which the entity's `age` is nearest to that, if that is to come.
---@param condition number|fun(): any
function wait_until(condition) end
