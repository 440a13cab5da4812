#include "base/rl-time.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int32_t exponent;
} units[] = {
    {"", 9},     {"s", 9},  {"sec", 9}, {"ms", 6},   {"msec", 6}, {"us", 3},
    {"usec", 3}, {"µs", 3}, {"μs", 3},  {"nsec", 0}, {"ns", 0},
};

/* The digits times ten to the exponent, rounded half up; FALSE if that passes the time limit. */
static gboolean scale_digits(const char *digits, int64_t exponent, int64_t *value) {
    digits += strspn(digits, "0");
    const int64_t n_digits = (int64_t)strlen(digits);
    const int64_t n_whole = n_digits == 0 ? 0 : n_digits + exponent;
    if (n_whole > 19)
        return FALSE;
    uint64_t whole = 0;
    for (int64_t i = 0; i < n_whole; i++)
        whole = whole * 10 + (uint64_t)(i < n_digits ? digits[i] - '0' : 0);
    if (n_whole >= 0 && n_whole < n_digits && digits[n_whole] >= '5')
        whole++;
    *value = (int64_t)whole;
    return whole <= RL_TIME_LIMIT_NS;
}

gboolean rl_time_parse(const char *text, int64_t *time_ns, GError **error) {
    g_autofree char *shown = rl_text_dup_short(text, 60);
    g_autoptr(GRegex) regex = g_regex_new("^([-+]?)(?=[.,]?[0-9])([0-9]*+)(?:([.,])([0-9]*+))?"
                                          "(?:[eE]([-+]?[0-9]{1,9}))? *+(\\S*+)$",
                                          0, 0, NULL);
    g_autofree char *valid = rl_text_dup_folded(text);
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) parts =
        g_regex_match(regex, valid, 0, &match) ? g_match_info_fetch_all(match) : NULL;
    size_t unit = 0;
    while (parts && unit < G_N_ELEMENTS(units) &&
           g_ascii_strcasecmp(parts[6], units[unit].name) != 0)
        unit++;
    if (!parts || unit == G_N_ELEMENTS(units)) {
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                    _("“%s” is not a time; type one like 1.5s, 20ms, 300us or 40ns"), shown);
        return FALSE;
    }
    const char *whole = parts[2], *fraction = parts[4];
    if (*parts[3] == ',' && strlen(fraction) == 3 && *whole > '0' && strlen(whole) <= 3) {
        g_autofree char *plain = rl_text_dup_short(valid, 60);
        g_autoptr(GString) with_point = g_string_new(plain);
        g_autoptr(GString) without = g_string_new(plain);
        g_string_replace(with_point, ",", ".", 1);
        g_string_replace(without, ",", "", 1);
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX, _("“%s” is ambiguous; type %s or %s"), shown,
                    with_point->str, without->str);
        return FALSE;
    }
    g_autofree char *digits = g_strconcat(whole, fraction, NULL);
    const int64_t exponent =
        g_ascii_strtoll(parts[5], NULL, 10) + units[unit].exponent - (int64_t)strlen(fraction);
    if (!scale_digits(digits, exponent, time_ns)) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("“%s” is more than 73 years from zero"),
                    shown);
        return FALSE;
    }
    if (*parts[1] != '\0' && *parts[1] != '+')
        *time_ns = -*time_ns;
    return TRUE;
}

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

/* By hand because `dump` writes millions of these. */
void rl_time_append_seconds(GString *out, int64_t time_ns) {
    char text[24];
    char *const end = text + sizeof text;
    char *at = end;
    for (uint64_t rest = magnitude(time_ns); rest > 0 || end - at < 11; rest /= 10) {
        if (end - at == 9)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (time_ns < 0)
        *--at = '-';
    g_string_append_len(out, at, end - at);
}

int64_t rl_time_pick_unit(int64_t time_ns) {
    int64_t unit_ns = 1000000000;
    while (unit_ns > 1 && magnitude(time_ns) < (uint64_t)unit_ns)
        unit_ns /= 1000;
    return unit_ns;
}

char *rl_time_dup_in_unit(int64_t time_ns, int64_t unit_ns, int64_t step_ns) {
    uint64_t quantum_ns = (uint64_t)unit_ns;
    int n_decimals = 0;
    for (; quantum_ns > 1 && quantum_ns > (uint64_t)step_ns; quantum_ns /= 10)
        n_decimals++;
    const uint64_t n_quanta = (magnitude(time_ns) + quantum_ns / 2) / quantum_ns;
    const uint64_t per_unit = (uint64_t)unit_ns / quantum_ns;
    GString *out = g_string_new(time_ns < 0 && n_quanta > 0 ? "−" : "");
    g_string_append_printf(out, "%" PRIu64, n_quanta / per_unit);
    if (n_decimals > 0)
        g_string_append_printf(out, "%s%0*" PRIu64, nl_langinfo(RADIXCHAR), n_decimals,
                               n_quanta % per_unit);
    g_string_append(out, unit_ns == 1         ? " ns"
                         : unit_ns == 1000    ? " µs"
                         : unit_ns == 1000000 ? " ms"
                                              : " s");
    return g_string_free(out, FALSE);
}

char *rl_time_dup_moment(int64_t time_ns, int64_t step_ns) {
    return rl_time_dup_in_unit(time_ns, rl_time_pick_unit(time_ns != 0 ? time_ns : step_ns),
                               step_ns);
}

char *rl_time_dup_duration(int64_t duration_ns) {
    if (duration_ns == 0)
        return g_strdup("0 s");
    return rl_time_dup_moment(duration_ns, (int64_t)(magnitude(duration_ns) / 1000));
}
