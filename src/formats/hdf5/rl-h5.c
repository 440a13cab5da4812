#include "formats/hdf5/rl-h5.h"

#include "base/rl-error.h"

#include <glib/gi18n.h>
#include <string.h>

static GRecMutex mutex;

void rl_h5_close(hid_t id) {
    if (id >= 0)
        H5Idec_ref(id);
}

RlH5Lock *rl_h5_lock(void) {
    g_rec_mutex_lock(&mutex);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* It holds for the calling thread only. */
    return (RlH5Lock *)&mutex;
}

void rl_h5_unlock(RlH5Lock *lock G_GNUC_UNUSED) { g_rec_mutex_unlock(&mutex); }

gboolean rl_h5_recognize(const RlSource *source) {
    static const char signature[8] = "\x89HDF\r\n\x1a\n";
    char found[sizeof signature];
    for (int64_t offset = 0; offset < source->size; offset = MAX(512, 2 * offset))
        if (rl_source_read(source, offset, found, sizeof found, NULL) == sizeof found &&
            memcmp(found, signature, sizeof found) == 0)
            return TRUE;
    return FALSE;
}

hid_t rl_h5_open_file(const char *path, GError **error) {
    g_auto(RlH5Id) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (file < 0)
        rl_h5_fail(error, NULL);
    return file;
}

gboolean rl_h5_has_child(hid_t group, const char *name) {
    H5L_info_t link;
    return H5Lget_info(group, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_HARD;
}

gboolean rl_h5_fail(GError **error, const char *what) {
    g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED, "%s%s%s", what ? what : "", what ? ": " : "",
                _("the file is damaged"));
    return FALSE;
}
