/* Takes the place of rl-h5-guard.c at link time, and does its work without a child, whose faults
 * and coverage would be lost. The targets write their files through libhdf5, so it is in no danger.
 * Every function of rl-h5-guard.h must be here, or the linker finds the others twice. */
#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/nsight/rl-nsight-settings.h"

gboolean rl_h5_guard_enter_part(const char *name G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    return TRUE;
}

void rl_h5_guard_leave_part(void) {}

gboolean rl_h5_guard_is_file_cut(void) { return FALSE; }

gboolean rl_h5_guard_read(const char *path, RlAttributes *attributes, RlH5Work work, gpointer data,
                          RlJob *job G_GNUC_UNUSED, GError **error) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) file = rl_h5_open_file(path, error);
    RlJob own_job = {0};
    if (file < 0 || !rl_h5_read_attributes(file, attributes, NULL, error))
        return FALSE;
    if (rl_nsight_recognize(file))
        rl_nsight_settings_read(file, attributes, &own_job);
    return !work || work(file, data, &own_job, error);
}

gboolean rl_h5_guard_read_attributes(const char *path, RlAttributes *attributes, RlJob *job,
                                     GError **error) {
    return rl_h5_guard_read(path, attributes, NULL, NULL, job, error);
}
