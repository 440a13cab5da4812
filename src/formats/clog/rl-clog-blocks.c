#include "formats/clog/rl-clog-blocks.h"

#include "base/rl-error.h"

#include <glib/gi18n.h>

enum { READ_SIZE = 1 << 19, HEADER_SIZE = 24 };

static gboolean is_zeroed(const uint8_t *header) {
    static const uint8_t zeros[HEADER_SIZE];
    return memcmp(header, zeros, HEADER_SIZE) == 0;
}

/* Returns FALSE once the log is over. */
static gboolean walk_block(const RlClogBlocks *blocks, const uint8_t *block, size_t size,
                           int64_t offset, RlBlockFunc func, gpointer data,
                           RlClogOutcome *outcome) {
    size_t stop = 0;
    RlBlockEnd end = func(block, size, &stop, data);
    /* A hole in a file reads as an end-of-log record. */
    if (end == RL_BLOCK_ENDS_LOG && is_zeroed(block + stop) &&
        offset + 2 * (int64_t)blocks->block_size <= blocks->end)
        end = RL_BLOCK_DAMAGED;
    if (end == RL_BLOCK_ENDS_LOG) {
        outcome->has_end = TRUE;
        return FALSE;
    }
    if (end == RL_BLOCK_DAMAGED ||
        (end == RL_BLOCK_SHORT && size == blocks->block_size && stop < size)) {
        if (outcome->n_damaged++ == 0)
            outcome->first_damage = offset + (int64_t)stop;
    }
    outcome->is_cut_in_block = end == RL_BLOCK_SHORT && size < blocks->block_size;
    outcome->read_to = offset + (int64_t)(end == RL_BLOCK_DONE ? size : stop);
    return TRUE;
}

gboolean rl_clog_blocks_walk(const RlClogBlocks *blocks, RlBuilder *builder, RlBlockFunc func,
                             gpointer data, RlClogOutcome *outcome, GError **error) {
    *outcome = (RlClogOutcome){.read_to = MIN(blocks->first, blocks->end)};
    const size_t length = (size_t)MAX(blocks->end - blocks->first, 0);
    const size_t capacity =
        MIN(length, MAX(READ_SIZE / blocks->block_size, 1) * blocks->block_size);
    g_autofree uint8_t *buffer = g_malloc(capacity);
    for (size_t done = 0; done < length; done += capacity) {
        const double fraction =
            blocks->fraction_from +
            (blocks->fraction_to - blocks->fraction_from) * (double)done / (double)length;
        if (!rl_job_report(blocks->job, fraction, error) || !rl_builder_check(builder, error))
            return FALSE;
        const int64_t offset = blocks->first + (int64_t)done;
        const gssize n_read =
            rl_source_read(blocks->source, offset, buffer, MIN(capacity, length - done), error);
        if (n_read < 0)
            return FALSE;
        for (size_t at = 0; at < (size_t)n_read; at += blocks->block_size)
            if (!walk_block(blocks, buffer + at, MIN(blocks->block_size, (size_t)n_read - at),
                            offset + (int64_t)at, func, data, outcome))
                return TRUE;
    }
    return TRUE;
}

void rl_clog_outcome_report(const RlClogOutcome *outcome, const char *part, RlBuilder *builder) {
    g_autofree char *prefix = part ? g_strconcat(part, ": ", NULL) : g_strdup("");
    if (outcome->n_damaged > 0)
        rl_builder_warn(
            builder,
            ngettext("%1$sdamaged at byte %2$lld; the rest of %3$zu block is left out",
                     "%1$sdamaged at byte %2$lld and later; the rest of %3$zu blocks is left out",
                     outcome->n_damaged),
            prefix, (long long)outcome->first_damage, outcome->n_damaged);
    if (outcome->has_end)
        return;
    rl_builder_set_cut(builder);
    if (outcome->is_cut_in_block || !part)
        rl_builder_warn(builder, _("%sthe log breaks off at byte %lld, before its end"), prefix,
                        (long long)outcome->read_to);
}

void rl_clog_report_skipped(size_t n_skipped, RlBuilder *builder) {
    if (n_skipped > 0)
        rl_builder_warn(builder,
                        ngettext("%zu record with an impossible rank, thread or kind is left out",
                                 "%zu records with an impossible rank, thread or kind are left out",
                                 n_skipped),
                        n_skipped);
}

RlRun *rl_clog_finish(RlBuilder *builder, const char *format, RlJob *job, GError **error) {
    g_autoptr(RlRun) run = rl_builder_finish(builder, job, error);
    if (!run)
        return NULL;
    if (run->n_lanes == 0 && run->warnings->len > 0) {
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED, _("no event can be read (%s)"),
                    (const char *)run->warnings->pdata[0]);
        return NULL;
    }
    run->format = format;
    return g_steal_pointer(&run);
}

char *rl_clog_dup_field(const uint8_t *field, size_t width) {
    char *text = g_strndup((const char *)field, width);
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    const size_t n_spaces = strspn(text, " ");
    return memmove(text, text + n_spaces, length - n_spaces + 1);
}
