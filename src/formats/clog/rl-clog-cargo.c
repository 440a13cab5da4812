#include "formats/clog/rl-clog-cargo.h"

#include <inttypes.h>
#include <string.h>

static size_t get_width(char token) {
    static const char tokens[] = "hsdxelXE";
    static const uint8_t widths[] = {2, 2, 4, 4, 4, 8, 8, 8};
    const char *found = token ? strchr(tokens, token) : NULL;
    return found ? widths[found - tokens] : 0;
}

/* With the usual digits if they read back, otherwise with all. */
static void append_real(GString *text, double value, gboolean is_single) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const double back = g_ascii_strtod(
        g_ascii_formatd(digits, sizeof digits, is_single ? "%.6g" : "%.15g", value), NULL);
    if (is_single ? (float)back != (float)value : back != value)
        g_ascii_formatd(digits, sizeof digits, is_single ? "%.9g" : "%.17g", value);
    g_string_append(text, digits);
}

static void append_number(GString *text, char token, uint64_t bits) {
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } twice = {bits};
    if (token == 'e' || token == 'E')
        append_real(text, token == 'e' ? single.value : twice.value, token == 'e');
    else if (token == 'x' || token == 'X')
        g_string_append_printf(text, "0x%0*" PRIx64, token == 'x' ? 8 : 16, bits);
    else
        g_string_append_printf(text, "%" PRId64,
                               token == 'h'   ? (int16_t)bits
                               : token == 'd' ? (int32_t)bits
                                              : (int64_t)bits);
}

static void append_string(GString *text, const uint8_t *bytes, size_t size) {
    g_string_append_len(text, (const char *)bytes, (gssize)strnlen((const char *)bytes, size));
}

void rl_clog_cargo_decode(GString *text, const char *format, const uint8_t *cargo, size_t size) {
    g_string_truncate(text, 0);
    if (!*format)
        append_string(text, cargo, size);
    size_t used = 0;
    for (const char *at = format; *at; at++) {
        const size_t width = *at == '%' ? get_width(at[1]) : 0;
        if (width == 0 || width > size - used) {
            g_string_append_c(text, *at);
            used = width > 0 ? size : used;
            continue;
        }
        uint64_t bits = 0;
        for (size_t i = 0; i < width; i++)
            bits = bits << 8 | cargo[used++];
        if (*++at == 's') {
            const size_t length = MIN(bits, size - used);
            append_string(text, cargo + used, length);
            used += length;
        } else {
            append_number(text, *at, bits);
        }
    }
}
