#include "formats/clog/rl-clog2-layout.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <string.h>

static const char version[] = "CLOG-02.44";

static GPtrArray *split_words(const RlSource *source) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (size_t at = 0; at < RL_CLOG2_PREAMBLE_SIZE && source->head[at];) {
        char *word = g_strndup((const char *)source->head + at, RL_CLOG2_PREAMBLE_SIZE - at);
        at += strlen(word) + 1;
        g_ptr_array_add(words, g_strstrip(word));
    }
    return words;
}

static const char *find_value(GPtrArray *words, const char *key, guint position) {
    guint at;
    return g_ptr_array_find_with_equal_func(words, key, g_str_equal, &at) &&
                   at + position < words->len
               ? words->pdata[at + position]
               : "";
}

/* -1 unless the word is a number from 0 to INT32_MAX. */
static int64_t find_number(GPtrArray *words, const char *key, guint position) {
    gint64 number;
    return g_ascii_string_to_signed(find_value(words, key, position), 10, 0, INT32_MAX, &number,
                                    NULL)
               ? number
               : -1;
}

/* The table's offset is left out: it only says how long the file is. */
static void add_attributes(const GPtrArray *words, RlAttributes *attributes) {
    rl_attributes_add_text(attributes, "/header", "version", version);
    for (guint i = 1; i + 1 < words->len; i++) {
        const char *key = words->pdata[i], *value = words->pdata[i + 1];
        if (!g_str_has_suffix(key, "=") || g_str_equal(key, "commtable_fptr="))
            continue;
        g_autofree char *name = g_strndup(key, strlen(key) - 1);
        gint64 number;
        if (g_ascii_string_to_signed(value, 10, INT64_MIN, INT64_MAX, &number, NULL))
            rl_attributes_add_int(attributes, "/header", name, number);
        else
            rl_attributes_add_text(attributes, "/header", name, value);
    }
}

/* A table of communicators follows the last block of a finished log. */
static int64_t find_blocks_end(GPtrArray *words, const RlSource *source, int64_t block_size) {
    const int64_t table =
        find_number(words, "commtable_fptr=", 1) * find_number(words, "commtable_fptr=", 2) +
        find_number(words, "commtable_fptr=", 3);
    const gboolean is_sound =
        table > RL_CLOG2_PREAMBLE_SIZE && (table - RL_CLOG2_PREAMBLE_SIZE) % block_size == 0;
    return is_sound ? MIN(table, source->size) : source->size;
}

gboolean rl_clog2_read_preamble(const RlSource *source, RlClog2Preamble *preamble,
                                RlAttributes *attributes, GError **error) {
    if (source->size < RL_CLOG2_PREAMBLE_SIZE && memchr(source->head, 0, source->n_head)) {
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                    _("the log breaks off at byte %d, within its header"), (int)source->size);
        return FALSE;
    }
    g_autoptr(GPtrArray) words = split_words(source);
    if (words->len == 0 || !g_str_equal(words->pdata[0], version)) {
        g_autofree char *found = rl_text_dup_short((const char *)source->head, 24);
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    _("has the unknown CLOG version “%s”; Rankline reads %s"), found, version);
        return FALSE;
    }
    const char *big_endian = find_value(words, "is_big_endian=", 1);
    const int64_t block_size = find_number(words, "block_size=", 1);
    const gboolean has_order = g_str_equal(big_endian, "TRUE") || g_str_equal(big_endian, "FALSE");
    if (!has_order || block_size < 2 * (int64_t)sizeof(RlClog2Header)) {
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                    _("the header is damaged: it has no usable %s"),
                    has_order ? "block_size" : "is_big_endian");
        return FALSE;
    }
    *preamble = (RlClog2Preamble){
        .is_big_endian = g_str_equal(big_endian, "TRUE"),
        .is_finalized =
            !g_str_equal(find_value(words, "is_finalzed=", 1), "FALSE"), /* Spelled so. */
        .block_size = (size_t)block_size,
        .blocks_end = find_blocks_end(words, source, block_size),
        .world_size = find_number(words, "max_comm_world_size=", 1),
    };
    if (attributes)
        add_attributes(words, attributes);
    return TRUE;
}
