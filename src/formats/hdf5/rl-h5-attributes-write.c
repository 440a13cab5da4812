#include "formats/hdf5/rl-h5-attributes.h"

#include "base/rl-text.h"
#include "formats/hdf5/rl-h5-datatype.h"
#include "formats/hdf5/rl-h5-names.h"
#include "formats/hdf5/rl-h5-values.h"

#include <glib/gi18n.h>
#include <string.h>

/* An attribute's header gives 16 bits each to the length of its name and of its type. */
enum { MAX_FIELD_SIZE = UINT16_MAX - 8 };

/* The least dataspace that holds every region of one dataset. */
typedef struct {
    uint32_t rank;
    hsize_t dims[H5S_MAX_RANK];
} Extent;

typedef struct {
    hid_t file;
    const RlAttributes *attributes;
    GHashTable *extents; /* By first path. */
    GPtrArray *targets;  /* The paths that references lead to. */
    GHashTable *tried;   /* Paths. */
    GError *failure;     /* Of the system, which ends the writing. */
} Writer;

/* Whether a call worked. What HDF5 cannot store is only left out; a full disk is kept to report. */
static bool check(Writer *writer, int64_t result) {
    if (result >= 0)
        return true;
    g_autoptr(GError) error = NULL;
    rl_h5_fail(&error, NULL);
    if (!writer->failure && error->domain == G_FILE_ERROR)
        writer->failure = g_steal_pointer(&error);
    return false;
}

static const char *get_first_path(const Writer *writer, const char *path) {
    const char *first = rl_attributes_resolve(writer->attributes, path);
    return first ? first : path;
}

static void widen_extent(Writer *writer, const RlReference *region) {
    const char *path = get_first_path(writer, region->path);
    Extent *extent = g_hash_table_lookup(writer->extents, path);
    if (!extent) {
        extent = g_new0(Extent, 1);
        extent->rank = MIN(region->rank, H5S_MAX_RANK);
        g_hash_table_insert(writer->extents, (gpointer)path, extent);
    }
    for (size_t i = 0; extent->rank > 0 && i < region->n_coordinates; i++) {
        uint64_t at;
        memcpy(&at, (const uint8_t *)region->coordinates + i * sizeof at, sizeof at);
        extent->dims[i % extent->rank] = MAX(extent->dims[i % extent->rank], at + 1);
    }
}

static void note_targets(Writer *writer, RlValue value) {
    const RlDatatype *type = value.type;
    if (!rl_datatype_has_references(type))
        return;
    if (type->members) {
        for (guint i = 0; i < type->members->len; i++)
            note_targets(writer, rl_value_get_member(value, rl_datatype_get_member(type, i)));
    } else if (type->base) {
        for (size_t i = 0; i < rl_value_get_n_items(value); i++)
            note_targets(writer, rl_value_get_item(value, i));
    } else {
        const RlReference reference = rl_value_get_reference(value);
        if (reference.target != RL_TARGET_OBJECT)
            return;
        g_ptr_array_add(writer->targets, (gpointer)reference.path);
        if (type->type_class == RL_CLASS_REGION)
            widen_extent(writer, &reference);
    }
}

/* Whether the path would read back as it is. */
static bool is_storable(const char *path) {
    if (g_str_equal(path, "/"))
        return true;
    g_autofree char *closed = g_strconcat(path, "/", NULL);
    return path[0] == '/' && !strstr(closed, "//") && !strstr(closed, "/./") &&
           !g_str_has_prefix(closed, "/" RL_H5_RUN_GROUP "/");
}

static void create_object(Writer *writer, const char *path) {
    const char *first_path = get_first_path(writer, path);
    if (!g_str_equal(first_path, path)) {
        check(writer, H5Lcreate_hard(writer->file, first_path, writer->file, path, H5P_DEFAULT,
                                     H5P_DEFAULT));
        return;
    }
    const Extent *extent = g_hash_table_lookup(writer->extents, path);
    g_auto(RlH5Id) creation = H5Pcreate(extent ? H5P_DATASET_CREATE : H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    g_auto(RlH5Id) space =
        extent ? H5Screate_simple((int)extent->rank, extent->dims, NULL) : H5I_INVALID_HID;
    g_auto(RlH5Id) object =
        extent ? H5Dcreate2(writer->file, path, H5T_STD_U8LE, space, H5P_DEFAULT, creation,
                            H5P_DEFAULT)
               : H5Gcreate2(writer->file, path, H5P_DEFAULT, creation, H5P_DEFAULT);
    check(writer, object);
}

/* Parents are made one by one, because those that the library adds would have timestamps. */
static void ensure_object(Writer *writer, const char *path) {
    if (g_hash_table_contains(writer->tried, path) || !is_storable(path))
        return;
    for (const char *end = path; *end && !writer->failure;) {
        end = strchrnul(end + 1, '/');
        char *part = g_strndup(path, (size_t)(end - path));
        if (g_hash_table_add(writer->tried, part))
            create_object(writer, part);
    }
}

static hid_t create_space(RlShape shape) {
    hsize_t dims[H5S_MAX_RANK];
    if (shape.rank == 0)
        return H5Screate(shape.is_null ? H5S_NULL : H5S_SCALAR);
    if (shape.rank > H5S_MAX_RANK)
        return H5I_INVALID_HID;
    for (size_t i = 0; i < shape.rank; i++)
        dims[i] = shape.dims[i];
    return H5Screate_simple((int)shape.rank, dims, NULL);
}

/* Returns why the attribute is left out, or NULL. */
static const char *write_attribute(Writer *writer, hid_t object, const RlAttribute *attribute) {
    if (attribute->problem)
        return attribute->problem;
    if (object < 0)
        return _("its object cannot have that path in the file");
    g_autofree char *name = rl_h5_name_dup_stored(attribute->name);
    if (strlen(name) > MAX_FIELD_SIZE)
        return _("its name is too long for HDF5");
    /* An object with two names lists its attributes under both. */
    if (rl_attributes_has_aliases(writer->attributes) && H5Aexists(object, name) > 0)
        return NULL;
    g_auto(RlH5Id) type = rl_h5_datatype_create(attribute->type);
    g_auto(RlH5Id) space = create_space(attribute->shape);
    if (type < 0 || space < 0)
        return _("HDF5 has no such type or shape");
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const void *buffer = rl_h5_values_export(writer->file, attribute, memory);
    if (buffer) {
        g_auto(RlH5Id) id = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
        if (check(writer, id) && check(writer, H5Awrite(id, type, buffer)))
            return NULL;
    }
    H5Adelete(object, name);
    return _("HDF5 cannot store its value");
}

static void create_objects(Writer *writer, RlJob *job) {
    const RlAttributes *attributes = writer->attributes;
    for (size_t i = 0; i < rl_attributes_get_count(attributes); i++) {
        const RlAttribute *attribute = rl_attributes_get(attributes, i);
        if (!attribute->problem && rl_datatype_has_references(attribute->type))
            for (size_t k = 0; k < rl_shape_count_items(attribute->shape); k++)
                note_targets(writer, rl_attribute_get_item(attribute, k));
    }
    for (size_t i = 0; i < rl_attributes_get_n_objects(attributes) && !rl_job_is_cancelled(job);
         i++)
        ensure_object(writer, rl_attributes_get_object(attributes, i)->path);
    for (guint i = 0; i < writer->targets->len; i++)
        ensure_object(writer, writer->targets->pdata[i]);
}

gboolean rl_h5_write_attributes(hid_t file, const RlAttributes *attributes, GPtrArray *left_out,
                                RlJob *job, GError **error) {
    g_autoptr(GHashTable) extents = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    Writer writer = {file, attributes, extents, targets, tried, NULL};
    g_hash_table_add(tried, g_strdup("/"));
    create_objects(&writer, job);

    const char *path = NULL;
    size_t n_written = 0;
    g_auto(RlH5Id) object = H5I_INVALID_HID;
    for (size_t i = 0;
         i < rl_attributes_get_count(attributes) && !writer.failure && !rl_job_is_cancelled(job);
         i++) {
        const RlAttribute *attribute = rl_attributes_get(attributes, i);
        if (g_strcmp0(path, attribute->object) != 0) {
            path = attribute->object;
            n_written = 0;
            rl_h5_close(object);
            ensure_object(&writer, path);
            object = is_storable(path) ? H5Oopen(file, path, H5P_DEFAULT) : H5I_INVALID_HID;
        }
        rl_h5_fit_cache(object, ++n_written);
        const char *reason = write_attribute(&writer, object, attribute);
        if (reason && !writer.failure) {
            g_autofree char *place = rl_text_dup_display(path);
            g_autofree char *name = rl_text_dup_short(attribute->name, 80);
            g_ptr_array_add(left_out, g_strdup_printf(_("attribute “%s” of %s is left out: %s"),
                                                      name, place, reason));
        }
    }
    if (writer.failure) {
        g_propagate_error(error, writer.failure);
        return FALSE;
    }
    return !job || !g_cancellable_set_error_if_cancelled(job->cancellable, error);
}
