/* Finds an archive's anchor, and explains what is not one. */
#include "config.h"

#include "base/rl-error.h"
#include "formats/otf2/rl-otf2-archive.h"
#include "formats/rl-format.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean is_anchor(const RlSource *source) {
    return source->head[0] == 3 && memcmp(source->head + 2, "OTF2", sizeof "OTF2") == 0;
}

static gboolean has_part_suffix(const char *path) {
    return g_str_has_suffix(path, ".def") || g_str_has_suffix(path, ".evt");
}

/* The other files of an archive have only a chunk mark and a byte order for a signature. */
static gboolean recognize(const RlSource *source) {
    return is_anchor(source) || (has_part_suffix(source->path) && source->head[0] == 3 &&
                                 (source->head[1] == 'B' || source->head[1] == '#'));
}

static RlRun *read_anchor(const char *path, RlJob *job G_GNUC_UNUSED, GError **error) {
    if (!g_str_has_suffix(path, RL_OTF2_SUFFIX)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                            _("an OTF2 anchor must be named NAME.otf2, beside NAME.def and the "
                              "folder NAME; rename it"));
        return NULL;
    }
#if RL_HAVE_OTF2
    return rl_otf2_archive_read(path, job, error);
#else
    g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                        _("is an OTF2 archive, but this build of Rankline has no OTF2 support"));
    return NULL;
#endif
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    if (is_anchor(source))
        return read_anchor(source->path, job, error);
    g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                        _("is one part of an OTF2 archive; open the archive’s .otf2 file"));
    return NULL;
}

static RlRun *read_files(const GPtrArray *paths, RlJob *job, GError **error) {
    const char *anchor = NULL;
    guint n_anchors = 0;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const gboolean is_named = g_str_has_suffix(path, RL_OTF2_SUFFIX);
        n_anchors += is_named;
        if (is_named || (!anchor && !has_part_suffix(path)))
            anchor = path;
    }
    if (!anchor)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_NO_RUN,
                            _("the folder holds parts of an OTF2 archive but no whole anchor; "
                              "that is the .otf2 file beside the folder of .evt files"));
    else if (n_anchors > 1)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    _("the folder holds %u OTF2 archives; open the .otf2 file of one"), n_anchors);
    else
        return read_anchor(anchor, job, error);
    return NULL;
}

const RlFormat rl_format_otf2 = {recognize, read_file, read_files};
