#include "formats/rl-metadata.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/hdf5/rl-h5.h"

#include <glib/gi18n.h>
#include <string.h>

void rl_metadata_add_value(RlAttributes *attributes, const char *object, const char *name,
                           const char *value) {
    const gboolean is_number =
        g_str_is_ascii(value) &&
        g_regex_match_simple("^-?(0|[1-9][0-9]*)(\\.0|\\.[0-9]*[1-9])?([eE][-+]?[0-9]{1,2})?\\z",
                             value, 0, 0);
    gint64 integer;
    if (is_number && g_ascii_string_to_signed(value, 10, INT64_MIN, INT64_MAX, &integer, NULL))
        rl_attributes_add_int(attributes, object, name, integer);
    else if (is_number && strcspn(value, "eE") <= DBL_DIG + 1)
        rl_attributes_add_double(attributes, object, name, g_ascii_strtod(value, NULL));
    else
        rl_attributes_add_text(attributes, object, name, value);
}

gboolean rl_metadata_add_setting(RlAttributes *attributes, const char *setting, GError **error) {
    g_auto(GStrv) sides = g_strsplit(setting, "=", 2);
    const gboolean has_sides = sides[0] && sides[1];
    g_autofree char *path =
        g_canonicalize_filename(has_sides ? g_strstrip(sides[0]) + strspn(sides[0], "/") : "", "/");
    g_autofree char *shown = rl_text_dup_short(setting, 60);
    if (g_str_equal(path, "/")) {
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX, _("“%s” is not a setting; type NAME=VALUE"),
                    shown);
        return FALSE;
    }
    if (g_str_has_prefix(path, "/" RL_H5_RUN_GROUP "/")) {
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                    _("“%s”: that group holds the trace; choose another"), shown);
        return FALSE;
    }
    g_autofree char *object = g_path_get_dirname(path);
    rl_metadata_add_value(attributes, object, strrchr(path, '/') + 1, g_strstrip(sides[1]));
    return TRUE;
}

static gboolean add_file(RlAttributes *attributes, const char *path, RlJob *job, GError **error) {
    g_autoptr(RlSource) source = rl_source_open(path, error);
    if (!source)
        return FALSE;
    if (!rl_h5_recognize(source)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("is not an HDF5 file"));
        return FALSE;
    }
    return rl_h5_guard_read_attributes(path, attributes, job, error);
}

gboolean rl_metadata_add_file(RlAttributes *attributes, const char *path, RlJob *job,
                              GError **error) {
    if (add_file(attributes, path, job, error))
        return TRUE;
    rl_error_prefix_path(error, path);
    return FALSE;
}

static void add_all(RlAttributes *to, const RlAttributes *from) {
    for (size_t i = 0; i < rl_attributes_get_n_objects(from); i++)
        rl_attributes_add_object(to, rl_attributes_get_object(from, i)->path,
                                 rl_attributes_get_object(from, i)->first_path);
    for (size_t i = 0; i < rl_attributes_get_count(from); i++) {
        const RlAttribute *item = rl_attributes_get(from, i);
        if (item->problem)
            rl_attributes_add_unreadable(to, item->object, item->name, item->problem);
        else
            rl_attributes_add(to, item->object, item->name, item->type, item->shape, item->block,
                              item->block_size);
    }
}

RlRun *rl_metadata_attach(RlRun *run, const RlAttributes *attributes) {
    g_autoptr(RlAttributes) all = rl_attributes_new();
    add_all(all, run->attributes);
    add_all(all, attributes);
    rl_attributes_seal(all);
    return rl_run_with_attributes(run, all);
}
