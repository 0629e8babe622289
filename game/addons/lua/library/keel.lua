---@meta keel
-- Type annotations for the Lua language server: add this folder to its `workspace.library`.
-- A call that Keel refuses raises an error that names the cause, and changes nothing.

---@alias keel.Entity integer An index in the low 32 bits and a generation in the high 32.
---@alias keel.Timer integer

---Values by their components' names. `true` is a tag or the default, and `false` leaves the component out.
---@alias keel.Components table<string, any>

---Changes to a prefab: a table sets only the fields that it has, `true` adds a component and `false` removes it.
---@alias keel.Overrides table<string, any>

---A stored value, whose fields are read and written in place. It works until its loop or system ends.
---`tostring` shows its fields.
---@class keel.Row
---@field [string] any

---Fields such as "float x", "text[16] label" or "entity[] crew", then options.
---@class keel.Declaration
---@field [integer] string
---@field default? table What omitted fields are, instead of zero. It has no effect inside another type.
---@field toggleable? boolean
---@field struct_layout? boolean One column of structs, instead of a column for each field.
---@field holds? "data"|"object" A Lua value instead of fields: plain data, or anything, which is then transient.
---@field construct? fun(given: any): any Makes what is held, in `spawn` and `add`, and a `local`'s object.
---@field destroy? fun(held: any) Runs once neither a world nor a snapshot has the value.

---@class keel
---@field null keel.Entity What an entity field holds when it points at nothing.
---@field version integer The library's release, as 10203 for 1.2.3.
local keel = {}

---@return keel.World
function keel.world() end

---@class keel.BuilderOptions
---@field threads? integer
---@field seed? integer
---@field ticks_per_second? integer 60 by default.
---@field strict? boolean A command on a dead entity is an error.
---@field sync_test? boolean Runs each tick twice, and reports the first system that differs.

---@param options? keel.BuilderOptions
---@return keel.Builder
function keel.builder(options) end

---A generator of the script's own, outside snapshots.
---@param seed integer
---@return keel.Random
function keel.random(seed) end

---Tables with the values that a row, or a part of one, has now.
---@param row keel.Row
---@return table
function keel.copy(row) end

---`pairs` in a fixed order: booleans, integers, other numbers, then strings.
---@generic K, V
---@param source table<K, V>
---@return fun(): K, V
function keel.pairs(source) end

---These three give the same bits on every platform, to a float's precision.
---@param radians number
---@return number
function keel.sin(radians) end

---@param radians number
---@return number
function keel.cos(radians) end

---@param y number
---@param x? number
---@return number
function keel.atan(y, x) end

-- Worlds

---@class keel.LoadOptions
---@field drop_unknown? boolean Leave out the types and fields that are no longer declared, instead of failing.

---@class keel.World
local World = {}

---@param name string
---@param declaration? keel.Declaration With no fields it is a tag.
function World:component(name, declaration) end

---A type for fields.
---@param name string
---@param declaration keel.Declaration
function World:struct(name, declaration) end

---@param name string
---@param names string[]
function World:enum(name, names) end

---@param components? keel.Components
---@return keel.Entity
function World:spawn(components) end

---@param entity keel.Entity
---@return keel.Entity
function World:clone(entity) end

---@param entity keel.Entity
function World:despawn(entity) end

---Despawns every entity.
function World:clear() end

---Stores a whole value, adding the component if it is missing. Omitted fields take their defaults.
---@param entity keel.Entity
---@param component string
---@param value? any
function World:set(entity, component, value) end

---@param entity keel.Entity
---@param component string
---@param field string
---@param value any
function World:set_field(entity, component, field, value) end

---An entity that has the component keeps its value. Otherwise it gets this one, by way of the constructor.
---@param entity keel.Entity
---@param component string
---@param value? any
function World:add(entity, component, value) end

---@param entity keel.Entity
---@param component string
function World:remove(entity, component) end

---Switches a toggleable component.
---@param entity keel.Entity
---@param component string
---@param enabled boolean
function World:enable(entity, component, enabled) end

---@param entity keel.Entity
---@param name? string
function World:set_name(entity, name) end

---A copy of the value, `true` for a tag, or the object that is held. Nil if there is none.
---@param entity keel.Entity
---@param component string
---@return any
function World:get(entity, component) end

---@param entity keel.Entity
---@param component string
---@return boolean
function World:has(entity, component) end

---@param entity keel.Entity
---@param component string
---@return boolean
function World:enabled(entity, component) end

---@param entity keel.Entity
---@return boolean
function World:alive(entity) end

---@return integer
function World:count() end

---@param entity keel.Entity
---@return string?
function World:name(entity) end

---@param name string
---@return keel.Entity?
function World:find(name) end

---@param entity keel.Entity
---@return string[]
function World:components(entity) end

---One line, such as `12v3 "ship" Position{x: 1, y: 2}`.
---@param entity keel.Entity
---@return string
function World:format(entity) end

---@param ... string Terms, such as "write Position", "without Frozen" or "any_of Ship Rock".
---@return keel.Query
function World:query(...) end

---`each` of a query that the world keeps for these terms.
---@param ... string
---@return fun(): keel.Entity, any, any, any, any, any, any, any, any
function World:each(...) end

---@param snapshot? keel.Snapshot One to use again, which copies only what has changed.
---@return keel.Snapshot
function World:capture(snapshot) end

---@param snapshot keel.Snapshot
function World:restore(snapshot) end

---@return integer
function World:hash() end

---@param path string
function World:save(path) end

---@param path string
---@param options? keel.LoadOptions
---@return string? dropped A line for each thing that was left out.
function World:load(path, options) end

---Frees it now, as the end of a `<close>` variable does.
function World:close() end

---@class keel.Snapshot
local Snapshot = {}

---@return integer
function Snapshot:hash() end

---The first difference, in a sentence.
---@param other keel.Snapshot
---@return string?
function Snapshot:diff(other) end

function Snapshot:close() end

-- Queries

---A component that the query reads or writes, "Position", or one of its fields, "Position.x".
---@alias keel.Columns string

---@class keel.Query
local Query = {}

---For a generic `for`: the entity, then a row for each term that reads or writes.
---@return fun(): keel.Entity, any, any, any, any, any, any, any, any
function Query:each() end

---Calls `body` with the fields of each row, in order, and then the entity. It returns the new values of the
---written ones; nil leaves one as it is.
---@param body fun(...: any): ...
function Query:map(body) end

---@return integer
function Query:count() end

---@return keel.Entity[]
function Query:entities() end

function Query:despawn() end

---target = source
---@param target keel.Columns
---@param source keel.Columns|number
function Query:assign(target, source) end

---target = target + source * scale
---@param target keel.Columns
---@param source keel.Columns|number
---@param scale? number
function Query:accumulate(target, source, scale) end

---target = target * source
---@param target keel.Columns
---@param source keel.Columns|number
function Query:multiply(target, source) end

---@param target keel.Columns
---@param low number
---@param high number
function Query:clamp(target, low, high) end

---@param field keel.Columns
---@return number
function Query:sum(field) end

-- Building a game

---Parameters that only read, then a function of them that says whether the system is to run.
---@alias keel.Condition (string|fun(...: any): any)[]

---Parameters such as "query write Position, read Velocity", "time" or "commands", then options.
---@class keel.SystemOptions
---@field [integer] string
---@field stage? string "update" by default.
---@field after? string Systems or sets, as in "input, physics?".
---@field before? string
---@field sets? string
---@field when? keel.Condition
---@field during? string Modes, as in "Screen is PLAYING or PAUSED" or "Screen is not TITLE".
---@field disabled? boolean
---@field calling_thread? boolean

---@class keel.Change
---@field entity keel.Entity
---@field kind "gained"|"changed"|"lost"

---@class keel.ReactiveOptions: keel.SystemOptions
---@field component string
---@field on? string Some of "gained, changed, lost"; the first two by default.
---@field cleanup? fun(change: keel.Change, ...: any) Runs for a loss, and before the system runs for a change.

---@class keel.Notice
---@field entity keel.Entity
---@field kind "added"|"set"|"removing"|"despawning"
---@field component? string

---@class keel.ObserverOptions
---@field [integer] string
---@field on string Some of "added, set, removing, despawning".
---@field component? string
---@field sets? string
---@field when? keel.Condition
---@field during? string
---@field disabled? boolean

---@class keel.Builder
local Builder = {}

---@param name string
---@param declaration? keel.Declaration
function Builder:component(name, declaration) end

---A type for fields, or for a system's `local`.
---@param name string
---@param declaration keel.Declaration
function Builder:struct(name, declaration) end

---@param name string
---@param names string[]
function Builder:enum(name, names) end

---@param name string
---@param declaration? keel.Declaration
function Builder:event(name, declaration) end

---@param name string
---@param declaration keel.Declaration
---@param value? any
function Builder:resource(name, declaration, value) end

---@param name string
---@param declaration keel.Declaration
---@param value? any
function Builder:state(name, declaration, value) end

---@param name string
---@param declaration keel.Declaration
---@param value? table
function Builder:input(name, declaration, value) end

---@class keel.ModeDeclaration
---@field [integer] string
---@field within? string Modes of an earlier enum, as in "Screen is PLAYING". Outside them, this one has none.

---An enum of modes, which starts in the first. Each has the stages "enter NAME.MODE" and "exit NAME.MODE".
---@param name string
---@param names keel.ModeDeclaration
function Builder:mode(name, names) end

---@param name string
---@param options { after?: string, before?: string, on_demand?: boolean }
function Builder:stage(name, options) end

---@param name string
---@param options { after?: string, before?: string }
function Builder:set(name, options) end

---@param name string
---@param options keel.SystemOptions
---@param body fun(...: any) Gets an argument for each parameter.
function Builder:system(name, options, body) end

---@param name string
---@param options keel.ReactiveOptions
---@param body fun(change: keel.Change, ...: any)
function Builder:reactive(name, options, body) end

---@param name string
---@param options keel.ObserverOptions
---@param body fun(notice: keel.Notice, ...: any)
function Builder:observer(name, options, body) end

---@param name string
---@param event string
---@param body fun(event: any, game: keel.Game)
function Builder:listener(name, event, body) end

---Runs a file, or `text` under that name, with a builder as its `...`. The game can reload it.
---@param path string
---@param text? string
function Builder:script(path, text) end

---@return keel.Game
function Builder:finish() end

-- Games

---@class keel.Game
local Game = {}

function Game:start() end

---One tick. If systems fail, the tick is finished and then their errors are raised.
function Game:update() end

---Runs the ticks that are due after so much real time, then the stage "render".
---@param seconds number
function Game:advance(seconds) end

function Game:render() end

function Game:stop() end

---Applies the commands that wait.
function Game:flush() end

---@param stage string One that was added with `on_demand`.
function Game:run_stage(stage) end

---@param name string A system or a set.
---@param enabled boolean
function Game:enable(name, enabled) end

---@return integer
function Game:tick() end

---Replaces a script's functions. If it fails, the old ones stay.
---@param path string
---@param text? string
function Game:reload(path, text) end

---A copy of a resource, a state or an input.
---@param name string
---@return any
function Game:get(name) end

---Replaces a state, or sets the input that the next tick will latch.
---@param name string
---@param value any
function Game:set(name, value) end

---Nil before the first tick, and for an inner enum outside its outer modes.
---@param enum string
---@return string?
function Game:mode(enum) end

---Listeners hear it at once.
---@param event string
---@param value? any
function Game:emit(event, value) end

---Listeners hear it at the end of the tick.
---@param event string
---@param value? any
function Game:send(event, value) end

---@return keel.World
function Game:world() end

---@return keel.Commands
function Game:commands() end

---@return keel.Timers
function Game:timers() end

---@return keel.Modes
function Game:modes() end

---@return keel.Hierarchy
function Game:hierarchy() end

---@param stream string
---@return keel.Random
function Game:random(stream) end

---@param child keel.Entity
---@param parent? keel.Entity
function Game:set_parent(child, parent) end

---@param name string
---@param components? keel.Components
---@return keel.Entity root
function Game:define_prefab(name, components) end

---@param parent keel.Entity Any entity of a prefab.
---@param name? string
---@param components? keel.Components
---@return keel.Entity
function Game:define_child(parent, name, components) end

---@param name string
---@param base string
---@param overrides? keel.Overrides
---@return keel.Entity root
function Game:define_variant(name, base, overrides) end

---@param prefab string
---@param overrides? keel.Overrides
---@return keel.Entity
function Game:instantiate(prefab, overrides) end

---@param snapshot? keel.Snapshot
---@return keel.Snapshot
function Game:capture(snapshot) end

---@param snapshot keel.Snapshot
function Game:restore(snapshot) end

---@return integer
function Game:hash() end

---@param path string
function Game:save(path) end

---@param path string
---@param options? keel.LoadOptions
---@return string? dropped A line for each thing that was left out.
function Game:load(path, options) end

---Runs the stage "shutdown", and frees the game.
function Game:close() end

-- The arguments of systems

---@class keel.Time
---@field tick integer
---@field now_ns integer
---@field step_ns integer
---@field step_seconds number

---@class keel.Frame
---@field fraction number
---@field ticks integer
---@field elapsed_ns integer
---@field dropped_ns integer

---@class keel.Lookup
local Lookup = {}

---@param entity keel.Entity
---@return any
function Lookup:get(entity) end

---@param entity keel.Entity
---@return boolean
function Lookup:has(entity) end

---@param entity keel.Entity
---@return boolean
function Lookup:enabled(entity) end

---Needs `lookup_write`.
---@param entity keel.Entity
---@param value any
---@return boolean present False if the entity is dead or lacks the component.
function Lookup:set(entity, value) end

---@param entity keel.Entity
---@param field string
---@param value any
---@return boolean present
function Lookup:set_field(entity, field, value) end

---@class keel.Commands
local Commands = {}

---@param components? keel.Components
---@return keel.Entity entity Alive from the flush.
function Commands:spawn(components) end

---@param prefab string
---@param overrides? keel.Overrides
---@return keel.Entity
function Commands:instantiate(prefab, overrides) end

---@param entity keel.Entity
function Commands:despawn(entity) end

---@param child keel.Entity
---@param parent? keel.Entity
function Commands:set_parent(child, parent) end

---@param entity keel.Entity
---@param component string
---@param value? any
function Commands:set(entity, component, value) end

---@param entity keel.Entity
---@param component string
---@param field string
---@param value any
function Commands:set_field(entity, component, field, value) end

---With a value or a constructor, it replaces what the entity has by then.
---@param entity keel.Entity
---@param component string
---@param value? any
function Commands:add(entity, component, value) end

---@param entity keel.Entity
---@param component string
function Commands:remove(entity, component) end

---@param entity keel.Entity
---@param component string
---@param enabled boolean
function Commands:enable(entity, component, enabled) end

---@class keel.TimerOptions
---@field delay? number Seconds until it first fires; by default the interval, or the next tick.
---@field interval? number
---@field repeats? integer
---@field event? string
---@field value? any The event's.

---@class keel.Timers
local Timers = {}

---@param options? keel.TimerOptions
---@return keel.Timer
function Timers:start(options) end

---Where to record what each firing applies.
---@param timer keel.Timer
---@return keel.Commands
function Timers:commands(timer) end

---@param timer keel.Timer
---@return boolean pending
function Timers:cancel(timer) end

---@param timer keel.Timer
---@param paused boolean
---@return boolean pending
function Timers:set_paused(timer, paused) end

---@param timer keel.Timer
---@return number? seconds Nil if it is over.
function Timers:remaining(timer) end

---@class keel.EventWriter
local EventWriter = {}

---@param value? any
function EventWriter:send(value) end

---@class keel.Modes
local Modes = {}

---From the start of the next tick.
---@param enum string
---@param mode string
---@param restart? boolean Leave and enter it, even if it is the present one.
function Modes:request(enum, mode, restart) end

---@class keel.Hierarchy
local Hierarchy = {}

---@param entity keel.Entity
---@return keel.Entity?
function Hierarchy:parent(entity) end

---@param entity keel.Entity
---@return keel.Entity[]
function Hierarchy:children(entity) end

---Each before its own children.
---@param entity keel.Entity
---@return keel.Entity[]
function Hierarchy:descendants(entity) end

---@param start keel.Entity? Nil begins among the entities that have no parent.
---@param path string Names, as in "turret/barrel".
---@return keel.Entity?
function Hierarchy:find(start, path) end

---@class keel.Random
local Random = {}

---Both ends included.
---@param low integer
---@param high integer
---@return integer
function Random:between(low, high) end

---In [0, 1).
---@return number
function Random:double() end

---In [low, high), to a float's precision.
---@param low number
---@param high number
---@return number
function Random:range(low, high) end

---@param probability number
---@return boolean
function Random:chance(probability) end

---@param mean number
---@param deviation number
---@return number
function Random:normal(mean, deviation) end

---@param items any[]
function Random:shuffle(items) end

---@param weights number[]
---@return integer? index Nil if no weight is positive.
function Random:weighted(weights) end

---@class keel.EntityRandom
local EntityRandom = {}

---A generator that follows from the seed, the stream, the tick and the entity alone.
---@param entity keel.Entity
---@return keel.Random
function EntityRandom:of(entity) end

return keel
