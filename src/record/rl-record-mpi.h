/* The program's MPI library. The recorder is not linked to one, since it is also preloaded into
 * launchers, shells and programs that use another. */
#pragma once

#include <mpi.h>
#include <stdatomic.h>
#include <stdbool.h>

/* A symbol of any loaded library but this one, even one that was opened privately, as by Python.
 * NULL if there is none. */
void *rl_record_find_symbol(const char *name);

/* For the recorder's own calls: RL_MPI(Comm_rank)(comm, &rank). */
#define RL_MPI(name)                                                                               \
    (__extension__({                                                                               \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = rl_record_find_symbol("PMPI_" #name);                                          \
        (__typeof__(&PMPI_##name))found;                                                           \
    }))

/* Whether handles and constants are those of the mpi.h that the recorder was built with. */
bool rl_record_is_mpich(void);

/* The file of the library that has MPI_Init. */
const char *rl_record_get_mpi_path(void);
