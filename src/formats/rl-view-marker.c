#include "formats/rl-view-marker.h"

#include <string.h>

/* Keeps visible ASCII, so that neither spacing nor a wrong encoding hides the marker. */
static void squeeze(char *text, size_t length) {
    char *end = text;
    for (size_t i = 0; i < length; i++)
        if (g_ascii_isgraph(text[i]))
            *end++ = text[i];
    *end = '\0';
}

/* JSON has no comments, but the reader can say so only of a file that is taken for a view. */
static void blank_leading_comments(char *text, size_t length) {
    for (char *at = text; at < text + length; at++) {
        if (!g_ascii_isgraph(*at))
            continue;
        const char *closer = g_str_has_prefix(at, "/*")                 ? "*/"
                             : *at == '#' || g_str_has_prefix(at, "//") ? "\n"
                                                                        : NULL;
        const char *end = closer ? strstr(at, closer) : NULL;
        if (!end)
            return;
        memset(at, ' ', (size_t)(end - at) + strlen(closer));
    }
}

gboolean rl_view_marker_find(const RlSource *source) {
    g_autofree char *head = g_memdup2(source->head, sizeof source->head);
    blank_leading_comments(head, source->n_head);
    squeeze(head, source->n_head);
    if (*head != '{')
        return FALSE;
    const size_t size = (size_t)MIN(source->size, RL_MAX_VIEW_BYTES);
    g_autofree char *text = g_malloc(size + 1);
    const gssize n_read = rl_source_read(source, 0, text, size, NULL);
    squeeze(text, (size_t)MAX(n_read, 0));
    /* The wrong quotes count too, so that the reader can name them. Curly ones are squeezed out. */
    const gboolean is_marked = strstr(text, "\"format\":\"" RL_VIEW_MARKER "\"") ||
                               strstr(text, "'format':'" RL_VIEW_MARKER "'") ||
                               strstr(text, "format:" RL_VIEW_MARKER);
    /* The events of a Chrome trace may hold any key. */
    return is_marked && !strstr(text, "\"traceEvents\":");
}
