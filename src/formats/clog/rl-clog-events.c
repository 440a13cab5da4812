#include "formats/clog/rl-clog-events.h"

#include "base/rl-column.h"
#include "formats/clog/rl-clog-cargo.h"
#include "formats/clog/rl-clog-known.h"

#include <pango/pango.h>
#include <string.h>

enum { FIRST_SOLO_EVENT = 5000, COMM_INIT = -10, COMM_FINALIZE = -9, N_RECENT = 1024 };
enum { N_ROLES = RL_CLOG_INSTANT + 1 };

/* Shared by a state's two events. Its index is their marks' key. */
typedef struct {
    const char *name;  /* The colour and the format follow, each after a NUL. */
    uint32_t category; /* Made on first use: MPE defines hundreds of states that never occur. */
    int32_t number;    /* Of its begin, or of the instant. */
    uint64_t turn;     /* When the log last gave it. */
} Definition;

typedef struct {
    int32_t number;
    RlClogRole role; /* 0 for none. */
    uint32_t key;
} Meaning;

struct RlClogEvents {
    RlBuilder *builder;
    RlMatcher *matcher;
    RlColumn definitions;
    size_t n_logged; /* The later definitions are guesses. */
    uint64_t n_turns;
    GStringChunk *looks;
    GHashTable *meanings; /* By number: the key, with the role in the lowest bits. */
    Meaning recent[N_RECENT];
    RlClogGuess guess;
    GString *text;
};

RlClogEvents *rl_clog_events_new(RlBuilder *builder, RlMatcher *matcher) {
    RlClogEvents *events = g_new0(RlClogEvents, 1);
    events->builder = builder;
    events->matcher = matcher;
    events->looks = g_string_chunk_new(1 << 16);
    events->meanings = g_hash_table_new(NULL, NULL);
    events->text = g_string_new(NULL);
    return events;
}

void rl_clog_events_free(RlClogEvents *events) {
    rl_column_clear(&events->definitions);
    g_string_chunk_free(events->looks);
    g_hash_table_unref(events->meanings);
    g_string_free(events->text, TRUE);
    g_free(events);
}

static inline Definition *get_definition(const RlClogEvents *events, uint32_t key) {
    return (Definition *)events->definitions.data + key;
}

static inline const char *get_next_text(const char *text) { return text + strlen(text) + 1; }

static inline const char *get_color(const Definition *definition) {
    return get_next_text(definition->name);
}

static inline const char *get_format(const Definition *definition) {
    return get_next_text(get_color(definition));
}

static Meaning get_meaning(const RlClogEvents *events, int32_t number) {
    const size_t packed =
        GPOINTER_TO_SIZE(g_hash_table_lookup(events->meanings, GUINT_TO_POINTER((uint32_t)number)));
    return (Meaning){number, (RlClogRole)(packed % N_ROLES), (uint32_t)(packed / N_ROLES)};
}

static void set_meaning(RlClogEvents *events, Meaning meaning) {
    g_hash_table_insert(events->meanings, GUINT_TO_POINTER((uint32_t)meaning.number),
                        GSIZE_TO_POINTER((size_t)meaning.key * N_ROLES + meaning.role));
}

static gboolean has_look(const Definition *definition, RlClogLook look) {
    return g_str_equal(definition->name, look.name) &&
           g_str_equal(get_color(definition), look.color) &&
           g_str_equal(get_format(definition), look.format);
}

static uint32_t add_definition(RlClogEvents *events, int32_t number, RlClogLook look) {
    GString *text = g_string_assign(events->text, look.name);
    g_string_append(g_string_append_c(text, '\0'), look.color);
    g_string_append(g_string_append_c(text, '\0'), look.format);
    *RL_COLUMN_PUSH(&events->definitions, Definition) =
        (Definition){g_string_chunk_insert_len(events->looks, text->str, (gssize)text->len),
                     RL_NO_CATEGORY, number, events->n_turns++};
    return (uint32_t)events->definitions.length - 1;
}

/* Every rank, or every step of a loop, may give a definition again. That takes no memory. */
static gboolean renew(RlClogEvents *events, Meaning old, RlClogRole role, RlClogLook look) {
    if (old.role != role || !has_look(get_definition(events, old.key), look))
        return FALSE;
    get_definition(events, old.key)->turn = events->n_turns++;
    return TRUE;
}

void rl_clog_events_define_state(RlClogEvents *events, int32_t begin, int32_t end,
                                 RlClogLook look) {
    const Meaning old = get_meaning(events, begin), old_end = get_meaning(events, end);
    if (old_end.role == RL_CLOG_END && old_end.key == old.key &&
        renew(events, old, RL_CLOG_BEGIN, look))
        return;
    const uint32_t key = add_definition(events, begin, look);
    set_meaning(events, (Meaning){begin, RL_CLOG_BEGIN, key});
    set_meaning(events, (Meaning){end, RL_CLOG_END, key});
}

void rl_clog_events_define_instant(RlClogEvents *events, int32_t number, RlClogLook look) {
    if (!renew(events, get_meaning(events, number), RL_CLOG_INSTANT, look))
        set_meaning(events,
                    (Meaning){number, RL_CLOG_INSTANT, add_definition(events, number, look)});
}

void rl_clog_events_seal(RlClogEvents *events, RlClogGuess guess) {
    events->guess = guess;
    events->n_logged = events->definitions.length;
}

static gint compare_turns(gconstpointer a, gconstpointer b) {
    return RL_COMPARE((*(const Definition *const *)a)->turn, (*(const Definition *const *)b)->turn);
}

/* Of two with one name, the later stays. */
void rl_clog_events_list(const RlClogEvents *events) {
    g_autoptr(GPtrArray) in_force = g_ptr_array_new();
    for (uint32_t key = 0; key < events->n_logged; key++) {
        const Meaning meaning = get_meaning(events, get_definition(events, key)->number);
        if (meaning.key == key && meaning.role != RL_CLOG_END)
            g_ptr_array_add(in_force, get_definition(events, key));
    }
    g_ptr_array_sort(in_force, compare_turns);
    for (guint i = 0; i < in_force->len; i++) {
        const Definition *definition = in_force->pdata[i];
        const Meaning meaning = get_meaning(events, definition->number);
        const char *color = get_color(definition), *format = get_format(definition);
        g_autofree char *text = g_strconcat(color, *color && *format ? ", " : "", format, NULL);
        rl_attributes_add_text(rl_builder_get_attributes(events->builder),
                               meaning.role == RL_CLOG_BEGIN ? "/definitions/states"
                                                             : "/definitions/events",
                               definition->name, text);
    }
}

/* What is made of a number with no meaning. */
typedef struct {
    gboolean is_state;
    char name[64];
} Guess;

static Guess make_guess(const RlClogEvents *events, int32_t number) {
    const gboolean guesses_pairs = events->guess != RL_CLOG_GUESS_INSTANTS;
    Guess guess = {.is_state = guesses_pairs && number >= 0 && number < FIRST_SOLO_EVENT &&
                               get_meaning(events, number ^ 1).role == 0};
    const char *known = guess.is_state && events->guess == RL_CLOG_GUESS_MPI_PAIRS
                            ? rl_clog_get_known_name(number & ~1)
                        : guesses_pairs && number == COMM_INIT     ? "MPE_Comm_init"
                        : guesses_pairs && number == COMM_FINALIZE ? "MPE_Comm_finalize"
                                                                   : NULL;
    if (known)
        g_strlcpy(guess.name, known, sizeof guess.name);
    else if (guess.is_state)
        g_snprintf(guess.name, sizeof guess.name, "state %d", number & ~1);
    else
        g_snprintf(guess.name, sizeof guess.name, "event %d", number);
    return guess;
}

static void define_by_guess(RlClogEvents *events, int32_t number) {
    const Guess guess = make_guess(events, number);
    const RlClogLook look = {guess.name, "", ""};
    if (guess.is_state)
        rl_clog_events_define_state(events, number & ~1, number | 1, look);
    else
        rl_clog_events_define_instant(events, number, look);
}

void rl_clog_events_count(const RlClogEvents *events, int32_t number, RlCensus *census) {
    const Meaning meaning = get_meaning(events, number);
    if (meaning.role != 0) {
        rl_census_add_name(census, get_definition(events, meaning.key)->name);
        return;
    }
    const Guess guess = make_guess(events, number);
    rl_census_add_name(census, guess.name);
}

/* An X11 name or #rrggbb, perhaps with a ":pattern" after it. 0 for nonsense. */
static uint32_t parse_color(const char *text) {
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    PangoColor color;
    if (!*name || !g_str_is_ascii(name) || !pango_color_parse(&color, name))
        return 0;
    return 0xff000000U | (uint32_t)(color.red >> 8) << 16 | (uint32_t)(color.green >> 8) << 8 |
           color.blue >> 8;
}

G_GNUC_NO_INLINE static Meaning look_up(RlClogEvents *events, int32_t number) {
    if (get_meaning(events, number).role == 0)
        define_by_guess(events, number);
    const Meaning meaning = get_meaning(events, number);
    Definition *definition = get_definition(events, meaning.key);
    if (definition->category == RL_NO_CATEGORY) {
        definition->category = rl_builder_category(events->builder, definition->name);
        rl_builder_set_color(events->builder, definition->category,
                             parse_color(get_color(definition)));
    }
    return meaning;
}

RlClogRole rl_clog_events_read(RlClogEvents *events, int32_t number, RlMark *mark,
                               const uint8_t *cargo, size_t cargo_size) {
    Meaning *meaning = &events->recent[(uint32_t)number % N_RECENT];
    if (G_UNLIKELY(meaning->role == 0 || meaning->number != number))
        *meaning = look_up(events, number);
    const Definition *definition = get_definition(events, meaning->key);
    mark->key = meaning->key;
    mark->category = definition->category;
    if (cargo) {
        rl_clog_cargo_decode(events->text, get_format(definition), cargo, cargo_size);
        mark->text = rl_builder_add_text(events->builder, mark->lane, events->text->str);
    }
    if (meaning->role == RL_CLOG_INSTANT)
        rl_builder_add_event(events->builder, mark->lane,
                             (RlEvent){mark->time_ns, mark->category, mark->text});
    return meaning->role;
}

void rl_clog_events_log(RlClogEvents *events, int32_t number, uint32_t lane, int64_t time_ns,
                        int32_t comm, const uint8_t *cargo, size_t cargo_size) {
    RlMark mark = {.time_ns = time_ns, .lane = lane, .comm = comm};
    const RlClogRole role = rl_clog_events_read(events, number, &mark, cargo, cargo_size);
    if (role == RL_CLOG_BEGIN)
        rl_matcher_begin(events->matcher, &mark);
    else if (role == RL_CLOG_END)
        rl_matcher_end(events->matcher, &mark);
}
