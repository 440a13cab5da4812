#pragma once

#include <glib.h>
#include <stdint.h>

/* Sets `text` to the values that a program packed into an event, laid out by its format, such as
 * "step=%d". With an empty format the cargo is a plain string. The result never depends on the
 * locale. What the cargo is too short for stays as the format spells it. */
void rl_clog_cargo_decode(GString *text, const char *format, const uint8_t *cargo, size_t size);
