-- Runs the cases in cases/, and prints TAP: lua5.4 main.lua [FILE...]
local folder = debug.getinfo(1, "S").source:match("^@(.*/)") or "./"
package.path = folder .. "?.lua;" .. package.path
local check = require "check"
check.folder = folder

local files = { ... }
if #files == 0 then
  files = { "world", "fields", "rows", "columns", "held", "game", "reload", "accidents", "interface" }
end

local count, failures = 0, 0
for _, file in ipairs(files) do
  local function test(behaviour, body, reason_to_skip)
    behaviour = behaviour .. (reason_to_skip and " # SKIP " .. reason_to_skip or "")
    local passed, problem = true, nil
    if not reason_to_skip then
      passed, problem = xpcall(body, debug.traceback)
    end
    collectgarbage()
    count = count + 1
    failures = failures + (passed and 0 or 1)
    if not check.quiet then
      print(("%s %d - %s: %s"):format(passed and "ok" or "not ok", count, file, behaviour))
    end
    if not passed then
      io.stderr:write(("FAILED: %s: %s\n%s\n"):format(file, behaviour, problem))
    end
  end
  assert(loadfile(folder .. "cases/" .. file .. ".lua"))(test)
end
if not check.quiet then
  print("1.." .. count)
end
assert(count > 0 and failures == 0, failures .. " cases failed")
