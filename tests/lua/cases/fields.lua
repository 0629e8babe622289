local test = ...
local keel, check = require "keel", require "check"
local same, fails = check.same, check.fails

-- A kind, two values that it holds, and then bad values with what their errors say.
local kinds = {
  { "int8", -128, 127, { 128, "range -128 to 127" }, { 1.5, "an integer" }, { "1", "not a string" } },
  { "int16", -32768, 32767, { 32768, "range" } },
  { "int32", -2147483648, 2147483647, { 2147483648, "range" }, { 0 / 0, "an integer" } },
  { "int64", math.mininteger, math.maxinteger, { 2 ^ 63, "range" } },
  { "uint8", 0, 255, { -1, "range 0 to 255" } },
  { "uint16", 0, 65535, { 65536, "range" } },
  { "uint32", 0, 4294967295, { 4294967296, "range" } },
  { "uint64", 0, 0xffffffffffffffff, { true, "an integer" } },
  { "float", 0.5, -math.huge, { 1e39, "out of the range" }, { "1", "must be a number" } },
  { "double", 0.1, 1e300, { {}, "must be a number" } },
  { "bool", true, false, { 1, "true or false" } },
  { "entity", keel.null, 1 << 32 | 7, { 1.0, "an entity" } },
  { "asset", 1, 2 },
  { "pointer", false, false, { 1, "light userdata" }, { io.stdout, "light userdata" } },
  { "Mood", "CALM", "ANGRY", { "SAD", "no value of Mood" }, { 2, "no value of Mood" } },
  { "text[4]", "", "four", { "fives", "room for 4" }, { "a\0b", "zero byte" } },
  { "bytes[2]", "\0\255", "ab", { "abc", "room for 2" } },
  { "bytes[]", "", "a\0b" },
  { "string", "", ("long"):rep(1000), { "a\0b", "zero byte" }, { 1, "a string" } },
  { "vec3", { 1.0, 2.0, 3.0 }, { 0.0, 0.0, 0.5 }, { { 1, 2 }, "must have 3 items" } },
  { "int8[2]", { 1, 2 }, { 3, 4 }, { { 1, 999 }, "value[2] must be" }, { { 1, 2, x = 3 }, "no other keys" } },
  { "string[2]", { "a", "b" }, { "", "c" } },
  { "Point", { x = 1, y = 2 }, { x = 3, y = 4 }, { { z = 1 }, 'value has no field "z"' } },
  { "Point[2]", { { x = 1, y = 2 }, { x = 3, y = 4 } }, { { x = 0, y = 0 }, { x = 5, y = 6 } } },
  { "Point[]", {}, { { x = 1, y = 2 } }, { { { x = "a" } }, "value[1].x must be" } },
  { "ivec2[]", { { 1, 2 } }, { { 3, 4 }, { 5, 6 } } },
  { "Named[]", { { name = "a", tags = { "b", "c" } } }, { { name = "", tags = {} }, { name = "d", tags = { "e" } } } },
}

local function plain(value)
  return type(value) == "userdata" and keel.copy(value) or value
end

for _, case in ipairs(kinds) do
  local kind, first, second = case[1], case[2], case[3]
  test(kind .. " is stored and read whole, by field and in a row, in both layouts", function()
    for _, struct_layout in ipairs { false, true } do
      local world = keel.world()
      world:enum("Mood", { "CALM", "ANGRY" })
      world:struct("Point", { "int32 x", "int32 y" })
      world:struct("Named", { "string name", "string[] tags" })
      world:component("Thing", { "int8 before", kind .. " value", "int8 after", struct_layout = struct_layout })
      world:spawn { Thing = { value = first } }
      local entity = world:spawn { Thing = { before = 1, value = first, after = 2 } }
      same(world:get(entity, "Thing").value, first)

      for _, thing in world:each("write Thing") do
        same(plain(thing.value), first)
        for index = 4, #case do
          fails(case[index][2], function() thing.value = case[index][1] end)
          fails(case[index][2], world.set, world, entity, "Thing", { value = case[index][1] })
        end
        same(plain(thing.value), first)
        thing.value = second
      end
      same(world:get(entity, "Thing"), { before = 1, value = second, after = 2 })
      world:set_field(entity, "Thing", "value", first)
      same(world:get(entity, "Thing"), { before = 1, value = first, after = 2 })
    end
  end)
end

test("a transient field is outside the hash", function()
  local world = keel.world()
  world:component("Cache", { "int32 kept", "transient hidden int32 scratch" })
  local entity = world:spawn { Cache = true }
  local hash = world:hash()
  world:set_field(entity, "Cache", "scratch", 1)
  same(world:hash(), hash)
  world:set_field(entity, "Cache", "kept", 1)
  assert(world:hash() ~= hash)
end)

test("parts of a row are changed in place", function()
  local world = keel.world()
  world:struct("Point", { "int32 x", "vec2 facing" })
  world:component("Route", { "Point[] points", "int32[] stops" })
  local entity = world:spawn { Route = { points = { { x = 1 } }, stops = { 3, 1 } } }
  for _, route in world:each("write Route") do
    local first = route.points[1]
    for x = 2, 40 do
      route.points[#route.points + 1] = { x = x }
    end
    first.facing[2] = 0.5
    route.points[2] = first
    while #route.points > 2 do
      route.points[#route.points] = nil
    end
    table.insert(route.stops, 1, 2)
    table.sort(route.stops)
    same({ table.remove(route.stops, 1), table.concat(route.stops, " ") }, { 1, "2 3" })

    local names, last = {}, route.points[2]
    for name in pairs(route) do names[#names + 1] = name end
    for index in ipairs(route.points) do names[#names + 1] = index end
    same(names, { "points", "stops", 1, 2 })
    fails("has 2 items, so 4 is out of range", function() return route.points[4] end)
    fails("so 3 is out of range", function() first.facing[3] = 1 end)
    fails("only its last item", function() route.points[1] = nil end)
    fails('no "x"', function() return route.points.x end)
    same(keel.copy(last), { x = 1, facing = { 0.0, 0.5 } })
    route.points = { first }
    fails("Route.points has 1 items", function() return last.x end)
  end
  same(world:get(entity, "Route"), { points = { { x = 1, facing = { 0.0, 0.5 } } }, stops = { 2, 3 } })
end)

test("only the outermost type's default counts, and an item of a list starts from zero", function()
  local world = keel.world()
  world:struct("Point", { "int32 x", "int32 y", default = { y = 5 } })
  world:component("Route", { "Point home", "Point[] points", default = { home = { y = 7 } } })
  local entity = world:spawn { Route = { home = { x = 3 }, points = { { x = 1 } } } }
  for _, route in world:each("write Route") do
    table.insert(route.points, { x = 2 })
  end
  same(world:get(entity, "Route"), { home = { x = 3, y = 7 }, points = { { x = 1, y = 0 }, { x = 2, y = 0 } } })
end)

test("a field's name may be too long for Lua to intern", function()
  local world, name = keel.world(), ("long"):rep(20)
  world:component("Thing", { "float " .. name })
  local entity = world:spawn { Thing = { 1 } }
  for _, thing in world:each("write Thing") do
    thing[name] = thing[name] + 1
  end
  same(world:get(entity, "Thing")[name], 2.0)
end)
