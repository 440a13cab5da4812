/* The index against plain scans. Lanes are short enough to be scanned nanosecond by nanosecond. */
#include "analysis/rl-instances.h"
#include "analysis/rl-stats.h"
#include "base/rl-error.h"
#include "render/rl-tile.h"
#include "rl-test-run.h"

typedef struct {
    const char *name;
    int32_t n_states, n_categories, spread_ns, longest_ns;
    size_t min_checkpoints;
} Shape;

static const Shape shapes[] = {
    {"few", 6, 2, 12, 8, 0},
    {"sparse", 2000, 4, 12000, 4, 10},
    {"equal-times", 2000, 3, 300, 3, 3},
    {"overlapping", 2500, 6, 6000, 40, 5},
    {"many-categories", 4000, 150, 6000, 10, 2},
    {"deep", 3000, 5, 3000, 400, 1},
};

enum { START_NS = -100, MARGIN_NS = 5 };

typedef struct {
    int64_t begin_ns, end_ns;
    uint32_t category, order;
} Plain;

typedef struct {
    const Shape *shape;
    GRand *rand;
    Plain *states; /* In the order of beginning. */
    size_t n_states;
    RlRun *run;
    const RlLane *lane;
} Fixture;

static gint compare_plain(gconstpointer a, gconstpointer b) {
    const Plain *x = a, *y = b;
    if (x->begin_ns != y->begin_ns)
        return x->begin_ns < y->begin_ns ? -1 : 1;
    if (x->end_ns != y->end_ns)
        return x->end_ns > y->end_ns ? -1 : 1;
    return x->order < y->order ? -1 : 1;
}

static void set_up(Fixture *f, gconstpointer data) {
    const Shape *shape = f->shape = data;
    f->rand = g_rand_new_with_seed((uint32_t)shape->spread_ns);
    f->n_states = (size_t)shape->n_states;
    f->states = g_new(Plain, f->n_states);
    RlBuilder *builder = rl_builder_new();
    for (uint32_t i = 0; i < f->n_states; i++) {
        g_autofree char *name =
            g_strdup_printf("c%d", g_rand_int_range(f->rand, 0, shape->n_categories));
        const int64_t begin_ns = START_NS + g_rand_int_range(f->rand, 0, shape->spread_ns);
        const int64_t end_ns = begin_ns + g_rand_int_range(f->rand, 0, shape->longest_ns + 1);
        f->states[i] = (Plain){begin_ns, end_ns, rl_builder_category(builder, name), i};
        rl_test_add_state(builder, 0, name, begin_ns, end_ns);
        rl_test_add_state(builder, 1, name, begin_ns, end_ns);
    }
    qsort(f->states, f->n_states, sizeof(Plain), compare_plain);
    f->run = rl_test_finish(builder);
    f->lane = &f->run->lanes[0];
    g_assert_cmpuint(f->lane->n_checkpoints, >=, shape->min_checkpoints);
}

static void tear_down(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    rl_run_unref(f->run);
    g_free(f->states);
    g_rand_free(f->rand);
}

static int64_t pick_time(Fixture *f) {
    const Plain *state = &f->states[g_rand_int_range(f->rand, 0, f->shape->n_states)];
    const int32_t choice = g_rand_int_range(f->rand, 0, 3);
    if (choice < 2)
        return choice == 0 ? state->begin_ns : state->end_ns;
    return START_NS + g_rand_int_range(f->rand, -MARGIN_NS,
                                       f->shape->spread_ns + f->shape->longest_ns + MARGIN_NS);
}

static RlRange pick_range(Fixture *f) {
    const int64_t a = pick_time(f), b = g_rand_int_range(f->rand, 0, 6) == 0 ? a : pick_time(f);
    return (RlRange){MIN(a, b), MAX(a, b)};
}

static gboolean touches(const Plain *state, RlRange range) {
    return state->begin_ns <= range.to_ns && state->end_ns >= range.from_ns;
}

/* For each nanosecond of a range, the innermost category plus one: later begins paint over. */
static uint32_t *dup_tops(const Fixture *f, RlRange range, uint32_t only) {
    uint32_t *tops = g_new0(uint32_t, range.to_ns - range.from_ns + 1);
    for (const Plain *state = f->states; state < f->states + f->n_states; state++)
        if (only == RL_NO_CATEGORY || only == state->category)
            for (int64_t t = MAX(state->begin_ns, range.from_ns);
                 t < MIN(state->end_ns, range.to_ns); t++)
                tops[t - range.from_ns] = state->category + 1;
    return tops;
}

static int64_t count_tops(const uint32_t *tops, int64_t length, uint32_t category) {
    int64_t count = 0;
    for (int64_t i = 0; i < length; i++)
        count += tops[i] == category + 1;
    return count;
}

static void assert_state(const RlState *state, const Plain *plain) {
    g_assert_cmpint(state->begin_ns, ==, plain->begin_ns);
    g_assert_cmpint(state->end_ns, ==, plain->end_ns);
    g_assert_cmpuint(state->category, ==, plain->category);
}

/* Walks the edges with a table of rows, and holds a cursor against it now and then. */
static void test_edges(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    const RlLane *lane = f->lane;
    g_assert_cmpuint(lane->n_edges, ==, 2 * f->n_states);
    g_autofree const Plain **rows = g_new0(const Plain *, lane->n_rows + 1);
    g_auto(RlCursor) cursor = {0};
    const Plain *next = f->states;
    uint32_t n_open = 0, most_open = 0;
    for (uint32_t edge = 0; edge < lane->n_edges; edge++) {
        const uint32_t row = rl_lane_get_row(lane, edge);
        g_assert_true(edge == 0 || lane->time_ns[edge - 1] <= lane->time_ns[edge]);
        if (rl_lane_is_begin(lane, edge)) {
            uint32_t lowest = 0;
            while (rows[lowest])
                lowest++;
            g_assert_cmpuint(row, ==, lowest);
            const RlState state = rl_lane_get_state(lane, edge);
            assert_state(&state, next);
            rows[row] = next++;
            n_open++;
        } else {
            g_assert_true(rows[row] && rows[row]->end_ns == lane->time_ns[edge]);
            rows[row] = NULL;
            n_open--;
        }
        most_open = MAX(most_open, n_open);
        const Plain *newest = NULL;
        for (uint32_t i = 0; i < lane->n_rows; i++)
            newest = rows[i] && (!newest || rows[i] > newest) ? rows[i] : newest;
        const uint32_t top = rl_lane_get_top(lane, edge);
        g_assert_cmpuint(top > 0 ? lane->categories[top - 1] : RL_NO_CATEGORY, ==,
                         newest ? newest->category : RL_NO_CATEGORY);
        if (edge % 51 != 0 && edge % 256 != 255)
            continue;
        rl_cursor_seek(&cursor, lane, edge + 1);
        g_autoptr(GArray) open = rl_cursor_dup_open_states(&cursor);
        g_assert_cmpuint(open->len, ==, n_open);
        for (guint i = 0; i < open->len; i++) {
            const RlState *state = &g_array_index(open, RlState, i);
            assert_state(state, rows[state->row]);
            g_assert_true(i == 0 || rows[state[-1].row] < rows[state->row]);
        }
    }
    g_assert_cmpuint(lane->n_rows, ==, most_open);
}

static gboolean collect(const RlState *state, gpointer found) {
    g_array_append_vals(
        found, &(Plain){state->begin_ns, state->end_ns, state->category, state->begin_edge}, 1);
    return TRUE;
}

static gboolean collect_one(const RlState *state, gpointer found) { return !collect(state, found); }

static void test_foreach(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    g_auto(RlCursor) cursor = {0};
    for (int32_t round = 0; round < 40; round++) {
        const RlRange range = round == 0 ? RL_RANGE_ALL : pick_range(f);
        g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Plain));
        g_assert_true(rl_cursor_foreach_state(&cursor, f->lane, range, collect, found));
        g_array_sort(found, compare_plain);
        guint n = 0;
        for (size_t i = 0; i < f->n_states; i++) {
            if (!touches(&f->states[i], range))
                continue;
            g_assert_cmpuint(n, <, found->len);
            const Plain *own = &g_array_index(found, Plain, n++);
            assert_state(&(RlState){own->begin_ns, own->end_ns, .category = own->category},
                         &f->states[i]);
        }
        g_assert_cmpuint(found->len, ==, n);
        g_assert_cmpint(rl_cursor_foreach_state(&cursor, f->lane, range, collect_one, found), ==,
                        n == 0);
        g_assert_cmpuint(found->len, ==, n + (n > 0));
    }
}

static void test_stats(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(RlFilter) second_lane = rl_filter_parse("1", NULL, NULL);
    for (int32_t round = 0; round < 40; round++) {
        const RlSelection selection = {round % 2 ? second_lane : NULL, pick_range(f)};
        const int64_t n_lanes = round % 2 ? 1 : 2,
                      length = selection.range.to_ns - selection.range.from_ns;
        g_autofree uint32_t *tops = dup_tops(f, selection.range, RL_NO_CATEGORY);
        g_autofree int64_t *counts = g_new0(int64_t, f->run->n_categories);
        guint n_rows = 0;
        for (size_t i = 0; i < f->n_states; i++)
            if (touches(&f->states[i], selection.range))
                n_rows += counts[f->states[i].category]++ == 0;
        g_autoptr(GArray) rows = rl_stats_compute(f->run, &selection);
        g_assert_cmpuint(rows->len, ==, n_rows);
        for (guint i = 0; i < rows->len; i++) {
            const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
            g_autofree uint32_t *own = dup_tops(f, selection.range, row->category);
            g_assert_cmpint(row->count, ==, n_lanes * counts[row->category]);
            g_assert_cmpint(row->inclusive_ns, ==,
                            n_lanes * count_tops(own, length, row->category));
            g_assert_cmpint(row->exclusive_ns, ==,
                            n_lanes * count_tops(tops, length, row->category));
            g_assert_true(i == 0 || row[-1].exclusive_ns >= row->exclusive_ns);
        }
    }
}

enum { N_SLOTS = 6 };

/* The tops are those of the block's nanoseconds. */
static void assert_block(const RlBlock *block, int shift, int64_t n_lanes, const uint32_t *tops,
                         const uint8_t *slots) {
    g_autofree RlTile *tile = g_malloc(rl_tile_get_size(block->slots));
    rl_tile_fill(tile, block, shift, (size_t)n_lanes);
    for (size_t cell = 0; cell < RL_BLOCK_CELLS; cell++) {
        int64_t times_ns[N_SLOTS] = {0};
        for (size_t t = cell << shift; t < (cell + 1) << shift; t++)
            times_ns[tops[t] > 0 ? slots[tops[t] - 1] : RL_SLOT_IDLE] += n_lanes;
        for (int slot = 0; slot < N_SLOTS; slot++) {
            if (slot != RL_SLOT_IDLE)
                g_assert_cmpint(block->slots >> slot & 1 ? block->times_ns[slot][cell] : 0, ==,
                                times_ns[slot]);
            g_assert_cmpfloat_with_epsilon(
                rl_tile_get_share(tile, cell, slot),
                ldexp((double)times_ns[slot] * RL_TILE_FULL / (double)n_lanes, -shift), 2.5);
        }
    }
}

/* Every other group is wanted, and one set serves all rounds. */
static void test_instances(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    const RlLane *lane = f->lane;
    g_auto(RlInstances) instances = {0};
    for (size_t round = 0; round < 20; round++) {
        const RlRange range = round < 2 ? RL_RANGE_ALL : pick_range(f);
        rl_instances_survey(&instances, lane, range);
        for (size_t own = round % 2; own <= lane->n_categories; own += 2)
            instances.groups[own].is_wanted = TRUE;
        rl_instances_collect(&instances);
        for (size_t own = 0; own <= lane->n_categories; own++) {
            const RlInstanceGroup *group = &instances.groups[own];
            g_autofree int64_t *self_ns = g_new0(int64_t, lane->n_edges);
            int64_t total_ns = 0;
            uint32_t count = 0;
            for (size_t edge = 0; edge + 1 < lane->n_edges; edge++) {
                if (lane->top[edge] != own || lane->time_ns[edge] < range.from_ns ||
                    lane->time_ns[edge + 1] > range.to_ns)
                    continue;
                if (group->is_wanted && (own == 0 || rl_lane_is_begin(lane, edge))) {
                    g_assert_cmpuint(count, <, group->count);
                    g_assert_cmpuint(group->edges[count++], ==, edge);
                }
                self_ns[count] += lane->time_ns[edge + 1] - lane->time_ns[edge];
                total_ns += lane->time_ns[edge + 1] - lane->time_ns[edge];
            }
            g_assert_cmpint(group->total_ns, ==, total_ns);
            g_assert_cmpuint(group->count, ==, count);
            for (uint32_t k = 0; k < count; k++)
                g_assert_cmpint((int64_t)group->self_ns[k], ==, self_ns[k + 1]);
        }
    }
}

/* Enough lanes and states for several threads. */
static void test_many_lanes(void) {
    enum { N_LANES = 101, N_STATES = 1500 };
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < N_LANES; rank++)
        for (int64_t i = 0; i < N_STATES; i++)
            rl_test_add_state(builder, rank, rank % 2 ? "odd" : "even", 200 * i, 200 * i + rank);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(GArray) rows = rl_stats_compute(run, &(RlSelection){NULL, {200, 2199}});
    g_assert_cmpuint(rows->len, ==, 2);
    g_assert_cmpint(g_array_index(rows, RlStatsRow, 0).count, ==, 510);
    g_assert_cmpint(g_array_index(rows, RlStatsRow, 0).exclusive_ns, ==, 25500);
    g_assert_cmpint(g_array_index(rows, RlStatsRow, 1).count, ==, 500);
    g_assert_cmpint(g_array_index(rows, RlStatsRow, 1).inclusive_ns, ==, 25000);
    g_autofree int64_t *odd_ns = rl_stats_dup_inclusive(run, rl_run_find_category(run, "odd"));
    for (int64_t rank = 0; rank < N_LANES; rank++)
        g_assert_cmpint(odd_ns[rank], ==, rank % 2 * rank * N_STATES);
}

static void test_cells(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    enum { MAX_PIXELS = 3000 };
    uint8_t slots[256];
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++)
        slots[i] = (uint8_t)(1 + i % (N_SLOTS - 1));
    /* Filling them again shows that taking leaves the cells empty. */
    g_autoptr(RlCells) cells = rl_cells_new(MAX_PIXELS / RL_BLOCK_CELLS + 2, N_SLOTS);
    g_autofree RlBlock *block = g_new(RlBlock, 1);
    for (int32_t round = 0; round < 30; round++) {
        RlRange range = pick_range(f);
        range.to_ns++;
        const size_t n_pixels = (size_t)g_rand_int_range(f->rand, 1, round % 2 ? 40 : MAX_PIXELS);
        const RlGrid grid = rl_grid_cover(range, n_pixels);
        const RlRange covered = {rl_grid_get_time(grid, 0), rl_grid_get_end(grid)};
        g_assert_true(covered.from_ns <= range.from_ns && covered.to_ns > range.to_ns);
        g_assert_cmpuint(grid.n_blocks, <=, n_pixels / RL_BLOCK_CELLS + 2);
        g_autofree uint32_t *tops = dup_tops(f, covered, RL_NO_CATEGORY);
        const size_t n_lanes = round % 3 == 0 ? 1 : 2;
        RlStretch stretches[] = {rl_stretch_whole(&f->run->lanes[0]),
                                 rl_stretch_whole(&f->run->lanes[1])};
        rl_stretches_cut(stretches, n_lanes, covered.from_ns, covered.to_ns);
        rl_cells_start(cells, grid);
        for (size_t i = 0; i < n_lanes; i++)
            rl_cells_add(cells, &stretches[i], slots);
        for (size_t i = 0; i < grid.n_blocks; i++) {
            rl_cells_take(cells, block);
            assert_block(block, grid.shift, (int64_t)n_lanes,
                         tops + (i * RL_BLOCK_CELLS << grid.shift), slots);
        }
    }
}

static void test_arrows(void) {
    enum { N_ARROWS = 3000 };
    g_autoptr(GRand) rand = g_rand_new_with_seed(7);
    g_autofree RlRange *plain = g_new(RlRange, N_ARROWS);
    RlBuilder *builder = rl_builder_new();
    for (int32_t i = 0; i < N_ARROWS; i++) {
        plain[i].from_ns = g_rand_int_range(rand, -5000, 5000);
        plain[i].to_ns = plain[i].from_ns + g_rand_int_range(rand, 0, 1 << i % 14);
        rl_test_add_arrow(builder, i % 5, i % 3, i % 4 ? plain[i].from_ns : plain[i].to_ns,
                          i % 4 ? plain[i].to_ns : plain[i].from_ns);
    }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    for (int32_t round = 0; round < 300; round++) {
        const int64_t a = plain[round].to_ns, b = round % 3 ? plain[round + 1].from_ns : a;
        const RlRange range = {MIN(a, b), MAX(a, b)};
        size_t expected = 0, counted = 0, found = 0;
        for (size_t i = 0; i < N_ARROWS; i++)
            expected += plain[i].from_ns <= range.to_ns && plain[i].to_ns >= range.from_ns;
        for (const RlArrowBin *bin = run->arrow_bins; bin < run->arrow_bins + run->n_arrow_bins;
             bin++) {
            size_t first, end;
            counted += rl_arrow_bin_count(bin, range);
            for (rl_arrow_bin_find(bin, range, &first, &end); first < end; first++)
                found += rl_arrow_touches(&bin->arrows[first], range) != 0;
        }
        g_assert_cmpuint(counted, ==, expected);
        g_assert_cmpuint(found, ==, expected);
    }
}

static void test_lane_order(void) {
    static const int32_t seen[][2] = {{10, 0}, {2, 5}, {2, 0}, {1, 0}, {2, 1}};
    static const uint32_t places[] = {4, 3, 1, 0, 2};
    RlBuilder *builder = rl_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(seen); i++)
        rl_builder_lane(builder, seen[i][0], seen[i][1]);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    for (size_t i = 0; i < G_N_ELEMENTS(seen); i++)
        g_assert_cmpuint(rl_run_find_lane(run, seen[i][0], seen[i][1]), ==, places[i]);
    g_assert_cmpuint(rl_run_find_lane(run, 2, 2), ==, RL_NO_LANE);
    g_assert_cmpuint(run->n_ranks, ==, 3);
}

static void test_limit(gconstpointer is_depth) {
    const int32_t limit = is_depth ? RL_MAX_ROWS : RL_MAX_LANE_CATEGORIES;
    for (int32_t n = limit; n <= limit + 1; n++) {
        g_autoptr(RlBuilder) builder = rl_builder_new();
        for (int32_t i = 0; i < n; i++) {
            g_autofree char *name = g_strdup_printf("c%d", is_depth ? 0 : i);
            rl_test_add_state(builder, 42, name, i, is_depth ? 2 * n - i : i + 1);
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = rl_builder_finish(builder, NULL, &error);
        if (n == limit) {
            g_assert_no_error(error);
            g_assert_cmpuint(is_depth ? run->lanes[0].n_rows : run->lanes[0].n_categories, ==, n);
        } else {
            g_assert_null(run);
            g_assert_error(error, RL_ERROR, RL_ERROR_LIMIT);
            rl_test_assert_contains(error->message, "42");
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    static const struct {
        const char *name;
        void (*func)(Fixture *, gconstpointer);
    } checks[] = {{"edges", test_edges},
                  {"foreach", test_foreach},
                  {"stats", test_stats},
                  {"instances", test_instances},
                  {"cells", test_cells}};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(shapes); j++) {
            g_autofree char *path = g_strdup_printf("/index/%s/%s", checks[i].name, shapes[j].name);
            g_test_add(path, Fixture, &shapes[j], set_up, checks[i].func, tear_down);
        }
    g_test_add_func("/index/many-lanes", test_many_lanes);
    g_test_add_func("/index/arrows", test_arrows);
    g_test_add_func("/index/lane-order", test_lane_order);
    g_test_add_data_func("/index/limit/depth", GINT_TO_POINTER(TRUE), test_limit);
    g_test_add_data_func("/index/limit/categories", GINT_TO_POINTER(FALSE), test_limit);
    return g_test_run();
}
