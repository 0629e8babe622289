local test = ...
local keel, check = require "keel", require "check"
local same, fails = check.same, check.fails

local function crowd(count)
  local world = check.world()
  for index = 1, count do
    world:spawn { Position = { index, 0 }, Velocity = { 1, 2 }, Frozen = index % 3 == 0 }
  end
  return world
end

test("every kind of term matches what it should", function()
  local world = check.world()
  local a = world:spawn { Position = { 1 }, Frozen = true }
  local b = world:spawn { Position = { 2 }, Shield = { 7 } }
  local c = world:spawn { Velocity = true }
  same(world:query("with Position", "without Frozen"):entities(), { b })
  same(world:query("any_of Frozen Velocity"):entities(), { a, c })
  local function seen()
    local found = {}
    for _, position, shield, frozen in world:each("read Position, optional_write Shield, optional_read Frozen") do
      found[#found + 1] = { position.x, shield and shield.strength, frozen }
    end
    return found
  end
  same(seen(), { { 1.0, nil, true }, { 2.0, 7 } })
  world:enable(b, "Shield", false)
  same(seen(), { { 1.0, nil, true }, { 2.0 } })

  local changed, visits = world:query("changed Velocity"), 0
  for _ = 1, 2 do
    for _ in changed:each() do visits = visits + 1 end
  end
  same(visits, 1)
  changed:despawn()
  same({ changed:count(), world:count() }, { 0, 2 })
end)

test("bad terms are refused", function()
  local world = check.world()
  fails('not "Position"', world.each, world, "Position")
  fails('no component named "Speed"', world.each, world, "read Speed")
  fails("put a comma", world.each, world, "read Position Velocity")
  fails("needs a component", world.query, world, "read")
  fails("is a tag", world.query, world, "write Frozen")
  fails("128 terms", world.query, world, ("with Position,"):rep(129))
end)

test("a loop crosses chunks and tables, nests, and allocates nothing for a row", function()
  local world = crowd(15000)
  local function move()
    for _, position, velocity in world:each("write Position", "read Velocity") do
      position.y = position.y + velocity.y
    end
  end
  collectgarbage("stop")
  move()
  local before = collectgarbage("count")
  move()
  local kilobytes = collectgarbage("count") - before
  collectgarbage("restart")
  assert(kilobytes < 2, kilobytes)
  same(world:query("read Position"):sum("Position.y"), 60000.0)

  local few, pairs_seen = crowd(3):query("read Position"), {}
  for _, a in few:each() do
    for _, b in few:each() do
      pairs_seen[a.x * 10 + b.x] = a.x < b.x or nil
    end
  end
  same(pairs_seen, { [12] = true, [13] = true, [23] = true })
end)

test("a loop can have more terms than a Lua call has room for at first", function()
  local world, terms, values = keel.world(), {}, {}
  for index = 1, 100 do
    world:component("C" .. index, { "int32 number" })
    terms[index], values["C" .. index] = "read C" .. index, { index }
  end
  world:spawn(values)
  local step, _, _, loop <close> = world:each(table.unpack(terms))
  same(select(101, step()).number, 100)
  assert(loop)
end)

test("misusing a row is an error", function()
  local world, kept, copy = crowd(1), nil, nil
  for entity, position, velocity in world:each("write Position", "read Velocity") do
    fails('Position has no field "z"; it has x, y', function() return position.z end)
    fails('no field "z"', function() position.z = 1 end)
    fails('no field "1"', function() return position[1] end)
    fails("Position.x must be a number, not nil", function() position.x = nil end)
    fails("cannot write Velocity, which is read-only", function() velocity.x = 1 end)
    fails("a loop is open", world.despawn, world, entity)
    fails("while a loop over it is open", world.close, world)
    world:set(entity, "Position", velocity)
    kept, copy = position, keel.copy(position)
  end
  same(copy, { x = 1.0, y = 2.0 })
  fails("row of Position is used after its loop", function() return kept.x end)
  for _ in world:each("write Position", "read Velocity") do
    fails("after its loop", function() kept.x = 1 end)
  end
  world:close()
  fails("after its loop", keel.copy, kept)
end)

test("no way of leaving a loop keeps the world locked", function()
  local world = crowd(5)
  local function inside(action)
    for _ in world:each("read Position") do
      if action() then break end
    end
  end
  local failed, suspended = coroutine.create(inside), coroutine.create(inside)
  for _, leave in ipairs {
    function() inside(function() return true end) end,
    function() fails("oops", inside, function() error("oops") end) end,
    function() assert(not coroutine.resume(failed, error)) end,
    function() coroutine.wrap(inside)(coroutine.yield) end,
    function() world:each("read Position")() end,
    function()
      coroutine.resume(suspended, coroutine.yield)
      fails("a loop is open", world.spawn, world)
      coroutine.close(suspended)
    end,
  } do
    leave()
    world:despawn(world:spawn())
  end
end)

test("queries are cached, and freed when collected", function()
  local world = crowd(1)
  local function query_of(_, _, _, loop)
    local closing <close> = loop
    return (debug.getuservalue(closing, 1))
  end
  local held = setmetatable({ query_of(world:each("read Position")), world:query("read Position") }, { __mode = "v" })
  assert(rawequal(held[1], query_of(world:each("read Position"))))
  collectgarbage()
  same(next(held), nil)
  for _ = 1, 2000 do
    same(world:query("read Position"):count(), 1)
  end
end)

test("map gives fields as arguments, and stores the results", function()
  local world = crowd(5000)
  local moving, last = world:query("read Velocity", "write Position", "optional_write Health"), nil
  moving:map(function(_, vy, x, _, points, _, entity)
    assert(points == nil)
    last = entity
    return nil, x * vy, 1
  end)
  same(world:get(last, "Position"), { x = 5000.0, y = 10000.0 })
  fails("Position.x must be a number", moving.map, moving, function() return "east" end)
  fails("a loop is open", moving.map, moving, function() world:spawn() end)
  fails("yield", coroutine.wrap(function() moving:map(coroutine.yield) end))
  world:spawn()
end)

test("what `changed` has seen does not depend on the collector", function()
  local world = crowd(3)
  local function count()
    local found = 0
    for _ in world:each("changed Position") do found = found + 1 end
    collectgarbage()
    return found
  end
  same({ count(), count() }, { 3, 0 })
end)

test("a row prints its fields", function()
  local kept
  for _, position in crowd(1):each("read Position") do
    kept = position
    same(tostring(position), "Position{x: 1, y: 0}")
  end
  same(tostring(kept), "Position (a row whose loop or system has ended)")
end)

test("map hands over fields of any kind, and stores what comes back", function()
  local world = keel.world()
  world:enum("Mood", { "CALM", "ANGRY" })
  world:component("Guard", { "int16 rank", "Mood mood", "string motto", "int32[] posts" })
  world:component("Bag", { holds = "data" })
  local guard = world:spawn { Guard = { 3, "CALM", "halt", { 1 } }, Bag = {} }
  world:query("write Guard"):map(function(rank, mood, motto, posts, entity)
    same({ rank, mood, motto, posts, entity }, { 3, "CALM", "halt", { 1 }, guard })
    return rank + 1, "ANGRY", nil, { 1, 2 }
  end)
  same(world:get(guard, "Guard"), { rank = 4, mood = "ANGRY", motto = "halt", posts = { 1, 2 } })
  local bags = world:query("read Bag")
  fails("Bag holds a Lua value, and has no fields to map", bags.map, bags, print)
  world:despawn(guard)
end)

test("pairs gives a list's items in order", function()
  local world = keel.world()
  world:component("Route", { "int32[] stops" })
  world:spawn { Route = { { 7, 8 } } }
  local seen = {}
  for _, route in world:each("read Route") do
    for index, stop in pairs(route.stops) do seen[#seen + 1] = { index, stop } end
  end
  same(seen, { { 1, 7 }, { 2, 8 } })
end)
