/* Selection keeps a max-heap of the best so far. Once it is full, most values cost one comparison.
 * Sorting is by radix, on the bits of the floats. */
#include "base/select.h"

#include <glib.h>

static bool before(lk_pick a, lk_pick b)
{
    return a.value < b.value || (a.value == b.value && a.row < b.row);
}

/* Puts `pick` at `slot` or below it, where the subtrees are heaps already. */
static void sink(lk_pick *heap, size_t size, size_t slot, lk_pick pick)
{
    for (size_t child; (child = 2 * slot + 1) < size; slot = child) {
        child += child + 1 < size && before(heap[child], heap[child + 1]);
        if (!before(pick, heap[child]))
            break;
        heap[slot] = heap[child];
    }
    heap[slot] = pick;
}

size_t lk_select_least(const float *values, size_t count, size_t want, float ceiling, lk_pick *out)
{
    size_t size = 0, row = 0;
    for (; row < count && size < want; row++)
        if (values[row] <= ceiling)
            out[size++] = (lk_pick){values[row], (uint32_t)row};
    for (size_t slot = size / 2; slot-- > 0;)
        sink(out, size, slot, out[slot]);

    for (; row < count && size > 0; row++)
        if (values[row] < out[0].value)
            sink(out, size, 0, (lk_pick){values[row], (uint32_t)row});

    for (size_t left = size; left-- > 1;) {
        lk_pick last = out[left];
        out[left] = out[0];
        sink(out, left, 0, last);
    }
    return size;
}

/* Bits that order as the value does. Adding zero turns -0 into +0. */
static uint32_t sort_key(float value)
{
    uint32_t bits;
    memcpy(&bits, &(float){value + 0.0F}, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static void insertion_sort(lk_pick *picks, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        lk_pick pick = picks[i];
        size_t slot = i;
        for (; slot > 0 && picks[slot - 1].value > pick.value; slot--)
            picks[slot] = picks[slot - 1];
        picks[slot] = pick;
    }
}

void lk_sort_picks(lk_pick *picks, size_t count)
{
    if (count <= 64) {
        insertion_sort(picks, count);
        return;
    }
    uint32_t starts[4][257] = {};
    for (size_t i = 0; i < count; i++)
        for (int digit = 0; digit < 4; digit++)
            starts[digit][(sort_key(picks[i].value) >> 8 * digit & 255) + 1]++;

    g_autofree lk_pick *spare = g_new(lk_pick, count);
    for (int digit = 0; digit < 4; digit++) {
        const lk_pick *from = digit % 2 ? spare : picks;
        lk_pick *to = digit % 2 ? picks : spare;
        for (int bucket = 1; bucket < 256; bucket++)
            starts[digit][bucket] += starts[digit][bucket - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[digit][sort_key(from[i].value) >> 8 * digit & 255]++] = from[i];
    }
}
