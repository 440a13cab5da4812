#include "formats/chrome/rl-chrome-pair.h"

/* A begin or an end, with the stack that it belongs to. */
typedef struct {
    RlChromeRecord *record;
    int64_t id;
    uint32_t cat;
    uint32_t owner; /* The lane for `B` and `E`, the pid for `b` and `e`. */
    uint32_t kind;
    uint32_t namesake; /* The place plus one of the next open begin of its name further out. */
} Bracket;

static int compare_stacks(const Bracket *x, const Bracket *y) {
    return x->kind != y->kind     ? RL_COMPARE(x->kind, y->kind)
           : x->owner != y->owner ? RL_COMPARE(x->owner, y->owner)
           : x->cat != y->cat     ? RL_COMPARE(x->cat, y->cat)
                                  : RL_COMPARE(x->id, y->id);
}

static int compare_brackets(const void *a, const void *b) {
    const RlChromeRecord *x = ((const Bracket *)a)->record, *y = ((const Bracket *)b)->record;
    const int order = compare_stacks(a, b);
    return order != 0                 ? order
           : x->time_ns != y->time_ns ? RL_COMPARE(x->time_ns, y->time_ns)
                                      : RL_COMPARE(x, y);
}

/* The stack grows over the brackets that are done. `innermost` holds, by name, a place in it plus
 * one, and is all zeros before and after. */
static void pair_stack(const RlChromeFile *file, Bracket *brackets, size_t n, uint32_t *innermost) {
    uint32_t height = 0;
    for (size_t i = 0; i < n; i++) {
        RlChromeRecord *record = brackets[i].record;
        if (record->phase == 'B' || record->phase == 'b') {
            record->role = RL_CHROME_OPEN_STATE;
            brackets[height] = (Bracket){.record = record, .namesake = innermost[record->name]};
            innermost[record->name] = ++height;
            continue;
        }
        record->role = height > 0 ? RL_CHROME_END : RL_CHROME_STRAY_END;
        if (height == 0)
            continue;
        const uint32_t named = record->name != 0 ? innermost[record->name] : 0;
        const Bracket *begin = &brackets[(named > 0 ? named : height) - 1];
        innermost[begin->record->name] = begin->namesake;
        begin->record->role = RL_CHROME_STATE;
        begin->record->end_ns = record->time_ns;
        begin->record->partner = (uint32_t)(record - (RlChromeRecord *)file->records.data) + 1;
        record->lane = begin->record->lane;
        while (height > 0 && brackets[height - 1].record->role == RL_CHROME_STATE)
            height--;
    }
    while (height > 0)
        innermost[brackets[--height].record->name] = 0;
}

static void pair_brackets(RlChromeFile *file) {
    g_auto(RlColumn) column = {0};
    for (size_t i = 0; i < file->records.length; i++) {
        RlChromeRecord *record = (RlChromeRecord *)file->records.data + i;
        if (record->phase == 'B' || record->phase == 'E')
            *RL_COLUMN_PUSH(&column, Bracket) = (Bracket){.record = record, .owner = record->lane};
        else if (record->role == RL_CHROME_UNPAIRED)
            *RL_COLUMN_PUSH(&column, Bracket) =
                (Bracket){record,
                          record->id,
                          record->cat,
                          rl_chrome_file_get_lane(file, record->lane)->pid,
                          1U + record->id_is_string,
                          0};
    }
    Bracket *brackets = column.data;
    if (!brackets)
        return;
    qsort(brackets, column.length, sizeof *brackets, compare_brackets);
    g_autofree uint32_t *innermost = g_new0(uint32_t, file->strings->len);
    for (size_t first = 0, end = 0; first < column.length; first = end) {
        while (end < column.length && compare_stacks(&brackets[first], &brackets[end]) == 0)
            end++;
        pair_stack(file, brackets + first, end - first, innermost);
    }
}

static int compare_flows(const RlChromeRecord *x, const RlChromeRecord *y) {
    return x->id != y->id       ? RL_COMPARE(x->id, y->id)
           : x->cat != y->cat   ? RL_COMPARE(x->cat, y->cat)
           : x->name != y->name ? RL_COMPARE(x->name, y->name)
                                : RL_COMPARE(x->id_is_string, y->id_is_string);
}

static int get_step(const RlChromeRecord *point) {
    return point->phase == 's' ? 0 : point->phase == 't' ? 1 : 2;
}

static gint compare_points(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const RlChromeRecord *x = a, *y = b;
    const int order = compare_flows(x, y);
    return order != 0                 ? order
           : x->time_ns != y->time_ns ? RL_COMPARE(x->time_ns, y->time_ns)
                                      : get_step(x) - get_step(y);
}

static void add_row_time(RlChromeFile *file, uint32_t lane, int64_t time_ns) {
    rl_chrome_file_get_lane(file, lane)->has_rows = TRUE;
    file->span.from_ns = MIN(file->span.from_ns, time_ns);
    file->span.to_ns = MAX(file->span.to_ns, time_ns);
}

static void join_flow(RlChromeFile *file, RlChromeRecord *points, size_t n) {
    RlChromeRecord *source = NULL;
    for (size_t i = 0; !source && i < n; i++)
        source = points[i].phase == 's' ? &points[i] : NULL;
    for (RlChromeRecord *point = points; point < points + n; point++) {
        if (point->phase != 's' && source) {
            *RL_COLUMN_PUSH(&file->arrows, RlChromeArrow) =
                (RlChromeArrow){source->time_ns, point->time_ns, source->lane, point->lane};
            add_row_time(file, source->lane, source->time_ns);
            add_row_time(file, point->lane, point->time_ns);
            source->role = point->role = RL_CHROME_END;
        }
        if (point->phase != 'f')
            source = point;
    }
    for (size_t i = 0; i < n; i++)
        file->n_undrawn[(size_t)points[i].phase] += points[i].role == RL_CHROME_UNPAIRED;
}

static void join_flows(RlChromeFile *file) {
    g_autofree RlChromeRecord *points = file->points.data;
    const size_t n = file->points.length;
    file->points = (RlColumn){0};
    /* GLib's sort is stable, which keeps the file's order among equals. */
    if (n > 1)
        g_qsort_with_data(points, (gint)n, sizeof *points, compare_points, NULL);
    for (size_t first = 0, end = 0; first < n; first = end) {
        while (end < n && compare_flows(&points[first], &points[end]) == 0)
            end++;
        join_flow(file, points + first, end - first);
    }
}

void rl_chrome_pair(RlChromeFile *file) {
    pair_brackets(file);
    join_flows(file);
    const RlChromeRecord *records = file->records.data;
    for (size_t i = 0; i < file->records.length; i++) {
        add_row_time(file, records[i].lane, records[i].time_ns);
        if (records[i].role == RL_CHROME_STATE)
            add_row_time(file, records[i].lane, records[i].end_ns);
    }
}
