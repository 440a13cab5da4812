#include "formats/chrome/rl-chrome-tokens.h"

#include <glib/gi18n.h>

enum { MAX_LABEL_BYTES = 1024, MICROSECOND_DIGITS = 3 };

/* The keys that mean something, of an event and beside the events. */
enum { OTHER, PH, TS, DUR, NAME, CAT, PID, TID, ID, ARGS };
enum { EVENTS = ARGS + 1, BASE_TIME, DISTRIBUTED_INFO, RANK, WORLD_SIZE };

typedef enum { VALUE_STRING, VALUE_NUMBER, VALUE_WORD } ValueKind;

RlChromeTokens *rl_chrome_tokens_new(RlChromeFile *file) {
    RlChromeTokens *tokens = g_new0(RlChromeTokens, 1);
    tokens->file = file;
    tokens->members = rl_chrome_members_new();
    tokens->event = (RlChromeEvent){.name = g_string_new(NULL),
                                    .cat = g_string_new(NULL),
                                    .pid = g_string_new(NULL),
                                    .tid = g_string_new(NULL),
                                    .id = g_string_new(NULL),
                                    .label = g_string_new(NULL)};
    return tokens;
}

void rl_chrome_tokens_free(RlChromeTokens *tokens) {
    const RlChromeEvent *event = &tokens->event;
    GString *texts[] = {event->name, event->cat, event->pid, event->tid, event->id, event->label};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(texts[i], TRUE);
    rl_chrome_members_free(tokens->members);
    g_free(tokens);
}

static inline gboolean is_key(const char *key, size_t length, const char *word) {
    return length == strlen(word) && memcmp(key, word, length) == 0;
}

static int find_field(const char *key, size_t length) {
    return is_key(key, length, "ph")     ? PH
           : is_key(key, length, "ts")   ? TS
           : is_key(key, length, "pid")  ? PID
           : is_key(key, length, "tid")  ? TID
           : is_key(key, length, "name") ? NAME
           : is_key(key, length, "cat")  ? CAT
           : is_key(key, length, "dur")  ? DUR
           : is_key(key, length, "args") ? ARGS
           : is_key(key, length, "id")   ? ID
                                         : OTHER;
}

static void begin_event(RlChromeTokens *tokens) {
    RlChromeEvent *event = &tokens->event;
    tokens->field = OTHER;
    event->phase = 0;
    event->has_ts = event->has_dur = RL_CHROME_NO_NUMBER;
    rl_chrome_text_set(event->name, "", 0);
    rl_chrome_text_set(event->cat, "", 0);
    rl_chrome_text_set(event->id, "", 0);
    rl_chrome_text_set(event->label, "", 0);
    rl_chrome_text_set(event->pid, "0", 1);
    rl_chrome_text_set(event->tid, "0", 1);
    rl_chrome_details_reset(&event->details);
}

static void set_field(RlChromeTokens *tokens, const char *text, size_t length, ValueKind kind) {
    RlChromeEvent *event = &tokens->event;
    switch (tokens->field) {
    case PH:
        event->phase = (char)(length == 1 && g_ascii_isgraph(*text) ? *text : 0);
        break;
    case TS:
        event->has_ts = rl_chrome_number_parse(text, length, MICROSECOND_DIGITS, &event->ts_ns);
        break;
    case DUR:
        event->has_dur = rl_chrome_number_parse(text, length, MICROSECOND_DIGITS, &event->dur_ns);
        break;
    case NAME:
    case CAT:
        rl_chrome_text_set(tokens->field == NAME ? event->name : event->cat, text, length);
        break;
    case PID:
    case TID:
        rl_chrome_id_set(tokens->field == PID ? event->pid : event->tid, text, length,
                         kind == VALUE_NUMBER);
        break;
    case ID:
        rl_chrome_id_set(event->id, text, length, kind == VALUE_NUMBER);
        break;
    case ARGS:
        rl_chrome_details_add(&event->details, text, length, TRUE);
        break;
    default:
        break;
    }
}

static void read_member(RlChromeTokens *tokens, const char *text, size_t length) {
    RlChromeFile *file = tokens->file;
    int64_t value;
    const gboolean is_base = tokens->depth == 1 && tokens->member == BASE_TIME;
    if (!is_base && (tokens->depth != 2 || tokens->member != DISTRIBUTED_INFO))
        return;
    const gboolean ok = rl_chrome_number_parse(text, length, 0, &value) == RL_CHROME_NUMBER;
    const gboolean is_count = ok && value >= 0 && value <= RL_CHROME_MAX_RANK;
    if (is_base) {
        if (!ok && file->warnings->len == 0)
            g_ptr_array_add(file->warnings,
                            g_strdup(_("baseTimeNanoseconds is no time within 73 years of zero, "
                                       "and is ignored")));
        file->has_base = ok;
        file->base_ns = ok ? value : 0;
    } else if (tokens->field == RANK) {
        file->rank = is_count ? (int32_t)value : RL_CHROME_NO_RANK;
    } else if (tokens->field == WORLD_SIZE) {
        file->world_size = is_count ? (int32_t)value : 0;
    }
}

static int add_value(RlChromeTokens *tokens, const char *text, size_t length, ValueKind kind) {
    tokens->n_tokens++;
    if (tokens->events_depth == 0) {
        if (tokens->depth > 0)
            rl_chrome_members_add(tokens->members, text, length, kind == VALUE_NUMBER);
        read_member(tokens, text, length);
    } else if (tokens->depth == tokens->events_depth) {
        tokens->file->n_untimed++;
    } else if (tokens->depth == tokens->events_depth + 1) {
        if (kind != VALUE_WORD)
            set_field(tokens, text, length, kind);
    } else if (tokens->field == ARGS) {
        rl_chrome_details_add(&tokens->event.details, text, length, TRUE);
        if (tokens->is_label && tokens->depth == tokens->events_depth + 2 && kind != VALUE_WORD)
            rl_chrome_text_set(tokens->event.label, text,
                               rl_chrome_fit_text(text, length, MAX_LABEL_BYTES));
    }
    return TRUE;
}

static int on_null(void *tokens) { return add_value(tokens, "null", strlen("null"), VALUE_WORD); }

static int on_boolean(void *tokens, int value) {
    const char *word = value ? "true" : "false";
    return add_value(tokens, word, strlen(word), VALUE_WORD);
}

static int on_number(void *tokens, const char *text, size_t length) {
    return add_value(tokens, text, length, VALUE_NUMBER);
}

static int on_string(void *tokens, const unsigned char *text, size_t length) {
    return add_value(tokens, (const char *)text, length, VALUE_STRING);
}

static void set_member_key(RlChromeTokens *tokens, const char *key, size_t length) {
    rl_chrome_members_set_key(tokens->members, key, length);
    if (tokens->depth == 1)
        tokens->member = is_key(key, length, "traceEvents")           ? EVENTS
                         : is_key(key, length, "baseTimeNanoseconds") ? BASE_TIME
                         : is_key(key, length, "distributedInfo")     ? DISTRIBUTED_INFO
                                                                      : OTHER;
    tokens->field = tokens->depth != 2                  ? OTHER
                    : is_key(key, length, "rank")       ? RANK
                    : is_key(key, length, "world_size") ? WORLD_SIZE
                                                        : OTHER;
}

static int on_key(void *data, const unsigned char *bytes, size_t length) {
    RlChromeTokens *tokens = data;
    const char *key = (const char *)bytes;
    RlChromeDetails *details = &tokens->event.details;
    tokens->n_tokens++;
    if (tokens->events_depth == 0) {
        set_member_key(tokens, key, length);
    } else if (tokens->depth == tokens->events_depth + 1) {
        tokens->field = find_field(key, length);
        tokens->is_label = FALSE;
        tokens->is_trace |= tokens->field == PH;
    } else if (tokens->field == ARGS) {
        if (tokens->depth == tokens->events_depth + 2) {
            rl_chrome_details_begin_argument(details);
            tokens->is_label = is_key(key, length, "name") || is_key(key, length, "labels");
        }
        rl_chrome_details_add(details, key, length, FALSE);
        rl_chrome_details_append(details, "=", 1);
    }
    return TRUE;
}

/* The brackets of `args` itself are not shown. */
static gboolean is_inside_args(const RlChromeTokens *tokens) {
    return tokens->field == ARGS && tokens->depth >= tokens->events_depth + 2;
}

static int open_level(RlChromeTokens *tokens, gboolean is_array) {
    tokens->n_tokens++;
    if (tokens->events_depth > 0) {
        if (tokens->depth == tokens->events_depth)
            begin_event(tokens);
        else if (is_inside_args(tokens))
            rl_chrome_details_add(&tokens->event.details, is_array ? "[" : "{", 1, FALSE);
    } else if (is_array &&
               (tokens->depth == 0 || (tokens->depth == 1 && tokens->member == EVENTS))) {
        tokens->events_depth = tokens->depth + 1;
        tokens->is_bare = tokens->depth == 0;
        tokens->is_trace = !tokens->is_bare;
    } else if (tokens->depth > 0) {
        rl_chrome_members_open(tokens->members, is_array);
    }
    return ++tokens->depth <= RL_CHROME_MAX_DEPTH;
}

static int close_level(RlChromeTokens *tokens, gboolean is_array) {
    tokens->n_tokens++;
    tokens->depth--;
    if (tokens->events_depth == 0) {
        if (tokens->depth > 0)
            rl_chrome_members_close(tokens->members);
    } else if (tokens->depth < tokens->events_depth) {
        tokens->events_depth = 0;
    } else if (tokens->depth == tokens->events_depth) {
        rl_chrome_file_add(tokens->file, &tokens->event);
    } else if (is_inside_args(tokens)) {
        rl_chrome_details_append(&tokens->event.details, is_array ? "]" : "}", 1);
        tokens->event.details.needs_comma = TRUE;
    }
    return TRUE;
}

static int on_open_object(void *tokens) { return open_level(tokens, FALSE); }
static int on_close_object(void *tokens) { return close_level(tokens, FALSE); }
static int on_open_array(void *tokens) { return open_level(tokens, TRUE); }
static int on_close_array(void *tokens) { return close_level(tokens, TRUE); }

const yajl_callbacks rl_chrome_tokens_callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close_object,
    .yajl_start_array = on_open_array,
    .yajl_end_array = on_close_array,
};
