#include "formats/hdf5/rl-table-names.h"

#include "base/rl-error.h"
#include "formats/hdf5/rl-table-dataset.h"
#include "formats/hdf5/rl-table-field.h"

#include <glib/gi18n.h>

struct RlTableNames {
    RlBuilder *builder;
    RlTableDataset *dataset;
    RlTableField *field;
    GStringChunk *bytes;
    GHashTable *texts;      /* By index: whole windows, so that none is read twice. */
    GHashTable *categories; /* By index: a handle plus one, for the entries in use. */
    gboolean has_warned;
};

RlTableNames *rl_table_names_open(hid_t file, RlBuilder *builder, GError **error) {
    if (H5Lexists(file, "names", H5P_DEFAULT) == 0) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                            _("is an index, but the file has no /names"));
        return NULL;
    }
    g_autoptr(RlTableNames) names = g_new0(RlTableNames, 1);
    names->builder = builder;
    names->bytes = g_string_chunk_new(1 << 16);
    names->texts = g_hash_table_new(NULL, NULL);
    names->categories = g_hash_table_new(NULL, NULL);
    names->dataset = rl_table_dataset_open(file, "names", error);
    if (names->dataset)
        names->field =
            rl_table_field_new(rl_table_dataset_get_type(names->dataset), 0, RL_FIELD_TEXT, error);
    if (!names->field) {
        g_prefix_error(error, "/names: ");
        return NULL;
    }
    return g_steal_pointer(&names);
}

void rl_table_names_free(RlTableNames *names) {
    g_clear_pointer(&names->field, rl_table_field_free);
    g_clear_pointer(&names->dataset, rl_table_dataset_free);
    g_string_chunk_free(names->bytes);
    g_hash_table_unref(names->texts);
    g_hash_table_unref(names->categories);
    g_free(names);
}

static const char *read_text(RlTableNames *names, uint64_t index) {
    const RlTableWindow *window = NULL;
    uint64_t end;
    if (rl_table_dataset_find_stored(names->dataset, index, &end) == index)
        window = rl_table_dataset_get_window(names->dataset, index);
    if (window && window->bytes &&
        rl_table_field_load(names->field, window->bytes, window->row_size,
                            window->end - window->first, NULL))
        for (uint64_t i = window->first; i < window->end; i++) {
            const char *text = rl_table_field_get_text(names->field, i - window->first);
            gpointer key = GSIZE_TO_POINTER(i);
            if (text && (*text || i == index) && !g_hash_table_contains(names->texts, key))
                g_hash_table_insert(names->texts, key, g_string_chunk_insert(names->bytes, text));
        }
    const char *text = g_hash_table_lookup(names->texts, GSIZE_TO_POINTER(index));
    if (!text && !names->has_warned) {
        names->has_warned = TRUE;
        rl_builder_warn(names->builder,
                        _("/names, row %zu: %s; numbers stand in for the names that are lost"),
                        (size_t)index,
                        window && window->cause ? window->cause->message : _("no data is stored"));
    }
    return text;
}

const char *rl_table_names_get_text(RlTableNames *names, int64_t index, GError **error) {
    const size_t length = rl_table_dataset_get_length(names->dataset);
    if (index < 0 || (size_t)index >= length) {
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    _("index %jd is outside /names, which has length %zu and counts from 0"),
                    (intmax_t)index, length);
        return NULL;
    }
    const char *text = g_hash_table_lookup(names->texts, GSIZE_TO_POINTER(index));
    if (!text)
        text = read_text(names, (uint64_t)index);
    if (text)
        return text;
    g_autofree char *number = g_strdup_printf("#%jd", (intmax_t)index);
    char *kept = g_string_chunk_insert(names->bytes, number);
    g_hash_table_insert(names->texts, GSIZE_TO_POINTER(index), kept);
    return kept;
}

gboolean rl_table_names_find(RlTableNames *names, int64_t index, uint32_t *category,
                             GError **error) {
    gpointer key = GSIZE_TO_POINTER(index);
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(names->categories, key));
    if (found > 0) {
        *category = found - 1;
        return TRUE;
    }
    const char *text = rl_table_names_get_text(names, index, error);
    if (!text)
        return FALSE;
    *category = rl_builder_category(names->builder, text);
    g_hash_table_insert(names->categories, key, GUINT_TO_POINTER(*category + 1));
    return TRUE;
}
