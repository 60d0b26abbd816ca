---@meta
--# selene: allow(unused_variable, unscoped_variables, incorrect_standard_library_use)
-- The tables and values that Volley gives to scripts; its functions are in `functions.lua`. Editors
-- read these files for completion, and the Lua reference is made from them.

-- Editors give a parameter named `self` the type of its function's table, so this has to be an Entity.

---What a script returns. All of it is optional.
---@class (partial) Behaviour: Entity
---@field defaults? table Fills the fields that `self` lacks, at the start and after each save. Each entity gets its own copy of a table.
---@field init? fun(self: Entity) Runs once, when the entity is made.
---@field update? fun(self: Entity, dt: number) Runs on every tick.
---@field run? fun(self: Entity) A task that starts after `init`, so it may wait.
---@field phases? Phase[] Played in order, in place of `run`.
---@field on_hit? fun(self: Entity, other: Entity, damage: number) It was hit by a missile, by `contact` or by `damage`. `other` is nil for a `damage` with no source.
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
---@field x number Its centre. Writing it is a jump, which sweeps nothing; but a solid's step of up to 32 units pushes and carries.
---@field y number
---@field vx number Units per second. Writing it moves the entity on this tick.
---@field vy number
---@field id integer Never reused. The stage's is 0.
---@field age number Seconds; 0 on its first tick.
---@field params table<string, any> Its behaviour's params, with those given to `spawn` or `fire`.
---@field [string] any

---A function that can wait.
---@class Task

---The options of `spawn`. A component's name overrides that component, and `false` removes it.
---@class (exact) SpawnOptions: ComponentOverrides
---@field x? number
---@field y? number
---@field vx? number
---@field vy? number
---@field name? string For `find`.
---@field params? table<string, any> Merged over the prefab's by key. They may hold any Lua value.

---The options of `bulletml`.
---@class (exact) PatternOptions
---@field bullet? string The missile prefab to fire, but for bullets whose label names another.
---@field rank? number `$rank`; 0.5 when left out.
---@field rand? number Fixes `$rand`.
---@field pinned? boolean False lets the pattern move and remove the entity.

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
---@field width number The world's.
---@field height number
---@field tick_rate integer
---@field tick integer The first is 1.
scene = {}

---What players are pressing. The buttons are `fire`, `jump`, `bomb`, `focus`, `swap`, `start` and
---those that the scene's `keys` add. Give `self.player.seat` to ask about one player in co-op.
input = {}

---Text and bars over the game. Each stays until its key is shown again or removed.
hud = {}
