/* keel.Modes: requesting a mode, and naming the present one. */
#include "classes.h"

void kl_push_mode(lua_State *L, const realm *realm, const keel_type *type, const keel_mode *mode)
{
    if (mode->current == KEEL_NO_MODE)
        lua_pushnil(L);
    else
        kl_push_shape(L, realm, (shape){type, 1}, &mode->current);
}

static int request(lua_State *L)
{
    errand errand;
    keel_modes *modes = kl_enter(&errand, L, &kl_modes_class, 4)->target;
    const keel_type *type = kl_check_type(L, errand.realm, 2);
    if (type->kind != KEEL_KIND_ENUM)
        kl_fail(L, "%s is not an enum of modes", type->name);
    int32_t mode = 0;
    kl_read_shape(&errand, 3, (shape){type, 1}, &mode, &(path){.name = "the mode"});
    bool restart = !lua_isnil(L, 4) && kl_check_boolean(L, 4);
    ATTEMPT(&errand, keel_modes_request(modes, type, mode, restart));
    return 0;
}

static const luaL_Reg modes_methods[] = {
    {"request", request},
    {0},
};

const object_class kl_modes_class = {"keel.Modes", modes_methods};
