local test = ...
local keel, check, offered = require "keel", require "check", require "offered"

test("the annotations describe every function and method, and no other", function()
  local annotated = {}
  for line in io.lines(check.folder .. "../../game/addons/lua/library/keel.lua") do
    local owner, name = line:match("^function (%w+)[.:]([%w_]+)")
    if owner then annotated[owner .. "." .. name] = true end
  end

  assert(offered["World.spawn"])
  for name, kind in pairs(offered) do assert(annotated[name] or kind == "constant", name .. " has no annotation") end
  for name in pairs(annotated) do assert(offered[name], name .. " does not exist") end
end)

test("all that compatibility/lua.txt lists is still there", function()
  local list <close> = assert(io.open(check.folder .. "../compatibility/lua.txt"))
  assert(list:read(0), "the list is empty")
  for line in list:lines() do
    local kind, name = line:match("^(%S+) (%S+)$")
    assert(kind and offered[name] == kind, "gone: " .. line .. ". See docs/compatibility.md.")
  end
end)

test("the version is that of the headers", function()
  local header <close> = assert(io.open(check.folder .. "../../world/include/keel/world/base.h"))
  check.same(keel.version, tonumber(header:read("a"):match("#define KEEL_VERSION (%d+)")))
end)
