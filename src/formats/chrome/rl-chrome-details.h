/* An event's `args` as one bounded line: "stream=7, grid=[1, 2, 3]". Inline because most of a
 * trace's text passes through here. */
#pragma once

#include <glib.h>
#include <string.h>

/* In bytes, before the ellipsis. */
enum { RL_CHROME_MAX_DETAILS = 512, RL_CHROME_MAX_ARGUMENT = 160 };

typedef struct {
    char text[RL_CHROME_MAX_DETAILS + sizeof "…"];
    size_t length;
    size_t limit; /* Where the present argument is cut. */
    gboolean is_cut;
    gboolean needs_comma;
} RlChromeDetails;

static inline void rl_chrome_details_begin_argument(RlChromeDetails *details) {
    details->limit = MIN(details->length + RL_CHROME_MAX_ARGUMENT, RL_CHROME_MAX_DETAILS);
    details->is_cut = details->is_cut && details->length + sizeof ", …" > RL_CHROME_MAX_DETAILS;
    details->needs_comma = details->length > 0;
}

static inline void rl_chrome_details_reset(RlChromeDetails *details) {
    details->length = 0;
    rl_chrome_details_begin_argument(details);
}

/* The most bytes of a text that fit the room without parting a character. */
static inline size_t rl_chrome_fit_text(const char *text, size_t length, size_t room) {
    if (length <= room)
        return length;
    while (room > 0 && (text[room] & 0xc0) == 0x80)
        room--;
    return room;
}

static inline void rl_chrome_details_append(RlChromeDetails *details, const char *text,
                                            size_t length) {
    if (details->is_cut)
        return;
    const size_t n_fitting = rl_chrome_fit_text(text, length, details->limit - details->length);
    memcpy(details->text + details->length, text, n_fitting);
    details->length += n_fitting;
    if (n_fitting < length) {
        memcpy(details->text + details->length, "…", sizeof "…");
        details->length += strlen("…");
        details->is_cut = TRUE;
    }
}

/* A key or an opening bracket is no whole item: what comes next needs no comma. */
static inline void rl_chrome_details_add(RlChromeDetails *details, const char *text, size_t length,
                                         gboolean is_whole) {
    if (details->needs_comma)
        rl_chrome_details_append(details, ", ", 2);
    rl_chrome_details_append(details, text, length);
    details->needs_comma = is_whole;
}
