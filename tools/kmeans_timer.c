/* kmeans_timer VECTORS WIDTH CLUSTERS ROUNDS THREADS CENTRES: clusters a file of raw floats, writes
 * the centres in the same way, and prints the seconds that the clustering took. */
#include "cluster/kmeans.h"

#include <stdio.h>

static size_t number(const char *text)
{
    return g_ascii_strtoull(text, nullptr, 10);
}

int main(int argc, char **argv)
{
    g_autofree char *values = nullptr;
    gsize size;
    if (argc != 7 || !g_file_get_contents(argv[1], &values, &size, nullptr))
        return 2;
    size_t width = number(argv[2]), clusters = number(argv[3]), threads = number(argv[5]);
    lk_matrix rows = {(const float *)values, size / sizeof(float) / width, width};

    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(lk_points) points = lk_points_new(rows, threads);
    g_autoptr(lk_partition) partition = lk_kmeans(points, clusters, (int)number(argv[4]), threads);
    printf("%.6f\n", g_timer_elapsed(timer, nullptr));
    return !g_file_set_contents(argv[6], (const char *)partition->centres,
                                (gssize)(clusters * width * sizeof(float)), nullptr);
}
