#include "daemon/base/token.h"

#include "core/base/clock.h"
#include "core/base/hash.h"

#include <sys/random.h>

uint64_t random_token(void)
{
    uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits)
        bits = hash_mix((uint64_t)clock_micros(CLOCK_REALTIME));
    return bits >> 1 | 1;
}
