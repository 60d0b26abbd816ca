---@meta
-- Generated from the engine's field tables by its tests; do not edit.

---Where the entity's centre is. Every entity has one.
---@class TransformComponent
---@field x number Units from the world's left edge. Setting it teleports the entity, which hits nothing on the way. A `solid` that is set up to 32 units away still pushes and carries bodies.
---@field y number Units from the top edge.
---@field rotation number Radians; 0 points right and a positive angle turns clockwise. Setting it on a straight laser aims the beam.

---Where the entity's centre is. Every entity has one.
---@class TransformFields
---@field x? number Units from the world's left edge. Setting it teleports the entity, which hits nothing on the way. A `solid` that is set up to 32 units away still pushes and carries bodies.
---@field y? number Units from the top edge.
---@field rotation? number Radians; 0 points right and a positive angle turns clockwise. Setting it on a straight laser aims the beam.

---How fast the entity moves. Every entity has one, and it is always finite.
---@class VelocityComponent
---@field vx number Units per second to the right.
---@field vy number Units per second downward.

---How fast the entity moves. Every entity has one, and it is always finite.
---@class VelocityFields
---@field vx? number Units per second to the right.
---@field vy? number Units per second downward.

---Gravity, drag and bouncing. An entity with `physics` and a hitbox is a body, which solids stop. A body that is crushed stays where it is, its script gets `on_crush`, and two opposite flags are true, such as `on_floor` and `on_ceiling`.
---@class PhysicsComponent
---@field responds_to_gravity boolean Whether the scene's gravity and terminal velocity apply.
---@field drag number The fraction of its velocity that it keeps every 1/60 s, so 1 is no drag. With drag, a `vx` or `vy` slower than 0.1 becomes 0.
---@field max_speed? number The most that the velocity's magnitude may be.
---@field bounce boolean Whether it reflects at the world's edges.
---@field rebound number The fraction of its speed that it keeps when it bounces off a solid. Above 0, a missile bounces off solids instead of being destroyed.
---@field on_floor boolean Whether a solid stopped it from below on the last tick.
---@field on_ceiling boolean Whether a solid stopped it from above.
---@field on_left_wall boolean Whether a solid stopped it on its left.
---@field on_right_wall boolean Whether a solid stopped it on its right.

---Gravity, drag and bouncing. An entity with `physics` and a hitbox is a body, which solids stop. A body that is crushed stays where it is, its script gets `on_crush`, and two opposite flags are true, such as `on_floor` and `on_ceiling`.
---@class PhysicsFields
---@field responds_to_gravity? boolean Whether the scene's gravity and terminal velocity apply.
---@field drag? number The fraction of its velocity that it keeps every 1/60 s, so 1 is no drag. With drag, a `vx` or `vy` slower than 0.1 becomes 0.
---@field max_speed? number The most that the velocity's magnitude may be.
---@field bounce? boolean Whether it reflects at the world's edges.
---@field rebound? number The fraction of its speed that it keeps when it bounces off a solid. Above 0, a missile bounces off solids instead of being destroyed.

---Makes the entity a projectile, which the engine moves and which hits each hitbox of the other team at most once. Its velocity is speed × direction. If a script or gravity changes the velocity, speed and direction are updated to match.
---@class MissileComponent
---@field owner integer|Entity Who fired it.
---@field from_player boolean Its team: true hits monsters and false hits players.
---@field damage number Health taken by a hit, in whole points.
---@field speed number Units per second.
---@field dir_x number Its direction, which is normalised and cannot be (0, 0).
---@field dir_y number See `dir_x`.
---@field lifetime number Seconds until it is gone, counted from when it was fired or this field last changed.
---@field turn_rate number Radians per second by which it curves.
---@field homing number Radians per second by which it turns toward `target`. It can orbit a target that is inside its turning circle, whose radius is `speed` / `homing`: raise this, or slow it down.
---@field target integer|Entity The entity that it homes on. If this is 0 or that entity is gone, it homes on the nearest enemy.
---@field pierce number How many hits it survives.
---@field acceleration number Units per second added to its speed each second.
---@field min_speed number The speed below which `acceleration` does not slow it.
---@field max_speed? number The speed above which `acceleration` does not take it.
---@field through_solids boolean Whether it ignores solids.
---@field clearable boolean With false, `clear_missiles` leaves it, unless that is given `all`.
---@field angle number Its direction, in radians.

---Makes the entity a projectile, which the engine moves and which hits each hitbox of the other team at most once. Its velocity is speed × direction. If a script or gravity changes the velocity, speed and direction are updated to match.
---@class MissileFields
---@field owner? integer|Entity Who fired it.
---@field from_player? boolean Its team: true hits monsters and false hits players.
---@field damage? number Health taken by a hit, in whole points.
---@field speed? number Units per second.
---@field dir_x? number Its direction, which is normalised and cannot be (0, 0).
---@field dir_y? number See `dir_x`.
---@field lifetime? number Seconds until it is gone, counted from when it was fired or this field last changed.
---@field turn_rate? number Radians per second by which it curves.
---@field homing? number Radians per second by which it turns toward `target`. It can orbit a target that is inside its turning circle, whose radius is `speed` / `homing`: raise this, or slow it down.
---@field target? integer|Entity The entity that it homes on. If this is 0 or that entity is gone, it homes on the nearest enemy.
---@field pierce? number How many hits it survives.
---@field acceleration? number Units per second added to its speed each second.
---@field min_speed? number The speed below which `acceleration` does not slow it.
---@field max_speed? number The speed above which `acceleration` does not take it.
---@field through_solids? boolean Whether it ignores solids.
---@field clearable? boolean With false, `clear_missiles` leaves it, unless that is given `all`.
---@field angle? number Its direction, in radians.

---What can be hit: a box (`width` and `height`), a circle (`radius`), a capsule (`radius` and `length`) or a polygon (`points`). Touching edges is not overlap, and boxes and polygons ignore rotation.
---@class HitboxComponent
---@field width? number A box's width.
---@field height? number A box's height.
---@field radius? number A circle's or capsule's radius.
---@field length? number How far a capsule reaches from the entity, along a missile's direction or any other entity's rotation. It hits whatever it turns across, if it turns a quarter turn or less in one tick.
---@field points? number[][] The corners of a convex polygon about the entity's position, in order, either way round. On a `solid`, that makes a slope.
---@field offset_x number Moves the shape right of the entity's centre.
---@field offset_y number Moves the shape below the entity's centre.
---@field is_trigger boolean A trigger detects touches but blocks nothing, even if the entity has `solid`.

---What can be hit: a box (`width` and `height`), a circle (`radius`), a capsule (`radius` and `length`) or a polygon (`points`). Touching edges is not overlap, and boxes and polygons ignore rotation.
---@class HitboxFields
---@field width? number A box's width.
---@field height? number A box's height.
---@field radius? number A circle's or capsule's radius.
---@field length? number How far a capsule reaches from the entity, along a missile's direction or any other entity's rotation. It hits whatever it turns across, if it turns a quarter turn or less in one tick.
---@field points? number[][] The corners of a convex polygon about the entity's position, in order, either way round. On a `solid`, that makes a slope.
---@field offset_x? number Moves the shape right of the entity's centre.
---@field offset_y? number Moves the shape below the entity's centre.
---@field is_trigger? boolean A trigger detects touches but blocks nothing, even if the entity has `solid`.

---Lets the entity be hurt. At 0 or less it dies, once.
---@class HealthComponent
---@field max number Full health.
---@field current number Health left. It starts at `max` unless given.
---@field invulnerable number Seconds for which nothing can hurt it and missiles pass through. It counts down.
---@field grace number Seconds of invulnerability that each hit grants.

---Lets the entity be hurt. At 0 or less it dies, once.
---@class HealthFields
---@field max? number Full health.
---@field current? number Health left. It starts at `max` unless given.
---@field invulnerable? number Seconds for which nothing can hurt it and missiles pass through. It counts down.
---@field grace? number Seconds of invulnerability that each hit grants.

---Moved by input. Under gravity, input sets only `vx`. Its team is `Player` unless given.
---@class PlayerComponent
---@field speed number Units per second at full input; diagonals are no faster.
---@field weapon? string The missile prefab that the fire button shoots, along the entity's rotation. The missile starts 30 units ahead, and still hits any solid or enemy within those 30 units.
---@field cooldown number Seconds between shots while the button is held.
---@field seat number The number of the co-op player who controls it, from 1. If left at 0, it gets the first free seat.
---@field moves boolean Whether input sets its velocity. If false, it keeps its seat and its weapon, and its script moves it.

---Moved by input. Under gravity, input sets only `vx`. Its team is `Player` unless given.
---@class PlayerFields
---@field speed? number Units per second at full input; diagonals are no faster.
---@field weapon? string The missile prefab that the fire button shoots, along the entity's rotation. The missile starts 30 units ahead, and still hits any solid or enemy within those 30 units.
---@field cooldown? number Seconds between shots while the button is held.
---@field seat? number The number of the co-op player who controls it, from 1. If left at 0, it gets the first free seat.
---@field moves? boolean Whether input sets its velocity. If false, it keeps its seat and its weapon, and its script moves it.

---Makes the hitbox block bodies and missiles, like a wall or a platform. A moving solid carries what stands on it. Move it by its velocity, or by setting its position up to 32 units away each tick. Bodies collide with solids by their bounding boxes.
---@class SolidComponent
---@field one_way boolean Blocks only bodies that come down onto its top, and no missiles.

---Makes the hitbox block bodies and missiles, like a wall or a platform. A moving solid carries what stands on it. Move it by its velocity, or by setting its position up to 32 units away each tick. Bodies collide with solids by their bounding boxes.
---@class SolidFields
---@field one_way? boolean Blocks only bodies that come down onto its top, and no missiles.

---The script that runs the entity. This is how monsters move.
---@class BehaviourComponent
---@field script string The script, relative to `scripts/`.
---@field params table<string, any> Values for the script, as `self.params`. Overrides merge by key.

---The script that runs the entity. This is how monsters move.
---@class BehaviourFields
---@field script? string The script, relative to `scripts/`.
---@field params? table<string, any> Values for the script, as `self.params`. Overrides merge by key.

---One timed change to a missile. Fields that are left out stay as they are.
---@class Step
---@field after? number Seconds after the step before, or after firing.
---@field aim? boolean Points it at the nearest enemy.
---@field angle? number Points it at this angle.
---@field turn? number Turns it by this angle, after `aim` or `angle`.
---@field speed? number Its new speed; 0 stops it.
---@field acceleration? number Its new acceleration.
---@field turn_rate? number Its new turn rate.
---@field homing? number Its new homing rate.
---@field sprite? SpriteFields Fields to set on its `sprite`, such as `tint`, `shape` or `animation`.
---@field split? string Replaces it with `count` missiles of this prefab.
---@field count? number How many it splits into.
---@field spread? number The arc that they fan over, about its direction; a ring when left out.

---Makes a missile a laser, which is not destroyed when it hits a target or a solid. A straight laser has a capsule hitbox; a curved one has a circle and a `trail`.
---@class LaserComponent
---@field warning number Seconds after firing for which it is a harmless thin line.
---@field trail number Seconds of its path that stay dangerous behind it.
---@field interval number Seconds before it can hit the same target again.

---Makes a missile a laser, which is not destroyed when it hits a target or a solid. A straight laser has a capsule hitbox; a curved one has a circle and a `trail`.
---@class LaserFields
---@field warning? number Seconds after firing for which it is a harmless thin line.
---@field trail? number Seconds of its path that stay dangerous behind it.
---@field interval? number Seconds before it can hit the same target again.

---Attaches the entity to another, at an offset. It moves on the same tick as its parent, through solids too, and is removed when its parent is.
---@class ParentComponent
---@field id integer|Entity The parent's id. A script may give the parent entity instead of its id.
---@field name? string The parent's name. Use this in a scene file, where ids are not known yet.
---@field x number The offset to the right.
---@field y number The offset downward.
---@field rotate boolean Whether the offset and the entity turn with the parent's rotation. So does a straight laser's beam.
---@field lag number Makes it follow the parent's path this many seconds behind, like a segment of a serpent.

---Attaches the entity to another, at an offset. It moves on the same tick as its parent, through solids too, and is removed when its parent is.
---@class ParentFields
---@field id? integer|Entity The parent's id. A script may give the parent entity instead of its id.
---@field name? string The parent's name. Use this in a scene file, where ids are not known yet.
---@field x? number The offset to the right.
---@field y? number The offset downward.
---@field rotate? boolean Whether the offset and the entity turn with the parent's rotation. So does a straight laser's beam.
---@field lag? number Makes it follow the parent's path this many seconds behind, like a segment of a serpent.

---Damages entities that its hitbox overlaps, unless they are on its own team. A body and the solid that stops it count as overlapping.
---@class ContactComponent
---@field damage number Health taken.
---@field interval number Seconds before it hurts the same entity again while they stay in contact.

---Damages entities that its hitbox overlaps, unless they are on its own team. A body and the solid that stops it count as overlapping.
---@class ContactFields
---@field damage? number Health taken.
---@field interval? number Seconds before it hurts the same entity again while they stay in contact.

---An item. A player who touches it gets its `score`, `on_touch` runs on both, and it is gone.
---@class PickupComponent
---@field magnet number Within this distance of a player, it flies to them.
---@field speed number Units per second at which it flies.

---An item. A player who touches it gets its `score`, `on_touch` runs on both, and it is gone.
---@class PickupFields
---@field magnet? number Within this distance of a player, it flies to them.
---@field speed? number Units per second at which it flies.

---Counts hostile missiles that come close, each once, and calls `on_graze`.
---@class GrazeComponent
---@field radius number How close, from the entity's centre.
---@field score number Points for each one.
---@field count number How many it has grazed.

---Counts hostile missiles that come close, each once, and calls `on_graze`.
---@class GrazeFields
---@field radius? number How close, from the entity's centre.
---@field score? number Points for each one.
---@field count? number How many it has grazed.

---Removes the entity, without a death, when it leaves the screen after having been on it.
---@class CullComponent
---@field margin number How far beyond the screen's edge its centre must be.

---Removes the entity, without a death, when it leaves the screen after having been on it.
---@class CullFields
---@field margin? number How far beyond the screen's edge its centre must be.

---Keeps the entity on the screen. A body that is caught between the screen's edge and a solid is crushed.
---@class ConfineComponent
---@field margin number How far inside the screen's edge its centre stays.

---Keeps the entity on the screen. A body that is caught between the screen's edge and a solid is crushed.
---@class ConfineFields
---@field margin? number How far inside the screen's edge its centre stays.

---Keeps a crowd from piling up. Entities that have it ease apart until they are `radius` from each other's centres, and then rest. It leaves their velocities alone, and pushes nothing into a solid. A body under gravity is pushed only sideways.
---@class SeparationComponent
---@field radius number How far other centres are kept from its own. Of two radii, the larger counts.
---@field strength number How quickly it gives way. At 1, a heap of a few hundred settles in about two seconds. At 0 it stays where it is, and others go round it.

---Keeps a crowd from piling up. Entities that have it ease apart until they are `radius` from each other's centres, and then rest. It leaves their velocities alone, and pushes nothing into a solid. A body under gravity is pushed only sideways.
---@class SeparationFields
---@field radius? number How far other centres are kept from its own. Of two radii, the larger counts.
---@field strength? number How quickly it gives way. At 1, a heap of a few hundred settles in about two seconds. At 0 it stays where it is, and others go round it.

---How the entity looks. Without one, it gets a shape that fits its hitbox and team. It never changes the hash.
---@class SpriteComponent
---@field shape? "Orb"|"Rice"|"Needle"|"Bolt"|"Comet"|"Star"|"Ring"|"Bubble"|"Arrow"|"Crystal"|"Card"|"Crescent"|"Butterfly"|"Heart"|"Glow"|"Spark"|"Flare"|"Halo"|"Cloud"|"Square"|"Gem"|"Coin"|"Block"|"Rock"|"Ship"|"Fighter"|"Wasp"|"Rocket"|"Drone"|"Saucer"|"Turret"|"Mine"|"Segment"|"Squid"|"Bat"|"Slime"|"Eye"|"Core"|"Carrier" A built-in picture.
---@field sheet? string One of the scene's `sheets`, in place of a shape.
---@field animation? string One of the sheet's animations. It starts over when this changes.
---@field frame number The sheet's frame when there is no animation, counted from 0 along the rows.
---@field tint? string A shape's colour, its team's when left out. It multiplies a sheet's colours.
---@field opacity number 0 is invisible.
---@field size? number Units from top to bottom. Left out, a shape fits the hitbox and a sheet's pixel is a unit.
---@field scale number Multiplies its size.
---@field layer? number Higher layers are in front. Left out: solids -5, players' missiles 5, players 10, other missiles 20 and the rest 0.
---@field glow boolean Adds its light to what is behind it, instead of covering it.
---@field facing "Auto"|"Rotation"|"Travel"|"Sideways"|"Fixed" `Travel` turns it the way that it moves or tries to, `Sideways` mirrors it when that is left, and `Fixed` never turns it. `Auto` is `Travel` for a missile, and otherwise `Rotation`.
---@field spin number Radians per second by which the picture turns.
---@field flip_x boolean Mirrors it left to right.
---@field flip_y boolean Mirrors it top to bottom.
---@field offset_x number Moves the picture to the screen's right, however it is turned or mirrored. See a sheet's `pivot`.
---@field offset_y number Moves the picture down the screen.
---@field flash boolean Whether it flashes white when hurt, and blinks in its last ten seconds of invulnerability.
---@field hidden boolean Draws nothing.
---@field speed number Multiplies its animation's speed. 0 holds the frame that it is on.

---How the entity looks. Without one, it gets a shape that fits its hitbox and team. It never changes the hash.
---@class SpriteFields
---@field shape? "Orb"|"Rice"|"Needle"|"Bolt"|"Comet"|"Star"|"Ring"|"Bubble"|"Arrow"|"Crystal"|"Card"|"Crescent"|"Butterfly"|"Heart"|"Glow"|"Spark"|"Flare"|"Halo"|"Cloud"|"Square"|"Gem"|"Coin"|"Block"|"Rock"|"Ship"|"Fighter"|"Wasp"|"Rocket"|"Drone"|"Saucer"|"Turret"|"Mine"|"Segment"|"Squid"|"Bat"|"Slime"|"Eye"|"Core"|"Carrier" A built-in picture.
---@field sheet? string One of the scene's `sheets`, in place of a shape.
---@field animation? string One of the sheet's animations. It starts over when this changes.
---@field frame? number The sheet's frame when there is no animation, counted from 0 along the rows.
---@field tint? string A shape's colour, its team's when left out. It multiplies a sheet's colours.
---@field opacity? number 0 is invisible.
---@field size? number Units from top to bottom. Left out, a shape fits the hitbox and a sheet's pixel is a unit.
---@field scale? number Multiplies its size.
---@field layer? number Higher layers are in front. Left out: solids -5, players' missiles 5, players 10, other missiles 20 and the rest 0.
---@field glow? boolean Adds its light to what is behind it, instead of covering it.
---@field facing? "Auto"|"Rotation"|"Travel"|"Sideways"|"Fixed" `Travel` turns it the way that it moves or tries to, `Sideways` mirrors it when that is left, and `Fixed` never turns it. `Auto` is `Travel` for a missile, and otherwise `Rotation`.
---@field spin? number Radians per second by which the picture turns.
---@field flip_x? boolean Mirrors it left to right.
---@field flip_y? boolean Mirrors it top to bottom.
---@field offset_x? number Moves the picture to the screen's right, however it is turned or mirrored. See a sheet's `pivot`.
---@field offset_y? number Moves the picture down the screen.
---@field flash? boolean Whether it flashes white when hurt, and blinks in its last ten seconds of invulnerability.
---@field hidden? boolean Draws nothing.
---@field speed? number Multiplies its animation's speed. 0 holds the frame that it is on.

---Effects or sounds that play by themselves, with no Lua. An entity without this component has its defaults, and `None` turns one off. It never changes the hash.
---@class EffectsComponent
---@field on_death? string When it dies; scaled to its hitbox.
---@field on_hit? string When it is hurt.
---@field on_fire? string When this missile is fired; once for a whole ring or fan.
---@field on_impact? string When this missile is used up by a hit or a solid.
---@field on_collect? string When this pick-up is collected.
---@field trail? string On every tick, pointing away from where it faces. Only its particles are used.

---Effects or sounds that play by themselves, with no Lua. An entity without this component has its defaults, and `None` turns one off. It never changes the hash.
---@class EffectsFields
---@field on_death? string When it dies; scaled to its hitbox.
---@field on_hit? string When it is hurt.
---@field on_fire? string When this missile is fired; once for a whole ring or fan.
---@field on_impact? string When this missile is used up by a hit or a solid.
---@field on_collect? string When this pick-up is collected.
---@field trail? string On every tick, pointing away from where it faces. Only its particles are used.

---What co-op sends of the entity besides its position. It never changes the hash.
---@class ReplicateComponent
---@field velocity boolean Sends its exact position and velocity, which guests otherwise infer. Use it for a lift or anything else whose sudden turns a guest should see at once.

---What co-op sends of the entity besides its position. It never changes the hash.
---@class ReplicateFields
---@field velocity? boolean Sends its exact position and velocity, which guests otherwise infer. Use it for a lift or anything else whose sudden turns a guest should see at once.

---Reflects a missile, or anything else that moves, when its centre would leave the screen or the scene's `playfield`.
---@class BounceComponent
---@field times number How many more times it bounces. A corner counts once. At 0 it flies on out.
---@field left boolean Whether it bounces off the left edge.
---@field right boolean Whether it bounces off the right edge.
---@field top boolean Whether it bounces off the top edge.
---@field bottom boolean Whether it bounces off the bottom edge.
---@field margin number How far inside the edges it turns back.

---Reflects a missile, or anything else that moves, when its centre would leave the screen or the scene's `playfield`.
---@class BounceFields
---@field times? number How many more times it bounces. A corner counts once. At 0 it flies on out.
---@field left? boolean Whether it bounces off the left edge.
---@field right? boolean Whether it bounces off the right edge.
---@field top? boolean Whether it bounces off the top edge.
---@field bottom? boolean Whether it bounces off the bottom edge.
---@field margin? number How far inside the edges it turns back.

---The state of the whole game, which scripts reach as `game`. `load_scene` carries it on.
---@class GameComponent
---@field score number The score.
---@field lives number Lives left, for scripts and `volley.rules` to spend.
---@field difficulty number A number for scripts to scale their patterns by.
---@field outcome "Playing"|"Victory"|"GameOver" Whether the game has been won or lost. The world runs on either way.
---@field time_scale number The share of ticks on which the world steps: 0 stops it, and 0.25 is slow motion. A new value applies from the next tick. Each scene starts with its own.

---The state of the whole game, which scripts reach as `game`. `load_scene` carries it on.
---@class GameFields
---@field score? number The score.
---@field lives? number Lives left, for scripts and `volley.rules` to spend.
---@field difficulty? number A number for scripts to scale their patterns by.
---@field outcome? "Playing"|"Victory"|"GameOver" Whether the game has been won or lost. The world runs on either way.
---@field time_scale? number The share of ticks on which the world steps: 0 stops it, and 0.25 is slow motion. A new value applies from the next tick. Each scene starts with its own.

---The part of the world that is on the screen, which scripts reach as `camera`. It is not in the hash, but `cull` and `confine` go by it. With a `playfield`, `x` and `y` are the point at the playfield's corner, and a script that reads `width` or `height` gets the playfield's.
---@class CameraComponent
---@field width? number The screen's width in units; the world's when left out.
---@field height? number The screen's height in units; the world's when left out.
---@field x number The screen's left edge.
---@field y number The screen's top edge.
---@field vx number Units per second at which it scrolls right.
---@field vy number Units per second at which it scrolls down.
---@field follow? string A name or tag to keep in the middle, without showing beyond the world's edges. The camera starts on it, whatever `x` and `y` are.
---@field lag number About how many seconds it takes to catch up with what it follows.

---The part of the world that is on the screen, which scripts reach as `camera`. It is not in the hash, but `cull` and `confine` go by it. With a `playfield`, `x` and `y` are the point at the playfield's corner, and a script that reads `width` or `height` gets the playfield's.
---@class CameraFields
---@field width? number The screen's width in units; the world's when left out.
---@field height? number The screen's height in units; the world's when left out.
---@field x? number The screen's left edge.
---@field y? number The screen's top edge.
---@field vx? number Units per second at which it scrolls right.
---@field vy? number Units per second at which it scrolls down.
---@field follow? string A name or tag to keep in the middle, without showing beyond the world's edges. The camera starts on it, whatever `x` and `y` are.
---@field lag? number About how many seconds it takes to catch up with what it follows.

---An entity's components. One that it lacks is nil.
---@class Components
---@field transform TransformComponent
---@field velocity VelocityComponent
---@field physics PhysicsComponent
---@field missile MissileComponent
---@field hitbox HitboxComponent
---@field health HealthComponent
---@field team "Player"|"Monster"
---@field score number
---@field player PlayerComponent
---@field solid SolidComponent
---@field behaviour BehaviourComponent
---@field steps Step[]
---@field laser LaserComponent
---@field parent ParentComponent
---@field contact ContactComponent
---@field pickup PickupComponent
---@field graze GrazeComponent
---@field tags string[]
---@field cull CullComponent
---@field confine ConfineComponent
---@field separation SeparationComponent
---@field sprite SpriteComponent
---@field effects EffectsComponent
---@field replicate ReplicateComponent
---@field bounce BounceComponent

---@class ComponentOverrides
---@field transform? TransformFields|false
---@field velocity? VelocityFields|false
---@field physics? PhysicsFields|false
---@field missile? MissileFields|false
---@field hitbox? HitboxFields|false
---@field health? HealthFields|false
---@field team? "Player"|"Monster"|false
---@field score? number|false
---@field player? PlayerFields|false
---@field solid? SolidFields|false
---@field behaviour? BehaviourFields|false
---@field steps? Step[]|false
---@field laser? LaserFields|false
---@field parent? ParentFields|false
---@field contact? ContactFields|false
---@field pickup? PickupFields|false
---@field graze? GrazeFields|false
---@field tags? string[]|false
---@field cull? CullFields|false
---@field confine? ConfineFields|false
---@field separation? SeparationFields|false
---@field sprite? SpriteFields|false
---@field effects? EffectsFields|false
---@field replicate? ReplicateFields|false
---@field bounce? BounceFields|false

---The options of `self:fire`, besides `params` and the fields of `missile`.
---@class FireOptions: ComponentOverrides
---@field angle? number The direction, in radians; the prefab's when left out.
---@field x? number Where in the world it starts; at the firer when left out.
---@field y? number See `x`.
---@field count? number How many directions to fire in: a ring, or with `spread` a fan.
---@field spread? number The arc, about `angle`, from a fan's first missile to its last.
---@field stack? number How many missiles to fire in each direction.
---@field speed_step? number How much faster each missile of a stack is than the one before.
---@field radius? number How far from the firer each missile starts, along its own direction. A solid in between stops it. A missile with a `parent` stays at that offset.
---@field owner? integer|Entity Who fired it.
---@field from_player? boolean Its team: true hits monsters and false hits players.
---@field damage? number Health taken by a hit, in whole points.
---@field speed? number Units per second.
---@field dir_x? number Its direction, which is normalised and cannot be (0, 0).
---@field dir_y? number See `dir_x`.
---@field lifetime? number Seconds until it is gone, counted from when it was fired or this field last changed.
---@field turn_rate? number Radians per second by which it curves.
---@field homing? number Radians per second by which it turns toward `target`. It can orbit a target that is inside its turning circle, whose radius is `speed` / `homing`: raise this, or slow it down.
---@field target? integer|Entity The entity that it homes on. If this is 0 or that entity is gone, it homes on the nearest enemy.
---@field pierce? number How many hits it survives.
---@field acceleration? number Units per second added to its speed each second.
---@field min_speed? number The speed below which `acceleration` does not slow it.
---@field max_speed? number The speed above which `acceleration` does not take it.
---@field through_solids? boolean Whether it ignores solids.
---@field clearable? boolean With false, `clear_missiles` leaves it, unless that is given `all`.
---@field params? table<string, any> For the missile's own script.

---The options of `clear_missiles`.
---@class ClearOptions
---@field team? "Player"|"Monster" Whose missiles.
---@field into? string A prefab to spawn where each missile was, such as a pick-up.
---@field radius? number Only those within this distance of `x` and `y`.
---@field x? number The centre, for `radius`.
---@field y? number See `x`.
---@field all? boolean With true, it also removes those that are not `clearable`.

---The options of `load_scene`.
---@class SceneOptions
---@field phase? string The phase to start at, written as for `--phase`.

---The options of `play_effect`.
---@class EffectOptions
---@field x? number Where it plays; where the script's entity is when left out.
---@field y? number See `x`.
---@field angle? number The way that its particles fly.
---@field scale? number Multiplies its sizes and speeds.
---@field tint? string The colour of particles that have none; the entity's when left out.

---The options of `play_sound`.
---@class SoundOptions
---@field volume? number Multiplies its loudness.
---@field pitch? number Multiplies its speed: 2 is an octave higher.

---The options of `draw`'s functions. One that is not for the function is an error.
---@class DrawOptions
---@field anchor? "TopLeft"|"Top"|"TopRight"|"Left"|"Center"|"Right"|"BottomLeft"|"Bottom"|"BottomRight"|"World" The point of the screen that its coordinates count from. With `World` they are the world's, and it is among the entities.
---@field parent? integer|Entity An entity that its coordinates count from, so that it keeps to that entity's picture.
---@field tint? string Its colour, which multiplies a sheet's.
---@field opacity? number From 0, which is unseen, to 1.
---@field glow? boolean Adds its light to what is behind it.
---@field layer? number Higher layers are in front. Within one, later calls are.
---@field rotation? number Not for a line: radians that it is turned about `x` and `y`.
---@field align? "TopLeft"|"Top"|"TopRight"|"Left"|"Center"|"Right"|"BottomLeft"|"Bottom"|"BottomRight" Not for a line or a polygon: the point of it that stands at `x` and `y`. When left out it is the middle, a sheet's pivot, or for a text the same as `anchor`.
---@field width? number A line's thickness, which is 1 when left out. A text wraps at it.
---@field outline? number For a rectangle, a circle, a polygon or a text: the thickness of its border. A shape that has one is hollow, unless it has an `outline_tint`.
---@field outline_tint? string The border's colour. When left out it is a shape's `tint`, and black for a text.
---@field corner_radius? number For a rectangle or a line: rounds its corners.
---@field size? number A text's or a sprite's height in units. When left out it is 20, and for a sheet its frame's height.
---@field scale? number For a sprite or a polygon: multiplies its size.
---@field frame? number For a sprite: its sheet's frame.
---@field animation? string For a sprite: one of its sheet's animations, to show in place of `frame`.
---@field seconds? number For a sprite: how long its animation has played; as long as the game when left out.
---@field flip_x? boolean For a sprite: mirrors it left to right.
---@field flip_y? boolean For a sprite: mirrors it top to bottom.
---@field font? string For a text: one of the scene's `fonts`.
---@field letters? number For a text: shows only so many of its characters, each where it is in the whole.
---@field x? number For a polygon: where in the world, or from the anchor, its points count from.
---@field y? number See `x`.

---Where and how an item of the HUD is shown.
---@class HudOptions
---@field anchor? "TopLeft"|"Top"|"TopRight"|"Left"|"Center"|"Right"|"BottomLeft"|"Bottom"|"BottomRight"|"World" The point of the screen that it keeps to. With `World`, `x` and `y` are its centre in the world.
---@field x? number Units to the right of the anchor.
---@field y? number Units below the anchor.
---@field align? "TopLeft"|"Top"|"TopRight"|"Left"|"Center"|"Right"|"BottomLeft"|"Bottom"|"BottomRight" The point of the item that stands at `x` and `y`; the same as `anchor` when left out.
---@field size? number A text's or a picture's height in units. When left out it is 20, and for a sheet its frame's height.
---@field width? number A bar's width, which is 200 when left out. A text or a row of icons wraps at it.
---@field height? number A bar's height. One that is taller than it is wide fills upward.
---@field tint? string Its colour.
---@field seconds? number Seconds after which it has faded and is removed; never when left out.
---@field layer? number Higher layers are in front. Within one, drawings are at the back, then pictures, bars and text.
---@field font? string For a text: one of the scene's `fonts`.
---@field outline? number For a text: the thickness of a border round its letters. When left out, only the built-in font has one.
---@field outline_tint? string That border's colour.
---@field letters? number For a text: shows only so many of its characters, each where it is in the whole.
---@field frame? number For a picture: its sheet's frame.
---@field animation? string For a picture: one of its sheet's animations, to play in place of `frame`.
---@field max? number For icons: the length of the row. Those beyond the count are dimmed.
---@field spacing? number For icons: the units between one and the next.
