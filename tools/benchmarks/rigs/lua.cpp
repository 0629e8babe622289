/* Move, written in Lua: over Keel's rows, fields and whole columns, and over plain tables, which are this
 * workload's flat subject.
 *
 * Tables hold doubles and Keel's columns floats, so the numbers are ones that both add exactly. */
#include "../rig.hpp"

#include <keel/addons/lua.h>

#include <lua.hpp>

#include <string>

namespace
{

/* Each script is given a count, and returns a function that moves and one that visits every position. */
constexpr std::string_view common = R"(
    local count, dt = ..., 1 / 64
    local function values(i)
      return { x = i % 101 + 0.0, y = i % 103 + 0.0, z = i % 107 + 0.0 },
             { x = i % 3 + 0.0, y = i % 5 - 2.0, z = i % 7 - 3.0 }
    end
)";

constexpr std::string_view tables = R"(
    local entities = {}
    for i = 1, count do
      local pos, vel = values(i)
      entities[i] = { pos = pos, vel = vel }
    end
    return function()
      for i = 1, #entities do
        local entity = entities[i]
        local pos, vel = entity.pos, entity.vel
        pos.x = pos.x + vel.x * dt
        pos.y = pos.y + vel.y * dt
        pos.z = pos.z + vel.z * dt
      end
    end, function(visit)
      for _, entity in ipairs(entities) do visit(entity.pos) end
    end
)";

constexpr std::string_view world = R"(
    local world = require("keel").world()
    world:component("Pos", { "float x", "float y", "float z" })
    world:component("Vel", { "float x", "float y", "float z" })
    for i = 1, count do
      local pos, vel = values(i)
      world:spawn { Pos = pos, Vel = vel }
    end
    local moving = world:query("write Pos", "read Vel")
    local function each_position(visit)
      for _, pos in moving:each() do visit(pos) end
    end
)";

constexpr std::string_view by_row = R"(
    return function()
      for _, pos, vel in moving:each() do
        pos.x = pos.x + vel.x * dt
        pos.y = pos.y + vel.y * dt
        pos.z = pos.z + vel.z * dt
      end
    end, each_position
)";

constexpr std::string_view by_map = R"(
    return function()
      moving:map(function(x, y, z, vx, vy, vz) return x + vx * dt, y + vy * dt, z + vz * dt end)
    end, each_position
)";

constexpr std::string_view by_column = R"(
    return function() moving:accumulate("Pos", "Vel", dt) end, each_position
)";

class Scripted : public Rig
{
    enum {
        MOVE = 1,
        EACH_POSITION
    };

    std::unique_ptr<lua_State, decltype(&lua_close)> state{luaL_newstate(), lua_close};

    void check(int status)
    {
        if (status != LUA_OK)
            bench_fail(lua_tostring(state.get(), -1));
    }

    static int add_position(lua_State *L)
    {
        auto field = [&](const char *name) {
            lua_getfield(L, 1, name);
            return lua_tonumber(L, -1);
        };
        *static_cast<uint64_t *>(lua_touserdata(L, lua_upvalueindex(1))) +=
            fingerprint(field("x"), field("y"), field("z"));
        return 0;
    }

  public:
    Scripted(size_t count, std::string_view setting, std::string_view form)
    {
        lua_State *L = state.get();
        luaL_openlibs(L);
        luaL_requiref(L, "keel", keel_lua_open, false);
        lua_settop(L, 0);
        check(luaL_loadstring(L, std::string(common).append(setting).append(form).c_str()));
        lua_pushinteger(L, static_cast<lua_Integer>(count));
        check(lua_pcall(L, 1, 2, 0));
        lua_gc(L, LUA_GCCOLLECT);
    }

    void run() override
    {
        lua_pushvalue(state.get(), MOVE);
        check(lua_pcall(state.get(), 0, 0, 0));
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        lua_pushvalue(state.get(), EACH_POSITION);
        lua_pushlightuserdata(state.get(), &sum);
        lua_pushcclosure(state.get(), add_position, 1);
        check(lua_pcall(state.get(), 1, 0, 0));
        return sum;
    }
};

} // namespace

Lineup lua_movers(size_t count)
{
    Lineup lineup;
    lineup.enter<Scripted>({keel_name}, count, world, by_row);
    lineup.enter<Scripted>({keel_name, {}, "map"}, count, world, by_map);
    lineup.enter<Scripted>({keel_name, {}, "columns"}, count, world, by_column);
    lineup.enter<Scripted>({flat_name, "Lua tables"}, count, tables, std::string_view{});
    return lineup;
}
