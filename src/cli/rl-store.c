#include "cli/rl-store.h"

#include "base/rl-text.h"
#include "cli/rl-cli.h"
#include "cli/rl-progress.h"
#include "formats/rl-metadata.h"
#include "formats/rl-output.h"
#include "formats/rl-save.h"

#include <glib/gi18n.h>

RlAttributes *rl_store_gather(GStrv files, GStrv settings, const char *output, GError **error) {
    g_autoptr(RlAttributes) attributes = rl_attributes_new();
    for (; files && *files; files++) {
        const size_t n_before = rl_attributes_get_count(attributes);
        if (!rl_output_check_input(output, *files, error) ||
            !rl_metadata_add_file(attributes, *files, NULL, error))
            return NULL;
        g_autofree char *name = rl_text_dup_display(*files);
        if (rl_attributes_get_count(attributes) == n_before)
            rl_cli_warn(_("%s: has no attributes"), name);
    }
    for (; settings && *settings; settings++)
        if (!rl_metadata_add_setting(attributes, *settings, error))
            return NULL;
    rl_attributes_seal(attributes);
    return g_steal_pointer(&attributes);
}

gboolean rl_store_run(const RlRun *run, const char *path, GError **error) {
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    RlProgress *progress = rl_progress_start(path);
    const gboolean ok = rl_run_save(run, path, left_out, rl_progress_get_job(progress), error);
    rl_progress_stop(progress);
    for (guint i = 0; ok && i < left_out->len; i++)
        rl_cli_warn("%s", (const char *)left_out->pdata[i]);
    return ok;
}
