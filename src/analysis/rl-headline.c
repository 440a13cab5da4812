#include "analysis/rl-headline.h"

#include "analysis/rl-attribute-summary.h"
#include "base/rl-column.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { MAX_NAME_CHARS = 40, MAX_LISTED = 3 };

/* What stands for a {key} in a sentence. Keys let a translation order the links freely. */
typedef struct {
    const char *key;
    char *text;
    RlLink link;
} Part;

/* Frees the parts' texts. A part that the sentence does not use is left out. */
static void say(RlHeadline *self, const char *sentence, const Part *parts, size_t n_parts) {
    if (self->text->len > 0)
        g_string_append_c(self->text, ' ');
    while (*sentence) {
        size_t i = 0;
        while (i < n_parts && !g_str_has_prefix(sentence, parts[i].key))
            i++;
        if (i == n_parts) {
            g_string_append_c(self->text, *sentence++);
            continue;
        }
        RlLink link = parts[i].link;
        link.start = self->text->len;
        link.end = g_string_append(self->text, parts[i].text)->len;
        if (link.kind != RL_LINK_NONE)
            g_array_append_val(self->links, link);
        sentence += strlen(parts[i].key);
    }
    for (size_t i = 0; i < n_parts; i++)
        g_free(parts[i].text);
}

static Part plain(const char *key, char *text) { return (Part){key, text, {.kind = RL_LINK_NONE}}; }

static Part name_run(const char *key, guint run) { return plain(key, g_strdup(run ? "B" : "A")); }

static RlLink link_range(guint run, RlRange range, RlRange marked) {
    return (RlLink){.kind = RL_LINK_RANGE, .run = run, .range = range, .marked = marked};
}

/* A clock that starts far from zero says little by itself. */
static char *dup_moment(const RlRun *run, int64_t time_ns, int64_t step_ns) {
    g_autofree char *moment = rl_time_dup_moment(time_ns, step_ns);
    g_autofree char *elapsed = rl_time_dup_moment(time_ns - run->span.from_ns, step_ns);
    return ABS(run->span.from_ns) > rl_run_get_duration(run) / 10
               ? g_strdup_printf(_("%s (%s into the run)"), moment, elapsed)
               : g_steal_pointer(&moment);
}

RlLink rl_link_to_suspect(const RlSuspect *suspect, guint run) {
    return (RlLink){.kind = suspect->category == RL_NO_CATEGORY ? RL_LINK_LANE : RL_LINK_STATE,
                    .run = run,
                    .lane = suspect->lane,
                    .edge = suspect->edge,
                    .range = suspect->stretch};
}

static gboolean keep_longest(const RlState *state, gpointer data) {
    RlState *longest = data;
    if (state->category == longest->category &&
        state->end_ns - state->begin_ns > longest->end_ns - longest->begin_ns)
        *longest = *state;
    return TRUE;
}

RlLink rl_link_to_longest(const RlRun *run, guint index, uint32_t lane, uint32_t category,
                          RlRange range) {
    g_auto(RlCursor) cursor = {0};
    RlState longest = {.end_ns = -1, .begin_edge = RL_NO_EDGE, .category = category};
    rl_cursor_foreach_state(&cursor, &run->lanes[lane], range, keep_longest, &longest);
    return (RlLink){.kind = longest.begin_edge == RL_NO_EDGE ? RL_LINK_LANE : RL_LINK_STATE,
                    .run = index,
                    .lane = lane,
                    .edge = longest.begin_edge,
                    .range = range};
}

/* A growth of more than ten times reads better as the time that it adds. */
static char *dup_growth(double base_ns, double excess_ns) {
    const double percent = 100 * excess_ns / MAX(base_ns, 1);
    return percent >= 1000 ? rl_time_dup_duration(rl_time_round(excess_ns))
                           : g_strdup_printf(_("%.*f %%"), percent < 10, percent);
}

static void say_lengths(RlHeadline *self, const RlComparison *comparison) {
    const int64_t *lengths_ns = comparison->lengths_ns;
    const int64_t gap_ns = ABS(lengths_ns[1] - lengths_ns[0]);
    const RlRange longer = comparison->ranges[comparison->slow];
    const RlLink whole =
        link_range(comparison->slow, longer, (RlRange){longer.to_ns - gap_ns, longer.to_ns});
    const double ratio = (double)lengths_ns[1] / (double)MAX(lengths_ns[0], 1);
    const Part parts[] = {
        {"{gap}", rl_time_dup_duration(gap_ns), whole},
        plain("{ratio}", g_strdup_printf("%.1f", ratio)),
        plain("{share}", dup_growth((double)lengths_ns[0], (double)gap_ns)),
    };
    const char *sentence = _("B is {gap} slower, by {share}.");
    if (comparison->fills_range)
        sentence = comparison->cause == RL_CAUSE_NONE
                       ? _("Both runs fill the range, and no work in it grew by more than noise.")
                       : _("Both runs fill the range.");
    else if (comparison->cause == RL_CAUSE_NONE && gap_ns == 0)
        sentence = _("B takes as long as A, and no work grew by more than noise.");
    else if (comparison->cause == RL_CAUSE_NONE)
        sentence = _("The runs differ only by noise: their lengths are {gap} apart.");
    else if (!comparison->lengths_differ)
        sentence = _("B takes about as long as A.");
    else if (comparison->slow == 0)
        sentence = _("B is {gap} faster, by {share}.");
    else if (lengths_ns[0] == 0)
        sentence = _("B is {gap} slower.");
    else if (ratio >= 1.45)
        sentence = _("B is {gap} slower, {ratio} times as long.");
    say(self, sentence, parts, G_N_ELEMENTS(parts));
}

static void say_shapes(RlHeadline *self, const RlComparison *comparison) {
    const size_t *n_ranks = comparison->n_ranks;
    if (n_ranks[0] != n_ranks[1])
        say(self,
            ngettext("B has {b} rank where A has {a}.", "B has {b} ranks where A has {a}.",
                     n_ranks[1]),
            (Part[]){plain("{a}", rl_text_dup_count(n_ranks[0])),
                     plain("{b}", rl_text_dup_count(n_ranks[1]))},
            2);
    const gboolean are_both_cut = comparison->runs[0]->is_cut && comparison->runs[1]->is_cut;
    if (are_both_cut)
        say(self, _("Both runs break off before their end."), NULL, 0);
    for (guint r = 0; r < 2 && !are_both_cut; r++)
        if (comparison->runs[r]->is_cut)
            say(self, _("{run} breaks off before its end."), (Part[]){name_run("{run}", r)}, 1);
}

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

static char *dup_lanes(const RlComparison *comparison) {
    const RlRun *run = comparison->runs[comparison->slow];
    const RlSuspect *culprits = (const RlSuspect *)comparison->culprits->data;
    const guint n = comparison->culprits->len;
    if (comparison->is_everywhere)
        return g_strdup(run->has_threads ? _("all lanes") : _("all ranks"));
    g_autofree char *first = rl_run_dup_lane_name(run, culprits->lane);
    if (n == 1)
        return g_steal_pointer(&first);
    if (run->has_threads)
        return g_strdup_printf(ngettext("%s and %u more lane", "%s and %u more lanes", n - 1),
                               first, n - 1);
    if (n > MAX_LISTED)
        return g_strdup_printf(ngettext("%s and %u more rank", "%s and %u more ranks", n - 1),
                               first, n - 1);
    int32_t ranks[MAX_LISTED] = {0};
    for (guint i = 0; i < n; i++)
        ranks[i] = run->lanes[culprits[i].lane].rank;
    qsort(ranks, n, sizeof *ranks, compare_ranks);
    return n == 2 ? g_strdup_printf(_("ranks %d and %d"), ranks[0], ranks[1])
                  : g_strdup_printf(_("ranks %d, %d and %d"), ranks[0], ranks[1], ranks[2]);
}

/* Whether most culprits are slow from the start, and recover; one lane alone can mislead. */
static const char *pick_slower_sentence(const RlComparison *comparison) {
    const RlSuspect *culprits = (const RlSuspect *)comparison->culprits->data;
    const guint n = comparison->culprits->len;
    guint n_from_start = 0, n_recovering = 0;
    for (guint i = 0; i < n; i++) {
        n_from_start += culprits[i].is_from_start != 0;
        n_recovering += culprits[i].recovers != 0;
    }
    if (culprits->recovers && 2 * n_recovering > n)
        return comparison->slow
                   ? _("From {from} to {to}, {state} on {lanes} takes {growth} longer, then "
                       "recovers.")
                   : _("In A, {state} on {lanes} takes {growth} longer from {from} to {to}.");
    if (culprits->is_from_start || 2 * n_from_start > n)
        return comparison->slow ? _("Throughout, {state} on {lanes} takes {growth} longer.")
                                : _("In A, {state} on {lanes} takes {growth} longer throughout.");
    return comparison->slow ? _("From {from} on, {state} on {lanes} takes {growth} longer.")
                            : _("In A, {state} on {lanes} takes {growth} longer from {from} on.");
}

static const char *pick_work_sentence(const RlComparison *comparison) {
    if (comparison->cause == RL_CAUSE_NEW_STATE)
        return _("Only {slow} has {state} on {lanes}, which adds {added} from {from} on.");
    if (comparison->cause != RL_CAUSE_MORE_OFTEN)
        return pick_slower_sentence(comparison);
    const RlSuspect *first = &g_array_index(comparison->culprits, RlSuspect, 0);
    if (comparison->loop)
        return _("{slow} runs more iterations: {loop} occurs {many} times instead of {few}, "
                 "the extra ones from {from} on.");
    return first->category == RL_NO_CATEGORY
               ? _("In {slow}, {state} on {lanes} adds {added}, between more calls.")
               : _("In {slow}, {state} on {lanes} runs {many} times instead of {few}.");
}

static void say_work(RlHeadline *self, const RlComparison *comparison) {
    const guint slow = comparison->slow;
    const RlSuspect *culprits = (const RlSuspect *)comparison->culprits->data;
    const RlChange *loop = comparison->loop;
    double base_ns = 0, excess_ns = 0;
    for (guint i = 0; i < comparison->culprits->len; i++) {
        base_ns += culprits[i].base_ns / comparison->culprits->len;
        excess_ns += culprits[i].excess_ns / comparison->culprits->len;
    }
    const RlRange stretch = culprits->stretch;
    const int64_t step_ns = MAX(comparison->lengths_ns[slow] / 1000, 1),
                  margin_ns = MIN(stretch.to_ns - stretch.from_ns, 200 * step_ns) / 2 + 1;
    const RlLink instance = rl_link_to_suspect(culprits, slow);
    const RlLink lane = {RL_LINK_LANE, slow, culprits->lane, .range = comparison->ranges[slow]};
    const Part parts[] = {
        name_run("{slow}", slow),
        {"{from}", dup_moment(comparison->runs[slow], stretch.from_ns, step_ns),
         link_range(slow, (RlRange){stretch.from_ns - margin_ns, stretch.from_ns + margin_ns},
                    stretch)},
        {"{to}", rl_time_dup_moment(stretch.to_ns, step_ns),
         link_range(slow, (RlRange){stretch.to_ns - margin_ns, stretch.to_ns + margin_ns},
                    stretch)},
        {"{state}",
         culprits->category == RL_NO_CATEGORY
             ? g_strdup(_("work outside MPI"))
             : rl_text_dup_short(comparison->runs[slow]->categories[culprits->category].name,
                                 MAX_NAME_CHARS),
         instance},
        {"{lanes}", dup_lanes(comparison), lane},
        {"{growth}", dup_growth(base_ns, excess_ns),
         link_range(slow, comparison->ranges[slow], stretch)},
        {"{added}", rl_time_dup_duration(culprits->change_ns),
         link_range(slow, comparison->ranges[slow], stretch)},
        {"{loop}", rl_text_dup_short(loop ? loop->name : "", MAX_NAME_CHARS), instance},
        plain("{many}", rl_text_dup_count(loop ? (size_t)loop->counts[slow] : culprits->counts[1])),
        plain("{few}", rl_text_dup_count(loop ? (size_t)loop->counts[!slow] : culprits->counts[0])),
    };
    say(self, pick_work_sentence(comparison), parts, G_N_ELEMENTS(parts));
}

static void say_wait(RlHeadline *self, const RlComparison *comparison) {
    const guint slow = comparison->slow;
    const RlChange *wait = comparison->wait;
    const int64_t *latencies_ns = comparison->latencies_ns;
    const RlRange range = comparison->culprits->len > 0
                              ? g_array_index(comparison->culprits, RlSuspect, 0).stretch
                              : comparison->ranges[slow];
    int64_t waited_ns = 0;
    for (guint i = 0; i < comparison->culprits->len; i++)
        waited_ns += g_array_index(comparison->culprits, RlSuspect, i).waited_ns;
    const Part parts[] = {
        name_run("{slow}", slow),
        {"{waited}", rl_time_dup_duration(waited_ns), {.kind = RL_LINK_WAITS}},
        {"{call}", rl_text_dup_short(wait->name, MAX_NAME_CHARS),
         rl_link_to_longest(comparison->runs[slow], slow, wait->lanes[slow], wait->categories[slow],
                            range)},
        plain("{long}", rl_time_dup_duration(latencies_ns[slow])),
        plain("{short}", rl_time_dup_duration(latencies_ns[!slow])),
    };
    const char *sentence =
        waited_ns > 0 ? _("For that work, the others wait {waited} more, above all in {call}.")
                      : _("The others wait in {call}.");
    /* Messages are named only if they grew at least half as much as the run did. */
    const double run_ratio =
        (double)comparison->lengths_ns[slow] / (double)MAX(comparison->lengths_ns[!slow], 1);
    if (comparison->cause == RL_CAUSE_NETWORK)
        sentence = latencies_ns[!slow] > 0 && (double)latencies_ns[slow] >
                                                  (double)latencies_ns[!slow] * (1 + run_ratio) / 2
                       ? _("No work accounts for it: communication is slower in {slow}, most of "
                           "all in {call}, and a typical message takes {long} instead of {short}.")
                       : _("No work accounts for it: MPI calls take longer in {slow}, most of all "
                           "{call}.");
    say(self, sentence, parts, G_N_ELEMENTS(parts));
}

/* Names the factor that fell most, if it fell by much. */
static void say_efficiency(RlHeadline *self, const RlComparison *comparison) {
    const double least_fall = 0.05;
    const RlEfficiency *slow = &comparison->efficiencies[comparison->slow],
                       *fast = &comparison->efficiencies[!comparison->slow];
    const double balance = fast->factors[RL_FACTOR_BALANCE] - slow->factors[RL_FACTOR_BALANCE],
                 communication = fast->factors[RL_FACTOR_COMMUNICATION] -
                                 slow->factors[RL_FACTOR_COMMUNICATION];
    if (!slow->is_known || !fast->is_known || MAX(balance, communication) < least_fall)
        return;
    const RlFactor factor = balance >= communication ? RL_FACTOR_BALANCE : RL_FACTOR_COMMUNICATION;
    const RlEfficiency *runs = comparison->efficiencies;
    const Part parts[] = {
        {"{factor}", g_strdup(rl_factor_get_title(factor)), {.kind = RL_LINK_EFFICIENCY}},
        plain("{a}", g_strdup_printf(_("%.0f %%"), 100 * runs[0].factors[factor])),
        plain("{b}", g_strdup_printf(_("%.0f %%"), 100 * runs[1].factors[factor]))};
    say(self,
        comparison->slow ? _("{factor} falls from {a} to {b}.")
                         : _("{factor} rises from {a} to {b}."),
        parts, G_N_ELEMENTS(parts));
}

RlHeadline *rl_headline_new(const RlComparison *comparison) {
    RlHeadline *self = g_new(RlHeadline, 1);
    *self = (RlHeadline){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(RlLink))};
    if (comparison->n_ranks[0] + comparison->n_ranks[1] == 0) {
        say(self, _("There are no lanes to compare."), NULL, 0);
        return self;
    }
    say_lengths(self, comparison);
    say_shapes(self, comparison);
    if (comparison->culprits->len > 0)
        say_work(self, comparison);
    if (comparison->wait)
        say_wait(self, comparison);
    if (comparison->cause == RL_CAUSE_UNCLEAR)
        say(self, _("No single state accounts for it."), NULL, 0);
    if (comparison->cause == RL_CAUSE_UNPAIRED)
        say(self,
            _("In the range, the runs are at different points of their work; widen it to tell "
              "why."),
            NULL, 0);
    if (comparison->lengths_differ || comparison->fills_range)
        say_efficiency(self, comparison);
    if (comparison->lengths_differ && comparison->culprits->len == 0 &&
        comparison->n_ranks[comparison->slow] < comparison->runs[comparison->slow]->n_ranks)
        say(self, _("The cause may be on a rank that the filter hides."), NULL, 0);
    return self;
}

void rl_headline_add_attributes(RlHeadline *headline, const RlAttributeDiff *diff) {
    const size_t n = rl_attribute_diff_get_counts(diff)->n_different;
    if (n == 0)
        return;
    GString *names = g_string_new(NULL);
    g_autoptr(GArray) picked = rl_attribute_summary_pick(diff, MAX_LISTED);
    for (guint i = 0; i < picked->len; i++) {
        const RlDiffRow *row = rl_attribute_diff_get_row(diff, g_array_index(picked, size_t, i));
        g_autofree char *name = rl_text_dup_short(rl_diff_row_get_either(row)->name, 24);
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", name);
    }
    g_string_append(names, n > MAX_LISTED ? ", …" : "");
    const Part parts[] = {plain("{count}", rl_text_dup_count(n)),
                          {"{names}", g_string_free(names, FALSE), {.kind = RL_LINK_ATTRIBUTES}}};
    say(headline,
        ngettext("Also, {count} attribute differs ({names}).",
                 "Also, {count} attributes differ ({names}).", n),
        parts, G_N_ELEMENTS(parts));
}

void rl_headline_free(RlHeadline *headline) {
    g_string_free(headline->text, TRUE);
    g_array_unref(headline->links);
    g_free(headline);
}
