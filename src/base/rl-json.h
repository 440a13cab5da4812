/* JSON output over yajl's generator. A key is NULL inside an array and at the top. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

typedef struct yajl_gen_t RlJson;

/* Writes to standard output. */
RlJson *rl_json_new(void);

/* Appends to a string, which must outlive it. */
RlJson *rl_json_new_for_string(GString *out);

void rl_json_free(RlJson *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlJson, rl_json_free)

/* Leaves out the spaces and line breaks from here on, or puts them in again. */
void rl_json_set_compact(RlJson *json, gboolean is_compact);

void rl_json_open_object(RlJson *json, const char *key);
void rl_json_close_object(RlJson *json);
void rl_json_open_array(RlJson *json, const char *key);
void rl_json_close_array(RlJson *json);

/* Bytes that are not UTF-8 become U+FFFD. NULL gives null. */
void rl_json_add_text(RlJson *json, const char *key, const char *text);
void rl_json_add_int(RlJson *json, const char *key, int64_t value);
void rl_json_add_seconds(RlJson *json, const char *key, int64_t time_ns);
void rl_json_add_microseconds(RlJson *json, const char *key, uint64_t time_ns);
void rl_json_add_boolean(RlJson *json, const char *key, gboolean value);

/* With no more digits than it takes to read back the same. The value must be finite. */
void rl_json_add_double(RlJson *json, const char *key, double value);
