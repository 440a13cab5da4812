#include "formats/rl-save.h"

#include "base/rl-error.h"
#include "formats/chrome/rl-chrome-write.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-load.h"
#include "formats/rl-output.h"

#include <glib/gi18n.h>

gboolean rl_run_check_save_path(const char *path, GError **error) {
    if (rl_stored_check_path(path, NULL))
        return TRUE;
    /* An earlier output cannot be told from a recorded Chrome trace, so only views are spared. */
    if (rl_chrome_has_suffix(path))
        return rl_run_probe(path, NULL) || rl_output_check_spares_runs(path, error);
    g_set_error_literal(
        error, RL_ERROR, RL_ERROR_OUTPUT,
        _("the name must end in .h5 or .hdf5, or for Chrome JSON in .json or .json.gz"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

gboolean rl_run_save(const RlRun *run, const char *path, GPtrArray *left_out, RlJob *job,
                     GError **error) {
    return rl_run_check_save_path(path, error) &&
           (rl_chrome_has_suffix(path) ? rl_chrome_write : rl_stored_write)(run, path, left_out,
                                                                            job, error);
}
