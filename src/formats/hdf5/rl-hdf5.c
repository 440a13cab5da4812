/* Any HDF5 file is a run: it has attributes, and perhaps a timeline. */
#include "base/rl-error.h"
#include "formats/hdf5/rl-event-table.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-format.h"

#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* In the guard's child. Our own format has checksums where libhdf5 needs them; a table may not. */
static gboolean send_table(hid_t file, gpointer fd, RlJob *job, GError **error) {
    if (rl_h5_has_child(file, RL_H5_RUN_GROUP) || !rl_event_table_recognize(file))
        return TRUE;
    g_autoptr(RlBuilder) builder = rl_builder_new();
    g_autoptr(RlRun) run = rl_event_table_read(file, builder, job, error)
                               ? rl_builder_finish(builder, job, error)
                               : NULL;
    if (!run || rl_stored_send(run, GPOINTER_TO_INT(fd), job, error))
        return run != NULL;
    g_prefix_error(error, "%s: ", _("cannot keep temporary data"));
    return FALSE;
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

static int open_table(GError **error) {
    const RlSpill *spill = rl_spill_get_thread_default();
    if (spill)
        return rl_spill_open_nameless(spill->folder, error);
    const int table = memfd_create("rankline-table", MFD_CLOEXEC);
    if (table < 0)
        rl_error_from_errno(error);
    return table;
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    const int table = open_table(error);
    if (table < 0)
        return NULL;
    g_autoptr(RlRun) run = rl_run_new();
    run->format = "hdf5-events";
    const gboolean ok = rl_h5_guard_read(source->path, run->attributes, send_table,
                                         GINT_TO_POINTER(table), job, error) &&
                        (lseek(table, 0, SEEK_END) > 0 ? rl_stored_receive(table, run, error)
                                                       : read_stored(source, run, job, error));
    close(table);
    rl_attributes_seal(run->attributes);
    return ok ? g_steal_pointer(&run) : NULL;
}

const RlFormat rl_format_hdf5 = {rl_h5_recognize, read_file, NULL};
