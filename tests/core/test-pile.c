/* Piles against qsort(), in memory and through a file. */
#include "base/rl-tape.h"
#include "rl-test-files.h"

typedef struct {
    int64_t key;
    int64_t serial;
} Item;

static inline gint compare_items(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const Item *x = a, *y = b;
    return x->key != y->key ? RL_COMPARE(x->key, y->key) : RL_COMPARE(x->serial, y->serial);
}

RL_DEFINE_PILE_KIND(sorted_kind, Item, compare_items);
static const RlPileKind unsorted_kind = {.item_size = sizeof(Item)};

/* The i-th key is slope * i plus noise; one in 5,000 may lie anywhere. */
typedef struct {
    const char *path;
    const RlPileKind *kind;
    size_t n_items;
    int32_t slope, noise;
    gboolean has_strays;
} Shape;

static const Shape shapes[] = {
    {"/pile/one", &sorted_kind, 1, 1, 1, FALSE},
    {"/pile/equal", &sorted_kind, 70000, 0, 1, FALSE},
    {"/pile/nearly-sorted", &sorted_kind, 100000, 1, 30, FALSE},
    {"/pile/blurred", &sorted_kind, 100000, 1, 20000, FALSE},
    {"/pile/strays", &sorted_kind, 100000, 1, 1, TRUE},
    {"/pile/backwards", &sorted_kind, 100000, -1, 3, FALSE},
    {"/pile/shuffled", &sorted_kind, 100000, 0, 1000000, FALSE},
    {"/pile/large", &sorted_kind, 600000, 1, 1, TRUE}, /* Gives its pages back. */
    {"/pile/unsorted", &unsorted_kind, 100000, 0, 1000000, FALSE},
};

/* Spills after about every `spill_every` items, or never if that is 0. */
static void check(const Shape *shape, int32_t spill_every) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    RlPileWork work = {.file = spill_every > 0 ? rl_spill_file_new(folder->path, NULL) : NULL};
    g_autofree Item *expected = g_new(Item, shape->n_items);
    RlPile pile = {0};
    for (int64_t i = 0; i < (int64_t)shape->n_items; i++) {
        const gboolean is_stray = shape->has_strays && g_rand_int_range(rand, 0, 5000) == 0;
        expected[i] = (Item){is_stray ? g_rand_int_range(rand, 0, (gint32)shape->n_items)
                                      : shape->slope * i + g_rand_int_range(rand, 0, shape->noise),
                             i};
        *RL_COLUMN_PUSH(&pile.held, Item) = expected[i];
        if (work.file && g_rand_int_range(rand, 0, spill_every) == 0)
            g_assert_true(rl_pile_spill(&pile, shape->kind, &work, NULL));
    }
    if (work.file)
        g_assert_true(rl_pile_spill(&pile, shape->kind, &work, NULL) &&
                      rl_spill_file_flush(work.file, NULL));
    if (shape->kind->compare)
        qsort_r(expected, shape->n_items, sizeof(Item), compare_items, NULL);
    g_auto(RlTape) tape = {.item_size = sizeof(Item)};
    g_assert_true(rl_tape_add_pile(&tape, &pile, shape->kind, &work, NULL, NULL, NULL));
    g_assert_cmpmem(tape.held.data, (int)(tape.held.length * sizeof(Item)), expected,
                    (int)(shape->n_items * sizeof(Item)));
    g_clear_pointer(&work.file, rl_spill_file_free);
}

static void test_shape(gconstpointer shape) {
    check(shape, 0);
    check(shape, 100);
    check(shape, 60000);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        g_test_add_data_func(shapes[i].path, &shapes[i], test_shape);
    return g_test_run();
}
