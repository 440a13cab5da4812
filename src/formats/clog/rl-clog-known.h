#pragma once

#include <stdint.h>

/* The name that MPE gives to the state with this begin event, or NULL. MPE writes these
 * definitions last, so a log that was cut short lacks them. */
const char *rl_clog_get_known_name(int32_t begin_event);
