---@meta
--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)
-- Generated from runtime/api/ by the engine's tests; do not edit.

---@class Entity
local Entity = {}

---@class Task
local Task = {}

---Plays an animation from its first frame, even if it is playing already or has ended.
---@param entity Entity
---@param name? string One of its sheet's animations. The default is the one that it has.
function play_animation(entity, name) end

---Returns the place that an entity's animation has reached, counted from 0 at the animation's first
---frame, and whether it has ended. The place is nil if it has no animation.
---@param entity Entity
---@return integer?
---@return boolean
function animation_frame(entity) end

---Moves an entity's animation to the start of one of its frames. It plays on from there.
---@param entity Entity
---@param frame integer Counted from 0, as `animation_frame` does.
function set_animation_frame(entity, frame) end

---Waits for an entity's animation to end, and returns true. It returns false as soon as the entity
---has another animation or none, or is gone. Waiting for one that loops is an error.
---@param entity Entity
---@return boolean
function wait_for_animation(entity) end

---Plays a BulletML pattern from an entity. Returns a task, which ends when the pattern's `top`
---actions have finished.
---@param entity Entity
---@param pattern string Relative to `scripts/`.
---@param options? PatternOptions
---@return PatternTask
function bulletml(entity, pattern, options) end

---Draws a straight line for this tick.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? DrawOptions
function draw.line(x1, y1, x2, y2, options) end

---Draws a filled rectangle for this tick, centred on `x` and `y`.
---@param x number
---@param y number
---@param width number
---@param height number
---@param options? DrawOptions
function draw.rect(x, y, width, height, options) end

---Draws a filled circle for this tick, centred on `x` and `y`.
---@param x number
---@param y number
---@param radius number
---@param options? DrawOptions
function draw.circle(x, y, radius, options) end

---Draws a filled polygon for this tick. It may be concave, but its edges must not cross.
---@param points table Its corners in order, as `{ x1, y1, x2, y2, ... }`, as `{ { x1, y1 }, ... }` or as `{ { x = x1, y = y1 }, ... }`.
---@param options? DrawOptions
function draw.polygon(points, options) end

---Draws a picture for this tick, centred on `x` and `y`.
---@param sheet string One of the scene's `sheets`, or a built-in shape such as `"Heart"`.
---@param x number
---@param y number
---@param options? DrawOptions
function draw.sprite(sheet, x, y, options) end

---Draws text for this tick. In the world it is centred on `x` and `y`, and on the screen it is
---aligned as its `anchor` is.
---@param text string|number
---@param x number
---@param y number
---@param options? DrawOptions
function draw.text(text, x, y, options) end

---Measures a text as `draw.text` would draw it. The result is the same on every machine.
---@param text string|number
---@param options? DrawOptions Only `font`, `size` and `width` change the result.
---@return number width Of its longest line.
---@return number height
---@return integer lines
function draw.text_size(text, options) end

---The whole screen's size in units, with what is round a `playfield`.
---@return number width
---@return number height
function draw.screen_size() end

---Plays an effect, or a sound, by default at the position of the script's entity.
---@param name string
---@param options? EffectOptions
function play_effect(name, options) end

---Plays one of the scene's `sounds`.
---@param name string
---@param options? SoundOptions
function play_sound(name, options) end

---Loops one of the scene's `sounds` instead of its `music`. If that sound is already the music, it
---does not restart.
---@param name string? Nil stops the music.
function play_music(name) end

---Changes the music as `play_music` does, but the old fades out while the new fades in. It does not
---wait for the fade.
---@param name string? Nil fades to silence.
---@param seconds number How long the fade takes.
function fade_music(name, seconds) end

---Shakes everything on the screen except the HUD.
---@param strength number How far it shakes, in units.
---@param seconds? number How long it takes to die away. The default is 0.5.
function shake_screen(strength, seconds) end

---Returns the angle from the entity to the nearest player, or straight left if there is none.
---@return number
function Entity:aim() end

---Removes the entity without killing it: there is no `on_death`, score or explosion.
function Entity:despawn() end

---Returns whether the entity still exists. It is safe to go on using one that has been removed.
---@return boolean
function Entity:alive() end

---Hurts an entity, as a hit would. It takes effect later in this tick, along with other damage.
---@param target Entity
---@param amount number
---@param source? Entity The entity that the target's `on_hit` receives as `other`.
function damage(target, amount, source) end

---Sets the given fields of a component, and adds the component if the entity lacks it. A `value` of
---nil removes the component.
---@param entity Entity
---@param name string
---@param value any
function set_component(entity, name, value) end

---Sends an event to every script. It calls each `on_event`, in order of id, and wakes every task
---that is in a `wait_for` of that name.
---@param name string
---@param ... any
function emit(name, ...) end

---Sends an event to one entity, as `emit` does to all.
---@param to Entity
---@param name string
---@param ... any
function send(to, name, ...) end

---Waits for an event from `emit` or `send`, and returns the values that were sent with it.
---@param name string
---@return any ...
function wait_for(name) end

---Returns an error message for a name that is not a key of `valid`, such as "unknown weapon
---`lazer`; did you mean `laser`?". If no key is close, the message lists them all.
---@param what string
---@param name any
---@param valid table<string, any>
---@return string
function suggest(what, name, valid) end

---Shows text on the HUD, until it is removed or the same `key` is used again.
---@param key string
---@param text string|number
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.text(key, text, options) end

---Shows a bar on the HUD, until it is removed or the same `key` is used again.
---@param key string
---@param share number How full it is, from 0 to 1.
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.bar(key, share, options) end

---Shows a picture on the HUD, until it is removed or the same `key` is used again.
---@param key string
---@param sheet string One of the scene's `sheets`, or a built-in shape such as `"Heart"`.
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.image(key, sheet, options) end

---Shows a row of pictures on the HUD, such as a heart for each life.
---@param key string
---@param sheet string One of the scene's `sheets`, or a built-in shape such as `"Heart"`.
---@param count number How many, up to 100. A fraction shows that much of the last.
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.icons(key, sheet, count, options) end

---Removes an item.
---@param key string
function hud.remove(key) end

---Removes every item.
function hud.clear() end

---Returns whether a button is down. `up`, `down`, `left`, `right`, `MouseLeft`, `MouseRight` and
---`MouseMiddle` are buttons in every scene.
---@param button string
---@param seat? integer
---@return boolean
function input.held(button, seat) end

---Returns whether a button went down on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.pressed(button, seat) end

---Returns whether a button came up on this tick.
---@param button string
---@param seat? integer
---@return boolean
function input.released(button, seat) end

---Returns the direction of the stick or the arrow keys, as x and y from -1 to 1.
---@param seat? integer
---@return number x
---@return number y
function input.move(seat) end

---Returns the direction of the right stick, as x and y from -1 to 1.
---@param seat? integer
---@return number x
---@return number y
function input.aim(seat) end

---Returns where the mouse is, in world units. It is (0, 0) for a seat that has no mouse.
---@param seat? integer
---@param anchor? string A point of the screen, such as `"TopLeft"` or `"Center"`. The result is then in screen units from that point, like the `x` and `y` of a text with that anchor.
---@return number x
---@return number y
function input.pointer(seat, anchor) end

---Returns whether the player moved the mouse on this tick. A moving camera does not count.
---@param seat? integer
---@return boolean
function input.pointer_moved(seat) end

---Returns the letters that were typed on this tick, with `"\b"` for Backspace. For as long as a
---script calls it on every tick, the keys that type press no buttons and do not pause.
---@param seat? integer
---@return string
function input.typed(seat) end

---Returns whether a player has joined in a seat. Seats are numbered from 1 to 4, and a single
---player has seat 1.
---@param seat? integer If left out, it asks whether any seat is taken.
---@return boolean
function input.joined(seat) end

---Opens the options screen, which pauses the game until the player leaves it.
function options.open() end

---Returns one of the player's options.
---@param name string `music_volume` or `effects_volume` (0 to 1), `fullscreen` (true or false), or `scaling` (`"Auto"`, `"Fit"` or `"Whole"`).
---@return any
function options.get(name) end

---Sets one of the player's options, which is then remembered.
---@param name string
---@param value number|boolean|string
function options.set(name, value) end

---Returns the names of the keys and pad buttons that work an action, such as `"fire"` or `"left"`.
---@param action string
---@param seat? integer The default is 1.
---@return string[]
function options.keys(action, seat) end

---Gives an action these keys, as a list in a scene's `keys` does. They are remembered.
---@param action string
---@param keys string[]
---@param seat? integer The default is 1.
function options.set_keys(action, keys, seat) end

---Gives an action the next key or pad button that the player presses. The game plays on and gets no
---input until then. Escape, or five seconds with no press, leaves the keys as they were.
---@param action string
---@param seat? integer The default is 1.
function options.rebind(action, seat) end

---Returns the action that is waiting for a key, or nil.
---@return string?
function options.rebinding() end

---Puts every option and key back to its default.
function options.reset() end

---Returns the living entity that has this name or id, or nil.
---@param name_or_id string|integer
---@return Entity?
function find(name_or_id) end

---Returns the living entities that have a tag, in order of id.
---@param tag string
---@return Entity[]
function find_all(tag) end

---Returns how many living entities have a tag.
---@param tag string
---@return integer
function count(tag) end

---Returns the entity with a tag that is nearest to `to`, not counting `to` itself, or nil.
---@param to Entity
---@param tag string
---@return Entity?
function nearest(to, tag) end

---Returns the living entities whose centres are within `radius` of a point, nearest first and then
---in order of id. Missiles are found only by `tag`.
---@param x number
---@param y number
---@param radius number It may be `math.huge`.
---@param options? NearOptions
---@return Entity[]
function find_near(x, y, radius, options) end

---Returns the living entities with a tag whose hitboxes overlap that of `entity`, in order of id.
---@param entity Entity
---@param tag string
---@return Entity[]
function overlapping(entity, tag) end

---Returns the solid at a point, or nil. A point on its outline counts. Of several, it returns the
---one with the lowest id.
---@param x number
---@param y number
---@return Entity?
function solid_at(x, y) end

---Returns where the line from one point to another first meets a solid, or nil if it is clear.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? RayOptions
---@return RayHit?
function raycast(x1, y1, x2, y2, options) end

---Returns the unit vector in which an entity should go, to get round the fixed solids to `target`
---with room for its hitbox. It is (0, 0) if there is no way, or if the entity is there.
---@param entity Entity
---@param target Point An entity, or a table such as `{ x = 10, y = 20 }`.
---@return number x
---@return number y
function path_direction(entity, target) end

---Returns the living entities that have a `player` component, in order of id.
---@return Entity[]
function players() end

---Returns a copy of what is stored under a key, or nil.
---@param key string
---@return any
function save.get(key) end

---Stores a copy of a value, which later scenes and later runs of the game can `save.get`.
---@param key string
---@param value any A number, a string, a boolean, or a table of those. nil deletes the key.
function save.set(key, value) end

---Switches to a scene on the next tick. `game` keeps its values, except that `game.outcome` is
---reset.
---@param path? string Relative to the current scene's file. If left out, the current scene starts again.
---@param params? table<string, any> Plain data, which the new stage gets as `self.params`.
---@param options? SceneOptions
function load_scene(path, params, options) end

---Ends a player's game when this tick is over. Under `volley run` it pauses the game and says so.
function quit() end

---Creates an entity from a prefab, runs its `init` and returns it. It starts to move on this tick,
---or on the next if a handler spawned it.
---@param prefab string
---@param options? SpawnOptions
---@return Entity
function spawn(prefab, options) end

---Fires a missile prefab from the entity's position. The missile is on the entity's team, and the
---entity is its owner. A missile that fires another passes on its own team and owner.
---@param prefab string
---@param options? FireOptions
---@return integer id The missile's id. If several are fired, their ids count up from this one.
function Entity:fire(prefab, options) end

---Removes the monsters' missiles, or those of the `team` in `options`, and returns how many.
---@param options? ClearOptions
---@return integer count
function clear_missiles(options) end

---Ends the task.
function Task:cancel() end

---Waits until the task has ended.
function Task:join() end

---Returns whether the task has ended.
---@return boolean
function Task:done() end

---Starts a function as a task, so that it can wait. It begins later in this tick, or on the next if
---a handler started it. It is ended when the entity is removed, and when the phase that started it
---ends or the `run` that started it is reloaded.
---@param body fun(self: Entity)
---@return Task
function Entity:task(body) end

---Pauses the current task. The time is rounded to a whole number of ticks, and is at least one. A
---waiting task takes no processor time.
---@param seconds number
function wait(seconds) end

---Pauses the current task until a function returns true. The function is called at once, and then
---on every tick. Given a number instead, it pauses until the tick on which the entity's `age` is
---nearest to that number, and returns at once if that has passed.
---@param condition number|fun(): any
function wait_until(condition) end

---Returns the map's tile at a point, or nil if there is none.
---@param x number
---@param y number
---@param layer? string A tile layer's name. The default is the topmost that has a tile there, of those with no parallax.
---@return Tile?
function tile_at(x, y, layer) end

---Puts a tile in the cell at a point, or with nil takes the cell's tile away. The picture and the
---solids change at once, as if the map had been painted so.
---@param x number
---@param y number
---@param layer string A tile layer's name.
---@param tile? integer|string|table A tile's class; its id in the map's first tileset; a table of `id` and `tileset`; or what `tile_at` has returned.
function set_tile(x, y, layer, tile) end

---Stops or restarts an entity, or all that now have a tag. Its movement, lifetime, steps, age,
---animation, `update`, tasks and phases stand still. It still collides, and its handlers still run.
---@param target Entity|string
---@param frozen? boolean The default is true.
function freeze(target, frozen) end

---Returns whether `freeze` has stopped an entity.
---@param entity Entity
---@return boolean
function is_frozen(entity) end
