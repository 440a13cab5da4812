#include "formats/hdf5/rl-table-columns.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

/* Floats pass for integers because pandas makes one of any column with a missing value. */
enum { NUMBER = RL_FIELD_INTEGER | RL_FIELD_FLOAT, N_REQUIRED = RL_TABLE_NAME + 1 };

static const struct {
    const char *name;
    unsigned classes;
} known[RL_TABLE_N_COLUMNS] = {
    [RL_TABLE_TIME] = {"time", NUMBER},        [RL_TABLE_RANK] = {"rank", NUMBER},
    [RL_TABLE_KIND] = {"kind", RL_FIELD_TEXT}, [RL_TABLE_NAME] = {"name", RL_FIELD_TEXT | NUMBER},
    [RL_TABLE_THREAD] = {"thread", NUMBER},    [RL_TABLE_PEER] = {"peer", NUMBER},
    [RL_TABLE_TAG] = {"tag", NUMBER},          [RL_TABLE_BYTES] = {"bytes", NUMBER},
    [RL_TABLE_COMM] = {"comm", NUMBER},
};

typedef struct {
    char spellings[RL_TABLE_N_COLUMNS][sizeof "thread"]; /* Empty for an absent column. */
    const char *repeated;
    const char *compound_path; /* NULL for a group of columns. */
    gboolean has_required;
} Survey;

const char *rl_table_column_get_name(RlTableColumn column) { return known[column].name; }

static void note_name(Survey *survey, const char *name) {
    for (size_t i = 0; name && i < RL_TABLE_N_COLUMNS; i++) {
        if (g_ascii_strcasecmp(name, known[i].name) != 0)
            continue;
        if (*survey->spellings[i])
            survey->repeated = known[i].name;
        g_strlcpy(survey->spellings[i], name, sizeof survey->spellings[i]);
        survey->has_required |= i < N_REQUIRED;
    }
}

static herr_t note_link(hid_t group G_GNUC_UNUSED, const char *name,
                        const H5L_info_t *link G_GNUC_UNUSED, void *survey) {
    note_name(survey, name);
    return 0;
}

static void note_members(Survey *survey, hid_t object, const char *path) {
    g_auto(RlH5Id) type = H5Dget_type(object);
    if (H5Tget_class(type) != H5T_COMPOUND)
        return;
    *survey = (Survey){.compound_path = path};
    for (int i = 0; i < H5Tget_nmembers(type); i++) {
        char *name = H5Tget_member_name(type, (unsigned)i);
        note_name(survey, name);
        H5free_memory(name);
    }
}

/* It leaves nothing open, since a dataset keeps the chunk cache of whoever opened it first. */
static gboolean take_survey(hid_t file, Survey *survey, GError **error) {
    g_auto(RlH5Id) events = rl_table_open_object(file, "events");
    if (events < 0)
        return rl_h5_fail(error, "/events");
    if (H5Iget_type(events) != H5I_GROUP) {
        note_members(survey, events, "events");
        return TRUE;
    }
    if (H5Literate(events, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, note_link, survey) < 0)
        return rl_h5_fail(error, "/events");
    if (!survey->has_required) {
        /* pandas wraps its compound in a group. */
        g_auto(RlH5Id) table = rl_table_open_object(events, "table");
        note_members(survey, table, "events/table");
    }
    return TRUE;
}

gboolean rl_table_columns_exist(hid_t file) {
    Survey survey = {0};
    return take_survey(file, &survey, NULL) ? survey.has_required : rl_h5_has_child(file, "events");
}

static gboolean check_survey(const Survey *survey, GError **error) {
    for (size_t i = 0; i < N_REQUIRED; i++)
        if (!*survey->spellings[i]) {
            g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, _("/events has no column “%s”"),
                        known[i].name);
            return FALSE;
        }
    if (survey->repeated)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, _("/events has more than one column “%s”"),
                    survey->repeated);
    return !survey->repeated;
}

static gboolean blame_column(size_t column, GError **error) {
    g_prefix_error(error, _("/events, column “%s”: "), known[column].name);
    return FALSE;
}

static gboolean open_compound(RlTableColumns *columns, hid_t file, Survey *survey, GError **error) {
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (size_t i = 0; i < RL_TABLE_N_COLUMNS; i++)
        if (*survey->spellings[i])
            g_ptr_array_add(members, survey->spellings[i]);
    RlTableDataset *dataset = rl_table_dataset_open(file, survey->compound_path, error);
    columns->datasets[RL_TABLE_TIME] = dataset;
    if (!dataset || !rl_table_dataset_select(dataset, members, error)) {
        g_prefix_error(error, "/events: ");
        return FALSE;
    }
    const hid_t row = rl_table_dataset_get_type(dataset);
    for (size_t i = 0; i < RL_TABLE_N_COLUMNS; i++) {
        if (!*survey->spellings[i])
            continue;
        const unsigned index = (unsigned)H5Tget_member_index(row, survey->spellings[i]);
        g_auto(RlH5Id) type = H5Tget_member_type(row, index);
        columns->datasets[i] = dataset;
        columns->fields[i] =
            rl_table_field_new(type, H5Tget_member_offset(row, index), known[i].classes, error);
        if (!columns->fields[i])
            return blame_column(i, error);
    }
    return TRUE;
}

static gboolean open_group(RlTableColumns *columns, hid_t file, const Survey *survey,
                           GError **error) {
    g_auto(RlH5Id) events = rl_table_open_object(file, "events");
    for (size_t i = 0; i < RL_TABLE_N_COLUMNS; i++) {
        if (!*survey->spellings[i])
            continue;
        columns->datasets[i] = rl_table_dataset_open(events, survey->spellings[i], error);
        if (!columns->datasets[i])
            return blame_column(i, error);
        columns->fields[i] = rl_table_field_new(rl_table_dataset_get_type(columns->datasets[i]), 0,
                                                known[i].classes, error);
        if (!columns->fields[i])
            return blame_column(i, error);
        const size_t length = rl_table_dataset_get_length(columns->datasets[i]);
        const size_t n_times = rl_table_dataset_get_length(columns->datasets[RL_TABLE_TIME]);
        if (length != n_times) {
            g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                        _("has length %zu, but “time” has length %zu"), length, n_times);
            return blame_column(i, error);
        }
    }
    return TRUE;
}

static char *dup_units(hid_t events, GError **error) {
    g_auto(RlH5Id) attribute = H5Aopen(events, "units", H5P_DEFAULT);
    if (attribute < 0) {
        rl_h5_fail(error, NULL);
        return NULL;
    }
    g_auto(RlH5Id) type = H5Aget_type(attribute);
    g_auto(RlH5Id) space = H5Aget_space(attribute);
    g_autoptr(RlTableField) field = rl_table_field_new(type, 0, RL_FIELD_TEXT, NULL);
    if (!field || H5Sget_simple_extent_npoints(space) != 1) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("is not a single string"));
        return NULL;
    }
    g_autofree char *value = g_malloc0(H5Tget_size(type));
    if (H5Aread(attribute, type, value) < 0) {
        rl_h5_fail(error, NULL);
        return NULL;
    }
    char *units = NULL;
    if (rl_table_field_load(field, value, 0, 1, error)) {
        const char *text = rl_table_field_get_text(field, 0);
        units = g_strdup(text ? text : "");
    }
    H5Dvlen_reclaim(type, space, H5P_DEFAULT, value);
    return units;
}

static gboolean read_units(RlTableColumns *columns, hid_t file, GError **error) {
    static const char *const names[] = {"ns", "us", "ms", "s"};
    g_auto(RlH5Id) events = rl_table_open_object(file, "events");
    if (H5Aexists(events, "units") == 0) {
        const RlFieldClass class = rl_table_field_get_class(columns->fields[RL_TABLE_TIME]);
        columns->unit_ns = class == RL_FIELD_FLOAT ? 1000000000 : 1;
        return TRUE;
    }
    g_autofree char *units = dup_units(events, error);
    if (units) {
        columns->unit_ns = 1;
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++, columns->unit_ns *= 1000)
            if (g_ascii_strcasecmp(units, names[i]) == 0)
                return TRUE;
        g_autofree char *shown = rl_text_dup_short(units, 40);
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, _("“%s” is not s, ms, us or ns"), shown);
    }
    g_prefix_error(error, "%s", _("/events, attribute “units”: "));
    return FALSE;
}

RlTableColumns *rl_table_columns_open(hid_t file, GError **error) {
    g_autoptr(RlTableColumns) columns = g_new0(RlTableColumns, 1);
    Survey survey = {0};
    if (!take_survey(file, &survey, error))
        return NULL;
    columns->is_compound = survey.compound_path != NULL;
    if (!check_survey(&survey, error) ||
        !(columns->is_compound ? open_compound(columns, file, &survey, error)
                               : open_group(columns, file, &survey, error)))
        return NULL;
    return read_units(columns, file, error) ? g_steal_pointer(&columns) : NULL;
}

void rl_table_columns_free(RlTableColumns *columns) {
    for (size_t i = 0; i < RL_TABLE_N_COLUMNS; i++) {
        g_clear_pointer(&columns->fields[i], rl_table_field_free);
        if (i == RL_TABLE_TIME || !columns->is_compound)
            g_clear_pointer(&columns->datasets[i], rl_table_dataset_free);
    }
    g_free(columns);
}
