#include "formats/hdf5/rl-h5-attributes.h"

#include "base/rl-error.h"
#include "formats/hdf5/rl-h5-datatype.h"
#include "formats/hdf5/rl-h5-names.h"
#include "formats/hdf5/rl-h5-values.h"

#include <glib/gi18n.h>

enum { CROWD_SIZE = 32 << 20 };

typedef struct {
    hid_t file;
    RlAttributes *attributes;
    const RlH5Objects *objects; /* NULL during the walk. */
    GArray *postponed;   /* RlH5Link: those with references, whose targets need the whole walk. */
    bool has_references; /* The object being read. */
    RlJob *job;
    gint *n_steps;
    const char *path; /* Of the object being read. */
    size_t n_visited; /* Of its attributes. */
    GString *block;
    size_t total_size;
    bool is_counted;
} Reader;

static bool must_stop(const Reader *reader) {
    return reader->total_size > RL_H5_MAX_ATTRIBUTES_SIZE || rl_job_is_cancelled(reader->job);
}

static gboolean fail_too_large(GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("its value is damaged or larger than %zu MiB"),
                RL_H5_MAX_ATTRIBUTE_SIZE >> 20);
    return FALSE;
}

static gboolean fail_too_many(GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("the attributes take more than %zu MiB"),
                RL_H5_MAX_ATTRIBUTES_SIZE >> 20);
    return FALSE;
}

static gboolean read_shape(hid_t space, uint64_t dims[H5S_MAX_RANK], RlShape *shape,
                           uint64_t *count, GError **error) {
    hsize_t stored[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_ndims(space);
    if (rank < 0 || rank > H5S_MAX_RANK || H5Sget_simple_extent_dims(space, stored, NULL) < 0)
        return rl_h5_fail(error, NULL);
    const bool is_null = H5Sget_simple_extent_type(space) == H5S_NULL;
    *shape = (RlShape){is_null, is_null ? 0 : (size_t)rank, dims};
    *count = is_null ? 0 : 1;
    for (size_t i = 0; i < shape->rank; i++) {
        dims[i] = stored[i];
        if (!g_uint64_checked_mul(count, *count, dims[i]))
            return fail_too_large(error);
    }
    return TRUE;
}

static gboolean read_items(Reader *reader, hid_t attribute, hid_t type_id, hid_t space,
                           const RlDatatype *type, size_t count, GError **error) {
    const size_t size = rl_h5_datatype_get_buffer_size(type);
    if (count > RL_H5_MAX_ATTRIBUTE_SIZE / size)
        return fail_too_large(error);
    g_autofree uint8_t *buffer = g_malloc0_n(count, size);
    if (H5Aread(attribute, type_id, buffer) < 0)
        return rl_h5_fail(error, NULL);
    const bool fits =
        rl_h5_values_import(reader->file, reader->objects, type, buffer, count, reader->block);
    if (type->size == 0 || type->type_class == RL_CLASS_COMPOUND ||
        type->type_class == RL_CLASS_ARRAY)
        H5Dvlen_reclaim(type_id, space, H5P_DEFAULT, buffer);
    return fits || fail_too_large(error);
}

static gboolean read_attribute(Reader *reader, hid_t object, const char *name, GError **error) {
    g_auto(RlH5Id) attribute = H5Aopen(object, name, H5P_DEFAULT);
    if (attribute < 0)
        return rl_h5_fail(error, NULL);
    g_auto(RlH5Id) stored = H5Aget_type(attribute);
    bool is_converted;
    g_autoptr(RlDatatype) type = rl_h5_datatype_read(stored, &is_converted, error);
    if (!type)
        return FALSE;
    const bool has_references = rl_datatype_has_references(type);
    reader->has_references |= has_references;
    if (has_references != (reader->objects != NULL))
        return TRUE; /* It belongs to the other pass. */
    g_auto(RlH5Id) converted = is_converted ? rl_h5_datatype_create(type) : H5I_INVALID_HID;
    g_auto(RlH5Id) space = H5Aget_space(attribute);
    uint64_t dims[H5S_MAX_RANK], count = 0;
    RlShape shape = RL_SHAPE_NULL;
    g_string_truncate(reader->block, 0);
    if (!read_shape(space, dims, &shape, &count, error) ||
        (count > 0 && !read_items(reader, attribute, is_converted ? converted : stored, space, type,
                                  count, error)))
        return FALSE;
    reader->total_size += reader->block->len;
    rl_attributes_add(reader->attributes, reader->path, rl_h5_name_from_stored(name), type, shape,
                      reader->block->str, reader->block->len);
    return TRUE;
}

static herr_t count_attribute(hid_t object, const char *name G_GNUC_UNUSED, const H5A_info_t *info,
                              void *data) {
    Reader *counter = data;
    rl_h5_fit_cache(object, ++counter->n_visited);
    if (info->data_size <= RL_H5_MAX_ATTRIBUTE_SIZE)
        counter->total_size += info->data_size;
    g_atomic_int_inc(counter->n_steps);
    return must_stop(counter);
}

static bool count_object(const RlH5Link *link G_GNUC_UNUSED, hid_t object, void *data) {
    Reader *counter = data;
    counter->n_visited = 0;
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, count_attribute, counter);
    return !must_stop(counter);
}

/* Adds up the stored sizes without keeping a value, so that too many are refused early. */
static void count_all(Reader *reader) {
    Reader counter = {.job = reader->job, .n_steps = reader->n_steps};
    g_autoptr(RlH5Objects) objects =
        rl_h5_objects_new(reader->file, count_object, &counter, reader->n_steps, NULL);
    reader->is_counted = true;
    if (counter.total_size > RL_H5_MAX_ATTRIBUTES_SIZE)
        reader->total_size = counter.total_size;
}

static herr_t visit_attribute(hid_t object, const char *name, const H5A_info_t *info, void *data) {
    Reader *reader = data;
    rl_h5_fit_cache(object, ++reader->n_visited);
    g_autoptr(GError) error = NULL;
    /* libhdf5 has read the whole value to find its name, and would read it again to open it. */
    if (info->data_size > RL_H5_MAX_ATTRIBUTE_SIZE)
        fail_too_large(&error);
    else if (!reader->is_counted && reader->total_size + info->data_size > CROWD_SIZE)
        count_all(reader);
    if (must_stop(reader))
        return 1;
    if (error || !read_attribute(reader, object, name, &error))
        rl_attributes_add_unreadable(reader->attributes, reader->path, rl_h5_name_from_stored(name),
                                     error->message);
    g_atomic_int_inc(reader->n_steps);
    return must_stop(reader);
}

static bool read_object(const RlH5Link *link, hid_t object, void *data) {
    Reader *reader = data;
    reader->path = link->path;
    reader->n_visited = 0;
    reader->has_references = false;
    rl_attributes_add_object(reader->attributes, link->path, link->object->first_path);
    const char *problem = link->object->problem;
    g_autoptr(GError) error = NULL;
    if (H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, visit_attribute, reader) < 0 &&
        !problem) {
        rl_h5_fail(&error, NULL);
        problem = error->message;
    }
    if (problem)
        rl_attributes_add_unreadable(reader->attributes, link->path, RL_H5_WHOLE_OBJECT, problem);
    if (reader->has_references && !reader->objects)
        g_array_append_vals(reader->postponed, link, 1);
    return !must_stop(reader);
}

gboolean rl_h5_read_attributes_counting(hid_t file, RlAttributes *attributes, RlJob *job,
                                        gint *n_steps, GError **error) {
    g_autoptr(GString) block = g_string_new(NULL);
    g_autoptr(GArray) postponed = g_array_new(FALSE, FALSE, sizeof(RlH5Link));
    Reader reader = {.file = file,
                     .attributes = attributes,
                     .postponed = postponed,
                     .job = job,
                     .n_steps = n_steps,
                     .block = block};
    /* A count from within the walk would hold the value at hand as well, and read it again. */
    hsize_t file_size = 0;
    if (H5Fget_filesize(file, &file_size) >= 0 && file_size > RL_H5_MAX_ATTRIBUTES_SIZE)
        count_all(&reader);
    if (reader.total_size > RL_H5_MAX_ATTRIBUTES_SIZE)
        return fail_too_many(error);
    g_autoptr(RlH5Objects) objects = rl_h5_objects_new(file, read_object, &reader, n_steps, error);
    if (!objects)
        return FALSE;
    reader.objects = objects;
    for (guint i = 0; i < postponed->len && !must_stop(&reader); i++) {
        const RlH5Link *link = &g_array_index(postponed, RlH5Link, i);
        g_auto(RlH5Id) object = H5Oopen_by_addr(file, link->object->address);
        read_object(link, object, &reader);
    }
    if (reader.total_size > RL_H5_MAX_ATTRIBUTES_SIZE)
        return fail_too_many(error);
    return !job || !g_cancellable_set_error_if_cancelled(job->cancellable, error);
}

gboolean rl_h5_read_attributes(hid_t file, RlAttributes *attributes, RlJob *job, GError **error) {
    gint n_steps = 0;
    return rl_h5_read_attributes_counting(file, attributes, job, &n_steps, error);
}
