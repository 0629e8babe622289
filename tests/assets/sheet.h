/* A type of asset whose keys tell its loader what to do:
 *
 *   "late..."   answers later        "bad..."   fails        "a>b>c"   requires "b>c"
 *
 * It notes "+key" and "-key" in the trace, and a sheet's number is the length of its key. */
#ifndef TESTS_ASSETS_SHEET_H
#define TESTS_ASSETS_SHEET_H

#include "../modules/fixture.h"

#include <keel/modules/asset.h>

KEEL_STRUCT(Sheet, (int32_t, number), aligned(256));

typedef struct Texture Texture;
KEEL_ASSET(Texture);

/* Two keys of Sheet with one handle. */
#define TWIN "collides-with-it"
#define OTHER_TWIN "00088677QyehllbP"

/* The host's, once the game is open. */
extern keel_assets *simulation;
extern keel_assets *view;

Sheet *new_sheet(int32_t number);
keel_asset_status load_sheet(keel_asset_request *request);
void unload_sheet(const keel_asset_request *request);

/* A fresh builder with the module and the loader. */
void build_sheets(uint32_t threads);
/* Starts the game. */
void open_sheets(void);
void start_sheets(void);
void end_frame(void);
/* -1 without data. */
int32_t number_of(const keel_assets *assets, keel_asset sheet);
/* Destroys a game that still holds assets, and expects to be told only that. */
void abandon(void);

#endif
