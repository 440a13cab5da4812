#include "formats/chrome/rl-chrome-stream.h"

#include "base/rl-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <zlib.h>

/* Small, because gzread() gives nothing of a piece in which it meets damage. */
enum { PIECE_SIZE = 1 << 15 };

struct RlChromeStream {
    gzFile file;
    gboolean has_begun;
    GIConv from_utf16; /* NULL for UTF-8. */
    const char *fault;
    char piece[PIECE_SIZE];
    gsize n_held; /* The part of a character that the last piece ended in. */
};

RlChromeStream *rl_chrome_stream_open(const RlSource *source, GError **error) {
    gzFile file = gzopen(source->path, "rbe");
    if (!file) {
        rl_error_from_errno(error);
        return NULL;
    }
    RlChromeStream *stream = g_new0(RlChromeStream, 1);
    stream->file = file;
    return stream;
}

void rl_chrome_stream_free(RlChromeStream *stream) {
    gzclose(stream->file);
    if (stream->from_utf16)
        g_iconv_close(stream->from_utf16);
    g_free(stream);
}

static void note_fault(RlChromeStream *stream) {
    int code;
    gzerror(stream->file, &code);
    stream->fault = code == Z_OK          ? NULL
                    : code == Z_BUF_ERROR ? _("the gzip data is cut short")
                    : code == Z_ERRNO     ? g_strerror(errno)
                                          : _("the gzip data is damaged");
}

/* Returns the size of a mark that is to be skipped. */
static size_t read_mark(RlChromeStream *stream) {
    stream->has_begun = TRUE;
    if (memcmp(stream->piece, "\xff\xfe", 2) == 0 || memcmp(stream->piece, "\xfe\xff", 2) == 0) {
        GIConv converter = g_iconv_open("UTF-8", "UTF-16");
        stream->from_utf16 = (intptr_t)converter == -1 ? NULL : converter;
    }
    return memcmp(stream->piece, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static void convert(RlChromeStream *stream, gsize n_in, GString *text) {
    const size_t length = text->len;
    gsize n_free = 2 * n_in;
    char *in = stream->piece, *out = g_string_set_size(text, length + n_free)->str + length;
    if (g_iconv(stream->from_utf16, &in, &n_in, &out, &n_free) == (gsize)-1 && errno != EINVAL)
        stream->fault = _("the UTF-16 text is damaged");
    g_string_truncate(text, (gsize)(out - text->str));
    memmove(stream->piece, in, n_in);
    stream->n_held = n_in;
}

gboolean rl_chrome_stream_read(RlChromeStream *stream, GString *text) {
    if (stream->fault)
        return FALSE;
    const int n_read =
        gzread(stream->file, stream->piece + stream->n_held, PIECE_SIZE - (unsigned)stream->n_held);
    /* The fault comes with the last bytes, and newer zlibs forget it at the next read. */
    note_fault(stream);
    if (n_read <= 0)
        return FALSE;
    const size_t n_skipped = stream->has_begun ? 0 : read_mark(stream);
    if (stream->from_utf16)
        convert(stream, stream->n_held + (size_t)n_read, text);
    else
        g_string_append_len(text, stream->piece + n_skipped, n_read - (gssize)n_skipped);
    return TRUE;
}

const char *rl_chrome_stream_get_fault(const RlChromeStream *stream) { return stream->fault; }

int64_t rl_chrome_stream_get_offset(const RlChromeStream *stream) { return gzoffset(stream->file); }
