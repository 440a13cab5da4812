#include "base/rl-error.h"
#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-stored-layout.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-output.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BATCH_SIZE = 4 << 20, ALIGNED_FROM = 1024, ALIGNMENT = 64 };

typedef struct {
    gconstpointer items;
    size_t length;
} Piece;

typedef struct {
    hid_t group;
    RlJob *job;
    double n_bytes_done, n_bytes;
    uint8_t *batch;
    FILE *stream; /* Takes the tables in place of the group. */
} Writer;

static gboolean write_items(Writer *writer, hid_t dataset, hid_t type, hsize_t *first,
                            gconstpointer items, hsize_t n, GError **error) {
    g_auto(RlH5Id) in_file = H5Dget_space(dataset), in_memory = H5Screate_simple(1, &n, NULL);
    if (H5Sselect_hyperslab(in_file, H5S_SELECT_SET, first, NULL, &n, NULL) < 0 ||
        H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, items) < 0)
        return rl_h5_fail(error, _("cannot be written"));
    *first += n;
    writer->n_bytes_done += (double)(n * H5Tget_size(type));
    return rl_job_report(writer->job, writer->n_bytes_done / writer->n_bytes, error);
}

static gboolean send_pieces(Writer *writer, size_t item_size, uint64_t length, const Piece *pieces,
                            size_t n_pieces, GError **error) {
    const size_t n_padding = -(length * item_size) % sizeof length;
    gboolean ok = fwrite(&length, sizeof length, 1, writer->stream) == 1;
    for (const Piece *piece = pieces; ok && piece < pieces + n_pieces; piece++)
        ok = piece->length == 0 ||
             fwrite(piece->items, item_size, piece->length, writer->stream) == piece->length;
    if (!ok || fwrite(&(uint64_t){0}, 1, n_padding, writer->stream) != n_padding ||
        fflush(writer->stream) != 0)
        return rl_error_from_errno(error);
    return rl_job_report(writer->job, 1, error);
}

/* Pieces are gathered into batches: a write for each of 100,000 lanes would take seconds. */
static gboolean write_pieces(Writer *writer, const RlDataset *layout, const Piece *pieces,
                             size_t n_pieces, GError **error) {
    hsize_t length = 0, first = 0;
    for (size_t i = 0; i < n_pieces; i++)
        length += pieces[i].length;
    if (writer->stream)
        return send_pieces(writer, layout->item_size, length, pieces, n_pieces, error);
    if (length == 0) /* h5repack cannot compress a file with an empty dataset. */
        return TRUE;
    g_auto(RlH5Id) stored = rl_dataset_create_type(layout, TRUE),
                   native = rl_dataset_create_type(layout, FALSE);
    g_auto(RlH5Id) space = H5Screate_simple(1, &length, NULL),
                   options = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(options, false);
    g_auto(RlH5Id) dataset =
        H5Dcreate2(writer->group, layout->name, stored, space, H5P_DEFAULT, options, H5P_DEFAULT);
    if (dataset < 0)
        return rl_h5_fail(error, _("cannot be written"));

    const size_t size = layout->item_size, capacity = BATCH_SIZE / size;
    size_t n_held = 0;
    for (const Piece *piece = pieces; piece < pieces + n_pieces; piece++)
        for (size_t done = 0, n; done < piece->length; done += n) {
            n = MIN(piece->length - done, capacity - n_held);
            memcpy(writer->batch + n_held * size, (const uint8_t *)piece->items + done * size,
                   n * size);
            n_held += n;
            if (n_held < capacity && first + n_held < length)
                continue;
            if (!write_items(writer, dataset, native, &first, writer->batch, n_held, error))
                return FALSE;
            n_held = 0;
        }
    return TRUE;
}

static gboolean write_whole(Writer *writer, const RlDataset *layout, gconstpointer items,
                            size_t length, GError **error) {
    return write_pieces(writer, layout, &(Piece){items, length}, 1, error);
}

static gboolean write_columns(Writer *writer, const RlRun *run, GError **error) {
    g_autofree Piece *pieces = g_new(Piece, MAX(run->n_lanes, run->n_arrow_bins) + 1);
    for (const RlLaneColumn *column = rl_lane_columns; column < rl_lane_columns + RL_N_LANE_COLUMNS;
         column++) {
        for (size_t i = 0; i < run->n_lanes; i++)
            pieces[i] = (Piece){RL_LANE_ITEMS(&run->lanes[i], column),
                                RL_LANE_LENGTH(&run->lanes[i], column)};
        if (!write_pieces(writer, &column->dataset, pieces, run->n_lanes, error))
            return FALSE;
    }
    for (size_t i = 0; i < run->n_arrow_bins; i++)
        pieces[i] = (Piece){run->arrow_bins[i].arrows, run->arrow_bins[i].n_arrows};
    return write_whole(writer, &rl_stored_arrow_bins, run->arrow_bins, run->n_arrow_bins, error) &&
           write_pieces(writer, &rl_stored_arrows, pieces, run->n_arrow_bins, error);
}

static gboolean write_undrawn(Writer *writer, const GArray *undrawn, GError **error) {
    g_autoptr(GString) kinds = g_string_new(NULL);
    g_autofree uint64_t *counts = g_new(uint64_t, undrawn->len);
    for (guint i = 0; i < undrawn->len; i++) {
        g_string_append_c(g_string_append(kinds, g_array_index(undrawn, RlUndrawn, i).kind), '\0');
        counts[i] = g_array_index(undrawn, RlUndrawn, i).count;
    }
    return write_whole(writer, &rl_stored_undrawn_kinds, kinds->str, kinds->len, error) &&
           write_whole(writer, &rl_stored_undrawn_counts, counts, undrawn->len, error);
}

static gboolean write_tables(Writer *writer, const RlRun *run, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL), warnings = g_string_new(NULL);
    g_autofree uint32_t *colors = g_new(uint32_t, run->n_categories);
    for (size_t i = 0; i < run->n_categories; i++) {
        g_string_append_c(g_string_append(names, run->categories[i].name), '\0');
        colors[i] = run->categories[i].color;
    }
    for (guint i = 0; i < run->warnings->len; i++)
        g_string_append_c(g_string_append(warnings, run->warnings->pdata[i]), '\0');
    const RlStoredSummary summary = {run->span.from_ns, run->span.to_ns, run->is_cut != FALSE};
    return write_whole(writer, &rl_stored_summary, &summary, 1, error) &&
           write_whole(writer, &rl_stored_names, names->str, names->len, error) &&
           write_whole(writer, &rl_stored_colors, colors, run->n_categories, error) &&
           write_whole(writer, &rl_stored_warnings, warnings->str, warnings->len, error) &&
           write_undrawn(writer, run->undrawn, error) &&
           write_whole(writer, &rl_stored_lanes, run->lanes, run->n_lanes, error);
}

static gboolean write_group(hid_t file, const RlRun *run, RlJob *job, GError **error) {
    g_auto(RlH5Id) options = H5Pcreate(H5P_GROUP_CREATE), scalar = H5Screate(H5S_SCALAR);
    H5Pset_obj_track_times(options, false);
    g_auto(RlH5Id) group = H5Gcreate2(file, RL_H5_RUN_GROUP, H5P_DEFAULT, options, H5P_DEFAULT);
    g_auto(RlH5Id) version =
        group < 0 ? group
                  : H5Acreate2(group, "version", H5T_STD_I32LE, scalar, H5P_DEFAULT, H5P_DEFAULT);
    if (version < 0 || H5Awrite(version, H5T_NATIVE_INT32, &(int32_t){RL_STORED_VERSION}) < 0)
        return rl_h5_fail(error, _("cannot be written"));
    g_autofree uint8_t *batch = g_malloc(BATCH_SIZE);
    Writer writer = {group,
                     job,
                     0,
                     27.0 * (double)run->n_states + 40.0 * (double)run->n_arrows +
                         16.0 * (double)run->n_events + 1,
                     batch,
                     NULL};
    return write_tables(&writer, run, error) && write_columns(&writer, run, error);
}

static gboolean write_file(const RlRun *run, const char *path, GPtrArray *left_out, RlJob *job,
                           GError **error) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) access = H5Pcreate(H5P_FILE_ACCESS), options = H5Pcreate(H5P_FILE_CREATE);
    /* HDF5 1.8's structures have checksums and take attributes of any size. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_alignment(access, ALIGNED_FROM, ALIGNMENT);
    H5Pset_file_locking(access, false, true);
    H5Pset_sieve_buf_size(access,
                          0); /* So that a full disk fails a write, and not a later close. */
    H5Pset_obj_track_times(options, false);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, options, access);
    if (file < 0)
        return rl_h5_fail(error, _("cannot be written"));
    const gboolean ok = write_group(file, run, job, error) &&
                        rl_h5_write_attributes(file, run->attributes, left_out, job, error);
    if (H5Fclose(file) < 0 && ok)
        return rl_h5_fail(error, _("cannot be written"));
    return ok;
}

gboolean rl_stored_send(const RlRun *run, int fd, RlJob *job, GError **error) {
    Writer writer = {.job = job, .stream = fdopen(dup(fd), "w")};
    if (!writer.stream)
        return rl_error_from_errno(error);
    rewind(writer.stream);
    const gboolean ok = write_tables(&writer, run, error) && write_columns(&writer, run, error);
    (void)fclose(writer.stream);
    return ok;
}

gboolean rl_stored_check_path(const char *path, GError **error) {
    if (rl_output_has_suffix(path, ".h5") || rl_output_has_suffix(path, ".hdf5") ||
        rl_output_has_suffix(path, ".hdf"))
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT, _("the name must end in .h5 or .hdf5"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

gboolean rl_stored_write(const RlRun *run, const char *path, GPtrArray *left_out, RlJob *job,
                         GError **error) {
    if (!rl_stored_check_path(path, error) || !rl_output_check_input(path, run->path, error))
        return FALSE;
    g_autoptr(RlOutput) output = rl_output_begin(path, error);
    if (!output)
        return FALSE;
    if (write_file(run, rl_output_get_draft_path(output), left_out, job, error))
        return rl_output_commit(output, error);
    rl_error_prefix_path(error, path);
    return FALSE;
}
