#include "formats/hdf5/rl-h5-names.h"

#include <glib.h>
#include <string.h>

#define MARKER "(rankline: no name)"

static gboolean is_all_markers(const char *name) {
    while (g_str_has_prefix(name, MARKER))
        name += strlen(MARKER);
    return *name == '\0';
}

char *rl_h5_name_dup_stored(const char *name) {
    return g_strconcat(is_all_markers(name) ? MARKER : "", name, NULL);
}

const char *rl_h5_name_from_stored(const char *stored) {
    return *stored && is_all_markers(stored) ? stored + strlen(MARKER) : stored;
}
