/* For what must come out the same in every locale. */
#pragma once

#include <locale.h>

/* The C locale, for uselocale(), which changes only the calling thread. Never freed. */
locale_t rl_locale_get_c(void);
