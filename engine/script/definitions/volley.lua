---@meta
--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)
-- The tables and values that Volley gives to scripts; its functions are in `functions.lua`. Editors
-- read these files for completion, and the Lua reference is made from them.

-- Editors give a parameter named `self` the type of its function's table, so this has to be an Entity.

---The table that a script returns. Every field is optional.
---@class (partial) Behaviour: Entity
---@field defaults? table Values for the fields that `self` lacks, filled in at the start and after each reload. Each entity gets its own copy of any table in it.
---@field real_time? boolean With true, the script and its tasks run on every tick, even those that `game.time_scale` makes the world skip.
---@field init? fun(self: Entity) Runs once, when the entity is created.
---@field update? fun(self: Entity, dt: number) Runs on every tick.
---@field run? fun(self: Entity) A task that starts after `init`, so it may wait.
---@field phases? Phase[] Phases to play in order, instead of `run`.
---@field on_hit? fun(self: Entity, other: Entity, damage: number) Runs when the entity is hit by a missile, by `contact` or by a call to `damage`, whose amount may be a fraction. `other` is nil if that call gave no source.
---@field on_touch? fun(self: Entity, other: Entity) Runs when its hitbox begins to touch that of an entity on a different team; those with no team count as a third team. On a missile, it runs when the missile hits `other`.
---@field on_touch_end? fun(self: Entity, other: Entity?, id: integer) Runs when a touch ends. `other` is nil if it has been removed, and `id` is its id either way.
---@field on_blocked? fun(self: Entity, solid: Entity, contact: { side: "left"|"right"|"top"|"bottom", normal_x: number, normal_y: number }) Runs when a solid begins to stop its body. `side` is the body's, and the normal points out of the solid.
---@field on_graze? fun(self: Entity, missile: Entity) Runs when a hostile missile comes within the radius of its `graze` component.
---@field on_crush? fun(self: Entity, solid: Entity?) Runs once, when its body begins to be crushed against a solid.
---@field on_spent? fun(self: Entity, reason: "hit"|"solid"|"lifetime") Runs on a missile when a hit, a solid or the end of its lifetime destroys it.
---@field on_death? fun(self: Entity) Runs when its health has run out.
---@field on_animation_end? fun(self: Entity, name: string) Runs once, when its sprite's animation has shown its last frame for that frame's whole time. One that loops never ends.
---@field on_event? fun(self: Entity, name: string, ...: any) Runs when a script calls `emit`, or calls `send` to this entity.

---@alias PhaseEnd "seconds"|"health"|"ends_when"|"finished"

---One part of a stage or of a boss fight. It ends as soon as its `seconds`, `health` or `ends_when`
---is met or, if it has none of them, when its `run` and tasks finish. Any tasks that it started are
---then ended.
---@class Phase
---@field name string Identifies the phase in `--phase`, on the studio's timeline and across reloads.
---@field run? fun(self: Entity) A task that starts when the phase does.
---@field seconds? number How long it lasts.
---@field health? number The entity's health in this phase. When it runs out, the next phase begins or, after the last, the entity dies.
---@field ends_when? fun(self: Entity): any Called on every tick. The phase ends when it returns true.
---@field on_end? fun(self: Entity, reason: PhaseEnd) Runs when the phase ends. `reason` is `"seconds"`, `"health"`, `"ends_when"` or `"finished"`.

---Anything with a position, such as an entity.
---@class Point
---@field x number
---@field y number
---@field vx? number
---@field vy? number

---An entity, or the stage. Besides these fields it has its components, named as in a scene, such as
---`health`. Any other field is yours, to keep state in.
---@class Entity: Components, Point
---@field x number The position of its centre. Setting it teleports the entity, which hits nothing on the way. A solid that is set up to 32 units away still pushes and carries bodies.
---@field y number
---@field vx number Its velocity, in units per second. A new value moves the entity on the same tick.
---@field vy number
---@field id integer A number that no other entity ever has. The stage's is 0.
---@field age number Seconds since it was created. It is 0 on its first tick.
---@field name string? Its name in the scene or from `spawn`. `defaults` and writes override it, and in a file that assigns `self.name` it is nil until assigned.
---@field prefab string? The name of its prefab. A script can override it, as it can `name`.
---@field params table<string, any> The `params` of its `behaviour`, merged with any given to `spawn` or `fire`.
---@field [string] any

---A running function that can wait, as `self:task` returns it.
---@class Task

---The options of `spawn`. You can also give any component by name, to override the prefab's, or
---`false` to remove it.
---@class (exact) SpawnOptions: ComponentOverrides
---@field x? number
---@field y? number
---@field vx? number
---@field vy? number
---@field name? string A name that `find` can find it by.
---@field params? table<string, any> Merged over the prefab's by key. They may hold any Lua value.

---The options of `find_near`.
---@class (exact) NearOptions
---@field tag? string Finds only those with this tag.
---@field limit? integer Finds at most this many, the nearest.
---@field except? Entity Leaves this one out.

---The options of `raycast`.
---@class (exact) RayOptions
---@field tag? string Hitboxes with this tag stop the ray too.
---@field except? Entity The ray passes through this one.

---Where a ray has met something.
---@class RayHit
---@field entity Entity What it met.
---@field x number The point on its outline, or the ray's start if that is inside it.
---@field y number
---@field normal_x number The unit vector that points out of it there. From inside, it points back along the ray.
---@field normal_y number
---@field distance number From the ray's start.

---A tile of the map, as `tile_at` returns it. Changing this table does not change the map.
---@class Tile
---@field id integer Its id in its tileset, as Tiled shows it.
---@field tileset string The tileset's name.
---@field gid integer The number that the map's file has for it, flips included.
---@field class string? Its class.
---@field properties table<string, any> Its custom properties.
---@field layer string The layer's name.
---@field column integer Its cell, counted from 0.
---@field row integer
---@field x number The centre of its cell.
---@field y number

---The options of `bulletml`.
---@class (exact) PatternOptions
---@field bullet? string The missile prefab to fire. If a bullet's label is the name of a missile prefab, that one is fired instead.
---@field rank? number The value of `$rank`. The default is 0.5.
---@field rand? number A fixed value for `$rand`.
---@field pinned? boolean The default is true. False lets the pattern move and remove the entity.

---A pattern that is playing.
---@class PatternTask: Task
---@field rank number `$rank`, which may be changed as it plays.

---The score, the lives, the difficulty and the outcome.
---@type GameComponent
game = nil

---The part of the world that is on the screen.
---@type CameraComponent
camera = nil

---The running scene. It can be read but not set.
---@class SceneInfo
---@field width number The world's width.
---@field height number
---@field tick_rate integer Ticks per second.
---@field tick integer The number of the current tick. The first is 1.
scene = {}

---Save data: plain values that outlast the scene and the process, at most 1 MB in all.
save = {}

---What the players are pressing. The buttons are `fire`, `jump`, `bomb`, `focus`, `swap`, `start`
---and any that the scene's `keys` add. With several players, pass `self.player.seat` as `seat` to ask about one
---player. Without it, a button counts if any player presses it.
input = {}

---The player's options and keys, which are remembered between runs.
options = {}

---Shapes, pictures and text that are shown for one tick, so call these from `update` or from a loop
---that waits a tick at a time. They never change the hash.
draw = {}

---Text, bars and pictures drawn over the game. Each has a key that you choose, and stays until you remove it
---or use that key again.
hud = {}
