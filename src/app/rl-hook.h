#pragma once

#include <glib-object.h>

/* Runs on every emission of a type's signal, ahead of the handlers, for the rest of the process. */
static inline void rl_hook_add(GType type, const char *signal, GSignalEmissionHook hook) {
    g_type_class_ref(type); /* Its signals exist from here on. */
    g_signal_add_emission_hook(g_signal_lookup(signal, type), 0, hook, NULL, NULL);
}
