-- What the parts of the runtime share. Scripts never see any of it.

---One script file, and the entities that it runs.
---@class Script
---@field path string
---@field index integer Its number at the watchdog.
---@field population integer
---@field callbacks Behaviour? Nil until it has loaded.
---@field listens integer Its handlers, as the world's bits.
---@field real_time boolean? It runs on the ticks that the world skips, too.
---@field stopped boolean? It ran away, and runs nothing until it is saved.
---@field spawned_on integer The tick that `spawned` counts for.
---@field spawned integer
---@field shared table<string, any> By field, the table or function that its pooled missiles have.
---@field adopted integer? How many entities' tables it has made, by spawning or finding them.

---One start of an `init`, a `run` or a phase. What is spawned in it remembers it.
---@class Scope
---@field record Record
---@field parent Scope? Where its entity was spawned.
---@field phase integer The number of the innermost phase that it is part of, or 0.
---@field running integer How many of its tasks have not finished.
---@field ended boolean?
---@field phases integer[]? For a phase: its number and those of the phases within it.
---@field on_idle fun(scope: Scope)? Called when its last task finishes.

---The engine's side of an entity that Lua holds.
---@class Record
---@field id integer
---@field slot integer Its place in the buffer of positions and velocities.
---@field entity table The table that scripts see.
---@field phase integer The phase that its missiles count toward.
---@field params table
---@field prefab integer Its prefab's number when Lua first held it.
---@field name string?
---@field script Script?
---@field last_script Script? Once it has left the world: the script that it had.
---@field origin Scope? Where it was spawned.
---@field init Scope?
---@field run Scope? Its `run` or its current phase.
---@field progress Progress?
---@field tasks TaskState[]?
---@field task_count integer? How many of its own have not ended.
---@field direction { tick: integer, dir_x: number, dir_y: number }?
---@field is_frozen boolean?
---@field timer Timer? What its age and phases go by, if not the world's steps.
---@field lead integer? How far ahead of that timer the world was, when its age was last set.
---@field updated_on integer? The last skipped tick on which its `update` ran.
---@field is_missile boolean?
---@field was_fired boolean?
---@field failed boolean?
---@field needs_init boolean? Its `init` has yet to run to its end.
---@field init_fingerprint number? Of the `init` that it ran, once a save has asked.
---@field dead boolean?
---@field last number[]? Once it has left the world: its x and y.
---@field remains integer? Once it has left the world: a bit for each component that it had.

---@class State
---@field tick integer
---@field start_tick integer This tick until its scripts have run, and then the next.
---@field world_tick integer On how many ticks the world has stepped.
---@field direction_tick integer The last `start_tick` on which a missile's `dir_x` or `dir_y` was set.
---@field rate integer Ticks per second.
---@field acting integer The slot of the entity whose code is running, or 0 for none.
---@field script Script The script whose code is running.
---@field scope Scope|false The scope that it runs in; false in `update` and handlers.
---@field task TaskState|false
---@field tracing boolean Whether to note the line that makes each entity.
---@field players number[]|false Their positions as x, y, x, y; false when not yet asked for.
---@field record_at (Record|false)[] By slot.
---@field record_of table<table, Record> By the table that scripts see.
---@field by_id table<integer, Record>
---@field engine Script Stands for the runtime when no script is running.
local state = {
  tick = 0,
  start_tick = 1,
  world_tick = 0,
  direction_tick = -1,
  rate = 60,
  acting = 0,
  scope = false,
  task = false,
  tracing = false,
  players = false,
  record_at = {},
  record_of = {},
  by_id = {},
}

---@param path string
---@param index integer
---@return Script
function state.new_script(path, index)
  return {
    path = path,
    index = index,
    population = 0,
    listens = 0,
    spawned_on = 0,
    spawned = 0,
    shared = {},
  }
end

state.engine = state.new_script("", 0)
state.script = state.engine

---The records that pass a test, in id order.
---@param records table<integer, Record>
---@param test fun(record: Record): any
---@return Record[]
function state.select(records, test)
  local ids = {}
  for id, record in next, records do
    if test(record) then
      ids[#ids + 1] = id
    end
  end
  table.sort(ids)
  for index, id in ipairs(ids) do
    ids[index] = records[id]
  end
  return ids
end

return state
