/* libotf2 trusts what it reads, so a damaged file can crash it, send it round a loop or make it ask
 * for gigabytes. A child process takes that risk, and streams what it decodes to its parent, which
 * builds the run meanwhile and keeps whatever came before a crash. */
#pragma once

#include "base/rl-job.h"
#include "formats/otf2/rl-otf2-records.h"

#include <string.h>

/* Runs in the child. It must not use GLib, whose locks another thread may have held at the fork. */
typedef void (*RlOtf2Sender)(gconstpointer data);

/* Runs in the parent, for each record. Returns FALSE to stop the child. */
typedef gboolean (*RlOtf2Receiver)(const RlOtf2Record *record, gpointer data);

/* Returns once the receiver has had enough or the child has ended, for whatever reason. Fails only
 * if cancelled or if no child can start. The child may take max_bytes of memory. */
gboolean rl_otf2_stream(RlOtf2Sender sender, gconstpointer sender_data, uint64_t max_bytes,
                        RlOtf2Receiver receiver, gpointer receiver_data, RlJob *job,
                        GError **error);

/* The rest is for the child. A record is its words and then the tail, padded with zeros. */
void rl_otf2_send(RlOtf2Kind kind, uint32_t id, const uint64_t *words, size_t n_words,
                  gconstpointer tail, size_t tail_size);

/* What is not yet written. It is global for the sake of the child's signal handler. */
enum { RL_OTF2_BATCH_WORDS = 8192 };
typedef struct {
    volatile size_t n_held;
    uint64_t words[RL_OTF2_BATCH_WORDS];
} RlOtf2Batch;
extern RlOtf2Batch rl_otf2_batch;
void rl_otf2_flush(void);

/* As rl_otf2_send(), quicker, for at most RL_OTF2_SAFE_WORDS words. */
static inline void rl_otf2_send_short(RlOtf2Kind kind, uint32_t id, const uint64_t *words,
                                      size_t n_words) {
    if (G_UNLIKELY(rl_otf2_batch.n_held + 1 + n_words > RL_OTF2_BATCH_WORDS))
        rl_otf2_flush();
    const size_t at = rl_otf2_batch.n_held;
    const RlOtf2Record head = {(uint8_t)kind, n_words & RL_OTF2_MAX_WORDS, id};
    memcpy(&rl_otf2_batch.words[at], &head, sizeof head);
    for (size_t i = 0; i < n_words; i++)
        rl_otf2_batch.words[at + 1 + i] = words[i];
    rl_otf2_batch.n_held = at + 1 + n_words;
}

#define RL_OTF2_SEND(kind, id, ...)                                                                \
    rl_otf2_send_short((kind), (id), (const uint64_t[]){__VA_ARGS__},                              \
                       sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* A child that computes for some seconds without a call of this is taken to loop, and ends. */
void rl_otf2_show_life(void);
