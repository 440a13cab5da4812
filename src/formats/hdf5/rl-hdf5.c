/* Any HDF5 file is a run: it has attributes, and perhaps a timeline. */
#include "base/rl-error.h"
#include "formats/hdf5/rl-event-table.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/nsight/rl-nsight.h"
#include "formats/rl-format.h"

#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* The files through which the guard's child hands back a timeline. At most one gets filled. */
typedef struct {
    int table;
    int nsight;
} Outlets;

/* In the guard's child. Our own format has checksums where libhdf5 needs them; a table may not. */
static gboolean send_timeline(hid_t file, gpointer data, RlJob *job, GError **error) {
    const Outlets *outlets = data;
    const gboolean is_cut = rl_h5_guard_is_file_cut();
    if (rl_h5_has_child(file, RL_H5_RUN_GROUP))
        return !is_cut || rl_h5_fail_as_cut(error);
    if (rl_nsight_recognize(file))
        return rl_nsight_send(file, outlets->nsight, job, error);
    if (!rl_event_table_recognize(file))
        return !is_cut || rl_h5_fail_as_cut(error);
    g_autoptr(RlBuilder) builder = rl_builder_new();
    if (is_cut) {
        rl_builder_warn(builder, _("the file is cut short; what is left of it is shown"));
        rl_builder_set_cut(builder);
    }
    g_autoptr(RlRun) run = rl_event_table_read(file, builder, job, error)
                               ? rl_builder_finish(builder, job, error)
                               : NULL;
    if (!run || rl_stored_send(run, outlets->table, job, error))
        return run != NULL;
    return rl_spill_prefix_error(error);
}

static gboolean read_stored(const RlSource *source, RlRun *run, RlJob *job, GError **error) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) file = rl_h5_open_file(source->path, error);
    if (file < 0)
        return FALSE;
    const gboolean is_ours = rl_h5_has_child(file, RL_H5_RUN_GROUP);
    run->format = is_ours ? "rankline" : "hdf5";
    if (!is_ours)
        g_ptr_array_add(run->warnings, g_strdup(_("holds no timeline, only attributes")));
    return !is_ours || rl_stored_read(file, source, run, job, error);
}

static RlRun *read_through(const RlSource *source, Outlets *outlets, RlJob *job, GError **error) {
    g_autoptr(RlRun) run = rl_run_new();
    if (!rl_h5_guard_read(source->path, run->attributes, send_timeline, outlets, job, error))
        return NULL;
    rl_attributes_seal(run->attributes);
    if (lseek(outlets->nsight, 0, SEEK_END) > 0)
        return rl_nsight_receive(outlets->nsight, run->attributes, job, error);
    run->format = "hdf5-events";
    const gboolean ok = lseek(outlets->table, 0, SEEK_END) > 0
                            ? rl_stored_receive(outlets->table, run, error)
                            : read_stored(source, run, job, error);
    return ok ? g_steal_pointer(&run) : NULL;
}

static int open_outlet(GError **error) {
    const RlSpill *spill = rl_spill_get_thread_default();
    if (spill)
        return rl_spill_open_nameless(spill->folder, error);
    const int fd = memfd_create("rankline-timeline", MFD_CLOEXEC);
    if (fd < 0)
        rl_error_from_errno(error);
    return fd;
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    Outlets outlets = {open_outlet(error), -1};
    if (outlets.table >= 0)
        outlets.nsight = open_outlet(error);
    RlRun *run = outlets.nsight >= 0 ? read_through(source, &outlets, job, error) : NULL;
    if (outlets.table >= 0)
        close(outlets.table);
    if (outlets.nsight >= 0)
        close(outlets.nsight);
    return run;
}

const RlFormat rl_format_hdf5 = {rl_h5_recognize, read_file, rl_nsight_read_files};
