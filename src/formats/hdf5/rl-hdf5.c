/* Any HDF5 file is a run: it has attributes, and perhaps a timeline. */
#include "formats/hdf5/rl-event-table.h"
#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-format.h"

#include <glib/gi18n.h>

static RlRun *read_stored(hid_t file, const RlSource *source, RlJob *job, GError **error) {
    g_autoptr(RlRun) run = rl_run_new();
    if (!rl_stored_read(file, source, run, job, error) ||
        !rl_h5_read_attributes(file, run->attributes, job, error))
        return NULL;
    rl_attributes_seal(run->attributes);
    return g_steal_pointer(&run);
}

static RlRun *read_foreign(hid_t file, RlJob *job, GError **error) {
    g_autoptr(RlBuilder) builder = rl_builder_new();
    if (!rl_h5_read_attributes(file, rl_builder_get_attributes(builder), job, error))
        return NULL;
    const gboolean has_table = rl_event_table_recognize(file);
    if (has_table && !rl_event_table_read(file, builder, job, error))
        return NULL;
    if (!has_table)
        rl_builder_warn(builder, "%s", _("holds no timeline, only attributes"));
    RlRun *run = rl_builder_finish(builder, job, error);
    if (run)
        run->format = has_table ? "hdf5-events" : "hdf5";
    return run;
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) file = rl_h5_open_file(source->path, error);
    if (file < 0)
        return NULL;
    return rl_h5_has_child(file, RL_H5_RUN_GROUP) ? read_stored(file, source, job, error)
                                                  : read_foreign(file, job, error);
}

const RlFormat rl_format_hdf5 = {rl_h5_recognize, read_file, NULL};
