/* Streams a file's text through yajl. */
#pragma once

#include "formats/chrome/rl-chrome-file.h"
#include "formats/rl-source.h"

/* Is told of further bytes of the file that are done. Returns FALSE, with an error, to stop. */
typedef gboolean (*RlChromeProgressFunc)(int64_t n_bytes, gpointer data, GError **error);

/* Whether the text starts as a JSON object or array does. */
gboolean rl_chrome_looks_like_json(const RlSource *source);

/* Keeps the whole events before any damage, with a warning. Fails with RL_ERROR_FORMAT for what is
 * no trace, and with RL_ERROR_DAMAGED for a trace that is damaged before its first event. */
RlChromeFile *rl_chrome_parse(const RlSource *source, RlChromeProgressFunc progress, gpointer data,
                              GError **error);
