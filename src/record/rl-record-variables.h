/* Which environment variables a run may store. */
#pragma once

#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define RL_RECORD_TUNING_VARIABLES                                                                 \
    "MPIR_CVAR_* MPICH_* I_MPI_* MV2_* MVP_* UCX_* FI_* ROMIO_HINTS HYDRA_BINDING HYDRA_MAPPING "  \
    "OMP_* GOMP_* KMP_* MKL_NUM_THREADS OPENBLAS_NUM_THREADS CUDA_VISIBLE_DEVICES"

/* No pattern admits these. The last two are the launcher's own, and differ from run to run. */
#define RL_RECORD_PRIVATE_VARIABLES                                                                \
    "*KEY* *TOKEN* *SECRET* *PASSW* *AUTH* *CREDENTIAL* *UUID* *_INTERFACE_HOSTNAME I_MPI_HYDRA_*"

/* The patterns are parted by spaces or commas. */
static inline bool rl_record_matches(const char *patterns, const char *name, bool is_literal) {
    for (size_t length; *(patterns += strspn(patterns, " ,")); patterns += length) {
        char pattern[256];
        length = strcspn(patterns, " ,");
        (void)snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if ((is_literal ? strcmp(pattern, name) : fnmatch(pattern, name, 0)) == 0)
            return true;
    }
    return false;
}

static inline bool rl_record_allows_variable(const char *name, const char *own_patterns) {
    char capitals[256];
    size_t n = 0;
    for (; name[n] && n + 1 < sizeof capitals; n++)
        capitals[n] = (char)(name[n] >= 'a' && name[n] <= 'z' ? name[n] - 'a' + 'A' : name[n]);
    capitals[n] = '\0';
    if (rl_record_matches(RL_RECORD_PRIVATE_VARIABLES, capitals, false))
        return rl_record_matches(own_patterns, name, true);
    return rl_record_matches(RL_RECORD_TUNING_VARIABLES, name, false) ||
           rl_record_matches(own_patterns, name, false);
}
