/* The assets that a text names. Reading only works out their handles and lists them; a game then takes them
 * in two steps, so that a load which fails in between leaves its pins as they were. */
#include "document.h"

static const char *read_name(document *doc, const node *from, const char *key)
{
    const node *member = kj_member(from, key);
    const char *text = member ? kj_read_text(doc, member) : "";
    if (text && !text[0]) {
        (void)REFUSE(doc, member ? member : from, TYPE, "an asset needs a \"%s\" that is not empty", key);
        return NULL;
    }
    char *kept = text ? TAKE(doc, from, strlen(text) + 1, char) : NULL;
    return kept ? memcpy(kept, text, strlen(text) + 1) : NULL;
}

bool kj_read_asset(document *doc, const node *from, void *to)
{
    if (from->kind == NODE_NULL)
        return memset(to, 0, sizeof(keel_asset));
    if (from->kind == NODE_NUMBER)
        return kj_read_integer(doc, from, KEEL_KIND_UINT64, to);
    if (!EXPECT(doc, from, NODE_OBJECT,
                "null or an asset such as {\"type\": \"Texture\", \"key\": \"ship.png\"}") ||
        !kj_only_keys(doc, from, (const char *const[]){"type", "key", NULL}))
        return false;
    const char *type = read_name(doc, from, "type");
    const char *key = type ? read_name(doc, from, "key") : NULL;
    named_asset *fresh = key ? TAKE(doc, from, 1, named_asset) : NULL;
    if (!fresh)
        return false;

    *fresh = (named_asset){type, key, keel_asset_handle(&(keel_type){.name = type}, key), NULL};
    *(doc->assets ? &doc->last_asset->next : &doc->assets) = fresh;
    doc->last_asset = fresh;
    doc->first_asset_source = doc->first_asset_source ? doc->first_asset_source : from;
    return memcpy(to, &fresh->handle, sizeof(keel_asset));
}

static void release_until(keel_assets *assets, const named_asset *list, const named_asset *end)
{
    for (; list != end; list = list->next)
        keel_asset_release(assets, list->handle);
}

bool kj_acquire_assets(keel_assets *assets, const named_asset *list)
{
    for (const named_asset *named = list; named; named = named->next) {
        /* To acquire an asset, only the name of its type counts. */
        const keel_type type = renamed(KEEL_TYPE(keel_byte), named->type);
        if (!keel_asset_acquire(assets, &type, named->key)) {
            release_until(assets, list, named);
            return false;
        }
    }
    return true;
}

void kj_release_assets(keel_assets *assets, const named_asset *list)
{
    release_until(assets, list, NULL);
}

void kj_pin_assets(keel_assets *assets, const named_asset *list, uint32_t groups)
{
    for (const named_asset *named = list; named; named = named->next)
        keel_asset_pin(assets, named->handle, groups);
    kj_release_assets(assets, list);
}
