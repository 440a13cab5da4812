#include "formats/hdf5/rl-h5.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>

static GRecMutex mutex;

void rl_h5_close(hid_t id) {
    if (id >= 0)
        H5Idec_ref(id);
}

RlH5Lock *rl_h5_lock(void) {
    g_rec_mutex_lock(&mutex);
    /* The library's own clean-up prints, or crashes, over a file that it could not close. */
    H5dont_atexit();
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

static const char *describe_cut(void) {
    return _("the file is cut short; it was not copied or written to its end");
}

gboolean rl_h5_fail_as_cut(GError **error) {
    g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED, describe_cut());
    return FALSE;
}

/* Newer libraries read zeros past the end of a cut superblock, and then complain of those. */
static void fail_to_open(const char *path, GError **error) {
    enum { LEAST_SUPERBLOCK_SIZE = 48 };
    g_autoptr(GError) cause = NULL;
    rl_h5_fail(&cause, NULL);
    struct stat status;
    if (g_error_matches(cause, RL_ERROR, RL_ERROR_DAMAGED) && stat(path, &status) == 0 &&
        status.st_size < LEAST_SUPERBLOCK_SIZE)
        rl_h5_fail_as_cut(error);
    else
        g_propagate_error(error, g_steal_pointer(&cause));
}

hid_t rl_h5_open_file(const char *path, GError **error) {
    g_auto(RlH5Id) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (file < 0)
        fail_to_open(path, error);
    return file;
}

void rl_h5_fit_cache(hid_t object, size_t n_entries) {
    enum { MANY_ENTRIES = 1000, CACHE_SIZE = 64 << 20 };
    if (n_entries != MANY_ENTRIES)
        return;
    g_auto(RlH5Id) file = H5Iget_file_id(object);
    H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    if (H5Fget_mdc_config(file, &config) < 0 || config.min_size >= CACHE_SIZE)
        return;
    config.set_initial_size = true;
    config.initial_size = config.min_size = config.max_size = CACHE_SIZE;
    H5Fset_mdc_config(file, &config);
}

gboolean rl_h5_has_child(hid_t group, const char *name) {
    H5L_info_t link;
    return H5Lget_info(group, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_HARD;
}

/* What the error stack tells. The library has codes for few causes, so its phrases are searched. */
typedef struct {
    int system_code;
    bool is_cut, is_unclosed, is_foreign, is_newer, lacks_filter, lacks_memory, fails_checksum;
} Clues;

static herr_t gather_clue(unsigned depth G_GNUC_UNUSED, const H5E_error2_t *entry, void *data) {
    static const char errno_label[] = ", errno = ";
    Clues *clues = data;
    const char *text = entry->desc ? entry->desc : "";
    /* The file's name comes earlier in the phrase, and could hold anything. */
    const char *code = g_strrstr(text, errno_label);
    if (code && clues->system_code == 0)
        clues->system_code = (int)g_ascii_strtoll(code + strlen(errno_label), NULL, 10);
    clues->is_cut |= entry->min_num == H5E_TRUNCATED;
    clues->is_foreign |= g_str_has_prefix(text, "file signature not found");
    clues->is_unclosed |= g_str_has_prefix(text, "file is already open for write");
    clues->is_newer |= g_str_has_prefix(text, "bad superblock version");
    clues->lacks_filter |= g_str_has_prefix(text, "required filter");
    clues->lacks_memory |= g_str_has_prefix(text, "memory allocation failed");
    clues->fails_checksum |= g_str_has_prefix(text, "incorrect metadata checksum") ||
                             g_str_has_prefix(text, "data error detected by Fletcher32");
    return 0;
}

static char *dup_missing_filter_of(hid_t dataset) {
    g_auto(RlH5Id) creation = H5Dget_create_plist(dataset);
    const int n_filters = H5Pget_nfilters(creation);
    for (int i = 0; i < n_filters; i++) {
        char name[80] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name - 1, name, NULL);
        if (filter < 0 || H5Zfilter_avail(filter) > 0)
            continue;
        /* Some filters follow their name with a web address. */
        name[strcspn(name, ";")] = '\0';
        g_autofree char *shown = rl_text_dup_display(name);
        return name[0] ? g_strdup_printf("%d (%s)", filter, shown) : g_strdup_printf("%d", filter);
    }
    return NULL;
}

/* The stack never gives the filter's number, but the dataset that needs it is still open. */
static char *dup_filter_cause(void) {
    hid_t datasets[256];
    const ssize_t n_open =
        H5Fget_obj_ids((hid_t)H5F_OBJ_ALL, H5F_OBJ_DATASET, G_N_ELEMENTS(datasets), datasets);
    for (ssize_t i = 0; i < n_open; i++) {
        g_autofree char *filter = dup_missing_filter_of(datasets[i]);
        if (filter)
            return g_strdup_printf(_("the compression filter %s is not installed; set "
                                     "HDF5_PLUGIN_PATH to the folder that holds it"),
                                   filter);
    }
    return g_strdup(_("a compression filter that the file needs is not installed"));
}

static const char *describe_damage(const Clues *clues) {
    if (clues->is_cut)
        return describe_cut();
    if (clues->is_unclosed)
        return _("the program that writes the file has not closed it; if that program has ended, "
                 "“h5clear -s” makes the file readable");
    if (clues->is_newer)
        return _("the file is damaged, or needs a newer HDF5 library");
    if (clues->fails_checksum)
        return _("the file is damaged: a checksum does not match");
    if (clues->lacks_memory)
        return _("the file is damaged, or needs more memory than there is");
    return _("the file is damaged");
}

gboolean rl_h5_fail(GError **error, const char *what) {
    Clues clues = {0};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, gather_clue, &clues);
    if (clues.lacks_filter) {
        g_autofree char *cause = dup_filter_cause();
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, cause);
    } else if (clues.system_code == EWOULDBLOCK) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_AGAIN,
                            _("another program has locked the file"));
    } else if (clues.system_code > 0) {
        errno = clues.system_code;
        rl_error_from_errno(error);
    } else if (clues.is_foreign) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("is not an HDF5 file"));
    } else {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED, describe_damage(&clues));
    }
    if (what)
        g_prefix_error(error, "%s: ", what);
    return FALSE;
}
