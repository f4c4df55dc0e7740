#include "check.h"

#include "kernel/transport.h"

#include <stdlib.h>

enum {
    UNITS = LK_PILES, /* of weight, in a set */
    UNIT = 2048,
};

/* Returns the pile of each unit in `owner`. Few levels make many ties. */
static lk_piles random_piles(int levels, int owner[UNITS])
{
    lk_piles piles = {};
    int count = 1 + (int)random_below(LK_PILES);
    for (int unit = 0; unit < UNITS; unit++) {
        owner[unit] = unit < count ? unit : (int)random_below(count);
        piles.weight[owner[unit]] += UNIT;
    }
    for (int v = 0; v < LK_PILE_VALUES; v++)
        for (int i = 0; i < LK_PILES; i++)
            piles.value[v][i] = random_below(levels);
    return piles;
}

/* The cheapest pairing of units, by dynamic programming over the sets of those taken. */
static int best_pairing(const lk_costs *costs, const int *from, const int *to)
{
    static int best[1 << UNITS];
    for (unsigned taken = 1; taken < 1 << UNITS; taken++) {
        const int16_t *row = costs->cost[from[__builtin_popcount(taken) - 1]];
        best[taken] = INT32_MAX;
        for (unsigned rest = taken; rest; rest &= rest - 1) {
            int cost = best[taken ^ (rest & -rest)] + row[to[__builtin_ctz(rest)]];
            best[taken] = cost < best[taken] ? cost : best[taken];
        }
    }
    return best[(1 << UNITS) - 1];
}

static void check_costs(const lk_piles *from, const lk_piles *to, int cap, const lk_costs *costs)
{
    for (int i = 0; i < LK_PILES && from->weight[i]; i++)
        for (int j = 0; j < LK_PILES; j++) {
            int sum = 0;
            for (int v = 0; v < LK_PILE_VALUES; v++)
                sum += abs(from->value[v][i] - to->value[v][j]);
            expect(costs->cost[i][j] == (sum < cap ? sum : cap));
        }
}

void check_transport(int isa)
{
    const lk_transport_kernels *k = lk_transport_for(isa);
    for (int round = 0; round < 120; round++) {
        int levels = (int[]){2, 20, 50, 256}[round % 4], cap = round % 3 ? 255 : 100;
        int senders[UNITS], takers[UNITS];
        lk_piles from = random_piles(levels, senders), to = random_piles(levels, takers);
        lk_costs costs;
        k->costs(&from, &to, cap, &costs);
        check_costs(&from, &to, cap, &costs);

        uint32_t work = k->solve(from.weight, to.weight, &costs);
        uint32_t bound = k->bound(from.weight, to.weight, &costs);
        expect(work == (uint32_t)(UNIT * best_pairing(&costs, senders, takers)));
        expect(bound <= work &&
               bound == lk_transport_for(0)->bound(from.weight, to.weight, &costs));

        /* Weights from a damaged file must not make the solver run wild. */
        random_bytes(&to.weight, sizeof to.weight);
        to.weight[random_below(LK_PILES)] = 0;
        expect(k->solve(from.weight, to.weight, &costs) <= 255 * UNITS * UNIT);
        k->costs(&to, &from, cap, &costs);
        expect(k->solve(to.weight, from.weight, &costs) <= 255 * UNITS * UNIT);
    }
}
