local test = ...
local keel, check = require "keel", require "check"
local same, fails = check.same, check.fails

test("a ship moves", function()
  local world = keel.world()
  world:component("Position", { "float x", "float y" })
  world:component("Velocity", { "float x", "float y" })
  local ship = world:spawn { Position = { x = 10, y = 20 }, Velocity = { x = 1, y = 2 } }
  for entity, position, velocity in world:each("write Position", "read Velocity") do
    same(entity, ship)
    position.x = position.x + velocity.x
  end
  same(world:get(ship, "Position").x, 11.0)
  same(math.type(ship), "integer")
  world:despawn(ship)
  same({ world:alive(ship), world:count(), world:get(ship, "Position") }, { false, 0 })
end)

test("components are set, added, removed and switched", function()
  local world = check.world()
  local entity = world:spawn { Health = true, Frozen = true, Velocity = false }
  same(world:components(entity), { "Frozen", "Health" })
  same({ world:get(entity, "Health"), world:get(entity, "Frozen") }, { { points = 80, most = 100 }, true })
  world:set(entity, "Health", { points = 5 })
  world:add(entity, "Health", { points = 6 })
  world:set_field(entity, "Health", "most", 7)
  same(world:get(entity, "Health"), { points = 5, most = 7 })
  world:add(entity, "Shield", { 3 })
  world:enable(entity, "Shield", false)
  same({ world:has(entity, "Shield"), world:enabled(entity, "Shield") }, { true, false })
  world:remove(entity, "Frozen")
  world:set_name(entity, "ship")
  same({ world:name(entity), world:find("ship"), world:find("rock") }, { "ship", entity })
  assert(world:format(entity):find('"ship" Health{points: 5, most: 7}', 1, true))
  same(world:get(world:clone(entity), "Shield"), { strength = 3 })
  world:clear()
  same(world:count(), 0)
end)

test("misuse names its cause and changes nothing", function()
  local world = check.world()
  local entity = world:spawn { Position = { 1, 2 } }
  local dead = world:spawn()
  world:despawn(dead)
  local hash = world:hash()
  fails('no component named "Positon"', world.spawn, world, { Positon = {} })
  fails('Position has no field "z"; it has x, y', world.set, world, entity, "Position", { x = 5, z = 1 })
  fails("both by name and by position", world.set, world, entity, "Position", { 1, x = 1 })
  fails("Position must be a table of fields, not a number", world.set, world, entity, "Position", 1)
  fails("given by name", world.spawn, world, { "Frozen" })
  fails("entity expected, got string", world.despawn, world, "1")
  fails("keel.World expected", world.despawn, entity)
  fails("not alive", world.set, world, dead, "Position", {})
  fails("toggleable", world.enable, world, entity, "Position", true)
  fails('Position has no field "z"', function() return world:get(entity, "Position").z end)
  same(world:hash(), hash)
end)

test("a bad declaration is refused", function()
  local world = check.world()
  local function declaring(fragment, declaration) fails(fragment, world.component, world, "Bad", declaration) end
  declaring('no kind of field "int"', { "int x" })
  declaring("must be a kind and a name", { "x" })
  declaring("must be a kind and a name", { "float x[3]" })
  declaring("two fields named x", { "float x", "float x" })
  declaring("a length from", { "float[0] x" })
  declaring("larger than the limit", { "mat4[1000000] x" })
  declaring("is a tag", { "Frozen x" })
  declaring('no option "x"', { x = "float" })
  declaring("must be a string", { 1 })
  declaring("must be empty", { "string name", default = { name = "x" } })
  declaring("needs holds", { "float x", destroy = print })
  fails("already declared", world.component, world, "Position", { "double x" })
  fails("one word", world.component, world, "My Thing")
  fails("no kind of field", world.struct, world, "asset", { "string path" })
  fails("twice", world.enum, world, "Mood", { "A", "A" })
  world:component("Position", { "float x", "float y" })
end)

test("snapshots and files bring a world back", function()
  local world = check.world()
  local entity = world:spawn { Position = { 1, 2 } }
  local before, file <close> = world:capture(), check.file()
  world:save(file.path)
  same(before:hash(), world:hash())
  world:set_field(entity, "Position", "x", 9)
  assert(before:diff(world:capture()):find("Position"))
  world:restore(before)
  same({ world:get(entity, "Position").x, before:diff(world:capture()) }, { 1.0 })

  local other = check.world()
  other:load(file.path)
  same(other:hash(), world:hash())
  same(world:capture(before) == before, true)
  before:close()
  fails("snapshot is closed", world.restore, world, before)
  fails("missing", world.load, world, file.path .. ".missing")
end)

test("a closed world, and all that came from it, is an error to use", function()
  local kept, query
  do
    local world <close> = check.world()
    kept, query = world, world:query("read Position")
  end
  fails("the world is closed", kept.count, kept)
  fails("the world is closed", kept.spawn, kept)
  fails("the world is closed", query.each, query)
  kept:close()
end)

test("keel.pairs has one order, and the exact maths are Keel's", function()
  local keys = {}
  for key in keel.pairs { b = 1, a = 1, ab = 1, [2] = 1, [-1] = 1, [0.5] = 1, [true] = 1, [false] = 1 } do
    keys[#keys + 1] = key
  end
  same(keys, { false, true, -1, 2, 0.5, "a", "ab", "b" })
  fails("no order", keel.pairs, { [{}] = 1 })
  local function single(number) return (string.unpack("f", string.pack("f", number))) end
  same({ keel.sin(1), keel.cos(1), keel.atan(1, 2) },
    { single(math.sin(1)), single(math.cos(1)), single(math.atan(0.5)) })
end)

test("a load can drop what is no longer declared, and advice names Lua's calls", function()
  local old, new, file <close> = check.world(), keel.world(), check.file()
  local entity = old:spawn { Position = { 1, 2 }, Frozen = true }
  old:save(file.path)
  new:component("Position", { "float x", "float y" })
  fails("declare it; if not, load with drop_unknown = true", new.load, new, file.path)
  assert(new:load(file.path, { drop_unknown = true }):find("Frozen"))
  same({ new:components(entity), old:load(file.path, { drop_unknown = true }) }, { { "Position" } })
  local narrower = keel.world()
  narrower:component("Position", { "float x" })
  narrower:component("Frozen")
  fails("Position.y, which the program lacks; load with drop_unknown = true", narrower.load, narrower, file.path)
  fails("No such file", new.load, new, file.path .. ".missing", { drop_unknown = true })
  fails("world:alive", new.despawn, new, entity + 1)
  local game = check.builder():finish()
  fails("game:start", game.update, game)
end)

test("dropped snapshots do not pile up", function()
  local world, alive, most = keel.world(), setmetatable({}, { __mode = "k" }), 0
  world:component("Block", { "bytes[4096] bytes" })
  for _ = 1, 1000 do world:spawn { Block = true } end
  collectgarbage()
  for _ = 1, 16 do
    alive[world:capture()] = true
    local count = 0
    for snapshot in pairs(alive) do count = count + (pcall(snapshot.diff, snapshot, snapshot) and 1 or 0) end
    most = math.max(most, count)
  end
  assert(most <= 4, most)
end)
