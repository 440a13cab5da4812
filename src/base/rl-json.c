#include "base/rl-json.h"

#include "base/rl-time.h"

#include <string.h>
#include <yajl/yajl_gen.h>

static void print(void *stream, const char *text, size_t length) {
    (void)fwrite(text, 1, length, stream);
}

static void append(void *out, const char *text, size_t length) {
    g_string_append_len(out, text, (gssize)length);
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

RlJson *rl_json_new_for_stream(FILE *stream) { return new_json(print, stream); }

void rl_json_free(RlJson *json) { yajl_gen_free(json); }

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
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        yajl_gen_string(with_key(json, key), (const unsigned char *)valid, strlen(valid));
    else
        yajl_gen_null(with_key(json, key));
}

void rl_json_add_int(RlJson *json, const char *key, int64_t value) {
    yajl_gen_integer(with_key(json, key), value);
}

void rl_json_add_seconds(RlJson *json, const char *key, int64_t time_ns) {
    g_autoptr(GString) digits = g_string_new(NULL);
    rl_time_append_seconds(digits, time_ns);
    yajl_gen_number(with_key(json, key), digits->str, digits->len);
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
