/* A max-heap of the best so far. Once it is full, most values cost one comparison. */
#include "base/select.h"

#include <stdbool.h>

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
