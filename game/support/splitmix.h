/* SplitMix64, by Steele, Lea and Flood: it fills generators, and mixes names and numbers into keys. Recorded
 * games and the handles in saves depend on every bit of it. */
#ifndef KEEL_SUPPORT_SPLITMIX_H
#define KEEL_SUPPORT_SPLITMIX_H

#include <stdint.h>

#define SPLITMIX_INCREMENT UINT64_C(0x9e3779b97f4a7c15)

/* The output that follows that state. No two states give the same. */
static inline uint64_t splitmix(uint64_t state)
{
    uint64_t bits = state + SPLITMIX_INCREMENT;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

#endif
