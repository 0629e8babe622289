local test = ...
local check = require "check"
local same, fails, start = check.same, check.fails, check.start

local function rules(gain, more)
  return ([[
    local builder = ...
    GAIN = %d
    builder:state("Score", { "int32 points" })
    builder:system("score", { "write Score" }, function(score) score.points = score.points + GAIN end)
  ]]):format(gain) .. (more or "")
end

local function playing()
  local builder = check.builder()
  builder:script("rules", rules(1))
  local game, world = start(builder)
  return game, function(points)
    game:update()
    same(game:get("Score").points, points)
  end, world
end

test("a reload replaces functions and keeps the world", function()
  local game, expect, world = playing()
  local entity = world:spawn { Position = { 1, 2 } }
  expect(1)
  local hash = game:hash()
  game:reload("rules", rules(10))
  same({ game:hash(), world:alive(entity), rawget(_G, "GAIN") }, { hash, true })
  expect(11)
end)

test("a script that fails leaves the old one running, with its globals", function()
  local game, expect = playing()
  local function reloading(fragment, text) fails(fragment, game.reload, game, "rules", text) end
  reloading("rules:5: unexpected symbol", rules(10, "}"))
  reloading("late", rules(10, "error('late')"))
  reloading("cannot add the system more", rules(10, "builder:system('more', {}, print)"))
  reloading("cannot change the declaration of the state Score", (rules(10):gsub("int32", "int64")))
  reloading("cannot change the declaration of the system score", (rules(10):gsub("write", "read")))
  reloading("cannot take away the", "")
  reloading("only the code that made the builder", rules(10, "builder:finish()"))
  reloading("binary chunk", "\27Lua")
  fails("no script was added", game.reload, game, "other", "")
  fails("cannot open", game.reload, game, "rules")
  expect(1)
  game:reload("rules", rules(100))
  expect(101)
end)

test("a system that is left out rests until it is back, and a condition is replaced", function()
  local log = {}
  check.log = log
  local function extras(open)
    return rules(1, ([[
      local log = require("check").log
      builder:system("gated", { when = { function() log[#log + 1] = "asked" return %s end } },
        function() log[#log + 1] = "ran" end)
      builder:listener("hear", "Frozen", function() log[#log + 1] = "heard" end)
    ]]):format(open))
  end
  local builder = check.builder()
  builder:script("rules", extras(false))
  local game = start(builder)
  for _, text in ipairs { extras(false), rules(1), extras(true) } do
    game:reload("rules", text)
    game:update()
    game:emit("Frozen")
  end
  same({ table.concat(log, " "), game:get("Score").points }, { "asked heard asked ran heard", 3 })
end)

test("a first value or an object may differ at a reload, but not a resource's data", function()
  local function script(first, object, data)
    return ([[
      local builder, graph = ..., { %d }
      graph[graph] = graph
      builder:resource("Graph", { "int32 size" }, { %d })
      builder:resource("Nodes", { holds = "object" }, graph)
      builder:state("Lives", { "int32 left" }, { %d })
    ]]):format(object, data, first)
  end
  local builder = check.builder()
  builder:script("rules", script(1, 1, 1))
  local game = start(builder)
  game:reload("rules", script(2, 2, 1))
  same({ game:get("Lives").left, game:get("Nodes")[1] }, { 1, 1 })
  fails("declaration of the resource Graph", game.reload, game, "rules", script(1, 1, 2))
end)

test("files are read again, with the modules beside them and every sort of function", function()
  local main <close> = check.file()
  local module_path = main.path .. "_words.lua"
  local function write(path, text) assert(assert(io.open(path, "w")):write(text)):close() end
  write(main.path, ([[
    local builder, word, log = ..., require %q, require("check").log
    local function say(what) return function() log[#log + 1] = word .. what return {} end end
    builder:component("Thing", { holds = "object", construct = say "construct", destroy = say "destroy" })
    builder:event("Bell")
    builder:listener("hear", "Bell", say "listener")
    builder:observer("see", { on = "added" }, say "observer")
    builder:reactive("react", { component = "Thing", cleanup = say "cleanup" }, say "reactive")
  ]]):format(module_path:match("([^/]*)%.lua$")))
  check.log = {}
  write(module_path, "return 'old '")
  local builder = check.builder()
  builder:script(main.path)
  local game <close>, world = start(builder)
  write(module_path, "return 'new '")
  game:reload(main.path)
  os.remove(module_path)

  game:emit("Bell")
  local entity = world:spawn { Thing = true }
  game:update()
  world:despawn(entity)
  game:update()
  same(check.log, { "new listener", "new construct", "new observer", "new reactive", "new destroy", "new cleanup" })
end)

test("a script that fails half way spoils its builder, and one that has declared nothing does not", function()
  local builder = check.builder()
  fails("unexpected symbol", builder.script, builder, "rules", "}")
  builder:script("rules", rules(1))
  builder:finish()
  builder = check.builder()
  fails("late", builder.script, builder, "rules", rules(1, "error('late')"))
  fails("a script failed half way", builder.finish, builder)
end)

test("a system cannot reload, and a script's builder ends with it", function()
  local builder = check.builder()
  builder:script("rules", "require('check').kept = ...")
  fails("its script has finished", check.kept.component, check.kept, "Late")
  fails("added already", builder.script, builder, "rules", "")
  builder:system("eager", { "game" }, function(game) game:reload("rules", "") end)
  local game = start(builder)
  fails("between ticks", game.update, game)
  check.kept = nil
end)
