/* Times and ids, read from their digits: a double holds neither a date in nanoseconds nor an id. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef enum { RL_CHROME_NO_NUMBER, RL_CHROME_NUMBER, RL_CHROME_PAST_LIMIT } RlChromeNumber;

/* Reads a decimal number times 10 to the power of `scale`, rounded with halves away from zero.
 * Past RL_TIME_LIMIT_NS, the value is that limit with the number's sign. */
RlChromeNumber rl_chrome_number_parse(const char *text, size_t length, int scale, int64_t *value);

/* Inline because it runs a dozen times for each event. */
static inline void rl_chrome_text_set(GString *string, const char *text, size_t length) {
    if (length >= string->allocated_len)
        g_string_set_size(string, length);
    memcpy(string->str, text, length);
    string->str[length] = '\0';
    string->len = length;
}

/* Gives an id its one spelling, so that 3, 3.0, "3" and "03" are the same text. */
void rl_chrome_id_set(GString *id, const char *text, size_t length, gboolean is_number);

/* These take that spelling. Integers of any size come first, then the other ids by bytes. */
gboolean rl_chrome_id_is_integer(const char *id);
int rl_chrome_id_compare(const char *a, const char *b);
