local test = ...
local keel, check = require "keel", require "check"

test("they describe every function and method, and no other", function()
  local annotated = {}
  for line in io.lines(check.folder .. "../../game/addons/lua/library/keel.lua") do
    local owner, name = line:match("^function (%w+)[.:]([%w_]+)")
    if owner then annotated[owner .. "." .. name] = true end
  end

  -- A class is in the registry once there has been an object of it.
  local builder = check.builder()
  builder:mode("Screen", { "TITLE" })
  builder:system("all", {
    "query", "lookup Position", "commands", "timers", "event_writer Frozen", "modes", "hierarchy", "random any",
    "entity_random any",
  }, function() end)
  local game = check.start(builder)
  game:update()
  game:capture()

  local real = {}
  for name, value in pairs(keel) do
    real["keel." .. name] = type(value) == "function" or nil
  end
  for _, metatable in pairs(debug.getregistry()) do
    local class = type(metatable) == "table" and tostring(rawget(metatable, "__name")):match("^keel%.(%w+)$")
    for name in pairs(class and type(metatable.__index) == "table" and metatable.__index or {}) do
      real[class .. "." .. name] = true
    end
  end
  assert(real["World.spawn"])
  for name in pairs(real) do assert(annotated[name], name .. " has no annotation") end
  for name in pairs(annotated) do assert(real[name], name .. " does not exist") end
end)

test("the version is that of the headers", function()
  local header <close> = assert(io.open(check.folder .. "../../world/include/keel/world/base.h"))
  check.same(keel.version, tonumber(header:read("a"):match("#define KEEL_VERSION (%d+)")))
end)
