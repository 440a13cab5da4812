/* A category is every state and instant of one name. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define RL_NO_CATEGORY UINT32_MAX

typedef enum {
    RL_FAMILY_USER,
    RL_FAMILY_SEND,
    RL_FAMILY_RECEIVE,
    RL_FAMILY_WAIT,
    RL_FAMILY_COLLECTIVE,
    RL_FAMILY_IO,
    RL_FAMILY_ONE_SIDED,
    RL_FAMILY_BOOKKEEPING, /* The other MPI calls, and the tracer's own states. */
    RL_N_FAMILIES,
} RlFamily;

typedef struct {
    const char *name; /* Any bytes. */
    uint32_t color;   /* The file's own, as 0xffRRGGBB, or 0. */
    RlFamily family;
} RlCategory;

RlFamily rl_family_from_name(const char *name);

/* Whether its calls can wait for other ranks. */
static inline gboolean rl_family_communicates(RlFamily family) {
    return family >= RL_FAMILY_SEND && family <= RL_FAMILY_COLLECTIVE;
}

/* Not the user's state, and not the tracer's. */
gboolean rl_category_is_mpi(const RlCategory *category);

/* MPE logs these inside a wait, to say which request it completed. */
static inline gboolean rl_category_is_marker(const RlCategory *category) {
    return category->family == RL_FAMILY_BOOKKEEPING && g_str_has_suffix(category->name, "_waited");
}

/* Translated. */
const char *rl_family_get_title(RlFamily family);

/* The name in lower case without its "MPI_", or NULL if it names no MPI call. */
char *rl_category_dup_call(const char *name);
