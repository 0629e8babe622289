-- What a script can do by mistake that would crash a careless binding.
local test = ...
local keel, check = require "keel", require "check"
local same, fails, start = check.same, check.fails, check.start

-- A game whose one system is whatever is passed to `run`.
local function harness(parameters, options)
  local builder, body = check.builder(options), nil
  builder:state("Score", { "int32 points" })
  builder:event("Bell")
  builder:system("probe", parameters, function(...) body(...) end)
  local game, world = start(builder)
  world:spawn { Position = true }
  return function(given)
    body = given
    game:update()
  end, game, world
end

test("what a system is given ends with the call", function()
  local run = harness { "query write Position", "commands", "write Score", "game" }
  local query, commands, score, world, step, row
  run(function(...)
    local game
    query, commands, score, game = ...
    world, step = game:world(), query:each()
    row = select(2, step())
  end)
  local function check_all()
    fails("another call", query.count, query)
    fails("another call", commands.spawn, commands)
    fails("another call", world.count, world)
    fails("after its loop or system", function() score.points = 1 end)
    fails("after its loop or system", function() return row.x end)
    fails("has been closed", step)
  end
  check_all()
  run(check_all)
end)

test("a system cannot reach past its declared access, nor re-enter or close its game", function()
  for threads = 1, 2 do
    local run, game, world = harness({ "query read Position" }, { threads = threads })
    run(function(query)
      fails("is the host's", world.count, world)
      fails("is the host's", game.update, game)
      fails("from inside", game.close, game)
      fails("while systems are running", query.despawn, query)
    end)
    run, game, world = harness({ "world" }, { threads = threads })
    local before = game:capture()
    run(function(own)
      own:despawn(world:spawn())
      fails("from inside a system", game.update, game)
      fails("from inside a system", game.restore, game, before)
      fails("from inside", game.close, game)
      fails("ends with it", own.close, own)
      fails("call that on the game", own.capture, own)
    end)
    for _ in world:each("read Position") do
      fails("a loop over its world is open", game.update, game)
    end
  end
end)

test("a system cannot yield, but can run coroutines, whose loops end with it", function()
  local run, _, world = harness { "query read Position" }
  fails("yield", run, coroutine.yield)
  fails("yield", coroutine.wrap(run), coroutine.yield)
  local paused = coroutine.wrap(function(query)
    for _ in query:each() do coroutine.yield() end
  end)
  run(paused)
  world:spawn()
  fails("has been closed", paused)
end)

test("endless recursion is an error", function()
  local function dive() return 1 + dive() end
  fails("stack overflow", harness {}, dive)

  local builder = check.builder()
  builder:event("Echo")
  builder:listener("echo", "Echo", function(_, game) game:emit("Echo") end)
  local game = start(builder)
  fails("listener echo", game.emit, game, "Echo")

  local world = keel.world()
  world:component("Nest", { holds = "object", construct = function() return world:spawn { Nest = true } end })
  fails("stack overflow", world.spawn, world, { Nest = true })
end)

test("a finalizer is refused, so it cannot pull the world from under a call", function()
  local world, messages = check.world(), {}
  local entity = world:spawn()
  for _, action in ipairs { world.close, world.despawn, keel.world } do
    setmetatable({}, { __gc = function() messages[#messages + 1] = select(2, pcall(action, world, entity)) end })
  end
  collectgarbage()
  same({ #messages, world:alive(entity) }, { 3, true })
  for _, message in ipairs(messages) do assert(message:find("__gc"), message) end
end)

test("what a finalizer revives is closed", function()
  local revived
  local function abandon()
    local world = check.world()
    world:spawn { Position = true }
    local snapshot, step = world:capture(), world:each("write Position")
    setmetatable({ world, world:query("read Position"), snapshot, step, select(2, step()) },
      { __gc = function(things) revived = things end })
  end
  abandon()
  collectgarbage()
  local world, query, snapshot, step, row = table.unpack(revived)
  fails("closed", world.count, world)
  fails("closed", query.count, query)
  fails("closed", snapshot.hash, snapshot)
  fails("closed", step)
  fails("after its loop", function() return row.x end)

  local live = check.world()
  setmetatable({ live:query("read Position") }, { __gc = function(things) revived = things[1] end })
  collectgarbage()
  fails("collected", revived.count, revived)
end)

test("a builder or a running game can be dropped", function()
  local watched = setmetatable({}, { __mode = "v" })
  watched.builder, watched.game = check.builder { threads = 2 }, select(2, harness({}, { threads = 2 }))
  collectgarbage()
  same(next(watched), nil)
end)

-- ThreadSanitizer misses the longjmp of a fortified Lua, so each error leaves frames on its own stack, which fills up.
local too_many_errors = os.getenv("KEEL_TEST_SANITIZERS") == "thread" and "too many errors for ThreadSanitizer"

test("every method and metamethod survives any arguments", function()
  local run, game, host_world = harness {
    "query write Position", "commands", "timers", "lookup_write Position", "event_writer Bell", "hierarchy",
    "random any", "entity_random any", "write Score",
  }
  local world = check.world()
  world:component("Route", { "vec2[] points" })
  local entity = world:spawn { Route = { { { 1, 2 } } } }
  local calls = 0
  local function try_all(subjects)
    local values = { entity, -1, 1e300, 0 / 0, "Position", "x", true, { 1, x = {} }, os.clock, io.stdout, subjects[1] }
    local function try(method, subject)
      for a = 0, #values do
        for b = 0, #values do
          pcall(method, subject, values[a], values[b], values[(a + b) % #values])
          calls = calls + 1
        end
        pcall(method, values[a], subject, values[a])
      end
    end
    for _, subject in ipairs(subjects) do
      local metatable = debug.getmetatable(subject)
      same(type(getmetatable(subject)), "string")
      for _, methods in ipairs { type(metatable.__index) == "table" and metatable.__index or {}, metatable } do
        for name, method in keel.pairs(methods) do
          if type(method) == "function" and name ~= "save" and name ~= "close" then try(method, subject) end
        end
      end
    end
  end
  -- Some of the commands that it records are bad, which the flush reports.
  assert(not fails("keel.flush", run, function(...) try_all { ... } end):find("system probe: "))
  for _, route in world:each("write Route") do try_all { route, route.points } end
  try_all { world:capture(), select(4, world:each("read Route")), keel.random(1), check.builder(), world }
  try_all { host_world:query("write Position"), game:timers(), game }
  assert(calls > 15000, calls)
end, too_many_errors)

test("everything works while the collector runs at each allocation", function()
  collectgarbage("incremental", 1, 1000, 10)
  local _ <close> = setmetatable({}, { __close = function() collectgarbage("incremental", 200, 100, 13) end })
  local world = keel.world()
  world:component("Bag", { holds = "data" })
  world:component("Crew", { "string[] names" })
  for round = 1, 10 do
    world:spawn { Bag = { round = round }, Crew = { { "a" .. round, ("b"):rep(600) } } }
    for _, bag, crew in world:each("write Bag", "write Crew") do
      bag[#bag + 1] = crew.names[1]
      crew.names[#crew.names + 1] = "c" .. #bag
    end
  end
  local first = world:query("with Bag"):entities()[1]
  same({ #world:get(first, "Bag"), world:get(first, "Crew").names[12] }, { 10, "c10" })
end)
