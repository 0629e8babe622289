local test = ...
local keel, check = require "keel", require "check"
local same, fails, start, tick = check.same, check.fails, check.start, check.tick

local function journal()
  local notes = {}
  local function note(...) notes[#notes + 1] = table.concat({ ... }, ":") end
  return note, function(expected)
    same(table.concat(notes, " "), expected)
    notes = {}
  end
end

test("systems run in their stages, sets and order", function()
  local builder, note, expect = check.builder(), journal()
  local function add(name, options) builder:system(name, options, function() note(name) end) end
  builder:stage("physics", { after = "update" })
  builder:stage("cheats", { on_demand = true })
  builder:set("late", { after = "b" })
  add("c", { sets = "late" })
  add("b", { after = "a" })
  add("a", {})
  add("off", { disabled = true })
  for _, stage in ipairs { "physics", "cheats", "startup", "shutdown" } do add(stage, { stage = stage }) end
  builder:system("draw", { "frame", stage = "render" }, function(frame) note("draw", frame.ticks) end)
  local game = start(builder)
  game:update()
  game:run_stage("cheats")
  expect("startup a b c physics cheats")
  game:enable("late", false)
  game:advance(1.5 / 60)
  game:render()
  same(game:tick(), 2)
  game:close()
  expect("a b physics draw:1 draw:1 shutdown")
end)

test("systems get resources, states, inputs, locals, time and lookups", function()
  local builder = check.builder { ticks_per_second = 4 }
  builder:resource("Tuning", { "int32 gain" }, { gain = 3 })
  builder:state("Score", { "int32 points", "string[] log" }, { points = 1 })
  builder:state("Quest", { holds = "data" }, { steps = 0 })
  builder:input("Pad", { "entity target" })
  builder:struct("Runs", { "int32 count" })
  builder:system("play", {
    "resource Tuning", "write Score", "write Quest", "read Pad", "local Runs", "time", "lookup_write Health",
    "lookup Shield", "optional_resource Runs",
  }, function(tuning, score, quest, pad, runs, time, healths, shields, absent)
    runs.count = runs.count + 1
    score.points = score.points + tuning.gain * runs.count
    score.log[#score.log + 1] = time.tick .. "@" .. time.step_seconds
    quest.steps = quest.steps + 1
    assert(healths:set_field(pad.target, "points", healths:get(pad.target).points - 1))
    same({ healths:set(keel.null, {}), shields:has(pad.target), shields:enabled(pad.target), absent },
      { false, true, true })
    fails("read-only", function() tuning.gain = 1 end)
    fails("lookup_write", shields.set, shields, pad.target, {})
  end)
  local game, world = start(builder)
  local hero = world:spawn { Health = true, Shield = true }
  game:set("Pad", { target = hero })
  tick(game, 2)
  same(game:get("Score"), { points = 10, log = { "1@0.25", "2@0.25" } })
  same({ game:get("Quest"), world:get(hero, "Health").points }, { { steps = 2 }, 78 })
  game:set("Score", { log = { "new" } })
  game:set("Quest", { done = true })
  same({ game:get("Score"), game:get("Quest") }, { { points = 0, log = { "new" } }, { done = true } })
  fails("a resource", game.set, game, "Tuning", {})
  fails('named "Scor"', game.get, game, "Scor")
end)

test("commands wait for the flush", function()
  local builder, made = check.builder { strict = true }, nil
  builder:component("Bag", { holds = "data", construct = function(gold) return { gold = gold } end })
  builder:system("make", { "commands", "world_read", stage = "startup" }, function(commands, world)
    made = commands:spawn { Position = { 1, 2 }, Shield = true, Frozen = true }
    commands:set(made, "Velocity", { y = 3 })
    commands:set_field(made, "Position", "x", 5)
    commands:add(made, "Health")
    commands:add(made, "Bag", 7)
    commands:remove(made, "Frozen")
    commands:enable(made, "Shield", false)
    commands:despawn(commands:spawn())
    same(world:alive(made), false)
    fails("world_read", world.spawn, world)
  end)
  local game, world = start(builder)
  game:update()
  same(world:components(made), { "Bag", "Health", "Position", "Shield", "Velocity" })
  same({ world:get(made, "Position").x, world:get(made, "Bag"), world:enabled(made, "Shield"), world:count() },
    { 5.0, { gold = 7 }, false, 1 })
  game:commands():despawn(12345)
  fails("12345", game.flush, game)
end)

test("events reach readers and listeners, and timers fire", function()
  local builder, note, expect = check.builder { ticks_per_second = 10 }, journal()
  builder:event("Hit", { "int32 damage" })
  builder:event("Bell")
  builder:system("hit", { "event_writer Hit", "time" }, function(hits, time)
    if time.tick == 1 then hits:send { damage = 1 } end
  end)
  builder:system("read", { "event_reader Hit", "event_reader Bell" }, function(hits, bells)
    for _, hit in ipairs(hits) do note("read", hit.damage) end
    if #bells > 0 then note("bells", #bells) end
  end)
  builder:listener("hear", "Hit", function(hit, game)
    note("heard", hit.damage)
    game:send("Bell")
  end)
  local game, world = start(builder)
  game:update()
  game:emit("Hit", { 2 })
  expect("read:1 heard:1 heard:2")
  game:update()
  expect("read:2 bells:2")

  local timers = game:timers()
  local timer = timers:start { interval = 0.2, repeats = 2, event = "Hit", value = { 9 } }
  local recorded = timers:commands(timer)
  recorded:spawn { Frozen = true }
  same(timers:remaining(timer), 0.2)
  tick(game, 5)
  expect("read:9 heard:9 bells:1 read:9 heard:9 bells:1")
  same({ world:count(), timers:cancel(timer), timers:set_paused(timer, true), timers:remaining(timer) },
    { 2, false, false })
  fails("over", recorded.spawn, recorded)
  fails("from 0 to", timers.start, timers, { delay = -1 })
  fails('no option "dealy"', timers.start, timers, { dealy = 1 })
end)

test("one step in seconds is one tick, as elapsed time and as a timer's interval", function()
  local game, world = start(check.builder())
  game:timers():commands(game:timers():start { interval = 1 / 60 }):spawn()
  for frame = 1, 5 do
    game:advance(1 / 60)
    same({ game:tick(), world:count() }, { frame, frame })
  end
end)

test("an interval of less than a nanosecond still repeats", function()
  local game, world = start(check.builder())
  game:timers():commands(game:timers():start { interval = 1e-12, repeats = 3 }):spawn()
  game:update()
  same(world:count(), 3)
end)

test("reactive systems and observers hear of changes", function()
  local builder, note, expect = check.builder(), journal()
  builder:reactive("show", {
    "lookup Health", component = "Health", cleanup = function(change) note("hide", change.kind) end,
  }, function(change, healths) note("show", change.kind, healths:get(change.entity).points) end)
  builder:observer("loot", { "commands", component = "Health", on = "added, removing" }, function(notice, commands)
    note(notice.kind, notice.component)
    if notice.kind == "removing" then commands:spawn { Frozen = true } end
  end)
  local game, world = start(builder)
  local entity = world:spawn { Health = true }
  tick(game, 2)
  expect("added:Health show:gained:80")
  world:query("write Health"):accumulate("Health.points", 1)
  game:update()
  world:despawn(entity)
  game:update()
  expect("hide:changed show:changed:81 removing:Health hide:lost")
  same(world:query("with Frozen"):count(), 1)
end)

test("prefabs make trees", function()
  local builder, ordered = check.builder(), nil
  builder:system("order", { "commands", "hierarchy" }, function(commands, hierarchy)
    ordered = commands:instantiate("flagship", { Position = { y = 4 }, Frozen = false })
    commands:set_parent(ordered, hierarchy:find(nil, "dock"))
  end)
  local game, world = start(builder)
  local ship = game:define_prefab("ship", { Health = { 30, 40 }, Position = { 1, 2 }, Frozen = true })
  game:define_child(game:define_child(ship, "turret", { Shield = true }), "barrel")
  game:define_variant("flagship", "ship", { Health = { points = 90 }, Velocity = true })
  local dock, tree = game:instantiate("ship"), game:hierarchy()
  world:set_name(dock, "dock")
  game:update()
  same({ world:get(ordered, "Health"), world:get(ordered, "Position"), world:has(ordered, "Frozen") },
    { { points = 90, most = 40 }, { x = 1.0, y = 4.0 }, false })
  same({ tree:parent(ordered), #tree:children(dock), #tree:descendants(dock) }, { dock, 2, 5 })
  same(world:name(tree:find(ordered, "turret/barrel")), "barrel")
  fails("cycle", game.set_parent, game, dock, ordered)
  fails("frigate", game.instantiate, game, "frigate")
  fails("both by name and by position", game.instantiate, game, "ship", { Position = { 1, x = 2 } })
  game:set_parent(ordered)
  world:despawn(dock)
  same({ world:count(), tree:parent(ordered) }, { 3 })
end)

test("modes gate systems", function()
  local builder, note, expect = check.builder(), journal()
  builder:mode("Screen", { "TITLE", "PLAYING" })
  builder:system("begin", { "mode Screen", stage = "enter Screen.PLAYING" }, note)
  builder:system("menu", { "modes", during = "Screen is TITLE" }, function(modes)
    note("menu")
    modes:request("Screen", "PLAYING")
  end)
  local game = start(builder)
  tick(game, 3)
  game:modes():request("Screen", "PLAYING", true)
  game:update()
  expect("menu PLAYING PLAYING")
  fails("no value of Screen", function() game:modes():request("Screen", "PAUSED") end)
end)

test("modes nest, and the host can ask for them", function()
  local builder = check.builder()
  builder:mode("Screen", { "TITLE", "PLAYING" })
  builder:mode("Play", { "RUNNING", "PAUSED", within = "Screen is PLAYING" })
  local game = start(builder)
  game:update()
  same({ game:mode("Screen"), game:mode("Play") }, { "TITLE" })
  game:modes():request("Screen", "PLAYING")
  game:update()
  same({ game:mode("Screen"), game:mode("Play") }, { "PLAYING", "RUNNING" })
  fails("Position", game.mode, game, "Position")
end)

test("conditions gate systems, reactive systems and observers", function()
  for threads = 1, 2 do
    local builder, note, expect = check.builder { threads = threads }, journal()
    builder:state("Score", { "int32 points" })
    local scored = { "read Score", function(score) return score.points > 0 end }
    builder:system("cheer", { "time", when = scored }, function(time) note("cheer", time.tick) end)
    builder:reactive("react", { component = "Health", when = scored }, function(change) note(change.kind) end)
    builder:observer("see", { on = "added", when = scored }, function(notice) note(notice.component) end)
    builder:system("mute", { when = { function() end }, disabled = true }, note)
    local game, world = start(builder)
    world:spawn { Health = true }
    game:update()
    expect("")
    game:set("Score", { 1 })
    world:spawn { Frozen = true }
    game:update()
    expect("Frozen cheer:2 gained")
    game:enable("mute", true)
    fails("system mute: its condition returned nothing", game.update, game)
    expect("cheer:3")
  end
end)

test("random numbers follow from their seed", function()
  local function draw(random)
    local deck = { 1, 2, 3, 4, 5, 6, 7, 8 }
    random:shuffle(deck)
    local die, unit, between = random:between(1, 6), random:double(), random:range(2, 3)
    assert(die >= 1 and die <= 6 and unit < 1 and between >= 2 and between < 3)
    same({ random:chance(1), random:weighted { 0, 1 }, random:weighted {} }, { true, 2 })
    fails("below the low one", random.between, random, 6, 1)
    local order = table.concat(deck)
    table.sort(deck)
    same(table.concat(deck), "12345678")
    return order .. die .. unit .. random:normal(0, 1)
  end
  local function stream(seed) return start(check.builder { seed = seed }):random("loot") end
  same({ draw(keel.random(1)), draw(stream(1)) }, { draw(keel.random(1)), draw(stream(1)) })
  assert(draw(keel.random(1)) ~= draw(keel.random(2)) and draw(stream(1)) ~= draw(stream(2)))
end)

local function colony(options)
  local builder = check.builder(options)
  builder:component("Mind", { holds = "data" })
  builder:system("breed", { "commands", "random births" }, function(commands, random)
    commands:spawn { Position = true, Velocity = { random:range(-1, 1), 1 }, Mind = { seen = {} } }
  end)
  builder:system("think", { "query write Mind", "entity_random moods", "commands" }, function(minds, moods, commands)
    for entity, mind in minds:each() do
      table.insert(mind.seen, moods:of(entity):between(1, 9))
      if #mind.seen > 5 then commands:despawn(entity) end
    end
  end)
  builder:system("move", { "query write Position, read Velocity", "time" }, function(moving, time)
    moving:accumulate("Position", "Velocity", time.step_seconds)
  end)
  return start(builder)
end

test("a game is the same on any thread count, under the sync test, and after a restore or a load", function()
  local game, file <close> = colony(), check.file()
  tick(game, 10)
  local midway = game:capture()
  game:save(file.path)
  tick(game, 10)
  for _, options in ipairs { { threads = 3 }, { sync_test = true } } do
    local twin <close> = colony(options)
    tick(twin, 20)
    same(twin:capture():diff(game:capture()), nil)
  end
  local hash, loaded = game:hash(), colony()
  game:restore(midway)
  loaded:load(file.path)
  tick(game, 10)
  tick(loaded, 10)
  same({ game:hash(), loaded:hash() }, { hash, hash })
end)

test("the sync test names a system that keeps state in an upvalue", function()
  local builder, count = check.builder { sync_test = true }, 0
  builder:state("Score", { "int32 points" })
  builder:system("forgetful", { "write Score" }, function(score)
    count = count + 1
    score.points = count
  end)
  local game = start(builder)
  fails("first in the system forgetful", game.update, game)
end)

test("a system's error has its name and traceback, and the tick goes on", function()
  for threads = 1, 2 do
    local builder, ran = check.builder { threads = threads }, 0
    local function stumble(query)
      for _, position in query:each() do position.z = 1 end
    end
    builder:system("clumsy", { "query write Position" }, function(query) stumble(query) end)
    builder:system("odd", {}, function() error({}) end)
    builder:system("steady", { "commands" }, function(commands)
      ran = ran + 1
      fails("kept by a module", commands.remove, commands, 1, "keel.parent")
    end)
    local game, world = start(builder)
    world:spawn { Position = true }
    local message = fails("system clumsy: ", game.update, game)
    for _, part in ipairs { 'no field "z"', "stack traceback:", "'stumble'", "system odd: table" } do
      assert(message:find(part, 1, true), message)
    end
    assert(ran == 1 and not message:find("steady"), message)
    world:clear()
  end
end)

test("a bad system is refused by name", function()
  local function adding(fragment, options)
    local builder = check.builder()
    fails(fragment, function()
      builder:system("bad", options, print)
      builder:finish()
    end)
  end
  adding('no kind of parameter "comands"', { "comands" })
  adding('must be "read TYPE"', { "read" })
  adding('no type named "Score"', { "read Score" })
  adding('no option "afer"', { afer = "x" })
  adding("nobody", { after = "nobody" })
  adding("no stage updat; add it with builder:stage", { stage = "updat" })
  adding("add it with builder:state or, if it is a component, use a `query` or `lookup`", { "write Position" })
  adding("Screen", { during = "Screen is TITLE" })
  adding("parameters and then a function", { when = print })
  adding("a condition may only read", { when = { "query write Position", print } })
  adding("RENDER cannot write", { "query write Position", stage = "render" })
  local builder = check.builder()
  fails("declared twice", builder.component, builder, "Frozen")
  fails("function expected", builder.system, builder, "bad", {})
  builder:finish()
  fails("spent", builder.finish, builder)
  builder = check.builder()
  fails("nowhere", builder.stage, builder, "late", { after = "nowhere" })
  fails("an earlier call on this builder failed", builder.finish, builder)
end)

test("listeners hear in the order declared", function()
  local builder, heard = check.builder(), {}
  builder:event("Bell")
  for _, name in ipairs { "one", "two", "three" } do
    builder:listener(name, "Bell", function() heard[#heard + 1] = name end)
  end
  start(builder):emit("Bell")
  same(heard, { "one", "two", "three" })
end)

test("a system is told when its tick is run again", function()
  local builder, told = check.builder { sync_test = true }, {}
  builder:system("ask", { "resimulating" }, function(again) told[tostring(again)] = true end)
  tick(start(builder), 1)
  same(told, { ["false"] = true, ["true"] = true })
end)

test("an override replaces the data that a prefab holds", function()
  local builder = check.builder()
  builder:component("Bag", { holds = "data" })
  local game, world = start(builder)
  game:define_prefab("orc", { Bag = { gold = 3, rope = true } })
  same(world:get(game:instantiate("orc", { Bag = { gold = 9 } }), "Bag"), { gold = 9 })
  same(world:get(game:instantiate("orc"), "Bag"), { gold = 3, rope = true })
end)

test("a mistake in the options of a reaction or a timer is named", function()
  for fragment, declare in keel.pairs {
    ["needs the option on"] = function(builder) builder:observer("see", {}, print) end,
    ['not "gained"'] = function(builder) builder:observer("see", { on = "set, gained" }, print) end,
    ["needs the option component"] = function(builder) builder:reactive("see", {}, print) end,
    ["after must be a string, not a number"] = function(builder) builder:system("run", { after = 1 }, print) end,
    ["parameter 1 of system run must be a string"] = function(builder) builder:system("run", { 1 }, print) end,
    ["needs the name of its event"] = function(builder) start(builder):timers():start { value = 1 } end,
    ["repeats must be an integer from 1"] = function(builder) start(builder):timers():start { repeats = 0 } end,
  } do
    fails(fragment, declare, check.builder())
  end
end)
