/* A block (ITU-T T.81, F.1.2) is a DC symbol and then AC symbols. Each is a Huffman code followed
 * by as many raw bits as its low nibble says. An AC symbol passes as many zero terms as its high
 * nibble says and one term more; the block ends at its 64th term or at an end-of-block symbol.
 *
 * To pass a block, only two sums matter: bits and terms. So one step passes every symbol whose code
 * lies within the look-up, and the state is the block's place in the MCU and the terms passed. */
#include "media/jpeg_dc_tables.h"

#include <glib.h>
#include <string.h>

enum {
    TERMS = 64,
    MOST_DC_BITS = 11,
    MOST_AC_BITS = 10,
    DC_SYMBOLS = 16,
    END_OF_BLOCK = 0x00,
    SIXTEEN_ZEROS = 0xF0,

    /* Codes too long for one look-up must all start with the same prefix of this many bits. Being
     * last in order and 256 at most, in practice they all start with that many ones. */
    PREFIX_BITS = LK_DC_LONGEST_CODE - LK_JPEG_BITS,

    /* A step takes in another symbol only while it has passed this many terms or fewer. Nearer
     * than that to a block's end it could run into the next block, so symbols go singly there. */
    REACH = 10,

    /* A block's states. Each advance that is not a count of terms leads to a range of its own. */
    ENDED = TERMS + 16,
    ESCAPED = ENDED + TERMS,
    INVALID = ESCAPED + TERMS,
    BLOCK_STATES = INVALID + TERMS
};

static_assert(LK_DC_FIRST_STATE + LK_DC_MCU_BLOCKS * BLOCK_STATES <= LK_JPEG_STATES);
static_assert(2 * sizeof(lk_jpeg_range[DC_SYMBOLS]) <= offsetof(lk_jpeg_differences, guide));

typedef struct {
    int length, value;
    uint32_t first; /* the code followed by zeros, 16 bits in all */
} symbol;

typedef struct {
    symbol symbols[256];
    int count;
} code;

typedef struct {
    int bits, advance;
} step;

/* Codes count upwards, shortest first, and none may be all ones (T.81, annex C). */
static bool assign_codes(const lk_dc_huffman *huffman, code *out)
{
    uint32_t first = 0;
    out->count = 0;
    for (int length = 1; length <= LK_DC_LONGEST_CODE; length++)
        for (int n = 0; n < huffman->counts[length - 1]; n++, out->count++) {
            out->symbols[out->count] = (symbol){length, huffman->symbols[out->count], first};
            first += 1U << (LK_DC_LONGEST_CODE - length);
        }
    return first <= UINT16_MAX;
}

/* A DC symbol's raw bits are the difference if they start with 1, and otherwise the ones'
 * complement of its negation (T.81, F.1.2.1), so each symbol has two ranges. */
static bool build_differences(const code *dc, lk_jpeg_differences *out)
{
    if (dc->count > DC_SYMBOLS)
        return false;
    lk_jpeg_range *range = out->ranges;
    for (const symbol *at = dc->symbols; at < dc->symbols + dc->count; at++) {
        if (at->value >= DC_SYMBOLS)
            return false;
        uint64_t first = (uint64_t)at->first << (64 - LK_DC_LONGEST_CODE);
        uint64_t half = UINT64_C(1) << (63 - at->length);
        uint32_t shift = (uint32_t)(64 - at->length - at->value),
                 bias = -(uint32_t)(first >> shift);
        *range++ = (lk_jpeg_range){first + half - 1, shift, bias + 1 - (1U << at->value)};
        *range++ = (lk_jpeg_range){first + 2 * half - 1, shift, bias};
    }
    size_t guided = 0;
    for (int n = 0; n < 2 * dc->count; n++)
        while (guided <= out->ranges[n].last >> (64 - LK_JPEG_GUIDE_BITS))
            out->guide[guided++] = (uint8_t)n;
    return true;
}

static step step_over(symbol passed, bool is_dc)
{
    int raw = is_dc ? passed.value : passed.value & 15;
    if (!is_dc && passed.value == END_OF_BLOCK)
        return (step){passed.length, ENDED};
    bool known = is_dc ? raw <= MOST_DC_BITS
                       : passed.value == SIXTEEN_ZEROS || (raw > 0 && raw <= MOST_AC_BITS);
    return known ? (step){passed.length + raw, 1 + (passed.value >> 4)} : (step){0, INVALID};
}

/* Sets the entries whose first `length` bits are those of `index`. */
static void fill(lk_jpeg_table *table, uint32_t index, int length, step entry)
{
    size_t count = (size_t)LK_JPEG_TABLE >> length;
    memset(table->bits + index, entry.bits, count);
    memset(table->advance + index, entry.advance, count);
}

/* Steps over one symbol. A long code takes two: an escape over the prefix, then the rest. */
static bool fill_single(const code *from, bool is_dc, lk_jpeg_table *first, lk_jpeg_table *rest)
{
    fill(first, 0, 0, (step){0, INVALID});
    fill(rest, 0, 0, (step){0, INVALID});
    for (const symbol *at = from->symbols; at < from->symbols + from->count; at++) {
        step whole = step_over(*at, is_dc);
        if (at->length <= LK_JPEG_BITS) {
            fill(first, at->first >> PREFIX_BITS, at->length, whole);
            continue;
        }
        if (at->first / LK_JPEG_TABLE != from->symbols[from->count - 1].first / LK_JPEG_TABLE)
            return false;
        whole.bits = MAX(whole.bits - PREFIX_BITS, 0);
        fill(first, at->first >> PREFIX_BITS, LK_JPEG_BITS, (step){PREFIX_BITS, ESCAPED});
        fill(rest, at->first % LK_JPEG_TABLE, at->length - PREFIX_BITS, whole);
    }
    return true;
}

/* Adds to each step of `single` the AC symbols whose codes follow it within the look-up. */
static void lengthen(const lk_jpeg_table *single, const lk_jpeg_table *ac,
                     const uint8_t *code_lengths, lk_jpeg_table *out)
{
    for (int index = 0; index < LK_JPEG_TABLE; index++) {
        step sum = {single->bits[index], single->advance[index]};
        while (sum.advance <= REACH) {
            int rest = (int)(((uint64_t)index << sum.bits) % LK_JPEG_TABLE);
            if (ac->advance[rest] > ENDED || sum.bits + code_lengths[rest] > LK_JPEG_BITS)
                break;
            sum.bits += ac->bits[rest];
            sum.advance = MIN(sum.advance + ac->advance[rest], ENDED);
        }
        fill(out, (uint32_t)index, LK_JPEG_BITS, sum);
    }
}

static bool build(lk_dc_codes *codes)
{
    code dc, ac;
    if (!assign_codes(&codes->dc, &dc) || !assign_codes(&codes->ac, &ac) ||
        !build_differences(&dc, &codes->differences) ||
        !fill_single(&dc, true, &codes->dc_then_ac, &codes->long_dc) ||
        !fill_single(&ac, false, &codes->one_ac, &codes->long_ac))
        return false;
    uint8_t code_lengths[LK_JPEG_TABLE] = {};
    for (const symbol *at = ac.symbols; at < ac.symbols + ac.count; at++)
        memset(code_lengths + (at->first >> PREFIX_BITS), at->length, LK_JPEG_TABLE >> at->length);
    lengthen(&codes->dc_then_ac, &codes->one_ac, code_lengths, &codes->dc_then_ac);
    lengthen(&codes->one_ac, &codes->one_ac, code_lengths, &codes->several_ac);
    return true;
}

static bool are_for(const lk_dc_codes *codes, const lk_dc_component *component)
{
    return codes->built && memcmp(&codes->dc, &component->dc, sizeof codes->dc) == 0 &&
           memcmp(&codes->ac, &component->ac, sizeof codes->ac) == 0;
}

/* Components with the same codes share tables, to spare the cache. NULL if the codes are bad. */
static const lk_dc_codes *codes_for(lk_dc_tables *tables, int n, const lk_dc_component *component)
{
    for (int earlier = 0; earlier < n; earlier++)
        if (are_for(tables->components[earlier], component))
            return tables->components[earlier];
    lk_dc_codes *codes = &tables->kept[n];
    if (!are_for(codes, component)) {
        codes->dc = component->dc;
        codes->ac = component->ac;
        codes->built = build(codes);
    }
    return codes->built ? codes : nullptr;
}

static size_t shortest_period(const lk_dc_codes *const *blocks, size_t count)
{
    size_t period = 1;
    while (count % period ||
           memcmp(blocks, blocks + period, (count - period) * sizeof(void *)) != 0)
        period++;
    return period;
}

static void set_state(lk_jpeg_machine *machine, size_t state, const lk_jpeg_table *table,
                      size_t base, bool starts_block)
{
    machine->tables[state] = table;
    machine->bases[state] = (uint32_t)base;
    machine->starts_block[state] = starts_block;
}

/* The states within a block, from `first`, and those by which the block from `previous` ends. */
static void link_block(lk_jpeg_machine *machine, const lk_dc_codes *codes, size_t first,
                       size_t previous)
{
    set_state(machine, first, &codes->dc_then_ac, first, true);
    set_state(machine, first + ESCAPED, &codes->long_dc, first, false);
    for (size_t terms = 1; terms < TERMS; terms++) {
        const lk_jpeg_table *table = terms + REACH < TERMS ? &codes->several_ac : &codes->one_ac;
        set_state(machine, first + terms, table, first + terms, false);
        set_state(machine, first + terms + ESCAPED, &codes->long_ac, first + terms, false);
    }
    set_state(machine, previous + TERMS, &codes->dc_then_ac, first, true);
    for (size_t terms = 0; terms < TERMS; terms++)
        set_state(machine, previous + terms + ENDED, &codes->dc_then_ac, first, true);
}

/* States that no valid block reaches are left stalled. */
static void link_states(lk_jpeg_machine *machine, const lk_dc_codes *const *blocks, size_t period)
{
    static const lk_jpeg_table standstill;
    for (size_t state = 0; state < LK_DC_FIRST_STATE + period * BLOCK_STATES; state++)
        set_state(machine, state, &standstill, LK_JPEG_STALLED, false);
    for (size_t n = 0, previous = period - 1; n < period; previous = n++)
        link_block(machine, blocks[n], LK_DC_FIRST_STATE + n * BLOCK_STATES,
                   LK_DC_FIRST_STATE + previous * BLOCK_STATES);
}

bool lk_dc_compile(lk_dc_tables *tables, const lk_dc_header *header)
{
    const lk_dc_codes *blocks[LK_DC_MCU_BLOCKS] = {};
    size_t count = 0;
    for (int n = 0; n < header->component_count; n++) {
        const lk_dc_component *component = &header->components[n];
        tables->components[n] = codes_for(tables, n, component);
        if (!tables->components[n])
            return false;
        for (int block = 0; block < component->across * component->down; block++)
            blocks[count++] = tables->components[n];
    }
    tables->period = shortest_period(blocks, count);
    link_states(&tables->machine, blocks, tables->period);
    return true;
}
