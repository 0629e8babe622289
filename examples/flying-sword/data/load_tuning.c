/* The add-on reads any reflected struct, so the file's format is tuning.h and there is no parser here. */
#include "data/load_tuning.h"

#ifdef SWORD_HAS_JSON
#include <keel/addons/json.h>
#endif

static const Tuning BUILT_IN =
#include "tuning.json.h"
    ;

static bool lay_over(Tuning *tuning, const char *path, const keel_error_handler *on_error)
{
#ifdef SWORD_HAS_JSON
    keel_json_value_desc desc = {.base = tuning};
    if (on_error)
        desc.on_error = *on_error;
    Tuning *loaded = keel_json_load_value(KEEL_TYPE(TuningFile), path, &desc);
    if (!loaded)
        return false;
    *tuning = *loaded;
    keel_json_destroy_value(loaded);
    return check_tuning(tuning, path, on_error);
#else
    (void)tuning;
    return keel_error_report(on_error, KEEL_ERROR_FILE,
                             "cannot read %s: the game was built without the JSON add-on", path);
#endif
}

bool load_tuning(Tuning *tuning, const char *path, const keel_error_handler *on_error)
{
    Tuning loaded = BUILT_IN;
    if (!check_tuning(&loaded, "tuning.json", on_error) || (path && !lay_over(&loaded, path, on_error)))
        return false;
    *tuning = loaded;
    return true;
}
