local test = ...
local keel, check = require "keel", require "check"
local same, fails = check.same, check.fails

local function bags()
  local world = keel.world()
  world:component("Bag", { holds = "data" })
  return world
end

test("plain data is stored as a copy, and changed in a loop", function()
  local world = bags()
  local contents = { gold = 1, [2.5] = false, items = { "sword", { depth = 2.0 } }, [true] = "a\0b" }
  local entity, other = world:spawn { Bag = contents }, world:spawn { Bag = "just text" }
  world:get(entity, "Bag").gold = 9
  same({ world:get(entity, "Bag"), world:get(other, "Bag") }, { contents, "just text" })
  world:despawn(other)
  for _, bag in world:each("write Bag") do bag.gold = bag.gold + 1 end
  for _, bag in world:each("write Bag") do
    bag.gold = bag.gold + 1
    if bag.gold then break end
  end
  for _ in world:each("write Bag") do
    world:set(entity, "Bag", { gold = world:get(entity, "Bag").gold + 1 })
  end
  fails("Bag was changed, but it is read-only", function()
    for _, bag in world:each("read Bag") do bag.gold = 0 end
  end)
  same(world:get(entity, "Bag"), { gold = 4 })
end)

test("plain data is captured, hashed and saved, whatever the order of its keys", function()
  local forwards, backwards = {}, {}
  for index = 1, 50 do
    forwards["key" .. index], backwards["key" .. 51 - index] = index, 51 - index
  end
  forwards.nan, backwards.nan = 0 / 0, -(0 / 0)
  local world, twin = bags(), bags()
  local entity = world:spawn { Bag = forwards }
  twin:spawn { Bag = backwards }
  same(world:hash(), twin:hash())

  local before, file <close> = world:capture(), check.file()
  world:save(file.path)
  for _, bag in world:each("write Bag") do bag.key1 = 1.0 end
  assert(world:hash() ~= twin:hash())
  world:restore(before)
  same(world:hash(), twin:hash())
  world:close()
  for _, bring in ipairs { function(to) to:load(file.path) end, function(to) to:restore(before) end } do
    local fresh = bags()
    bring(fresh)
    same({ fresh:hash(), fresh:get(entity, "Bag").key50 }, { twin:hash(), 50 })
    for _, bag in fresh:each("write Bag") do bag.more = true end
  end
  fails("declare it in this world first", function() keel.world():restore(before) end)
end)

test("what is not plain gets an error that names it", function()
  local world = bags()
  local entity = world:spawn { Bag = { 1 } }
  local cyclic, deep, wide = { inner = {} }, {}, { ("x"):rep(1 << 20) }
  cyclic.inner.back = cyclic
  for _ = 1, 100000 do deep = { deep } end
  for _ = 1, 40 do wide = { wide, wide } end
  local function storing(fragment, value) fails(fragment, world.set, world, entity, "Bag", value) end
  storing("Bag.items[2] is a function", { items = { 1, print } })
  storing("Bag.file is a userdata", { file = io.stdout })
  storing("Bag.pet has a metatable", { pet = setmetatable({}, {}) })
  storing("Bag has a table as a key", { [{}] = 1 })
  storing("Bag.inner.back is a table that contains itself", cyclic)
  storing("nested more than 64 deep", deep)
  storing("larger than the limit", wide)
  fails("Bag.run is a function", function()
    for _, bag in world:each("write Bag") do bag.run = print end
  end)
  same(world:get(entity, "Bag"), { 1 })
  world:spawn()
end)

test("an object is held as it is, and is transient", function()
  local world = keel.world()
  world:component("Script", { holds = "object" })
  local object = setmetatable({ run = print }, {})
  object.self = object
  local entity = world:spawn { Script = object }
  local hash, before, file <close> = world:hash(), world:capture(), check.file()
  for _, script in world:each("read Script") do assert(rawequal(script, object)) end
  world:save(file.path)
  world:set(entity, "Script", io.stdout)
  same({ world:hash(), world:get(entity, "Script") == io.stdout }, { hash, true })
  world:restore(before)
  assert(rawequal(world:get(entity, "Script"), object))
  world:load(file.path)
  same({ world:has(entity, "Script"), world:get(entity, "Script") }, { true })
end)

for _, holds in ipairs { "data", "object" } do
  test("each " .. holds .. " that is constructed is destroyed once, when nothing has it", function()
    local world, ended = keel.world(), {}
    world:component("Sound", {
      holds = holds,
      construct = function(name) return { name = name or "default" } end,
      destroy = function(sound) ended[#ended + 1] = sound.name end,
    })
    local function expect(names)
      same(table.concat(ended, " "), names)
      ended = {}
    end
    local a, b, c = world:spawn { Sound = "a" }, world:spawn { Sound = true }, world:spawn()
    world:add(c, "Sound", "c")
    world:add(c, "Sound", "ignored")
    for _, sound in world:each("write Sound") do sound.name = sound.name .. "!" end
    expect("")
    world:remove(b, "Sound")
    world:set(c, "Sound", { name = "d" })
    expect("default! c!")

    local twin, before = world:clone(a), world:capture()
    world:despawn(a)
    world:despawn(twin)
    expect("")
    world:capture(before)
    expect("a!")
    before:close()
    world:close()
    expect("d")
  end)
end

test("constructors and destructors may fail, or misbehave", function()
  local world, ended = keel.world(), 0
  world:component("Fragile", {
    holds = "object",
    construct = function(action) return action() end,
    destroy = function(action)
      ended = ended + 1
      action()
    end,
  })
  local function spawn(ending) return world:spawn { Fragile = function() return ending end } end
  fails("no luck", world.spawn, world, { Fragile = function() error("no luck") end })
  fails("returned nothing", spawn)
  fails("from inside", world.spawn, world, { Fragile = function() world:close() end })
  same(world:count(), 0)

  local victim = spawn(os.clock)
  world:despawn(spawn(function() world:despawn(victim) end))
  same({ ended, world:count() }, { 2, 0 })
  spawn(function() world:close() end)
  spawn(os.clock)
  fails("the destructor of Fragile failed", world.clear, world)
  same({ ended, world:count() }, { 4, 0 })
end)

test("a world that is dropped destroys its objects, even those that refer to it", function()
  local ended = 0
  do
    local world = keel.world()
    world:component("Owner", { holds = "object", destroy = function() ended = ended + 1 end })
    world:spawn { Owner = { world = world } }
  end
  collectgarbage()
  same(ended, 1)
end)

test("true is the default, a row is stored as its copy, and declaring again keeps the destructor", function()
  local world, destroyed = check.world(), 0
  world:component("Bag", { holds = "data" })
  world:component("Sound", { holds = "object", destroy = function() destroyed = destroyed + 1 end })
  world:component("Sound", { holds = "object" })
  local entity = world:spawn { Position = { 1, 2 }, Bag = true, Sound = true }
  same({ world:get(entity, "Bag"), world:get(entity, "Sound") }, { {} })
  for _, position, bag in world:each("read Position", "write Bag") do bag.home = position end
  same(world:get(entity, "Bag"), { home = { x = 1.0, y = 2.0 } })
  world:set(entity, "Sound", "wind")
  world:despawn(entity)
  same(destroyed, 1)
end)

test("each local has a value of its own, and one that holds an object is constructed once", function()
  local builder, made, destroyed, seen = check.builder(), 0, 0, nil
  builder:struct("Runs", { "int32 count" })
  builder:struct("Cache", {
    holds = "object",
    construct = function()
      made = made + 1
      return { uses = 0 }
    end,
    destroy = function() destroyed = destroyed + 1 end,
  })
  builder:system("count", { "local Runs", "local Runs", "local Cache" }, function(ones, tens, cache)
    ones.count, tens.count, cache.uses = ones.count + 1, tens.count + 10, cache.uses + 1
    seen = { ones.count, tens.count, cache.uses }
  end)
  local game = check.start(builder)
  check.tick(game, 2)
  game:capture():close()
  game:close()
  same({ seen, made, destroyed }, { { 2, 20, 2 }, 1, 1 })
end)

test("destructors run after a tick in which a system fails, and both errors are raised", function()
  local builder = check.builder()
  builder:component("Sound", { holds = "object", destroy = function() error("still playing") end })
  builder:system("clumsy", { "commands" }, function(commands)
    commands:despawn(commands:spawn { Sound = "wind" })
    error("dropped it")
  end)
  local game = check.start(builder)
  local message = fails("dropped it", game.update, game)
  assert(message:find("the destructor of Sound failed: .*still playing\nstack traceback"), message)
end)
