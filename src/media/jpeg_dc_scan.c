/* One walk through a Huffman stream leaves most of a core idle, so the stream is cut into pieces
 * that are walked together, each on the guess that an MCU starts at its first bit.
 *
 * The guess is nearly always wrong, but a wrong walk soon falls into step with the true one, and
 * two walks that once start an MCU at the same bit agree from there on. So the true walk goes on
 * alone from the end of one piece until it meets a start that the next piece noted, and adopts the
 * rest of that piece's notes. If they never meet it walks the whole piece: slower, still exact. */
#include "media/jpeg_dc_scan.h"

#include <glib.h>

enum {
    PIECES_PER_LANE = 8,      /* more keep the lanes busy to the end, fewer leave less to stitch */
    SHORTEST_PIECE = 1 << 15, /* in bits */
    /* Lanes are looked at between bursts, which are short when pieces are. */
    BITS_PER_ROUND = 128,
    FEWEST_ROUNDS = 4,
    MOST_ROUNDS = 64,
    MOST_STEPS = MOST_ROUNDS * LK_JPEG_ROUND,
    RETRY_GAP = 257 /* bits from a stall to the next guess, which bounds the cost of garbage */
};

typedef struct {
    lk_dc_span span;
    uint32_t *starts; /* of consecutive blocks, if an MCU starts at the first */
    size_t count;
} piece;

typedef struct {
    const lk_jpeg_walk_kernels *walk;
    const lk_jpeg_machine *machine;
    const uint8_t *stream;
    size_t period;
    piece *next, *end; /* those not yet taken */
} scan;

static piece *cut(const lk_dc_span *intervals, size_t count, uint32_t length, piece *out)
{
    for (size_t n = 0; n < count; n++)
        for (uint32_t at = intervals[n].start; at < intervals[n].end; at += length)
            *out++ = (piece){.span = {at, MIN(at + length, intervals[n].end)}};
    return out;
}

/* Keeps a lane at work: after a wrong guess it guesses again, and after a piece it takes the next.
 * Returns its piece, or NULL once none is left or its notes have reached `full`. */
static piece *tend(scan *job, lk_jpeg_lane *lane, piece *current, const uint32_t *full)
{
    bool has_room = lane->starts < full;
    if (current && has_room) {
        if (!lk_jpeg_stalled(job->machine, lane)) {
            if (lane->position < current->span.end)
                return current;
        } else if (lane->position + RETRY_GAP < current->span.end) {
            *lane = (lk_jpeg_lane){lane->position + RETRY_GAP, LK_DC_FIRST_STATE, current->starts};
            return current;
        }
    }
    if (current)
        current->count = (size_t)(lane->starts - current->starts);
    if (!has_room || job->next == job->end) {
        lane->state = LK_JPEG_STALLED;
        return nullptr;
    }
    job->next->starts = lane->starts;
    *lane = (lk_jpeg_lane){job->next->span.start, LK_DC_FIRST_STATE, lane->starts};
    return job->next++;
}

/* Each lane has `share` places in `notes`. */
static void guess(scan job, size_t rounds, uint32_t *notes, size_t share)
{
    lk_jpeg_lane lanes[LK_JPEG_LANES];
    piece *current[LK_JPEG_LANES] = {};
    for (size_t n = 0; n < LK_JPEG_LANES; n++)
        lanes[n] = (lk_jpeg_lane){.starts = notes + n * share};
    for (;;) {
        bool busy = false;
        for (size_t n = 0; n < LK_JPEG_LANES; n++) {
            current[n] = tend(&job, &lanes[n], current[n], notes + (n + 1) * share - MOST_STEPS);
            busy |= current[n] != nullptr;
        }
        if (!busy)
            return;
        job.walk->together(job.machine, job.stream, lanes, rounds);
    }
}

/* From the start in starts[0], finds `count` more. */
static bool walk_on(const scan *job, uint32_t *starts, size_t count)
{
    lk_jpeg_lane lane = {starts[0], LK_DC_FIRST_STATE, starts};
    return job->walk->alone(job->machine, job->stream, lane, count + 1);
}

/* Extends the true walk, which has reached *known, through a piece but not beyond `last`. */
static bool join(const scan *job, const piece *guessed, uint32_t **known, const uint32_t *last)
{
    for (size_t n = 0; n < guessed->count && *known < last;) {
        if (guessed->starts[n] < **known) {
            n += job->period;
        } else if (guessed->starts[n] > **known) {
            if (!walk_on(job, *known, job->period))
                return false;
            *known += job->period;
        } else {
            size_t adopted = MIN(guessed->count - 1 - n, (size_t)(last - *known));
            adopted -= adopted % job->period;
            memcpy(*known + 1, guessed->starts + n + 1, adopted * sizeof **known);
            *known += adopted;
            break;
        }
    }
    return true;
}

/* Writes an interval's `count` starts, and after them the end of its last block. */
static bool stitch(scan *job, lk_dc_span interval, uint32_t *starts, size_t count)
{
    uint32_t *known = starts, *last = starts + count;
    *known = interval.start;
    for (; job->next < job->end && job->next->span.start < interval.end; job->next++)
        if (!join(job, job->next, &known, last))
            return false;
    if (known < last && !walk_on(job, known, (size_t)(last - known)))
        return false;
    return *last <= interval.end && interval.end - *last < 8;
}

const uint32_t *lk_dc_find_blocks(const lk_dc_header *header, const lk_dc_tables *tables,
                                  const lk_dc_stream *stream, lk_dc_buffer *buffer)
{
    size_t blocks = lk_dc_blocks(header), intervals = header->intervals;
    uint32_t bits = stream->intervals[intervals - 1].end;
    uint32_t length = MAX(bits / (LK_JPEG_LANES * PIECES_PER_LANE) + 1, SHORTEST_PIECE);
    size_t most_pieces = intervals + bits / length;
    size_t share = (blocks + intervals) / 2 + 2 * (size_t)MOST_STEPS;
    size_t positions = blocks + 1 + LK_JPEG_LANES * share + 1;
    piece *pieces =
        lk_dc_reserve(buffer, most_pieces * sizeof(piece) + positions * sizeof(uint32_t));
    if (!pieces)
        return nullptr;
    uint32_t *starts = (uint32_t *)(pieces + most_pieces);

    scan job = {lk_jpeg_walk(), &tables->machine,
                stream->bytes,  tables->period,
                pieces,         cut(stream->intervals, intervals, length, pieces)};
    size_t rounds = CLAMP(bits / most_pieces / BITS_PER_ROUND, FEWEST_ROUNDS, MOST_ROUNDS);
    guess(job, rounds, starts + blocks + 1, share);

    size_t each = header->interval_mcus * header->mcu_blocks;
    for (size_t n = 0; n < intervals; n++)
        if (!stitch(&job, stream->intervals[n], starts + n * each, MIN(each, blocks - n * each)))
            return nullptr;
    return starts;
}
