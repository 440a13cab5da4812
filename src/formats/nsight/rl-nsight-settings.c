#include "formats/nsight/rl-nsight-settings.h"

#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/nsight/rl-nsight-table.h"

#include <inttypes.h>
#include <string.h>

#define VARIABLE_SUFFIX ":ENVIRONMENT_VARIABLE"

static const RlNsightSchema schemas[] = {
    {"META_DATA_EXPORT", {{"name", RL_NSIGHT_TEXT}, {"value", RL_NSIGHT_TEXT}}},
    {"META_DATA_CAPTURE", {{"name", RL_NSIGHT_TEXT}, {"value", RL_NSIGHT_TEXT}}},
    {"TARGET_INFO_SYSTEM_ENV", {{"name", RL_NSIGHT_TEXT}, {"value", RL_NSIGHT_TEXT}}},
};

typedef struct {
    RlAttributes *attributes;
    GHashTable *values; /* A name to a GString, since names repeat. */
} Reader;

static void note_product(const RlNsightCell *cells, gpointer is_nsight) {
    if (g_str_equal(cells[0].text, "EXPORT_PRODUCT_NAME"))
        *(gboolean *)is_nsight = g_str_equal(cells[1].text, "NVIDIA Nsight Systems");
}

gboolean rl_nsight_recognize(hid_t file) {
    const gboolean has_strings = rl_h5_has_child(file, "StringIds");
    if (!(has_strings || rl_h5_guard_is_file_cut()) || !rl_h5_has_child(file, schemas[0].name))
        return FALSE;
    gboolean is_nsight = FALSE;
    const RlNsightScan scan = {.func = note_product, .data = &is_nsight};
    /* Where damage hides the product's name, the tables are evidence enough. */
    return !rl_nsight_table_scan(file, &schemas[0], &scan, NULL) || is_nsight;
}

/* A number only if that loses nothing, so that "007" stays text. */
static void add_value(RlAttributes *attributes, const char *object, const char *name,
                      const char *value) {
    const int64_t number = g_ascii_strtoll(value, NULL, 10);
    char spelled[24];
    g_snprintf(spelled, sizeof spelled, "%" PRId64, number);
    if (g_str_equal(spelled, value))
        rl_attributes_add_int(attributes, object, name, number);
    else
        rl_attributes_add_text(attributes, object, name, value);
}

/* The row is PROCESS_0:ENVIRONMENT_VARIABLE, and its value NAME="VALUE". */
static gboolean add_variable(RlAttributes *attributes, const char *row, const char *setting) {
    const char *equals = strchr(setting, '=');
    if (!g_str_has_suffix(row, VARIABLE_SUFFIX) || !equals || equals == setting)
        return FALSE;
    const size_t length = strlen(equals + 1);
    const gboolean is_quoted = length >= 2 && equals[1] == '"' && equals[length] == '"';
    g_autofree char *process = g_strndup(row, strlen(row) - strlen(VARIABLE_SUFFIX));
    g_autofree char *object = g_str_equal(process, "PROCESS_0")
                                  ? g_strdup("/environment")
                                  : g_strconcat("/environment of ", process, NULL);
    g_autofree char *name = g_strndup(setting, (size_t)(equals - setting));
    g_autofree char *value = is_quoted ? g_strndup(equals + 2, length - 2) : g_strdup(equals + 1);
    add_value(attributes, object, name, value);
    return TRUE;
}

static void add_row(const RlNsightCell *cells, gpointer data) {
    const Reader *reader = data;
    const char *name = cells[0].text, *value = cells[1].text;
    if (!*name || add_variable(reader->attributes, name, value))
        return;
    GString *values = g_hash_table_lookup(reader->values, name);
    if (values)
        g_string_append(g_string_append(values, ", "), value);
    else
        g_hash_table_insert(reader->values, g_strdup(name), g_string_new(value));
}

static void free_string(gpointer string) { g_string_free(string, TRUE); }

void rl_nsight_settings_read(hid_t file, RlAttributes *attributes, RlJob *job) {
    const double fraction = rl_job_get_fraction(job);
    for (size_t i = 0; i < G_N_ELEMENTS(schemas); i++) {
        g_autofree char *object = g_strconcat("/", schemas[i].name, NULL);
        g_autoptr(GHashTable) values =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
        g_autoptr(GError) error = NULL;
        const RlNsightScan scan = {add_row, &(Reader){attributes, values}, job, fraction, fraction,
                                   NULL};
        if (!rl_nsight_table_scan(file, &schemas[i], &scan, &error))
            rl_attributes_add_unreadable(attributes, object, RL_H5_WHOLE_OBJECT, error->message);
        GHashTableIter iter;
        gpointer name, value;
        for (g_hash_table_iter_init(&iter, values); g_hash_table_iter_next(&iter, &name, &value);)
            add_value(attributes, object, name, ((GString *)value)->str);
    }
}

static const RlAttribute *find_scalar(const RlAttributes *settings, const char *object,
                                      const char *name, RlTypeClass type_class) {
    const RlAttribute *found = rl_attributes_find(settings, object, name);
    return found && !found->problem && found->type->type_class == type_class &&
                   rl_shape_count_items(found->shape) == 1
               ? found
               : NULL;
}

int64_t rl_nsight_settings_get_number(const RlAttributes *settings, const char *object,
                                      const char *name) {
    const RlAttribute *found = find_scalar(settings, object, name, RL_CLASS_INTEGER);
    uint64_t bits = 0;
    for (size_t i = 0; found && i < sizeof bits; i++)
        bits |= (uint64_t)rl_value_get_byte(rl_attribute_get_item(found, 0), i) << 8 * i;
    return (int64_t)bits;
}

char *rl_nsight_settings_dup_text(const RlAttributes *settings, const char *object,
                                  const char *name) {
    const RlAttribute *found = find_scalar(settings, object, name, RL_CLASS_STRING);
    size_t length = 0;
    const char *text = found ? rl_value_get_text(rl_attribute_get_item(found, 0), &length) : "";
    return g_strndup(text, length);
}

static gboolean is_same(const RlAttribute *a, const RlAttribute *b) {
    return a && !a->problem && !b->problem && a->block_size == b->block_size &&
           (a->block_size == 0 || memcmp(a->block, b->block, a->block_size) == 0);
}

void rl_nsight_settings_merge(RlAttributes *merged, const RlAttributes *first,
                              const RlAttributes *settings, int32_t rank) {
    for (size_t i = 0; i < rl_attributes_get_count(settings); i++) {
        const RlAttribute *own = rl_attributes_get(settings, i);
        /* Each file's export has its own name and time, which say nothing of the run. */
        if (settings != first && (g_str_equal(own->object, RL_NSIGHT_EXPORT) ||
                                  is_same(rl_attributes_find(first, own->object, own->name), own)))
            continue;
        g_autofree char *object =
            settings == first
                ? g_strdup(own->object)
                : g_strdup_printf("/rank %d%s", rank, own->object[1] ? own->object : "");
        if (own->problem)
            rl_attributes_add_unreadable(merged, object, own->name, own->problem);
        else
            rl_attributes_add(merged, object, own->name, own->type, own->shape, own->block,
                              own->block_size);
    }
}
