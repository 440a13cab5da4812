#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/hdf5/rl-stored-layout.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-mapping.h"
#include "model/rl-builder.h"
#include "model/rl-run-check.h"

#include <glib/gi18n.h>
#include <string.h>

enum {
    MAPPED_FROM =
        32 << 20, /* A mapped file must not be overwritten in place, so small ones are read. */
    READ_SIZE = 8 << 20,
    MAX_COMPRESSION = 20000,
};

typedef struct {
    hid_t group; /* Negative while receiving, when the tables lie in turn in the mapping. */
    size_t n_received;
    GBytes *mapping; /* The whole file, or NULL. */
    int64_t file_size;
    RlRun *run;
    RlJob *job;
    double n_bytes_done;
    gboolean has_unread_parts;
} Reader;

typedef struct {
    const uint8_t *items;
    size_t length;
} Items;

static gboolean refuse(const char *name, GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                _("the file is damaged: its table “%s” is missing or does not fit the others"),
                name);
    return FALSE;
}

/* libhdf5 would convert anything else in silence, and skip a member that is missing. */
static gboolean has_fields(hid_t type, const RlDataset *layout) {
    if (!layout->fields->name)
        return H5Tget_class(type) == H5T_INTEGER && H5Tget_size(type) == layout->item_size;
    for (size_t i = 0; i < layout->n_fields; i++)
        if (H5Tget_class(type) != H5T_COMPOUND ||
            H5Tget_member_index(type, layout->fields[i].name) < 0)
            return FALSE;
    return TRUE;
}

static const uint8_t *find_mapped(const Reader *reader, hid_t dataset, hid_t options, size_t size) {
    if (!reader->mapping || H5Pget_layout(options) != H5D_CONTIGUOUS ||
        H5Dget_storage_size(dataset) != size)
        return NULL;
    const haddr_t offset = H5Dget_offset(dataset);
    gsize file_size;
    const uint8_t *file = g_bytes_get_data(reader->mapping, &file_size);
    return offset % sizeof(int64_t) == 0 && offset <= file_size && size <= file_size - offset
               ? file + offset
               : NULL;
}

static gboolean read_items(Reader *reader, hid_t dataset, hid_t type, const RlDataset *layout,
                           Items *result, GError **error) {
    uint8_t *items = g_try_malloc0_n(result->length, layout->item_size);
    if (!items) {
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_LIMIT,
            _("does not fit in memory; without compression it would be mapped instead"));
        return FALSE;
    }
    g_ptr_array_add(reader->run->storage,
                    g_bytes_new_take(items, result->length * layout->item_size));
    result->items = items;
    g_auto(RlH5Id) in_file = H5Dget_space(dataset);
    const double share = (double)H5Dget_storage_size(dataset) / (double)result->length;
    for (hsize_t first = 0, n; first < result->length; first += n) {
        n = MIN(result->length - first, READ_SIZE / layout->item_size);
        g_auto(RlH5Id) in_memory = H5Screate_simple(1, &n, NULL);
        if (H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, NULL, &n, NULL) < 0 ||
            H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT,
                    items + first * layout->item_size) < 0)
            return rl_h5_fail(error, _("cannot be read"));
        reader->n_bytes_done += share * (double)n;
        if (!rl_job_report(reader->job, reader->n_bytes_done / (double)reader->file_size, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean receive(Reader *reader, const RlDataset *layout, size_t max_length, Items *result,
                        GError **error) {
    gsize size;
    const uint64_t *words = g_bytes_get_data(reader->mapping, &size);
    const size_t n_left = size / sizeof *words - reader->n_received;
    if (n_left == 0 || words[reader->n_received] >
                           MIN(max_length, (n_left - 1) * sizeof *words / layout->item_size))
        return refuse(layout->name, error);
    result->length = words[reader->n_received++];
    result->items = result->length > 0 ? (const uint8_t *)(words + reader->n_received) : NULL;
    reader->n_received += (result->length * layout->item_size + sizeof *words - 1) / sizeof *words;
    return TRUE;
}

/* The run's storage keeps the items. */
static gboolean load(Reader *reader, const RlDataset *layout, size_t max_length, Items *result,
                     GError **error) {
    *result = (Items){0};
    if (reader->group < 0)
        return receive(reader, layout, max_length, result, error);
    if (H5Lexists(reader->group, layout->name, H5P_DEFAULT) == 0)
        return TRUE;
    g_auto(RlH5Id) access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, 1 << 30,
                       1); /* h5repack may make one huge chunk. */
    g_auto(RlH5Id) dataset = rl_h5_has_child(reader->group, layout->name)
                                 ? H5Dopen2(reader->group, layout->name, access)
                                 : H5I_INVALID_HID;
    if (dataset < 0)
        return refuse(layout->name, error);
    g_auto(RlH5Id) space = H5Dget_space(dataset), stored = H5Dget_type(dataset),
                   options = H5Dget_create_plist(dataset);
    g_auto(RlH5Id) native = rl_dataset_create_type(layout, FALSE);
    hsize_t length = 0;
    const hsize_t n_stored = MIN(H5Dget_storage_size(dataset), (hsize_t)reader->file_size);
    if (H5Sget_simple_extent_ndims(space) != 1 ||
        H5Sget_simple_extent_dims(space, &length, NULL) < 0 || !has_fields(stored, layout) ||
        H5Pget_layout(options) == H5D_VIRTUAL || H5Pget_external_count(options) != 0 ||
        length > max_length ||
        length > n_stored * (H5Pget_nfilters(options) > 0 ? MAX_COMPRESSION : 1) /
                     MAX(H5Tget_size(stored), 1))
        return refuse(layout->name, error);
    result->length = length;
    if (length == 0)
        return TRUE;
    result->items = H5Tequal(stored, native) > 0
                        ? find_mapped(reader, dataset, options, length * layout->item_size)
                        : NULL;
    reader->has_unread_parts |= result->items != NULL;
    return result->items || read_items(reader, dataset, native, layout, result, error);
}

static gboolean check_version(hid_t group, GError **error) {
    g_auto(RlH5Id) attribute = H5Aopen(group, "version", H5P_DEFAULT);
    g_auto(RlH5Id) space = H5Aget_space(attribute);
    int64_t version = 0;
    if (H5Sget_simple_extent_npoints(space) != 1 ||
        H5Aread(attribute, H5T_NATIVE_INT64, &version) < 0 || version < 1)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED,
                            _("the file is damaged: it has no format version"));
    else if (version > RL_STORED_VERSION)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    _("has format version %lld, but this Rankline reads only up to %d; open it "
                      "with a newer one"),
                    (long long)version, RL_STORED_VERSION);
    else
        return TRUE;
    return FALSE;
}

/* Takes the next NUL-terminated string off the items, or gives NULL. */
static const char *take_string(Items *texts) {
    const char *text = (const char *)texts->items;
    const size_t length = texts->length > 0 ? strnlen(text, texts->length) : 0;
    if (length == texts->length)
        return NULL;
    *texts = (Items){texts->items + length + 1, texts->length - length - 1};
    return text;
}

static gboolean read_names(Reader *reader, GError **error) {
    RlRun *run = reader->run;
    Items summary, names, colors, warnings;
    if (!load(reader, &rl_stored_summary, 1, &summary, error) ||
        !load(reader, &rl_stored_names, SIZE_MAX, &names, error) ||
        !load(reader, &rl_stored_colors, RL_MAX_CATEGORIES, &colors, error) ||
        !load(reader, &rl_stored_warnings, 1 << 20, &warnings, error))
        return FALSE;
    if (!summary.items)
        return refuse(rl_stored_summary.name, error);
    const RlStoredSummary *fields = (gconstpointer)summary.items;
    run->span = (RlRange){fields->start_ns, fields->end_ns};
    run->is_cut = fields->is_cut != 0;
    run->categories = g_new(RlCategory, colors.length);
    for (; run->n_categories < colors.length; run->n_categories++) {
        const char *name = take_string(&names);
        if (!name)
            return refuse(rl_stored_names.name, error);
        run->categories[run->n_categories] =
            (RlCategory){g_string_chunk_insert(run->names, name),
                         ((const uint32_t *)(gconstpointer)colors.items)[run->n_categories],
                         rl_family_from_name(name)};
    }
    for (const char *warning = take_string(&warnings); warning; warning = take_string(&warnings))
        if (*warning)
            g_ptr_array_add(run->warnings, rl_text_dup_display(warning));
    return TRUE;
}

static gboolean read_undrawn(Reader *reader, GError **error) {
    Items kinds, counts;
    if (!load(reader, &rl_stored_undrawn_kinds, SIZE_MAX, &kinds, error) ||
        !load(reader, &rl_stored_undrawn_counts, 1 << 20, &counts, error))
        return FALSE;
    for (size_t i = 0; i < counts.length; i++) {
        const char *kind = take_string(&kinds);
        if (!kind)
            return refuse(rl_stored_undrawn_kinds.name, error);
        const RlUndrawn undrawn = {g_string_chunk_insert(reader->run->names, kind),
                                   ((const uint64_t *)(gconstpointer)counts.items)[i]};
        g_array_append_val(reader->run->undrawn, undrawn);
    }
    return TRUE;
}

/* Takes the next `length` items. Owners' lengths are stored and offsets are not, so no two can
 * overlap. */
static gboolean take(Items *rest, size_t length, const RlDataset *layout, gconstpointer *items,
                     GError **error) {
    if (length > rest->length)
        return refuse(layout->name, error);
    *items = length > 0 ? rest->items : NULL;
    if (length > 0)
        *rest = (Items){rest->items + length * layout->item_size, rest->length - length};
    return TRUE;
}

static gboolean read_lanes(Reader *reader, GError **error) {
    RlRun *run = reader->run;
    Items rest;
    if (!load(reader, &rl_stored_lanes, RL_MAX_LANES, &rest, error))
        return FALSE;
    run->lanes = g_memdup2(rest.items, rest.length * sizeof(RlLane));
    run->n_lanes = rest.length;
    for (size_t part = 0; part < RL_N_LANE_PARTS; part++) {
        const RlDataset *layout = &rl_stored_lane_parts[part];
        const RlLaneMember *member = &rl_lane_parts[part];
        if (!load(reader, layout, SIZE_MAX, &rest, error))
            return FALSE;
        /* These are trusted once checked, so they must not change with a mapped file. */
        if (reader->mapping && (part == RL_LANE_CATEGORIES || part == RL_LANE_CHECKPOINTS)) {
            GBytes *copy = g_bytes_new(rest.items, rest.length * layout->item_size);
            g_ptr_array_add(run->storage, copy);
            rest.items = g_bytes_get_data(copy, NULL);
        }
        for (size_t i = 0; i < run->n_lanes; i++)
            if (!take(&rest, RL_LANE_LENGTH(&run->lanes[i], member), layout,
                      &RL_LANE_ITEMS(&run->lanes[i], member), error))
                return FALSE;
        if (rest.length > 0)
            return refuse(layout->name, error);
    }
    return TRUE;
}

static gboolean read_arrows(Reader *reader, GError **error) {
    RlRun *run = reader->run;
    Items bins, rest;
    if (!load(reader, &rl_stored_arrow_bins, (size_t)RL_N_RARITIES * RL_N_DURATION_CLASSES, &bins,
              error) ||
        !load(reader, &rl_stored_arrows, SIZE_MAX, &rest, error))
        return FALSE;
    run->arrow_bins = g_memdup2(bins.items, bins.length * sizeof(RlArrowBin));
    run->n_arrow_bins = bins.length;
    for (size_t i = 0; i < run->n_arrow_bins; i++) {
        gconstpointer arrows = NULL;
        if (!take(&rest, run->arrow_bins[i].n_arrows, &rl_stored_arrows, &arrows, error))
            return FALSE;
        run->arrow_bins[i].arrows = arrows;
    }
    return rest.length == 0 || refuse(rl_stored_arrows.name, error);
}

static gboolean read_run(Reader *reader, GBytes *mapping, GError **error) {
    RlRun *run = reader->run;
    run->storage = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (mapping) {
        reader->mapping = g_bytes_ref(mapping);
        g_ptr_array_add(run->storage, reader->mapping);
    }
    if (!read_names(reader, error) || !read_undrawn(reader, error) || !read_lanes(reader, error) ||
        !read_arrows(reader, error))
        return FALSE;
    const char *fault = rl_run_check_extents(run);
    if (!fault && !reader->has_unread_parts)
        fault = rl_run_check_values(run);
    if (fault)
        return refuse(fault, error);
    rl_run_count(run);
    return TRUE;
}

gboolean rl_stored_read(hid_t file, const RlSource *source, RlRun *run, RlJob *job,
                        GError **error) {
    g_auto(RlH5Id) group = H5Gopen2(file, RL_H5_RUN_GROUP, H5P_DEFAULT);
    if (group < 0)
        return rl_h5_fail(error, NULL);
    g_autoptr(GBytes) mapping = source->size >= MAPPED_FROM ? rl_mapping_new(source) : NULL;
    return check_version(group, error) &&
           read_run(&(Reader){.group = group, .file_size = source->size, .run = run, .job = job},
                    mapping, error);
}

gboolean rl_stored_receive(int fd, RlRun *run, GError **error) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fd, FALSE, error);
    g_autoptr(GBytes) mapping = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
    return mapping &&
           read_run(&(Reader){.group = H5I_INVALID_HID, .run = run, .has_unread_parts = TRUE},
                    mapping, error);
}
