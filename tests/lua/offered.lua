-- All that the running module offers a script: the kind of each name, such as "keel.null" or "World.spawn".
local keel, check = require "keel", require "check"

-- A class is in the registry once there has been an object of it.
local builder = check.builder()
builder:mode("Screen", { "TITLE" })
builder:system("all", {
  "query", "lookup Position", "commands", "timers", "event_writer Frozen", "modes", "hierarchy", "random any",
  "entity_random any",
}, function() end)
local game <close> = check.start(builder)
game:update()
game:capture()

---@type table<string, "function"|"constant"|"method">
local offered = {}
for name, value in pairs(keel) do
  offered["keel." .. name] = type(value) == "function" and "function" or "constant"
end
for _, metatable in pairs(debug.getregistry()) do
  local class = type(metatable) == "table" and tostring(rawget(metatable, "__name")):match("^keel%.(%w+)$")
  for name in pairs(class and type(metatable.__index) == "table" and metatable.__index or {}) do
    offered[class .. "." .. name] = "method"
  end
end
return offered
