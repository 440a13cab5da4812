#include "record/rl-record-mpi.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stddef.h>

static const struct link_map *find_owner(const void *address) {
    Dl_info info;
    void *owner = NULL;
    return address && dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) ? owner : NULL;
}

void *rl_record_find_symbol(const char *name) {
    static const char own_byte;
    const int saved_errno = errno;
    const struct link_map *own = find_owner(&own_byte);
    void *symbol = NULL;
    for (const struct link_map *map = own ? own->l_next : NULL; map && !symbol; map = map->l_next) {
        /* Once it has the symbol, the library stays loaded. */
        void *library = dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD);
        symbol = library ? dlsym(library, name) : NULL;
        if (find_owner(symbol) == own)
            symbol = NULL;
        if (library && !symbol)
            dlclose(library);
    }
    (void)dlerror();
    errno = saved_errno;
    return symbol;
}

/* MPI_DUP_FN expands to this name, so every library with MPICH's binary interface has it. */
bool rl_record_is_mpich(void) {
    return rl_record_find_symbol("MPIR_Dup_fn") && rl_record_find_symbol("PMPI_Init");
}

const char *rl_record_get_mpi_path(void) {
    const struct link_map *owner = find_owner(rl_record_find_symbol("MPI_Init"));
    return owner ? owner->l_name : "";
}
