/* Getting a text into memory as UTF-8, however it was saved. */
#include "document.h"

#include "file.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Of UTF-16 or UTF-32; a size of 1 is UTF-8. */
typedef struct encoding {
    size_t unit_size;
    bool big_endian;
} encoding;

/* Without a byte-order mark, the zeros beside the first character tell, since that is always ASCII. */
static encoding encoding_of(const unsigned char *bytes, size_t size)
{
    if (size >= 4 && !bytes[0] && !bytes[1] && bytes[3])
        return (encoding){4, true};
    if (size >= 4 && bytes[0] && !bytes[2] && !bytes[3])
        return (encoding){4, false};
    if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1])))
        return (encoding){2, true};
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1])))
        return (encoding){2, false};
    return (encoding){1, false};
}

static uint32_t unit_at(const unsigned char *bytes, encoding encoding)
{
    uint32_t unit = 0;
    for (size_t index = 0; index < encoding.unit_size; index++)
        unit = unit << 8 | bytes[encoding.big_endian ? index : encoding.unit_size - 1 - index];
    return unit;
}

static void append_character(buffer *text, uint32_t code)
{
    static const unsigned char leads[] = {[1] = 0, [2] = 0xc0, [3] = 0xe0, [4] = 0xf0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    unsigned char *bytes = buffer_append(text, length, 1);
    for (size_t index = length - 1; index > 0; index--, code >>= 6)
        bytes[index] = (unsigned char)(0x80 | (code & 0x3f));
    bytes[0] = (unsigned char)(leads[length] | code);
}

/* Returns whether it reached the end. */
static bool transcode(buffer *text, const unsigned char *bytes, size_t size, encoding encoding)
{
    size_t at = 0;
    for (; size - at >= encoding.unit_size; at += encoding.unit_size) {
        uint32_t code = unit_at(bytes + at, encoding);
        uint32_t next = encoding.unit_size == 2 && size - at >= 4 ? unit_at(bytes + at + 2, encoding) : 0;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        } else if (code > 0x10ffff || code >> 11 == 0xd800 >> 11) {
            return false;
        }
        append_character(text, code);
    }
    return at == size;
}

static bool decode(document *doc, const unsigned char *bytes, size_t size)
{
    if (size > KEEL_JSON_MAX_SIZE)
        return REFUSE_WHOLE(doc, LIMIT, "it is larger than the limit, %u MiB", KEEL_JSON_MAX_SIZE >> 20);
    encoding encoding = encoding_of(bytes, size);
    if (!buffer_reserve(&doc->allocator, &doc->source, size + (encoding.unit_size > 1 ? size / 2 : 0) + 1, 1))
        return OUT_OF_MEMORY(doc);

    bool whole = encoding.unit_size == 1 || transcode(&doc->source, bytes, size, encoding);
    if (encoding.unit_size == 1 && size)
        memcpy(buffer_append(&doc->source, size, 1), bytes, size);
    doc->source.bytes[doc->source.size] = 0;

    doc->text = (const char *)doc->source.bytes;
    doc->size = doc->source.size;
    while (strncmp(doc->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        doc->text += strlen(BYTE_ORDER_MARK);
        doc->size -= strlen(BYTE_ORDER_MARK);
    }
    return whole ||
           REFUSE_AT(doc, doc->size, NULL, FORMAT, "it begins as UTF-%zu, but is cut short or damaged here",
                     8 * encoding.unit_size);
}

static void report_unread(const keel_error *error, void *doc)
{
    kj_report(doc, NOWHERE, NULL, error->code, "%s", error->message);
}

bool kj_document_open(document *doc, const char *text, size_t size)
{
    doc->nodes.allocator = doc->values.allocator = doc->allocator;
    if (text)
        return decode(doc, (const unsigned char *)text, size ? size : strlen(text)) && kj_scan(doc);
    if (!doc->path || !doc->path[0])
        return keel_error_report(&doc->on_error, KEEL_ERROR_ARGUMENT,
                                 "cannot load JSON: there is neither a path nor a text");

    buffer file = {0};
    bool ok = kj_file_read(doc->path, &doc->allocator, &file, &(keel_error_handler){report_unread, doc}) &&
              decode(doc, file.bytes, file.size);
    buffer_release(&doc->allocator, &file);
    return ok && kj_scan(doc);
}

void kj_document_close(document *doc)
{
    kj_arena_release(&doc->values);
    kj_arena_release(&doc->nodes);
    buffer_release(&doc->allocator, &doc->source);
}

const node *kj_member(const node *object, const char *key)
{
    if (object && object->kind == NODE_OBJECT)
        MEMBERS(member, object)
            if (same_text(member->key, key))
                return member;
    return NULL;
}

void *kj_take(document *doc, const node *cause, size_t count, size_t size, size_t alignment)
{
    if ((uint64_t)count * size + doc->values.taken > KEEL_JSON_MAX_MEMORY) {
        (void)REFUSE(doc, cause, LIMIT, "the values come to more than the limit, %u MiB",
                     KEEL_JSON_MAX_MEMORY >> 20);
        return NULL;
    }
    void *memory = kj_arena_take(&doc->values, count * size, alignment);
    if (!memory)
        (void)OUT_OF_MEMORY(doc);
    return memory;
}

bool kj_enrol(document *doc, roster *roster, const char *name, uint64_t number, const void *item)
{
    return kj_roster_add(&doc->allocator, roster, name, number, item) || OUT_OF_MEMORY(doc);
}
