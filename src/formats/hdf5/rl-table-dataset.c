#include "formats/hdf5/rl-table-dataset.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum {
    WINDOW_BYTES = 1 << 20,
    WINDOW_ROWS = 1 << 14,
    WINDOW_CHUNKS = 256, /* libhdf5 spends kilobytes on each chunk that one read touches. */
    PLAIN_CHUNK_ROWS = 1024,
    MAX_PROBES = 1024,
};

struct RlTableDataset {
    hid_t id, space, type, creation, transfer;
    gboolean has_gaps; /* Some chunks are not stored. */
    hsize_t n_chunks;  /* Stored ones; 0 if unknown. */
    hsize_t file_size;
    uint64_t length;
    uint64_t n_possible;    /* No later row has storage. */
    uint64_t chunk_rows;    /* What damage costs at least; made up if there are no chunks. */
    uint64_t window_rows;   /* Whole chunks, or a part of one. */
    uint64_t careful_until; /* A window failed, so rows before this are read chunk by chunk. */
    RlTableWindow window;
    char *buffer;
    GPtrArray *strings; /* Ours, because libhdf5 cannot reclaim those of a read that failed. */
};

static herr_t refuse_link(const char *parent_file G_GNUC_UNUSED, const char *group G_GNUC_UNUSED,
                          const char *file G_GNUC_UNUSED, const char *object G_GNUC_UNUSED,
                          unsigned *flags G_GNUC_UNUSED, hid_t access G_GNUC_UNUSED,
                          void *data G_GNUC_UNUSED) {
    return -1;
}

static hid_t new_access(void) {
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_elink_cb(access, refuse_link, NULL);
    return access;
}

hid_t rl_table_open_object(hid_t parent, const char *name) {
    g_auto(RlH5Id) access = new_access();
    return H5Oopen(parent, name, access);
}

static void *allocate_string(size_t size, void *data) {
    RlTableDataset *dataset = data;
    void *string = size <= dataset->file_size ? g_try_malloc(size) : NULL;
    g_ptr_array_add(dataset->strings, string);
    return string;
}

static void keep_string(void *string G_GNUC_UNUSED, void *data G_GNUC_UNUSED) {}

static gboolean refuse(GError **error, const char *reason) {
    g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, reason);
    return FALSE;
}

static gboolean open_dataset(RlTableDataset *dataset, hid_t parent, const char *name,
                             GError **error) {
    g_auto(RlH5Id) access = new_access();
    dataset->id = H5Oopen(parent, name, access);
    if (dataset->id < 0) {
        g_autoptr(GError) cause = NULL;
        rl_h5_fail(&cause, NULL);
        return refuse(error, rl_h5_has_child(parent, name)
                                 ? cause->message
                                 : _("is a link that leads to nothing in this file"));
    }
    if (H5Iget_type(dataset->id) != H5I_DATASET)
        return refuse(error, _("is not a one-dimensional dataset"));
    dataset->creation = H5Dget_create_plist(dataset->id);
    if (dataset->creation < 0)
        return rl_h5_fail(error, NULL);
    /* Even asking for a virtual dataset's size opens its sources. */
    if (H5Pget_layout(dataset->creation) == H5D_VIRTUAL)
        return refuse(error, _("is a virtual dataset, whose sources are not opened"));
    if (H5Pget_external_count(dataset->creation) != 0)
        return refuse(error, _("is stored in another file, which is not opened"));
    if (H5Pget_nfilters(dataset->creation) > 0) {
        /* One chunk of any size stays decoded, or each window would decode it again. */
        H5Pset_chunk_cache(access, 1, UINT32_MAX, 1);
        rl_h5_close(dataset->id);
        dataset->id = H5Dopen2(parent, name, access);
    }
    return dataset->id >= 0 || rl_h5_fail(error, NULL);
}

static void count_chunks(RlTableDataset *dataset, size_t row_size) {
    H5D_alloc_time_t allocation = H5D_ALLOC_TIME_DEFAULT;
    H5Pget_alloc_time(dataset->creation, &allocation);
    const gboolean is_filtered = H5Pget_nfilters(dataset->creation) > 0;
    /* Plain chunks allocated at the start may have no index, and then every claimed one counts. */
    const gboolean is_counted =
        (is_filtered || allocation != H5D_ALLOC_TIME_EARLY) &&
        H5Dget_num_chunks(dataset->id, dataset->space, &dataset->n_chunks) >= 0;
    if (is_counted || is_filtered)
        dataset->has_gaps =
            dataset->n_chunks < (dataset->length + dataset->chunk_rows - 1) / dataset->chunk_rows;
    else
        dataset->n_possible = MIN(dataset->length, dataset->file_size / row_size);
}

static gboolean measure(RlTableDataset *dataset, GError **error) {
    g_auto(RlH5Id) file = H5Iget_file_id(dataset->id);
    hsize_t length = 0, chunk_rows = PLAIN_CHUNK_ROWS;
    if (H5Fget_filesize(file, &dataset->file_size) < 0 ||
        (dataset->space = H5Dget_space(dataset->id)) < 0 ||
        (dataset->type = H5Dget_type(dataset->id)) < 0)
        return rl_h5_fail(error, NULL);
    if (H5Sget_simple_extent_ndims(dataset->space) != 1)
        return refuse(error, _("is not a one-dimensional dataset"));
    const gboolean is_chunked = H5Pget_layout(dataset->creation) == H5D_CHUNKED;
    const size_t row_size = H5Tget_size(dataset->type);
    if (H5Sget_simple_extent_dims(dataset->space, &length, NULL) < 0 || length > INT64_MAX ||
        (is_chunked && H5Pget_chunk(dataset->creation, 1, &chunk_rows) != 1) || chunk_rows == 0 ||
        row_size == 0)
        return rl_h5_fail(error, NULL);

    dataset->length = dataset->n_possible = length;
    dataset->chunk_rows = chunk_rows;
    const uint64_t most = CLAMP(WINDOW_BYTES / row_size, 1, WINDOW_ROWS);
    dataset->window_rows =
        chunk_rows > most ? most : MIN(most / chunk_rows, WINDOW_CHUNKS) * chunk_rows;

    /* libhdf5 would clear megabytes to convert a few rows. Stored strings outgrow pointers. */
    if (length > 0 && length < WINDOW_BYTES / 4 / row_size)
        H5Pset_buffer(dataset->transfer, 4 * length * row_size, NULL, NULL);

    if (is_chunked)
        count_chunks(dataset, row_size);
    else
        dataset->n_possible =
            MIN(length, MIN(H5Dget_storage_size(dataset->id), dataset->file_size) / row_size);
    return TRUE;
}

RlTableDataset *rl_table_dataset_open(hid_t parent, const char *name, GError **error) {
    RlTableDataset *dataset = g_new0(RlTableDataset, 1);
    dataset->space = dataset->type = dataset->creation = H5I_INVALID_HID;
    dataset->strings = g_ptr_array_new_with_free_func(g_free);
    dataset->transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_vlen_mem_manager(dataset->transfer, allocate_string, dataset, keep_string, NULL);
    if (!open_dataset(dataset, parent, name, error) || !measure(dataset, error))
        g_clear_pointer(&dataset, rl_table_dataset_free);
    return dataset;
}

void rl_table_dataset_free(RlTableDataset *dataset) {
    rl_h5_close(dataset->transfer);
    rl_h5_close(dataset->creation);
    rl_h5_close(dataset->type);
    rl_h5_close(dataset->space);
    rl_h5_close(dataset->id);
    g_clear_error(&dataset->window.cause);
    g_ptr_array_unref(dataset->strings);
    g_free(dataset->buffer);
    g_free(dataset);
}

uint64_t rl_table_dataset_get_length(const RlTableDataset *dataset) { return dataset->length; }

hid_t rl_table_dataset_get_type(const RlTableDataset *dataset) { return dataset->type; }

gboolean rl_table_dataset_select(RlTableDataset *dataset, const GPtrArray *members,
                                 GError **error) {
    const size_t stored_size = H5Tget_size(dataset->type);
    g_auto(RlH5Id) selection = H5Tcreate(H5T_COMPOUND, stored_size);
    for (guint i = 0; i < members->len; i++) {
        const unsigned index = (unsigned)H5Tget_member_index(dataset->type, members->pdata[i]);
        g_auto(RlH5Id) type = H5Tget_member_type(dataset->type, index);
        /* This also refuses a member that a damaged file puts outside the row. */
        const size_t offset = H5Tget_member_offset(dataset->type, index);
        if (H5Tinsert(selection, members->pdata[i], offset, type) < 0)
            return rl_h5_fail(error, NULL);
    }
    /* The stored type is read without conversion, which is worth carrying its padding. */
    if ((int)members->len == H5Tget_nmembers(dataset->type) && stored_size <= WINDOW_BYTES)
        return TRUE;
    if (H5Tpack(selection) < 0)
        return rl_h5_fail(error, NULL);
    rl_h5_close(dataset->type);
    dataset->type = selection;
    selection = H5I_INVALID_HID;
    return TRUE;
}

/* For filtered chunks only: of any other, libhdf5 gives a size without looking. */
static gboolean has_chunk(const RlTableDataset *dataset, hsize_t first) {
    hsize_t size = 0;
    return H5Dget_chunk_storage_size(dataset->id, &first, &size) >= 0 && size > 0;
}

/* The first row of the n-th stored chunk, or the length. Each call walks the index. */
static uint64_t locate_chunk(const RlTableDataset *dataset, hsize_t n) {
    hsize_t first = 0;
    if (n >= dataset->n_chunks ||
        H5Dget_chunk_info(dataset->id, dataset->space, n, &first, NULL, NULL, NULL) < 0)
        return dataset->length;
    return MIN(first, dataset->length);
}

/* Finds the next stored chunks that follow one another, by bisecting for both their ends. */
static uint64_t search_chunks(const RlTableDataset *dataset, uint64_t from, uint64_t *past) {
    hsize_t low = 0;
    for (hsize_t high = dataset->n_chunks; low < high;) {
        const hsize_t middle = low + (high - low) / 2;
        if (locate_chunk(dataset, middle) < from)
            low = middle + 1;
        else
            high = middle;
    }
    const uint64_t first = MAX(from, locate_chunk(dataset, low));
    hsize_t n_adjacent = 1;
    for (hsize_t most = dataset->n_chunks - low; n_adjacent < most;) {
        const hsize_t middle = n_adjacent + (most - n_adjacent) / 2;
        if (locate_chunk(dataset, low + middle) == first + middle * dataset->chunk_rows)
            n_adjacent = middle + 1;
        else
            most = middle;
    }
    *past = first + n_adjacent * dataset->chunk_rows;
    return first;
}

/* Cheaper than a search where gaps are short, and it gets past damage in the index. */
static uint64_t probe_chunks(const RlTableDataset *dataset, uint64_t first, uint64_t *past) {
    for (int i = 0; first < dataset->length && !has_chunk(dataset, first); i++) {
        first += dataset->chunk_rows;
        if (i == MAX_PROBES)
            return search_chunks(dataset, first, past);
    }
    *past = first + dataset->chunk_rows;
    while (*past < MIN(dataset->length, first + dataset->window_rows) && has_chunk(dataset, *past))
        *past += dataset->chunk_rows;
    return first;
}

uint64_t rl_table_dataset_find_stored(RlTableDataset *dataset, uint64_t row, uint64_t *end) {
    *end = dataset->n_possible;
    if (dataset->has_gaps) {
        const uint64_t from = row - row % dataset->chunk_rows;
        const uint64_t first = H5Pget_nfilters(dataset->creation) > 0
                                   ? probe_chunks(dataset, from, end)
                                   : search_chunks(dataset, from, end);
        row = MAX(row, first);
        *end = MIN(*end, dataset->length);
    }
    return row < *end ? row : dataset->length;
}

static void blame_missing_filter(const RlTableDataset *dataset, GError **cause) {
    for (int i = 0; i < H5Pget_nfilters(dataset->creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter = H5Pget_filter2(dataset->creation, (unsigned)i, NULL, NULL, NULL,
                                                   sizeof name - 1, name, NULL);
        if (filter < 0 || H5Zfilter_avail(filter) > 0)
            continue;
        g_autofree char *shown = rl_text_dup_short(*name ? name : _("unnamed"), 24);
        g_clear_error(cause);
        g_set_error(cause, RL_ERROR, RL_ERROR_FORMAT,
                    _("compression filter %d (%s) is not installed"), filter, shown);
        return;
    }
}

static gboolean read_window(RlTableDataset *dataset, hsize_t first, uint64_t end) {
    RlTableWindow *window = &dataset->window;
    const hsize_t n_rows = end - first;
    g_clear_error(&window->cause);
    g_ptr_array_set_size(dataset->strings, 0);
    *window = (RlTableWindow){first, end, NULL, H5Tget_size(dataset->type), NULL};
    if (!dataset->buffer)
        dataset->buffer = g_malloc_n(dataset->window_rows, window->row_size);
    /* A dataset may ask that no fill value be given. */
    memset(dataset->buffer, 0, n_rows * window->row_size);
    g_auto(RlH5Id) memory = H5Screate_simple(1, &n_rows, NULL);
    const gboolean overruns = dataset->n_possible > 0 && end > dataset->n_possible;
    if (overruns ||
        H5Sselect_hyperslab(dataset->space, H5S_SELECT_SET, &first, NULL, &n_rows, NULL) < 0 ||
        H5Dread(dataset->id, dataset->type, memory, dataset->space, dataset->transfer,
                dataset->buffer) < 0) {
        rl_h5_fail(&window->cause, NULL);
        blame_missing_filter(dataset, &window->cause);
        return FALSE;
    }
    window->bytes = dataset->buffer;
    return TRUE;
}

const RlTableWindow *rl_table_dataset_get_window(RlTableDataset *dataset, uint64_t row) {
    RlTableWindow *window = &dataset->window;
    if (row >= window->first && row < window->end)
        return window;
    const uint64_t limit = row < dataset->n_possible ? dataset->n_possible : dataset->length;
    const uint64_t chunk_first = row - row % dataset->chunk_rows;
    const uint64_t chunk_end = MIN(chunk_first + dataset->chunk_rows, limit);
    if (row < window->first)
        dataset->careful_until = 0;
    if (dataset->window_rows > dataset->chunk_rows && row >= dataset->careful_until) {
        const uint64_t first = row - row % dataset->window_rows;
        if (read_window(dataset, first, MIN(first + dataset->window_rows, limit)))
            return window;
        dataset->careful_until = window->end;
    }
    const uint64_t first = row - (row - chunk_first) % dataset->window_rows;
    if (!read_window(dataset, first, MIN(first + dataset->window_rows, chunk_end)))
        window->end = chunk_end;
    return window;
}
