/* The Tuning, from JSON. tuning.json becomes C at build time, so only a second file needs the JSON add-on. */
#ifndef DATA_LOAD_TUNING_H
#define DATA_LOAD_TUNING_H

#include "simulation/tuning.h"

/* Gives the tuning that was built into the program from tuning.json, with the file at `path` laid over it.
 * That file need only have the values that differ, and may be NULL, as may `on_error` for stderr. On failure
 * it reports the file and the cause, and leaves `tuning` as it was. */
bool load_tuning(Tuning *tuning, const char *path, const keel_error_handler *on_error);

#endif
