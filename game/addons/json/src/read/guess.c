/* What may have been meant by a name that matches nothing. */
#include "document.h"

enum {
    LONGEST_COMPARED = 64
};

static int folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t compared_length(const char *text)
{
    size_t length = 0;
    while (length < LONGEST_COMPARED && text[length])
        length++;
    return length;
}

/* How many bytes must be added, dropped, changed or swapped with a neighbour, whatever their case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = compared_length(a);
    size_t b_length = compared_length(b);
    uint8_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            size_t cost = i + j;
            if (i && j)
                cost = least(least(above[j], row[j - 1]) + 1,
                             above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = least(cost, rows[(i + 1) % 3][j - 2] + 1);
            row[j] = (uint8_t)cost;
        }
    }
    return rows[a_length % 3][b_length];
}

void kj_consider(guess *guess, const char *candidate)
{
    size_t distance = edit_distance(guess->wanted, candidate);
    if (!guess->best || distance < guess->distance) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

void kj_consider_all(guess *guess, const roster *roster)
{
    ARRAY_EACH(entry, *roster)
        kj_consider(guess, entry->name);
}

bool kj_is_near(const guess *guess)
{
    return guess->best && guess->distance <= 1 + compared_length(guess->wanted) / 3;
}

const char *kj_suggestion(guess *guess)
{
    if (!guess->best)
        return "";
    if (kj_is_near(guess))
        snprintf(guess->text, sizeof guess->text, "; did you mean " QUOTED "?", guess->best);
    else
        snprintf(guess->text, sizeof guess->text, "; the nearest is " QUOTED, guess->best);
    return guess->text;
}

bool kj_only_keys(const document *doc, const node *object, const char *const *keys)
{
    MEMBERS(member, object) {
        const char *const *key = keys;
        while (*key && !same_text(*key, member->key))
            key++;
        if (*key)
            continue;
        guess guess = {.wanted = member->key};
        for (key = keys; *key; key++)
            kj_consider(&guess, *key);
        return REFUSE_KEY(doc, member, NOT_FOUND, "the key " QUOTED " means nothing here%s", member->key,
                          kj_suggestion(&guess));
    }
    return true;
}
