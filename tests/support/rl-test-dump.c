#include "rl-test-dump.h"

#include "rl-test-program.h"

#include <gio/gio.h>
#include <math.h>

enum { START = 4, END = 5, N_COLUMNS = 10, TOLERANCE_NS = 2 };

typedef struct {
    char *key; /* The row with a mark for each time. */
    int64_t times_ns[2];
    gboolean is_taken;
} Row;

static void clear_row(gpointer row) { g_free(((Row *)row)->key); }

static gint compare_rows(gconstpointer a, gconstpointer b) {
    const Row *x = a, *y = b;
    const gint order = strcmp(x->key, y->key);
    return order != 0 ? order
                      : (x->times_ns[0] > y->times_ns[0]) - (x->times_ns[0] < y->times_ns[0]);
}

/* Cuts the text up in place. */
static GArray *parse_rows(char *text) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, clear_row);
    for (char *end; (end = strchr(text, '\n')); text = end + 1) {
        *end = '\0';
        g_auto(GStrv) cells = g_strsplit(text, "\t", -1);
        g_assert_cmpuint(g_strv_length(cells), ==, N_COLUMNS);
        Row row = {0};
        for (size_t i = START; i <= END; i++)
            if (rows->len > 0 && *cells[i]) {
                row.times_ns[i - START] = llround(g_ascii_strtod(cells[i], NULL) * 1e9);
                cells[i][0] = 'T';
                cells[i][1] = '\0';
            }
        row.key = g_strjoinv("\t", cells);
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

static char *dup_unpacked(const char *path) {
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) packed = g_file_read(file, NULL, NULL);
    g_assert_nonnull(packed);
    g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    g_autoptr(GInputStream) in =
        g_converter_input_stream_new(G_INPUT_STREAM(packed), G_CONVERTER(gzip));
    GString *text = g_string_new(NULL);
    char buffer[4096];
    for (gssize n; (n = g_input_stream_read(in, buffer, sizeof buffer, NULL, NULL)) != 0;) {
        g_assert_cmpint(n, >, 0);
        g_string_append_len(text, buffer, n);
    }
    return g_string_free(text, FALSE);
}

static gboolean take(Row *row, const Row *wanted) {
    if (row->is_taken || !g_str_equal(row->key, wanted->key) ||
        llabs(row->times_ns[0] - wanted->times_ns[0]) > TOLERANCE_NS ||
        llabs(row->times_ns[1] - wanted->times_ns[1]) > TOLERANCE_NS)
        return FALSE;
    return row->is_taken = TRUE;
}

void rl_test_assert_dump(const char *run_path, const char *expected_path) {
    g_autofree char *text = dup_unpacked(expected_path);
    g_autoptr(RlTestResult) result = RL_TEST_RANKLINE("dump", run_path);
    g_assert_cmpint(result->status, ==, 0);
    g_autoptr(GArray) expected = parse_rows(text);
    g_autoptr(GArray) found = parse_rows(result->out);
    g_assert_cmpuint(expected->len, >, 1);
    g_assert_cmpuint(found->len, ==, expected->len);
    for (guint i = 0, first_free = 0; i < expected->len; i++) {
        const Row *wanted = &g_array_index(expected, Row, i);
        while (g_array_index(found, Row, first_free).is_taken)
            first_free++;
        guint at = first_free;
        while (at < found->len && !take(&g_array_index(found, Row, at), wanted))
            at++;
        if (at == found->len)
            g_error("no row %s at %" G_GINT64_FORMAT " ns", wanted->key, wanted->times_ns[0]);
    }
}
