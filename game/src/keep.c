/* What the game keeps for its whole life: blocks of memory, text and values. */
#include "game.h"

void *kg_allocate(keel_game *game, size_t size, size_t alignment)
{
    if (!RESERVE(game, &game->blocks))
        return NULL;
    void *memory = allocate(&game->allocator, size, alignment);
    if (memory)
        array_append(&game->blocks, ((block){memory, size, alignment}));
    else
        kg_out_of_memory(game);
    return memory;
}

void *keel_builder_allocate(keel_builder *builder, size_t size)
{
    keel_game *game = kg_building(builder, "allocate");
    return game ? kg_allocate(game, size ? size : 1, CACHE_LINE) : NULL;
}

__attribute__((format(KEEL_M_PRINTF, 2, 0))) static char *keep_formatted(keel_game *game, const char *format,
                                                                         va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);

    char *text = kg_allocate(game, size, 1);
    if (text)
        vsnprintf(text, size, format, arguments);
    return text;
}

char *kg_text(keel_game *game, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = keep_formatted(game, format, arguments);
    va_end(arguments);
    return text;
}

const char *keel_builder_text(keel_builder *builder, const char *format, ...)
{
    keel_game *game = kg_building(builder, "keep a text");
    va_list arguments;
    va_start(arguments, format);
    const char *text = game ? keep_formatted(game, format, arguments) : NULL;
    va_end(arguments);
    return text;
}

bool kg_keep_text(keel_game *game, const char **text)
{
    if (!*text)
        return true;
    *text = kg_text(game, "%s", *text);
    return *text;
}

void *kg_keep_value(keel_game *game, const keel_type *type, const void *value)
{
    void *kept = kg_allocate(game, type->size, type->alignment);
    if (kept && !keel_value_store(type, kept, value, &game->heap)) {
        keel_value_report_uncopied(type, value, &game->router);
        return NULL;
    }
    return kept;
}

void kg_kept_release(keel_game *game)
{
    ARRAY_EACH(block, game->blocks)
        keel_allocator_release(&game->allocator, block->memory, block->size, block->alignment);
    array_release(&game->allocator, &game->blocks);
}
