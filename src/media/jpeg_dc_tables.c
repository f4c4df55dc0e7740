/* A block (ITU-T T.81, F.1.2) is a DC symbol and then AC symbols. Each is a Huffman code followed
 * by as many raw bits as its low nibble says. An AC symbol passes as many zero terms as its high
 * nibble says and one term more; the block ends at its 64th term or at an end-of-block symbol.
 *
 * To pass a block, only two sums matter: bits and terms. So one step passes every symbol whose code
 * lies within the look-up, and the state is the block's place in the MCU and the terms passed. */
#include "media/jpeg_dc_tables.h"

#include <glib.h>

enum {
    TERMS = 64,
    MOST_DC_BITS = 11,
    MOST_AC_BITS = 10,
    END_OF_BLOCK = 0x00,
    SIXTEEN_ZEROS = 0xF0,

    /* A step takes in another symbol only while it has passed this many terms or fewer. Nearer
     * than that to a block's end it could run into the next block, so symbols go singly there. */
    REACH = 7,

    /* A block's states. Each advance that is not a count of terms leads to a range of its own. */
    ENDED = TERMS + 16,
    ESCAPED = ENDED + TERMS,
    INVALID = ESCAPED + TERMS,
    BLOCK_STATES = INVALID + TERMS
};

/* A component's tables. */
enum {
    DC_THEN_AC,
    SEVERAL_AC,
    ONE_AC,
    LONG_DC,
    LONG_AC,
    TABLE_KINDS
};

G_STATIC_ASSERT(LK_DC_FIRST_STATE + LK_DC_MCU_BLOCKS * BLOCK_STATES <=
                G_N_ELEMENTS(((lk_jpeg_machine *)NULL)->states));
G_STATIC_ASSERT((1 + LK_DC_COMPONENTS * TABLE_KINDS) * LK_JPEG_TABLE <=
                G_N_ELEMENTS(((lk_jpeg_machine *)NULL)->steps));

static uint32_t table_offset(int component, int kind)
{
    return (uint32_t)(1 + component * TABLE_KINDS + kind) * LK_JPEG_TABLE;
}

/* `first` is the code followed by zeros, 16 bits in all. */
static bool add_symbol(lk_dc_code *code, int first, lk_dc_symbol symbol)
{
    int span = 1 << (LK_DC_LONGEST_CODE - symbol.length);
    if (symbol.length <= LK_JPEG_BITS) {
        for (int n = 0; n < span >> LK_DC_PREFIX_BITS; n++)
            code->short_codes[(first >> LK_DC_PREFIX_BITS) + n] = symbol;
        return true;
    }
    if (code->prefix < 0)
        code->prefix = first >> LK_JPEG_BITS;
    for (int n = 0; n < span; n++)
        code->long_codes[first % LK_JPEG_TABLE + n] = symbol;
    return code->prefix == first >> LK_JPEG_BITS;
}

/* Codes count upwards, shortest first, and none may be all ones (T.81, annex C). */
static bool expand(const lk_dc_huffman *huffman, lk_dc_code *code)
{
    *code = (lk_dc_code){.prefix = -1};
    const uint8_t *value = huffman->symbols;
    int first = 0;
    for (int length = 1; length <= LK_DC_LONGEST_CODE; length++)
        for (int n = 0; n < huffman->counts[length - 1]; n++) {
            int next = first + (1 << (LK_DC_LONGEST_CODE - length));
            if (next > UINT16_MAX ||
                !add_symbol(code, first, (lk_dc_symbol){(uint8_t)length, *value++}))
                return false;
            first = next;
        }
    return true;
}

static lk_jpeg_step step_over(lk_dc_symbol symbol, bool is_dc)
{
    int raw = is_dc ? symbol.value : symbol.value & 15;
    bool known = is_dc ? raw <= MOST_DC_BITS : raw <= MOST_AC_BITS;
    if (!is_dc && raw == 0)
        known = symbol.value == END_OF_BLOCK || symbol.value == SIXTEEN_ZEROS;
    if (!symbol.length || !known)
        return (lk_jpeg_step){0, INVALID};
    bool ends = !is_dc && symbol.value == END_OF_BLOCK;
    return (lk_jpeg_step){(uint8_t)(symbol.length + raw), ends ? ENDED : 1 + (symbol.value >> 4)};
}

/* Steps over one symbol. A long code takes two: an escape over the prefix, then the rest. */
static void fill_single(const lk_dc_code *code, bool is_dc, lk_jpeg_step *first, lk_jpeg_step *rest)
{
    for (int n = 0; n < LK_JPEG_TABLE; n++) {
        first[n] = step_over(code->short_codes[n], is_dc);
        if (!code->short_codes[n].length && n >> (LK_JPEG_BITS - LK_DC_PREFIX_BITS) == code->prefix)
            first[n] = (lk_jpeg_step){LK_DC_PREFIX_BITS, ESCAPED};
        rest[n] = step_over(code->long_codes[n], is_dc);
        if (rest[n].bits)
            rest[n].bits -= LK_DC_PREFIX_BITS;
    }
}

/* Adds to a step the AC symbols that follow it within the look-up `index`. */
static lk_jpeg_step lengthen(lk_jpeg_step step, int index, const lk_dc_code *ac,
                             const lk_jpeg_step *one_ac)
{
    while (step.advance <= REACH && step.bits < LK_JPEG_BITS) {
        int rest = (index << step.bits) % LK_JPEG_TABLE;
        lk_jpeg_step next = one_ac[rest];
        if (next.advance > ENDED || step.bits + ac->short_codes[rest].length > LK_JPEG_BITS)
            break;
        step.bits += next.bits;
        step.advance = next.advance == ENDED ? ENDED : step.advance + next.advance;
    }
    return step;
}

static bool build_steps(lk_dc_tables *tables, int n, const lk_dc_component *component)
{
    lk_dc_code *dc = &tables->components[n].dc, ac;
    if (!expand(&component->dc, dc) || !expand(&component->ac, &ac))
        return false;
    lk_jpeg_step *steps[TABLE_KINDS];
    for (int kind = 0; kind < TABLE_KINDS; kind++)
        steps[kind] = tables->machine.steps + table_offset(n, kind);
    fill_single(dc, true, steps[DC_THEN_AC], steps[LONG_DC]);
    fill_single(&ac, false, steps[ONE_AC], steps[LONG_AC]);
    for (int index = 0; index < LK_JPEG_TABLE; index++) {
        steps[DC_THEN_AC][index] = lengthen(steps[DC_THEN_AC][index], index, &ac, steps[ONE_AC]);
        steps[SEVERAL_AC][index] = lengthen(steps[ONE_AC][index], index, &ac, steps[ONE_AC]);
    }
    return true;
}

static bool has_codes(const lk_dc_component *component, const lk_dc_huffman *dc,
                      const lk_dc_huffman *ac)
{
    return memcmp(&component->dc, dc, sizeof *dc) == 0 &&
           memcmp(&component->ac, ac, sizeof *ac) == 0;
}

static bool update_steps(lk_dc_tables *tables, int n, const lk_dc_component *component)
{
    lk_dc_huffman *dc = &tables->components[n].dc_source, *ac = &tables->components[n].ac_source;
    if (!tables->components[n].built || !has_codes(component, dc, ac)) {
        *dc = component->dc;
        *ac = component->ac;
        tables->components[n].built = build_steps(tables, n, component);
    }
    return tables->components[n].built;
}

/* `owners` has, for each block of an MCU, the component whose tables it uses. */
static size_t shortest_period(const int *owners, size_t count)
{
    size_t period = 1;
    while (count % period || memcmp(owners, owners + period, (count - period) * sizeof *owners))
        period++;
    return period;
}

/* States that no valid block reaches stay zeros, which stall. */
static void link_states(lk_jpeg_machine *machine, const int *owners, size_t period)
{
    for (size_t block = 0; block < period; block++) {
        size_t next = (block + 1) % period;
        uint16_t base = (uint16_t)(LK_DC_FIRST_STATE + block * BLOCK_STATES);
        lk_jpeg_state *states = machine->states + base;
        lk_jpeg_state next_start = {table_offset(owners[next], DC_THEN_AC),
                                    (uint16_t)(LK_DC_FIRST_STATE + next * BLOCK_STATES), 1};
        for (int terms = 0; terms < TERMS; terms++) {
            int kind = terms == 0 ? DC_THEN_AC : terms + REACH < TERMS ? SEVERAL_AC : ONE_AC;
            uint16_t here = (uint16_t)(base + terms);
            states[terms] = (lk_jpeg_state){table_offset(owners[block], kind), here, terms == 0};
            states[ESCAPED + terms] =
                (lk_jpeg_state){table_offset(owners[block], terms ? LONG_AC : LONG_DC), here, 0};
            states[ENDED + terms] = next_start;
        }
        states[TERMS] = next_start;
    }
}

bool lk_dc_compile(lk_dc_tables *tables, const lk_dc_header *header)
{
    int owners[LK_DC_MCU_BLOCKS] = {0};
    size_t blocks = 0;
    for (int n = 0; n < header->component_count; n++) {
        const lk_dc_component *component = &header->components[n];
        if (!update_steps(tables, n, component))
            return false;
        /* Components with the same codes walk the same tables, to spare the cache. */
        int owner = 0;
        while (!has_codes(&header->components[owner], &component->dc, &component->ac))
            owner++;
        for (int block = 0; block < component->across * component->down; block++)
            owners[blocks++] = owner;
    }
    tables->period = shortest_period(owners, blocks);
    link_states(&tables->machine, owners, tables->period);
    return true;
}
