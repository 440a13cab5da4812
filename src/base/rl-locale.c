#include "base/rl-locale.h"

#include <glib.h>

locale_t rl_locale_get_c(void) {
    static gsize locale;
    if (g_once_init_enter(&locale))
        g_once_init_leave(&locale, (gsize)newlocale(LC_ALL_MASK, "C", (locale_t)0));
    return (locale_t)locale;
}
