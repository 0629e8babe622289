local test = ...
local keel, check = require "keel", require "check"
local same, fails = check.same, check.fails

for _, kind in ipairs { "float", "double", "int32" } do
  test("whole columns of " .. kind .. " get what a loop would give them", function()
    for _, struct_layout in ipairs { false, true } do
      local function build()
        local world = keel.world()
        world:component("game.A", { kind .. " x", kind .. "[2] pair", struct_layout = struct_layout })
        world:component("B", { kind .. " x", kind .. "[2] pair" })
        for index = 1, 2500 do
          world:spawn { ["game.A"] = { index, { 1, -index } }, B = index % 5 > 0 and { 2, { index % 7, 3 } } }
        end
        return world, world:query("write game.A", "optional_read B")
      end
      local world, query = build()
      query:accumulate("game.A", "B", 3)
      query:multiply("game.A.pair", "B.pair")
      query:accumulate("game.A.x", 2, 2)
      query:multiply("game.A.x", 2)
      query:clamp("game.A", -100, 4000)

      local model, rows, sum = build()
      for _, a, b in rows:each() do
        a.x = math.min((a.x + (b and b.x * 3 or 0) + 4) * 2, 4000)
        for at = 1, 2 do
          local value = b and (a.pair[at] + b.pair[at] * 3) * b.pair[at] or a.pair[at]
          a.pair[at] = math.max(value, -100)
        end
        sum = (sum or 0) + a.x
      end
      same({ world:capture():diff(model:capture()), query:sum("game.A.x") }, { nil, sum })
      query:assign("game.A", 1)
      query:assign("game.A.x", "B.x")
      assert(query:sum("game.A.x") == 2000 * 2 + 500)
    end
  end)
end

test("integers saturate", function()
  local world = check.world()
  local entity = world:spawn { Shield = { 200 }, Health = { 5, -5 } }
  local query = world:query("write Shield, write Health")
  query:accumulate("Shield", 100)
  query:multiply("Health", math.maxinteger)
  same({ world:get(entity, "Shield"), world:get(entity, "Health") },
    { { strength = 255 }, { points = 2147483647, most = -2147483648 } })
  query:accumulate("Shield", -300)
  same(query:sum("Shield"), 0)
end)

test("a bad operation is refused, and leaves no loop open", function()
  local world = check.world()
  world:component("Label", { "string text" })
  local query = world:query("write Position, read Velocity, write Shield, write Label, with Health")
  fails("read-only", query.assign, query, "Velocity", 0)
  fails('"Position.z" is no component', query.accumulate, query, "Position.z", 1)
  fails('"Health" is no component', query.sum, query, "Health")
  fails("differ", query.accumulate, query, "Position", "Velocity.x")
  fails("differ", query.accumulate, query, "Position.x", "Shield")
  fails("Label.text is string", query.assign, query, "Label", 0)
  fails("out of the range of Shield.strength", query.assign, query, "Shield", 256)
  fails("out of the range of Position.x", query.accumulate, query, "Position", 1e39)
  fails("integer", query.multiply, query, "Shield", 0.5)
  fails("low bound", query.clamp, query, "Position", 1, 0)
  fails("one number", query.sum, query, "Position")
  world:spawn()
end)
