/* Errors that say where in a value the mistake is. */
#include "value.h"

#include <stdarg.h>

enum {
    TEXT_CAPACITY = 512
};

static size_t write_path(char text[TEXT_CAPACITY], const path *where)
{
    size_t used = where->parent ? write_path(text, where->parent) : 0;
    size_t room = TEXT_CAPACITY - used;
    int length = where->name ? snprintf(text + used, room, "%s%s", where->parent ? "." : "", where->name)
                             : snprintf(text + used, room, "[%lld]", (long long)where->index);
    return used + ((size_t)length < room ? (size_t)length : room - 1);
}

void kl_fail_at(lua_State *L, const path *where, const char *format, ...)
{
    char place[TEXT_CAPACITY];
    char problem[TEXT_CAPACITY];
    write_path(place, where);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    kl_fail(L, "%s %s", place, problem);
}

void kl_refuse_key(lua_State *L, const path *where, const keel_type *type, int index)
{
    char names[TEXT_CAPACITY] = "none";
    for (size_t field = 0, used = 0; field < type->field_count && used < sizeof names; field++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", field ? ", " : "",
                                 type->fields[field].name);
    const char *key = lua_isstring(L, index) ? lua_tostring(L, index) : luaL_typename(L, index);
    kl_fail_at(L, where, "has no field \"%s\"; it has %s", key, names);
}
