#include "analysis/rl-bounds.h"

#include "base/rl-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <inttypes.h>

static const RlBounds widest[RL_N_BOUNDS_KINDS] = {{INT32_MIN, INT32_MAX}, {INT64_MIN, INT64_MAX}};

/* An empty field leaves the value alone. */
static gboolean parse_end(char *field, RlBoundsKind kind, int64_t *value) {
    if (*g_strstrip(field) == '\0')
        return TRUE;
    char *rest;
    errno = 0;
    const int64_t number = g_ascii_strtoll(field, &rest, 10);
    if (rest == field || errno != 0)
        return FALSE;
    if (kind == RL_BOUNDS_TAG) {
        *value = number;
        return *rest == '\0' && number >= INT32_MIN && number <= INT32_MAX;
    }
    static const char *const units[][3] = {
        {"", "b", "bytes"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    g_strchug(rest);
    for (size_t power = 0; power < G_N_ELEMENTS(units); power++)
        for (size_t i = 0; i < G_N_ELEMENTS(units[0]); i++)
            if (g_ascii_strcasecmp(rest, units[power][i]) == 0)
                return number >= 0 &&
                       !__builtin_mul_overflow(number, INT64_C(1) << (10 * power), value);
    return FALSE;
}

gboolean rl_bounds_parse(const char *text, RlBoundsKind kind, RlBounds *bounds, GError **error) {
    g_autofree char *low = g_strndup(text, strcspn(text, ":"));
    const char *colon = strchr(text, ':');
    g_autofree char *high = g_strdup(colon ? colon + 1 : text);
    RlBounds read = widest[kind];
    if (!parse_end(low, kind, &read.min) || !parse_end(high, kind, &read.max)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            kind == RL_BOUNDS_TAG
                                ? _("Tags are like 3, 1:5 or 10:")
                                : _("Type a size (64), a least size (1k:) or a range (8:2M)"));
        return FALSE;
    }
    if (read.min > read.max) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX, _("Put the smaller number first"));
        return FALSE;
    }
    *bounds = read;
    return TRUE;
}

char *rl_bounds_dup_text(RlBounds bounds, RlBoundsKind kind) {
    GString *text = g_string_new(NULL);
    if (bounds.min != widest[kind].min)
        g_string_append_printf(text, "%" PRId64, bounds.min);
    if (bounds.max != bounds.min && bounds.max != widest[kind].max)
        g_string_append_printf(text, ":%" PRId64, bounds.max);
    else if (bounds.max != bounds.min && text->len > 0)
        g_string_append_c(text, ':');
    return g_string_free(text, FALSE);
}
