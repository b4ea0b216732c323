#include "io/saved/checksum.h"

#include "io/scanner.h"

static const uint32_t POLYNOMIAL = 0xedb88320U;

static uint32_t after_byte(uint32_t sum)
{
    for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? POLYNOMIAL : 0);
    return sum;
}

/* Eight bytes a step: `effect[k][v]` is what a byte of value v adds once k more have followed. */
static uint32_t after_words(uint32_t sum, const char *at, size_t words)
{
    uint32_t effect[8][256];
    for (uint32_t v = 0; v < 256; v++) effect[0][v] = after_byte(v);
    for (int k = 1; k < 8; k++)
        for (int v = 0; v < 256; v++)
            effect[k][v] = effect[k - 1][v] >> 8 ^ effect[0][effect[k - 1][v] & 0xff];
    for (size_t i = 0; i < words; i++) {
        const uint64_t word = load_bits(at + 8 * i, 8, false) ^ sum;
        sum = 0;
#pragma GCC unroll 8
        for (int k = 0; k < 8; k++) sum ^= effect[7 - k][word >> 8 * k & 0xff];
    }
    return sum;
}

uint32_t crm_checksum(const void *bytes, size_t size)
{
    enum { WORTH_A_TABLE = 512 };
    const size_t words = size < WORTH_A_TABLE ? 0 : size / 8;
    uint32_t sum = words > 0 ? after_words(UINT32_MAX, bytes, words) : UINT32_MAX;
    for (size_t i = 8 * words; i < size; i++)
        sum = after_byte(sum ^ ((const unsigned char *)bytes)[i]);
    return ~sum;
}
