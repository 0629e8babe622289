-- The rules of scripting.c. Position, Velocity and the system "move" are the C program's.
---@type keel.Builder
local builder = ...

local GRAVITY = -20
local REWARD = 1

builder:state("Score", { "int32 bounces", "int32 points" })
builder:component("Diary", { holds = "data" })
builder:event("Throw")

---@param timers keel.Timers
builder:system("begin", { "timers", stage = "startup" }, function(timers)
  timers:start { interval = 0.5, event = "Throw" }
end)

---@param throws boolean[]
---@param random keel.Random
---@param commands keel.Commands
builder:system("throw", { "event_reader Throw", "random throws", "commands" }, function(throws, random, commands)
  for _ in ipairs(throws) do
    commands:spawn {
      Position = { y = 1 },
      Velocity = { x = random:range(-2, 2), y = random:range(3, 8) },
      Diary = { landings = {} },
    }
  end
end)

---@param falling keel.Query
---@param time keel.Time
builder:system("fall", { "query write Velocity", "time", before = "move" }, function(falling, time)
  falling:accumulate("Velocity.y", GRAVITY * time.step_seconds)
end)

---@param balls keel.Query
---@param score keel.Row
---@param commands keel.Commands
local function bounce(balls, score, commands)
  for ball, position, velocity, diary in balls:each() do
    if position.y < 0 and velocity.y < 0 then
      velocity.y = velocity.y * -0.8
      score.bounces = score.bounces + 1
      score.points = score.points + REWARD
      table.insert(diary.landings, position.x)
      if #diary.landings == 3 then
        commands:despawn(ball)
      end
    end
  end
end

builder:system("bounce", {
  "query read Position, write Velocity, write Diary", "write Score", "commands", after = "move",
}, bounce)
