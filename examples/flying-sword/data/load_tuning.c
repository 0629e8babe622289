/* The add-on reads any reflected struct, so the file's format is tuning.h and there is no parser here. */
#include "data/load_tuning.h"

#include "tuning.json.h"

#include <keel/addons/json.h>

/* Lays a file, or the text that stands for it, over `tuning`. */
static bool lay_over(Tuning *tuning, const char *path, const char *text, const keel_error_handler *on_error)
{
    keel_json_value_desc desc = {.text = text, .base = tuning};
    if (on_error)
        desc.on_error = *on_error;
    Tuning *loaded = keel_json_load_value(KEEL_TYPE(Tuning), path, &desc);
    if (!loaded)
        return false;
    *tuning = *loaded;
    keel_json_destroy_value(loaded);
    return check_tuning(tuning, path, on_error);
}

bool load_tuning(Tuning *tuning, const char *path, const keel_error_handler *on_error)
{
    Tuning loaded = {0};
    if (!lay_over(&loaded, "tuning.json", (const char *)tuning_json, on_error) ||
        (path && !lay_over(&loaded, path, NULL, on_error)))
        return false;
    *tuning = loaded;
    return true;
}
