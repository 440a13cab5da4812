#include "analysis/rl-attribute-number.h"

#include "base/rl-error.h"
#include "base/rl-locale.h"
#include "base/rl-text.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

G_STATIC_ASSERT(LDBL_MANT_DIG >= 64);
__extension__ typedef unsigned __int128 Bits;

static const struct {
    int exponent_bits;
    int fraction_bits;
    int max_digits;
} formats[] = {
    [RL_FLOAT_HALF] = {5, 10, 5},
    [RL_FLOAT_SINGLE] = {8, 23, 9},
    [RL_FLOAT_DOUBLE] = {11, 52, 17},
    [RL_FLOAT_EXTENDED] = {15, 63, LDBL_DECIMAL_DIG},
    [RL_FLOAT_QUAD] = {15, 112, LDBL_DECIMAL_DIG},
};

gboolean rl_tolerance_parse(const char *text, double *tolerance, GError **error) {
    g_autofree char *plain = g_strdelimit(rl_text_dup_folded(text), ",", '.');
    char *end;
    double value = g_ascii_strtod(plain, &end);
    if (end == plain || *end != '\0' || !isfinite(value) || value < 0) {
        g_autofree char *shown = rl_text_dup_short(text, 40);
        g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                    _("“%s” is not a tolerance: give a finite number, 0 or more"), shown);
        return FALSE;
    }
    *tolerance = value;
    return TRUE;
}

static Bits read_bits(RlValue value) {
    Bits bits = 0;
    for (size_t i = value.type->size; i-- > 0;)
        bits = bits << 8 | rl_value_get_byte(value, i);
    return bits;
}

static Bits read_magnitude(RlValue value, bool *is_negative) {
    const RlDatatype *type = value.type->base ? value.type->base : value.type;
    g_assert(type->size > 0 && type->size <= RL_DATATYPE_MAX_NUMBER_SIZE);
    Bits bits = read_bits(value);
    *is_negative = type->is_signed && bits >> (8 * type->size - 1);
    return *is_negative ? -bits & (~(Bits)0 >> (128 - 8 * type->size)) : bits;
}

static RlNumber make_number(bool is_negative, Bits magnitude, int exponent) {
    long double high = (long double)(uint64_t)(magnitude >> 64) * 0x1p64L;
    long double low = (long double)(uint64_t)magnitude;
    RlNumber number = {high + low, 0};
    number.rest = low - (number.nearest - high);
    if (exponent != 0)
        number = (RlNumber){ldexpl(number.nearest, exponent), ldexpl(number.rest, exponent)};
    return is_negative ? (RlNumber){-number.nearest, -number.rest} : number;
}

static RlNumber read_float(RlValue value) {
    RlFloatFormat format = value.type->format;
    int fraction_bits = formats[format].fraction_bits;
    int all_ones = (1 << formats[format].exponent_bits) - 1;
    /* The x87 stores the leading bit that the others imply. */
    bool is_explicit = format == RL_FLOAT_EXTENDED;
    Bits bits = read_bits(value), leading = (Bits)1 << fraction_bits;
    Bits fraction = bits & (leading - 1), head = bits >> (fraction_bits + is_explicit);
    int exponent = (int)(head & (Bits)all_ones);
    bool is_negative = head >> formats[format].exponent_bits & 1;
    if (exponent == all_ones)
        return (RlNumber){fraction ? NAN : is_negative ? -INFINITY : INFINITY, 0};
    if (is_explicit ? (bits & leading) != 0 : exponent > 0)
        fraction |= leading;
    return make_number(is_negative, fraction, MAX(exponent, 1) - all_ones / 2 - fraction_bits);
}

RlNumber rl_number_from_value(RlValue value) {
    if (value.type->type_class == RL_CLASS_FLOAT)
        return read_float(value);
    bool is_negative;
    Bits magnitude = read_magnitude(value, &is_negative);
    return make_number(is_negative, magnitude, 0);
}

/* b - a, rounded once the leading digits have cancelled. */
static long double get_change(RlNumber a, RlNumber b) {
    return (b.nearest - a.nearest) + (b.rest - a.rest);
}

bool rl_number_differs(RlNumber a, RlNumber b, RlTolerance tolerance) {
    if (isnan(a.nearest) || isnan(b.nearest))
        return !(isnan(a.nearest) && isnan(b.nearest));
    if (isinf(a.nearest) || isinf(b.nearest))
        return a.nearest != b.nearest;
    long double distance = fabsl(get_change(a, b));
    long double allowed = tolerance.relative * fabsl(a.nearest);
    /* The factor is only a double. Rounded likewise, 0.3 of 100 is 30 and not a hair less. */
    if (isnormal((double)allowed))
        allowed = fmaxl(allowed, (double)allowed);
    return distance > tolerance.delta && distance > allowed;
}

static long double round_to_half(long double number) {
    int exponent;
    frexpl(number, &exponent);
    int step = MAX(exponent, -13) - 11;
    return ldexpl(nearbyintl(ldexpl(number, -step)), step);
}

static long double read_back(const char *text, RlFloatFormat format) {
    switch (format) {
    case RL_FLOAT_HALF:
        return round_to_half(strtold(text, NULL));
    case RL_FLOAT_SINGLE:
        return strtof(text, NULL);
    case RL_FLOAT_DOUBLE:
        return strtod(text, NULL);
    default:
        return strtold(text, NULL);
    }
}

static void append_finite(GString *out, long double number, RlFloatFormat format) {
    /* GLib's locale-free conversions stop at double. */
    locale_t before = uselocale(rl_locale_get_c());
    char text[64];
    int n_digits = formats[format].max_digits;
    for (int too_few = 0; too_few + 1 < n_digits;) {
        int tried = (too_few + n_digits) / 2;
        g_snprintf(text, sizeof text, "%.*Le", tried - 1, number);
        if (read_back(text, format) == number)
            n_digits = tried;
        else
            too_few = tried;
    }
    g_snprintf(text, sizeof text, "%.*Le", n_digits - 1, number);
    int exponent = (int)g_ascii_strtoll(strchr(text, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < 16)
        g_string_append_printf(out, "%.*Lf", MAX(n_digits - 1 - exponent, 0), number);
    else
        g_string_append(out, text);
    uselocale(before);
}

static void append_integer(GString *out, RlValue value) {
    bool is_negative;
    Bits magnitude = read_magnitude(value, &is_negative);
    if (is_negative)
        g_string_append_c(out, '-');
    gssize start = (gssize)out->len;
    do {
        g_string_insert_c(out, start, (char)('0' + magnitude % 10));
        magnitude /= 10;
    } while (magnitude > 0);
}

void rl_number_append(GString *out, RlValue value) {
    if (value.type->type_class != RL_CLASS_FLOAT) {
        append_integer(out, value);
        return;
    }
    RlNumber number = read_float(value);
    if (isnan(number.nearest))
        g_string_append(out, "nan");
    else if (isinf(number.nearest))
        g_string_append(out, number.nearest < 0 ? "-inf" : "inf");
    else
        append_finite(out, number.nearest, value.type->format);
    if (number.rest != 0)
        g_string_append(out, "…");
}

void rl_number_append_change(GString *out, RlNumber a, RlNumber b) {
    long double change = get_change(a, b);
    locale_t before = uselocale(rl_locale_get_c());
    if (change == truncl(change) && fabsl(change) <= 0x1p64L)
        g_string_append_printf(out, "%+.0Lf", change);
    else
        g_string_append_printf(out, "%+.6Lg", change);
    uselocale(before);
}
