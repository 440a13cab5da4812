#include "base/rl-json.h"

#include <string.h>
#include <yajl/yajl_gen.h>

static void print(void *stream, const char *text, size_t length) {
    (void)fwrite(text, 1, length, stream);
}

static void append(void *out, const char *text, size_t length) {
    GString *string = out;
    if (length == 1) /* Half of all pieces, and GLib appends those inline. */
        g_string_append_c(string, *text);
    else
        g_string_append_len(string, text, (gssize)length);
}

static RlJson *new_json(yajl_print_t write, void *target) {
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_config(json, yajl_gen_print_callback, write, target);
    return json;
}

RlJson *rl_json_new(void) { return new_json(print, stdout); }

RlJson *rl_json_new_for_string(GString *out) { return new_json(append, out); }

void rl_json_free(RlJson *json) { yajl_gen_free(json); }

void rl_json_set_compact(RlJson *json, gboolean is_compact) {
    yajl_gen_config(json, yajl_gen_beautify, !is_compact);
}

static RlJson *with_key(RlJson *json, const char *key) {
    if (key)
        yajl_gen_string(json, (const unsigned char *)key, strlen(key));
    return json;
}

void rl_json_open_object(RlJson *json, const char *key) { yajl_gen_map_open(with_key(json, key)); }

void rl_json_close_object(RlJson *json) { yajl_gen_map_close(json); }

void rl_json_open_array(RlJson *json, const char *key) { yajl_gen_array_open(with_key(json, key)); }

void rl_json_close_array(RlJson *json) { yajl_gen_array_close(json); }

void rl_json_add_text(RlJson *json, const char *key, const char *text) {
    g_autofree char *mended =
        text && !g_utf8_validate(text, -1, NULL) ? g_utf8_make_valid(text, -1) : NULL;
    const char *valid = mended ? mended : text;
    if (valid)
        yajl_gen_string(with_key(json, key), (const unsigned char *)valid, strlen(valid));
    else
        yajl_gen_null(with_key(json, key));
}

/* Several times as fast as printf(), which counts in a trace of millions of events. */
static void add_decimal(RlJson *json, gboolean is_negative, uint64_t value, int n_decimals) {
    char text[24];
    char *const end = text + sizeof text;
    char *at = end;
    for (int i = 0; value > 0 || i <= n_decimals; i++, value /= 10) {
        if (i == n_decimals && i > 0)
            *--at = '.';
        *--at = (char)('0' + value % 10);
    }
    if (is_negative)
        *--at = '-';
    yajl_gen_number(json, at, (size_t)(end - at));
}

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

void rl_json_add_int(RlJson *json, const char *key, int64_t value) {
    add_decimal(with_key(json, key), value < 0, magnitude(value), 0);
}

void rl_json_add_seconds(RlJson *json, const char *key, int64_t time_ns) {
    add_decimal(with_key(json, key), time_ns < 0, magnitude(time_ns), 9);
}

void rl_json_add_microseconds(RlJson *json, const char *key, uint64_t time_ns) {
    add_decimal(with_key(json, key), FALSE, time_ns, 3);
}

void rl_json_add_boolean(RlJson *json, const char *key, gboolean value) {
    yajl_gen_bool(with_key(json, key), value);
}

void rl_json_add_double(RlJson *json, const char *key, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", value), NULL) != value)
        g_ascii_dtostr(digits, sizeof digits, value);
    yajl_gen_number(with_key(json, key), digits, strlen(digits));
}
