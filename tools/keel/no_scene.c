/* Stands in for scene.c in a build without the JSON add-on. */
#include "command.h"

static status refuse(const input *file)
{
    return complain("cannot read %s: it looks like a scene, and this keel was built without the JSON add-on; "
                    "install json-c, and build it again with -Djson=enabled",
                    file->path);
}

static status refuse_both(const input *first, const input *second)
{
    (void)second;
    return refuse(first);
}

const file_kind scene_kind = {"scene", NULL, 0, refuse, refuse, refuse_both};
