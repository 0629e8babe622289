-- Assertions, and the world and builder that most cases start from.
local keel = require "keel"

local check = {}

local function show(value)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local parts = {}
  for key, item in keel.pairs(value) do
    parts[#parts + 1] = show(key) .. "=" .. show(item)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

-- Tables are compared by their contents, and 1 is not 1.0.
function check.same(actual, expected)
  if show(actual) ~= show(expected) then
    error(("expected %s, but got %s"):format(show(expected), show(actual)), 2)
  end
end

-- The call raises an error with this text in it. Returns the whole message.
function check.fails(fragment, body, ...)
  local passed, message = pcall(body, ...)
  if passed or not tostring(message):find(fragment, 1, true) then
    error(("expected an error with %q, but got %s"):format(fragment, passed and "none" or message), 2)
  end
  return message
end

local function declare(target)
  target:component("Position", { "float x", "float y" })
  target:component("Velocity", { "float x", "float y" })
  target:component("Health", { "int32 points", "int32 most", default = { points = 80, most = 100 } })
  target:component("Shield", { "uint8 strength", toggleable = true })
  target:component("Frozen")
  return target
end

function check.world()
  return declare(keel.world())
end

function check.builder(options)
  return declare(keel.builder(options))
end

function check.start(builder)
  local game = builder:finish()
  game:start()
  return game, game:world()
end

function check.tick(game, count)
  for _ = 1, count do
    game:update()
  end
end

-- A path that is removed at the end of a <close> variable.
function check.file(text)
  local path = os.tmpname()
  assert(assert(io.open(path, "wb")):write(text or "")):close()
  return setmetatable({ path = path }, { __close = function() os.remove(path) end })
end

return check
