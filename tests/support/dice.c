#include "support/dice.h"

/* SplitMix64 */
uint64_t dice_bits(dice *d)
{
    uint64_t bits = d->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

int32_t dice_between(dice *d, int32_t least, int32_t most)
{
    uint64_t choices = (uint64_t)((int64_t)most - least + 1);
    return (int32_t)(least + (int64_t)(dice_bits(d) % choices));
}

bool dice_chance(dice *d, int percent)
{
    return dice_between(d, 0, 99) < percent;
}
