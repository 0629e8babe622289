/* keel.EventWriter: sending one type of event, from inside a system. */
#include "classes.h"

#include <keel/modules/event.h>

static int send(lua_State *L)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_event_writer_class, 2);
    const void *event = kl_read_value(&errand, 2, self->type, READ_AS_GIVEN);
    ATTEMPT(&errand, keel_event_writer_send(self->target, self->type, event));
    return 0;
}

static const luaL_Reg event_writer_methods[] = {
    {"send", send},
    {0},
};

const object_class kl_event_writer_class = {"keel.EventWriter", event_writer_methods};
