#include "formats/clog/rl-clog-events.h"

#include "formats/clog/rl-clog-cargo.h"
#include "formats/clog/rl-clog-known.h"

#include <pango/pango.h>
#include <string.h>

enum { FIRST_SOLO_EVENT = 5000, COMM_INIT = -10, COMM_FINALIZE = -9, N_RECENT = 1024 };

/* Shared by a state's two events. */
typedef struct {
    RlClogLook look;
    uint32_t key;
    uint32_t category; /* Made on first use: MPE defines hundreds of states that never occur. */
} Definition;

typedef struct {
    int32_t number;
    RlClogRole role;
    Definition *definition;
} Meaning;

struct RlClogEvents {
    RlBuilder *builder;
    RlMatcher *matcher;
    GHashTable *meanings;
    Meaning recent[N_RECENT];
    uint32_t n_definitions;
    RlClogGuess guess;
    GString *cargo;
};

static void clear_definition(gpointer data) {
    Definition *definition = data;
    g_free(definition->look.name);
    g_free(definition->look.color);
    g_free(definition->look.format);
}

static void free_meaning(gpointer data) {
    g_rc_box_release_full(((Meaning *)data)->definition, clear_definition);
    g_free(data);
}

RlClogEvents *rl_clog_events_new(RlBuilder *builder, RlMatcher *matcher) {
    RlClogEvents *events = g_new0(RlClogEvents, 1);
    events->builder = builder;
    events->matcher = matcher;
    events->meanings = g_hash_table_new_full(NULL, NULL, NULL, free_meaning);
    events->cargo = g_string_new(NULL);
    return events;
}

void rl_clog_events_free(RlClogEvents *events) {
    g_hash_table_unref(events->meanings);
    g_string_free(events->cargo, TRUE);
    g_free(events);
}

static Definition *new_definition(RlClogEvents *events, RlClogLook look) {
    Definition *definition = g_rc_box_new(Definition);
    *definition = (Definition){look, events->n_definitions++, RL_NO_CATEGORY};
    return definition;
}

static void set_meaning(RlClogEvents *events, Meaning meaning) {
    g_hash_table_insert(events->meanings, GINT_TO_POINTER(meaning.number),
                        g_memdup2(&meaning, sizeof meaning));
}

void rl_clog_events_define_state(RlClogEvents *events, int32_t begin, int32_t end,
                                 RlClogLook look) {
    Definition *definition = new_definition(events, look);
    set_meaning(events, (Meaning){begin, RL_CLOG_BEGIN, g_rc_box_acquire(definition)});
    set_meaning(events, (Meaning){end, RL_CLOG_END, definition});
}

void rl_clog_events_define_instant(RlClogEvents *events, int32_t number, RlClogLook look) {
    set_meaning(events, (Meaning){number, RL_CLOG_INSTANT, new_definition(events, look)});
}

static gint compare_meanings(gconstpointer a, gconstpointer b) {
    const uint32_t x = ((const Meaning *)a)->definition->key,
                   y = ((const Meaning *)b)->definition->key;
    return (x > y) - (x < y);
}

void rl_clog_events_seal(RlClogEvents *events, RlClogGuess guess) {
    events->guess = guess;
    g_autoptr(GList) meanings =
        g_list_sort(g_hash_table_get_values(events->meanings), compare_meanings);
    for (const GList *item = meanings; item; item = item->next) {
        const Meaning *meaning = item->data;
        const RlClogLook *look = &meaning->definition->look;
        if (meaning->role == RL_CLOG_END)
            continue;
        g_autofree char *text =
            g_strconcat(look->color, *look->color && *look->format ? ", " : "", look->format, NULL);
        rl_attributes_add_text(rl_builder_get_attributes(events->builder),
                               meaning->role == RL_CLOG_BEGIN ? "/definitions/states"
                                                              : "/definitions/events",
                               look->name, text);
    }
}

static void define_by_guess(RlClogEvents *events, int32_t number) {
    RlClogLook look = {NULL, g_strdup(""), g_strdup("")};
    const gboolean guesses_pairs = events->guess != RL_CLOG_GUESS_INSTANTS;
    if (guesses_pairs && number >= 0 && number < FIRST_SOLO_EVENT &&
        !g_hash_table_contains(events->meanings, GINT_TO_POINTER(number ^ 1))) {
        const int32_t begin = number & ~1;
        const char *known =
            events->guess == RL_CLOG_GUESS_MPI_PAIRS ? rl_clog_get_known_name(begin) : NULL;
        look.name = known ? g_strdup(known) : g_strdup_printf("state %d", begin);
        rl_clog_events_define_state(events, begin, begin + 1, look);
        return;
    }
    look.name = guesses_pairs && number == COMM_INIT       ? g_strdup("MPE_Comm_init")
                : guesses_pairs && number == COMM_FINALIZE ? g_strdup("MPE_Comm_finalize")
                                                           : g_strdup_printf("event %d", number);
    rl_clog_events_define_instant(events, number, look);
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
    const Meaning *meaning = g_hash_table_lookup(events->meanings, GINT_TO_POINTER(number));
    if (!meaning) {
        define_by_guess(events, number);
        meaning = g_hash_table_lookup(events->meanings, GINT_TO_POINTER(number));
    }
    Definition *definition = meaning->definition;
    if (definition->category == RL_NO_CATEGORY) {
        definition->category = rl_builder_category(events->builder, definition->look.name);
        rl_builder_set_color(events->builder, definition->category,
                             parse_color(definition->look.color));
    }
    return *meaning;
}

RlClogRole rl_clog_events_read(RlClogEvents *events, int32_t number, RlMark *mark,
                               const uint8_t *cargo, size_t cargo_size) {
    Meaning *meaning = &events->recent[(uint32_t)number % N_RECENT];
    if (G_UNLIKELY(!meaning->definition || meaning->number != number))
        *meaning = look_up(events, number);
    const Definition *definition = meaning->definition;
    mark->key = definition->key;
    mark->category = definition->category;
    if (cargo) {
        rl_clog_cargo_decode(events->cargo, definition->look.format, cargo, cargo_size);
        mark->text = rl_builder_add_text(events->builder, mark->lane, events->cargo->str);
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
