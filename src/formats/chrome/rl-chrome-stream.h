/* The text of a JSON file as UTF-8, in pieces, whether it is plain or gzipped, UTF-8 or UTF-16. */
#pragma once

#include "formats/rl-source.h"

typedef struct RlChromeStream RlChromeStream;

RlChromeStream *rl_chrome_stream_open(const RlSource *source, GError **error);
void rl_chrome_stream_free(RlChromeStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlChromeStream, rl_chrome_stream_free)

/* Appends the next piece, without a byte-order mark. FALSE at the end and at a fault. */
gboolean rl_chrome_stream_read(RlChromeStream *stream, GString *text);

/* Why the text ended early, as a phrase for people; NULL if it did not. */
const char *rl_chrome_stream_get_fault(const RlChromeStream *stream);

/* In the file as it is stored. */
int64_t rl_chrome_stream_get_offset(const RlChromeStream *stream);
