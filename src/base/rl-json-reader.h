/* Takes checked values from a small JSON document. The first fault is kept, with its key, and what
 * follows it reads as absent, so a caller looks for an error only once, at the end. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct RlJsonReader RlJsonReader;

/* A place in the document. Its parent must outlive it. */
typedef struct RlJsonNode {
    RlJsonReader *reader;
    struct yajl_val_s *value; /* NULL if it is absent or null. */
    const struct RlJsonNode *parent;
    const char *key; /* NULL in an array. */
    size_t index;
} RlJsonNode;

/* Errors and warnings name the line. Warnings are added as new texts. */
RlJsonReader *rl_json_reader_new(const char *bytes, size_t size, GPtrArray *warnings,
                                 GError **error);
void rl_json_reader_free(RlJsonReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlJsonReader, rl_json_reader_free)

RlJsonNode rl_json_reader_get_root(RlJsonReader *reader);
gboolean rl_json_reader_finish(RlJsonReader *reader, GError **error);

void rl_json_fail(const RlJsonNode *node, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The node of a key, or of an element, which lives to the end of the enclosing block. */
#define RL_JSON_KEY(object, key) ((const RlJsonNode[]){rl_json_get_member((object), (key))})
#define RL_JSON_AT(array, index) ((const RlJsonNode[]){rl_json_get_element((array), (index))})
RlJsonNode rl_json_get_member(const RlJsonNode *object, const char *key);
RlJsonNode rl_json_get_element(const RlJsonNode *array, size_t index);

/* Fails if it is absent. */
const RlJsonNode *rl_json_require(const RlJsonNode *node);

/* Warns of each key that is not among these. */
#define RL_JSON_EXPECT_KEYS(object, ...)                                                           \
    rl_json_expect_keys((object), (const char *const[]){__VA_ARGS__, NULL})
void rl_json_expect_keys(const RlJsonNode *object, const char *const *keys);

gboolean rl_json_is_object(const RlJsonNode *node);
gboolean rl_json_is_number(const RlJsonNode *node);

/* Each gives the fallback, or else 0 or NULL, for a node that is absent or wrong. */
size_t rl_json_read_length(const RlJsonNode *array, size_t max);
const char *rl_json_read_text(const RlJsonNode *node);
gboolean rl_json_read_boolean(const RlJsonNode *node);
int64_t rl_json_read_int(const RlJsonNode *node, int64_t min, int64_t max, int64_t fallback);
double rl_json_read_double(const RlJsonNode *node, double min, double max, double fallback);

/* Seconds as a number, or a text with a unit, to the nanosecond. */
int64_t rl_json_read_time(const RlJsonNode *node, int64_t fallback_ns);

/* The position among words that are ended by NULL. */
guint rl_json_read_word(const RlJsonNode *node, const char *const *words);
