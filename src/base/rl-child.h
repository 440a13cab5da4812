/* For a forked child that runs a library which a damaged file can crash. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    int input; /* What the child writes. */
} RlChild;

/* Runs in the child, and never returns. */
typedef void (*RlChildMain)(gconstpointer data, int output);

gboolean rl_child_start(RlChild *child, RlChildMain run, gconstpointer data, GError **error);

enum { RL_CHILD_POLL_MS = 50 };

/* The number of bytes read: 0 if none came in RL_CHILD_POLL_MS, and -1 once there are no more. */
gssize rl_child_read(const RlChild *child, gpointer buffer, size_t size);

/* Kills it, if it still runs. */
void rl_child_end(const RlChild *child);

/* A limit on address space, lowered to so many bytes more than the process uses now. The library
 * allocates whatever a damaged length asks for. */
struct rlimit rl_child_narrow_memory(struct rlimit limit, uint64_t n_more_bytes);

/* A crash is foreseen: it leaves no core and no last words, and a loop ends with the parent. The
 * child must first move what it needs out of standard output and standard error. */
void rl_child_expect_crash(void);
