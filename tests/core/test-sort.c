#include "base/rl-column.h"
#include "base/rl-sort.h"

#include <math.h>

typedef struct {
    int64_t key, tie, index;
} Item;

static int64_t get_key(gconstpointer item, gpointer data G_GNUC_UNUSED) {
    return ((const Item *)item)->key;
}

static gint compare_ties(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    return RL_COMPARE(((const Item *)a)->tie, ((const Item *)b)->tie);
}

static gint compare_items(gconstpointer a, gconstpointer b, gpointer has_ties) {
    const gint order = RL_COMPARE(get_key(a, NULL), get_key(b, NULL));
    return order == 0 && has_ties ? compare_ties(a, b, NULL) : order;
}

/* GLib's sort is stable too. */
static void test_against_glib(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (guint round = 0; round < 256; round++) {
        const guint n = round < 40 ? round : (guint)g_rand_int_range(rand, 0, 3000);
        g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
        for (guint i = 0; i < n; i++) {
            const int shift = round % 3 == 0 ? g_rand_int_range(rand, 0, 64) : (int)round % 64;
            const Item item = {(int64_t)rl_mix(g_rand_int(rand)) >> shift,
                               g_rand_int_range(rand, 0, 3), i};
            g_array_append_val(items, item);
        }
        g_autoptr(GArray) expected = g_array_copy(items);
        g_array_sort_with_data(expected, compare_items, GUINT_TO_POINTER(round % 2));
        rl_sort_array(items, get_key, round % 2 ? compare_ties : NULL, NULL);
        for (guint i = 0; i < n; i++)
            g_assert_cmpint(g_array_index(items, Item, i).index, ==,
                            g_array_index(expected, Item, i).index);
    }
}

static void test_doubles(void) {
    const double rising[] = {-INFINITY, -1e300, -2, -1.5, -1e-300, 0, 1e-300, 1, 1.5, INFINITY};
    for (size_t i = 1; i < G_N_ELEMENTS(rising); i++)
        g_assert_cmpint(rl_sort_key_of_double(rising[i - 1]), <, rl_sort_key_of_double(rising[i]));
    g_assert_cmpint(rl_sort_key_of_double(-0.0), ==, rl_sort_key_of_double(0));
}

static void test_search_from_any_guess(void) {
    enum { N_ITEMS = 40 };
    Item items[N_ITEMS];
    for (int64_t i = 0; i < N_ITEMS; i++)
        items[i] = (Item){.key = i / 3 * 2};
    for (size_t n = 0; n <= N_ITEMS; n++)
        for (int64_t key = -1; key < N_ITEMS; key++) {
            size_t n_before = 0;
            while (n_before < n && items[n_before].key < key)
                n_before++;
            for (size_t guess = 0; guess <= n + 1; guess++)
                g_assert_cmpuint(rl_times_before_near(items, n, sizeof *items, key, guess), ==,
                                 n_before);
        }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sort/against-glib", test_against_glib);
    g_test_add_func("/sort/doubles", test_doubles);
    g_test_add_func("/sort/search-from-any-guess", test_search_from_any_guess);
    return g_test_run();
}
