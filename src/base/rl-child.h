/* For a forked child that runs a library which a damaged file can crash. */
#pragma once

#include <stdint.h>
#include <sys/resource.h>

/* A limit on address space, lowered to so many bytes more than the process uses now. The library
 * allocates whatever a damaged length asks for. */
struct rlimit rl_child_narrow_memory(struct rlimit limit, uint64_t n_more_bytes);

/* A crash is foreseen: it leaves no core and no last words, and a loop ends with the parent. The
 * child must first move what it needs out of standard output and standard error. */
void rl_child_expect_crash(void);
