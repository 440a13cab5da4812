#include "formats/chrome/rl-chrome-number.h"

#include "base/rl-column.h"
#include "base/rl-time.h"

/* More than the digits of any value that the parser lets through. */
enum { MAX_EXPONENT = 1000000000 };

/* Any number of this many digits is below RL_TIME_LIMIT_NS. */
enum { MAX_PLAIN_DIGITS = 18 };

static inline const char *skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

static inline const char *skip_sign(const char *at, const char *end) {
    return at + (at < end && (*at == '-' || *at == '+'));
}

/* Takes all that follows a number's digits. */
static gboolean parse_exponent(const char *at, const char *end, int64_t *exponent) {
    *exponent = 0;
    if (at == end)
        return TRUE;
    const char *digits = skip_sign(at + 1, end);
    if ((*at != 'e' && *at != 'E') || digits == end || skip_digits(digits, end) != end)
        return FALSE;
    for (; digits < end; digits++)
        *exponent = MIN(*exponent * 10 + (*digits - '0'), MAX_EXPONENT);
    *exponent *= at[1] == '-' ? -1 : 1;
    return TRUE;
}

/* The usual spelling, in one pass: no sign, no exponent and nothing to round. */
static inline gboolean parse_plain(const char *at, const char *end, int scale, int64_t *value) {
    const char *const whole = at;
    uint64_t sum = 0;
    for (; at < end && *at >= '0' && *at <= '9'; at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    if (at == whole || at - whole + scale > MAX_PLAIN_DIGITS || (at < end && *at++ != '.'))
        return FALSE;
    for (int i = 0; i < scale; i++)
        sum = sum * 10 + (uint64_t)(at < end && *at >= '0' && *at <= '9' ? *at++ - '0' : 0);
    *value = (int64_t)sum;
    return at == end;
}

RlChromeNumber rl_chrome_number_parse(const char *text, size_t length, int scale, int64_t *value) {
    if (parse_plain(text, text + length, scale, value))
        return RL_CHROME_NUMBER;
    const char *const end = text + length, *const whole = skip_sign(text, end);
    const char *const point = skip_digits(whole, end);
    const char *const fraction = point + (point < end && *point == '.');
    const int64_t n_whole = point - whole, n_fraction = skip_digits(fraction, end) - fraction;
    int64_t exponent;
    if (n_whole + n_fraction == 0 || !parse_exponent(fraction + n_fraction, end, &exponent))
        return RL_CHROME_NO_NUMBER;

    const int64_t n_kept = n_whole + exponent + scale, n_digits = n_whole + n_fraction;
    const uint64_t limit = RL_TIME_LIMIT_NS;
    uint64_t sum = 0;
    for (int64_t i = 0; i <= n_kept && sum <= limit && (i < n_digits || sum > 0); i++) {
        const int digit = i < n_whole    ? whole[i] - '0'
                          : i < n_digits ? fraction[i - n_whole] - '0'
                                         : 0;
        if (i == n_kept)
            sum += digit >= 5;
        else
            sum = MIN(sum, limit / 10 + 1) * 10 + (uint64_t)digit;
    }
    *value = (int64_t)MIN(sum, limit) * (*text == '-' ? -1 : 1);
    return sum > limit ? RL_CHROME_PAST_LIMIT : RL_CHROME_NUMBER;
}

void rl_chrome_id_set(GString *id, const char *text, size_t length, gboolean is_number) {
    const gboolean is_negative = length > 0 && *text == '-';
    const char *const end = text + length, *digits = text + is_negative;
    const char *const point = skip_digits(digits, end), *rest = point;
    if (is_number && rest < end && *rest == '.')
        for (rest++; rest < end && *rest == '0';)
            rest++;
    if (point == digits || rest < end) {
        rl_chrome_text_set(id, text, length);
        return;
    }
    while (digits + 1 < point && *digits == '0')
        digits++;
    rl_chrome_text_set(id, digits, (size_t)(point - digits));
    if (is_negative && *digits != '0')
        g_string_prepend_c(id, '-');
}

gboolean rl_chrome_id_is_integer(const char *id) {
    const char *digits = id + (*id == '-');
    return *digits && !digits[strspn(digits, "0123456789")];
}

int rl_chrome_id_compare(const char *a, const char *b) {
    const gboolean is_integer = rl_chrome_id_is_integer(a);
    if (is_integer != rl_chrome_id_is_integer(b))
        return is_integer ? -1 : 1;
    if (!is_integer)
        return strcmp(a, b);
    if ((*a == '-') != (*b == '-'))
        return *a == '-' ? -1 : 1;
    const size_t length_a = strlen(a), length_b = strlen(b);
    const int order = length_a != length_b ? RL_COMPARE(length_a, length_b) : strcmp(a, b);
    return *a == '-' ? -order : order;
}
