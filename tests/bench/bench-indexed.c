#include "bench-indexed.h"

#include "base/rl-column.h"
#include "formats/hdf5/rl-stored.h"
#include "model/rl-builder.h"

static const char *const names[] = {"compute",  "assemble", BENCH_SLOW_STATE, "smooth",
                                    "restrict", "prolong",  "MPI_Send",       "MPI_Recv"};
enum { SLOW_WORK = 2, N_WORKS = 6, MPI_SEND = N_WORKS, MPI_RECV };

static void add_state(RlBuilder *builder, uint32_t lane, uint32_t category, int64_t *clock_ns,
                      int64_t end_ns) {
    rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane), category, *clock_ns,
                         end_ns, NULL);
    *clock_ns = end_ns;
}

/* Lanes and categories are made in order, so their handles are their numbers. */
static void add_steps(RlBuilder *builder, BenchIndexed run) {
    const uint32_t n = (uint32_t)run.n_ranks;
    g_autofree int64_t *clocks_ns = g_new0(int64_t, n), *sent_ns = g_new0(int64_t, n);
    for (int32_t step = 0; step < run.n_steps; step++) {
        const double pace_ns = bench_draw_log_normal((uint64_t)step / 64, 5e5, 1);
        for (uint32_t lane = 0; lane < n; lane++) {
            const uint64_t key = (uint64_t)(lane + 1) << 32 | (uint32_t)step;
            const uint64_t noise = key | (uint64_t)run.is_b << 63;
            const uint32_t work = (uint32_t)(rl_mix(key) % N_WORKS);
            const gboolean is_slow =
                run.is_b && lane == BENCH_SLOW_RANK && work == SLOW_WORK && step >= run.n_steps / 2;
            sent_ns[lane] = clocks_ns[lane] +
                            (int64_t)bench_draw_log_normal(noise, pace_ns * (is_slow ? 3 : 1), 0.5);
            add_state(builder, lane, work, &clocks_ns[lane], sent_ns[lane]);
            add_state(builder, lane, MPI_SEND, &clocks_ns[lane],
                      sent_ns[lane] + (int64_t)bench_draw_log_normal(~noise, 5e3, 0.5));
        }
        for (uint32_t lane = 0; lane < n; lane++) {
            const uint32_t sender = (lane + 3 * n - 1 - (uint32_t)step % 3) % n;
            add_state(builder, lane, MPI_RECV, &clocks_ns[lane],
                      MAX(clocks_ns[lane], sent_ns[sender]) + 10000);
            rl_builder_add_arrow(builder, &(RlArrow){sent_ns[sender], clocks_ns[lane], 1024, sender,
                                                     lane, step % 16, RL_ARROW_MESSAGE});
        }
    }
}

char *bench_indexed_dup_name(BenchIndexed run) {
    return g_strdup_printf("%.0f M drawables, %d lanes", 4e-6 * run.n_ranks * run.n_steps,
                           run.n_ranks);
}

const char *bench_get_indexed(Bench *bench, BenchIndexed run, GError **error) {
    g_autofree char *name =
        g_strdup_printf("indexed-%d-%d-%c.h5", run.n_ranks, run.n_steps, run.is_b ? 'b' : 'a');
    const char *path = bench_get_path(bench, name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    g_autoptr(RlBuilder) builder = rl_builder_new();
    for (int32_t rank = 0; rank < run.n_ranks; rank++)
        rl_builder_lane(builder, rank, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        rl_builder_category(builder, names[i]);
    add_steps(builder, run);
    g_autoptr(RlRun) built = rl_builder_finish(builder, NULL, error);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    return built && rl_stored_write(built, path, left_out, NULL, error) ? path : NULL;
}
