/* The transportation problem: find flows f ≥ 0 that minimise Σ c_ij f_ij, where source i sends
 * s_i in all and sink j takes d_j.
 *
 * `solve` is the method of successive shortest paths. Each sink has a rebate v_j, and a source only
 * ever sends where c_ij - v_j is least for it, so what has been sent is always sent optimally. To
 * send more, Dijkstra's search finds the cheapest way to a sink with room, perhaps through full
 * sinks whose sources turn elsewhere; those full sinks then lose as much rebate as the detour cost.
 *
 * `bound` lets every sink choose as if it were the only one: it takes all it can from its cheapest
 * source, and pays the second cheapest rate for the rest.
 *
 * A row of costs is one vector, and a set of piles is a mask. Rebates stay within ±255. */
#include "kernel/transport.h"

#include "base/inline.h"

/* Left rolled, so that the compiler makes one vector of it. */
#define EACH_LANE(j) _Pragma("GCC unroll 1") for (int16_t j = 0; j < (int16_t)LK_PILES; j++)

enum {
    DEAREST = 255,
    FAR = 2047, /* beyond any path */
};

typedef struct {
    const lk_costs *costs;
    int16_t rebate[LK_PILES];
    int room[LK_PILES];
    unsigned senders[LK_PILES]; /* of each sink */
    int flow[LK_PILES][LK_PILES];
    int total; /* its cost */
} plan;

typedef struct {
    int16_t length[LK_PILES]; /* of the best path to each sink */
    int16_t source[LK_PILES]; /* from which that path enters it */
    int16_t closed[LK_PILES]; /* all ones once the length is final */
    int entry[LK_PILES];      /* the sink through which each source was reached */
} paths;

LK_INLINE int least(int a, int b)
{
    return a < b ? a : b;
}

LK_INLINE int16_t least16(int16_t a, int16_t b)
{
    return a < b ? a : b;
}

static void costs(const lk_piles *restrict from, const lk_piles *restrict to, uint8_t cap,
                  lk_costs *restrict out)
{
    int16_t wide[LK_PILE_VALUES][LK_PILES];
    for (int v = 0; v < LK_PILE_VALUES; v++)
        for (int j = 0; j < LK_PILES; j++)
            wide[v][j] = to->value[v][j];
    for (int i = 0; i < LK_PILES && from->weight[i]; i++)
        EACH_LANE (j) {
            int16_t sum = 0;
            for (int v = 0; v < LK_PILE_VALUES; v++) {
                int16_t gap = wide[v][j] - from->value[v][i];
                sum += gap < 0 ? -gap : gap;
            }
            out->cost[i][j] = least16(sum, cap);
        }
}

/* Offers each sink the path through `source`. */
LK_INLINE void relax(const plan *p, paths *way, int16_t source, int16_t offset)
{
    EACH_LANE (j) {
        int16_t length = offset + p->costs->cost[source][j] - p->rebate[j];
        way->source[j] = length < way->length[j] ? source : way->source[j];
        way->length[j] = least16(length, way->length[j]);
    }
}

/* Gives length * LK_PILES + sink, so that one minimum finds both. */
LK_INLINE unsigned nearest_open(const paths *way)
{
    uint16_t best = UINT16_MAX;
    EACH_LANE (j) {
        uint16_t key = (uint16_t)(way->length[j] * LK_PILES + j) | (uint16_t)way->closed[j];
        best = key < best ? key : best;
    }
    return best;
}

/* Returns the sink with room that is nearest to `start`. There must be one. */
LK_INLINE int search(plan *p, paths *way, int start, const uint16_t *to)
{
    EACH_LANE (j) {
        way->length[j] = p->costs->cost[start][j] - p->rebate[j];
        way->source[j] = start;
        way->closed[j] = to[j] ? 0 : -1;
    }
    for (unsigned reached = 1U << start;;) {
        unsigned key = nearest_open(way);
        int16_t sink = key % LK_PILES, length = key / LK_PILES;
        if (p->room[sink]) {
            EACH_LANE (j)
                p->rebate[j] -= length - least16(length, way->length[j]);
            return sink;
        }
        EACH_LANE (j)
            way->closed[j] |= j == sink ? -1 : 0;
        for (unsigned fresh = p->senders[sink] & ~reached; fresh; fresh &= fresh - 1) {
            int source = __builtin_ctz(fresh);
            way->entry[source] = sink;
            relax(p, way, source, length - p->costs->cost[source][sink] + p->rebate[sink]);
        }
        reached |= p->senders[sink];
    }
}

/* Sends as much of `amount` as the path from `start` to `end` carries, and returns that. */
LK_INLINE int augment(plan *p, const paths *way, int start, int end, int amount)
{
    amount = least(amount, p->room[end]);
    for (int i = way->source[end]; i != start; i = way->source[way->entry[i]])
        amount = least(amount, p->flow[i][way->entry[i]]);
    p->room[end] -= amount;
    for (int j = end;;) {
        int i = way->source[j];
        p->flow[i][j] += amount;
        p->senders[j] |= 1U << i;
        p->total += amount * p->costs->cost[i][j];
        if (i == start)
            return amount;
        j = way->entry[i];
        p->flow[i][j] -= amount;
        p->senders[j] &= ~((unsigned)!p->flow[i][j] << i);
        p->total -= amount * p->costs->cost[i][j];
    }
}

static uint32_t solve(const uint16_t *from, const uint16_t *to, const lk_costs *c)
{
    plan p = {.costs = c};
    int room = 0;
    EACH_LANE (j) {
        room += p.room[j] = to[j];
        p.rebate[j] = to[j] ? DEAREST : -FAR;
    }
    for (int i = 0; i < LK_PILES && from[i]; i++)
        EACH_LANE (j)
            p.rebate[j] = least16(p.rebate[j], c->cost[i][j]);
    for (int i = 0; i < LK_PILES && from[i]; i++) {
        int left = least(from[i], room);
        room -= left;
        while (left) {
            paths way;
            int end = search(&p, &way, i, to);
            left -= augment(&p, &way, i, end, left);
        }
    }
    return p.total;
}

static uint32_t bound(const uint16_t *from, const uint16_t *to, const lk_costs *c)
{
    int16_t best[LK_PILES], second[LK_PILES];
    uint16_t stock[LK_PILES] = {}; /* of the cheapest source */
    EACH_LANE (j)
        best[j] = second[j] = DEAREST;
    for (int i = 0; i < LK_PILES && from[i]; i++) {
        uint16_t weight = from[i];
        EACH_LANE (j) {
            int16_t cost = c->cost[i][j];
            stock[j] = cost < best[j] ? weight : stock[j];
            second[j] = least16(second[j], cost < best[j] ? best[j] : cost);
            best[j] = least16(best[j], cost);
        }
    }
    int total = 0;
    EACH_LANE (j)
        total += to[j] * second[j] - least(to[j], stock[j]) * (second[j] - best[j]);
    return total;
}

LK_DEFINE_KERNELS(transport) = {.costs = costs, .solve = solve, .bound = bound};
