/* Taking things from a block without ever passing its end, and reporting what is wrong with them. */
#include "load/load.h"

#include <inttypes.h>

/* It leaves room in a report for the path and the advice. */
enum {
    CAUSE_CAPACITY = 640
};

bool kw_load_fail(loader *loader, keel_error_code code, const char *format, ...)
{
    if (loader->failed)
        return false;
    loader->failed = true;
    char message[CAUSE_CAPACITY];
    FORMAT_INTO(message, format);
    return keel_error_report(&loader->on_error, code, "%s", message);
}

bool kw_load_corrupt(loader *loader, const char *format, ...)
{
    char message[CAUSE_CAPACITY];
    FORMAT_INTO(message, format);
    return kw_load_fail(loader, KEEL_ERROR_FORMAT, "it is corrupt near byte %zu: %s",
                        (size_t)(loader->next - loader->start), message);
}

void kw_load_lose(loader *loader, keel_error_code code, const char *format, ...)
{
    if (loader->failed)
        return;
    char message[CAUSE_CAPACITY];
    FORMAT_INTO(message, format);
    if (loader->desc->unknown == KEEL_UNKNOWN_DROP) {
        kw_file_report(&loader->call, "dropping data to ", &(keel_error){code, message});
        return;
    }
    loader->refused = true;
    keel_error_report(&loader->on_error, code, "%s, or load with KEEL_UNKNOWN_DROP", message);
}

static bool has_room(loader *loader, uint64_t count, size_t item_size)
{
    size_t left = (size_t)(loader->end - loader->next);
    if (item_size && count > left / item_size)
        kw_load_corrupt(loader, "%" PRIu64 " items of size %zu do not fit in the %zu bytes left", count,
                        item_size, left);
    return !loader->failed;
}

const unsigned char *kw_take_items(loader *loader, uint64_t count, size_t item_size)
{
    if (!has_room(loader, count, item_size))
        return NULL;
    const unsigned char *items = loader->next;
    loader->next += (size_t)count * item_size;
    return items;
}

uint64_t kw_take_number(loader *loader, size_t size)
{
    const unsigned char *bytes = kw_take_items(loader, 1, size);
    return bytes ? number_at(bytes, size) : 0;
}

const char *kw_take_text(loader *loader)
{
    const unsigned char *end = memchr(loader->next, 0, (size_t)(loader->end - loader->next));
    if (!end)
        kw_load_corrupt(loader, "a name has no end");
    const unsigned char *text = end ? kw_take_items(loader, (uint64_t)(end - loader->next) + 1, 1) : NULL;
    return text ? (const char *)text : "";
}

uint32_t kw_take_count(loader *loader, size_t least_size)
{
    uint32_t count = (uint32_t)kw_take_number(loader, U32);
    return has_room(loader, count, least_size) ? count : 0;
}

const unsigned char *kw_take_bitmap(loader *loader, size_t bits)
{
    const unsigned char *bitmap = kw_take_items(loader, bitmap_size(bits), 1);
    if (bitmap && bits % 8 && bitmap[bits / 8] >> (bits % 8))
        kw_load_corrupt(loader, "a bit is set past the end of a list of %zu", bits);
    return loader->failed ? NULL : bitmap;
}

bool kw_take_flag(loader *loader, unsigned flag)
{
    unsigned flags = (unsigned)kw_take_number(loader, U8);
    if (flags & ~flag)
        return TOO_NEW(loader, "the unknown flags 0x%02x", flags & ~flag);
    return flags;
}

saved_type *kw_take_type(loader *loader)
{
    uint32_t number = (uint32_t)kw_take_number(loader, U32);
    if (number >= loader->types.count)
        kw_load_corrupt(loader, "it uses type %" PRIu32 " and describes only %zu", number,
                        loader->types.count);
    return loader->failed ? NULL : loader->types.items[number];
}
