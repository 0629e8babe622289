/* CRC-32. Long inputs go eight bytes at a time, through tables that are made on the stack in a few
 * microseconds, since the library keeps no state of its own. */
#include "save/format.h"

#define POLYNOMIAL 0xedb88320u

enum {
    SLICES = 8,
    BYTE_VALUES = 256,
    WORTH_TABLES = 512
};

static uint32_t divide_byte(uint32_t remainder)
{
    for (int bit = 0; bit < 8; bit++)
        remainder = (remainder >> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
    return remainder;
}

static uint32_t divide_words(uint32_t remainder, const unsigned char *bytes, size_t words)
{
    uint32_t tables[SLICES][BYTE_VALUES];
    for (uint32_t byte = 0; byte < BYTE_VALUES; byte++)
        tables[0][byte] = divide_byte(byte);
    for (int slice = 1; slice < SLICES; slice++)
        for (uint32_t byte = 0; byte < BYTE_VALUES; byte++)
            tables[slice][byte] = (tables[slice - 1][byte] >> 8) ^ tables[0][tables[slice - 1][byte] & 0xff];

    for (; words > 0; words--, bytes += SLICES) {
        uint32_t low = remainder ^ (uint32_t)number_at(bytes, U32);
        remainder = tables[7][low & 0xff] ^ tables[6][low >> 8 & 0xff] ^ tables[5][low >> 16 & 0xff] ^
                    tables[4][low >> 24] ^ tables[3][bytes[4]] ^ tables[2][bytes[5]] ^ tables[1][bytes[6]] ^
                    tables[0][bytes[7]];
    }
    return remainder;
}

uint32_t keel_checksum(uint32_t checksum, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint32_t remainder = ~checksum;
    size_t words = bytes && size >= WORTH_TABLES ? size / SLICES : 0;
    if (words)
        remainder = divide_words(remainder, bytes, words);
    for (size_t at = words * SLICES; bytes && at < size; at++)
        remainder = divide_byte(remainder ^ bytes[at]);
    return ~remainder;
}
