#include "analysis/rl-attribute-listing.h"

#include "analysis/rl-attribute-spelling.h"
#include "base/rl-locale.h"
#include "base/rl-text.h"

#include <inttypes.h>
#include <string.h>

#define SEARCHED_BYTES 65536
#define COPIED_BYTES 32000

static bool contains(const char *bytes, size_t length, const char *folded_search) {
    g_autofree char *shown = rl_spelling_dup_display(bytes, length);
    if (g_str_is_ascii(shown))
        return strcasestr(shown, folded_search) != NULL;
    g_autofree char *folded = g_utf8_casefold(shown, -1);
    return strstr(folded, folded_search) != NULL;
}

static bool matches(const RlDiffRow *row, const char *folded_search, GString *scratch) {
    g_autofree char *path = rl_diff_row_dup_path(row);
    if (contains(path, strlen(path), folded_search))
        return true;
    const RlAttribute *sides[] = {row->a, row->b};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        rl_diff_row_append_cell(g_string_truncate(scratch, 0), row, sides[i], SEARCHED_BYTES);
        if (contains(scratch->str, scratch->len, folded_search))
            return true;
    }
    return false;
}

GPtrArray *rl_attribute_listing_select(const RlAttributeDiff *diff, bool without_same,
                                       const char *search, GCancellable *cancellable) {
    GPtrArray *rows = g_ptr_array_new();
    g_autofree char *folded = g_utf8_casefold(search, -1);
    g_autoptr(GString) scratch = g_string_new(NULL);
    size_t n_rows = rl_attribute_diff_get_n_rows(diff);
    for (size_t i = 0; i < n_rows && !g_cancellable_is_cancelled(cancellable); i++) {
        const RlDiffRow *row = rl_attribute_diff_get_row(diff, i);
        if (without_same && row->status == RL_DIFF_SAME)
            continue;
        if (*folded == '\0' || matches(row, folded, scratch))
            g_ptr_array_add(rows, (gpointer)row);
    }
    return rows;
}

static void append_cell(GString *out, const char *bytes, gssize length, char ending) {
    size_t start = out->len;
    rl_text_append_escaped(out, bytes, length);
    if (rl_text_needs_apostrophe(out->str + start))
        g_string_insert_c(out, (gssize)start, '\'');
    g_string_append_c(out, ending);
}

static void append_side(GString *out, const RlDiffRow *row, const RlAttribute *side, char ending) {
    g_autoptr(GString) cell = g_string_new(NULL);
    locale_t before = uselocale(rl_locale_get_c());
    rl_diff_row_append_cell(cell, row, side, COPIED_BYTES);
    uselocale(before);
    append_cell(out, cell->str, (gssize)cell->len, ending);
}

char *rl_attribute_listing_dup_tsv(const RlDiffRow *const *rows, size_t n_rows, bool is_pair) {
    GString *out = g_string_new(is_pair ? "object\tattribute\tstatus\tdifferences\ta\tb\n"
                                        : "object\tattribute\tvalue\n");
    for (size_t i = 0; i < n_rows; i++) {
        const RlDiffRow *row = rows[i];
        append_cell(out, rl_diff_row_get_either(row)->object, -1, '\t');
        append_cell(out, rl_diff_row_get_either(row)->name, -1, '\t');
        if (is_pair) {
            append_cell(out, rl_diff_status_get_key(row->status), -1, '\t');
            if (row->status == RL_DIFF_SAME || row->status == RL_DIFF_CHANGED)
                g_string_append_printf(out, "%" PRIu64, row->n_differences);
            append_side(g_string_append_c(out, '\t'), row, row->a, '\t');
        }
        append_side(out, row, is_pair ? row->b : row->a, '\n');
    }
    return g_string_free(out, FALSE);
}
