#include "formats/recording/rl-recording-part.h"

#include "base/rl-error.h"
#include "formats/rl-source.h"

#include <glib/gi18n.h>
#include <string.h>

enum { LEAST_TEXTS_SIZE = sizeof(RlPartTexts) + 8 };

static const uint8_t least_sizes[RL_PART_N_KINDS] = {
    [RL_PART_ENTER] = sizeof(RlPartTime),
    [RL_PART_LEAVE] = sizeof(RlPartTime),
    [RL_PART_POLL] = sizeof(RlPartPoll),
    [RL_PART_SEND] = sizeof(RlPartMessage),
    [RL_PART_UNSEND] = sizeof(RlPartOutcome),
    [RL_PART_POST] = sizeof(RlPartMessage),
    [RL_PART_RECEIVE] = sizeof(RlPartOutcome),
    [RL_PART_UNPOST] = sizeof(RlPartOutcome),
    [RL_PART_AWAIT] = sizeof(RlPartAwait),
    [RL_PART_COLLECTIVE] = sizeof(RlPartComm),
    [RL_PART_JOIN] = sizeof(RlPartComm),
    [RL_PART_QUIT] = sizeof(RlPartComm),
    [RL_PART_USER_EVENT] = offsetof(RlPartUserEvent, cargo),
    [RL_PART_USER_MESSAGE] = sizeof(RlPartUserMessage),
    [RL_PART_CLOCK] = sizeof(RlPartClock),
    [RL_PART_NAME] = LEAST_TEXTS_SIZE,
    [RL_PART_SETTING] = LEAST_TEXTS_SIZE,
    [RL_PART_USER_STATE] = LEAST_TEXTS_SIZE,
    [RL_PART_USER_INSTANT] = LEAST_TEXTS_SIZE,
};

static gboolean refuse(GError **error, const char *cause) {
    g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED, cause);
    return FALSE;
}

static gboolean check_header(const RlPartHeader *header, size_t n_read, GError **error) {
    if (n_read < sizeof *header)
        return refuse(error, _("the file is cut short; it was not copied or written to its end"));
    if (header->version != RL_PART_VERSION) {
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    _("is a recording of version %u, and this Rankline reads version %d"),
                    header->version, RL_PART_VERSION);
        return FALSE;
    }
    return (header->rank >= 0 && header->rank < header->n_ranks && header->clock_rank >= 0 &&
            header->clock_rank <= header->rank && header->n_committed < INT64_MAX / 2 &&
            header->n_written <= header->n_committed &&
            header->n_committed - header->n_written <= header->buffer_size) ||
           refuse(error, _("the file is damaged"));
}

RlRecordingPart *rl_recording_part_open(const char *path, GError **error) {
    g_autoptr(RlSource) source = rl_source_open(path, error);
    if (!source)
        return NULL;
    g_autoptr(RlRecordingPart) part = g_new0(RlRecordingPart, 1);
    memcpy(&part->header, source->head, sizeof part->header);
    if (!check_header(&part->header, source->n_head, error))
        return NULL;
    part->path = g_strdup(path);
    part->length = part->header.n_committed;
    return g_steal_pointer(&part);
}

void rl_recording_part_free(RlRecordingPart *part) {
    g_free(part->path);
    g_free(part->window);
    g_clear_error(&part->damage);
    g_free(part);
}

void rl_recording_part_rewind(RlRecordingPart *part, size_t window_size) {
    part->position = part->n_held = part->n_used = 0;
    part->window_size = MIN(window_size, part->length);
    part->window = g_realloc(part->window, part->window_size);
}

static void stop_at(RlRecordingPart *part, uint64_t position, GError *cause) {
    part->length = position;
    g_clear_error(&part->damage);
    part->damage = cause;
}

static uint64_t read_n_written(const RlSource *source) {
    uint64_t n = 0;
    rl_source_read(source, offsetof(RlPartHeader, n_written), &n, sizeof n, NULL);
    return n;
}

/* If the rank empties its buffer meanwhile, the same bytes have moved behind it. */
static gssize read_stream(const RlRecordingPart *part, const RlSource *source, uint64_t at,
                          char *bytes, size_t size, GError **error) {
    uint64_t n_written = read_n_written(source);
    if (at >= n_written) {
        const gssize n = rl_source_read(source, (int64_t)(RL_PART_BUFFER_AT + at - n_written),
                                        bytes, size, error);
        if (n < 0 || (n_written = read_n_written(source)) <= at)
            return n;
    }
    return rl_source_read(source, (int64_t)(at + RL_PART_BUFFER_AT + part->header.buffer_size),
                          bytes, MIN(size, n_written - at), error);
}

gboolean rl_recording_part_fill(RlRecordingPart *part) {
    part->position += part->n_used;
    part->n_held = part->n_used = 0;
    if (part->position >= part->length)
        return FALSE;
    GError *cause = NULL;
    g_autoptr(RlSource) source = rl_source_open(part->path, &cause);
    const size_t size = MIN(part->window_size, part->length - part->position);
    while (!cause && part->n_held < size) {
        const gssize n = read_stream(part, source, part->position + part->n_held,
                                     part->window + part->n_held, size - part->n_held, &cause);
        if (n == 0)
            refuse(&cause, _("the file is cut short; it was not copied or written to its end"));
        part->n_held += (size_t)MAX(n, 0);
    }
    if (cause)
        stop_at(part, part->position + part->n_held, cause);
    return TRUE;
}

static gboolean has_texts(const RlPartHead *head, size_t size) {
    size_t n_ends = 0;
    for (size_t i = sizeof(RlPartTexts); i < size; i++)
        n_ends += ((const char *)head)[i] == '\0';
    return n_ends >= 3;
}

const RlPartHead *rl_recording_part_next(RlRecordingPart *part) {
    const size_t n_left = part->n_held - part->n_used;
    if (n_left == 0)
        return NULL;
    const RlPartHead *head = (gconstpointer)(part->window + part->n_used);
    const size_t size =
        n_left >= sizeof *head ? (size_t)head->n_words * 8 : RL_PART_MAX_RECORD_SIZE;
    if (size > n_left && size <= RL_PART_MAX_RECORD_SIZE &&
        part->position + part->n_held < part->length)
        return NULL;
    if (G_LIKELY(size <= n_left && head->kind > 0 && head->kind < RL_PART_N_KINDS &&
                 size >= least_sizes[head->kind] &&
                 (head->kind < RL_PART_NAME || has_texts(head, size)))) {
        part->n_used += size;
        return head;
    }
    /* Half a record at a cut is no further damage. */
    GError *cause = size > n_left ? g_steal_pointer(&part->damage) : NULL;
    if (!cause)
        refuse(&cause, _("the file is damaged"));
    stop_at(part, part->position + part->n_used, cause);
    part->n_held = part->n_used;
    return NULL;
}

void rl_recording_get_texts(const RlPartHead *head, const char *texts[3]) {
    texts[0] = ((const RlPartTexts *)head)->texts;
    texts[1] = texts[0] + strlen(texts[0]) + 1;
    texts[2] = texts[1] + strlen(texts[1]) + 1;
}
