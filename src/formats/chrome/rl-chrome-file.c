#include "formats/chrome/rl-chrome-file.h"

static uint32_t intern_valid(RlChromeFile *file, const char *text) {
    gpointer number;
    if (g_hash_table_lookup_extended(file->string_numbers, text, NULL, &number))
        return GPOINTER_TO_UINT(number);
    char *kept = g_string_chunk_insert(file->bytes, text);
    g_hash_table_insert(file->string_numbers, kept, GUINT_TO_POINTER(file->strings->len));
    g_ptr_array_add(file->strings, kept);
    return file->strings->len - 1;
}

static uint32_t intern(RlChromeFile *file, const GString *text) {
    gpointer number;
    if (strlen(text->str) == text->len &&
        g_hash_table_lookup_extended(file->string_numbers, text->str, NULL, &number))
        return GPOINTER_TO_UINT(number);
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
    return intern_valid(file, valid);
}

static inline uint32_t intern_after(RlChromeFile *file, const GString *text, uint32_t *last) {
    const char *known = rl_chrome_file_get_string(file, *last);
    if (strcmp(known, text->str) != 0 || strlen(known) != text->len)
        *last = intern(file, text);
    return *last;
}

RlChromeFile *rl_chrome_file_new(const char *path) {
    RlChromeFile *file = g_new0(RlChromeFile, 1);
    file->name = g_path_get_basename(path);
    file->rank = RL_CHROME_NO_RANK;
    file->warnings = g_ptr_array_new_with_free_func(g_free);
    file->bytes = g_string_chunk_new(4096);
    file->strings = g_ptr_array_new();
    file->string_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    file->lane_numbers = g_hash_table_new(rl_pair_hash, NULL);
    file->process_names = g_hash_table_new(NULL, NULL);
    file->process_labels = g_hash_table_new(NULL, NULL);
    file->span = (RlRange){INT64_MAX, INT64_MIN};
    intern_valid(file, "");
    return file;
}

void rl_chrome_file_free(RlChromeFile *file) {
    g_free(file->name);
    g_ptr_array_unref(file->warnings);
    g_clear_pointer(&file->attributes, rl_attributes_unref);
    g_string_chunk_free(file->bytes);
    g_ptr_array_unref(file->strings);
    g_hash_table_unref(file->string_numbers);
    g_hash_table_unref(file->lane_numbers);
    g_hash_table_unref(file->process_names);
    g_hash_table_unref(file->process_labels);
    g_free(file->lanes.data);
    g_free(file->records.data);
    g_free(file->details.data);
    g_free(file->points.data);
    g_free(file->arrows.data);
    g_free(file);
}

static uint32_t find_lane(RlChromeFile *file, const RlChromeEvent *event) {
    const uint32_t pid = intern_after(file, event->pid, &file->last_pid);
    const uint32_t tid = intern_after(file, event->tid, &file->last_tid);
    const guint found =
        GPOINTER_TO_UINT(g_hash_table_lookup(file->lane_numbers, rl_pair_key(pid, tid)));
    if (found > 0)
        return found - 1;
    *RL_COLUMN_PUSH(&file->lanes, RlChromeLane) = (RlChromeLane){.pid = pid, .tid = tid};
    g_hash_table_insert(file->lane_numbers, rl_pair_key(pid, tid),
                        GSIZE_TO_POINTER(file->lanes.length));
    return (uint32_t)file->lanes.length - 1;
}

static gboolean is_valid(const GString *text) {
    return g_utf8_validate_len(text->str, text->len, NULL);
}

/* Leaves out what might not count later: texts that may be equal once they are mended, and the
 * names of ends and flows. */
static void count(RlCensus *census, const RlChromeEvent *event) {
    if (is_valid(event->pid) && is_valid(event->tid))
        rl_census_add_lane(census,
                           rl_census_digest(rl_census_digest(0, event->pid->str), event->tid->str));
    if (!strchr("MEestf", event->phase) && is_valid(event->name))
        rl_census_add_name(census, event->name->str);
}

static void add_metadata(RlChromeFile *file, const RlChromeEvent *event) {
    const char *kind = event->name->str;
    GHashTable *by_pid = g_str_equal(kind, "process_name")     ? file->process_names
                         : g_str_equal(kind, "process_labels") ? file->process_labels
                                                               : NULL;
    if (!by_pid && !g_str_equal(kind, "thread_name")) {
        file->n_undrawn['M']++;
        return;
    }
    if (file->census) {
        if (!by_pid)
            count(file->census, event);
        return;
    }
    g_autofree char *label = g_utf8_make_valid(event->label->str, (gssize)event->label->len);
    const uint32_t name = intern_valid(file, g_strstrip(label));
    if (by_pid) {
        g_hash_table_insert(by_pid, GUINT_TO_POINTER(intern(file, event->pid)),
                            GUINT_TO_POINTER(name));
    } else {
        const uint32_t lane = find_lane(file, event);
        rl_chrome_file_get_lane(file, lane)->name = name;
    }
}

static void append_valid(RlColumn *column, const char *text, size_t length) {
    if (length == 0)
        return;
    g_autofree char *mended =
        g_utf8_validate_len(text, length, NULL) ? NULL : g_utf8_make_valid(text, (gssize)length);
    length = mended ? strlen(mended) : length;
    memcpy(rl_column_grow(column, length, 1), mended ? mended : text, length);
}

/* Returns their size. */
static uint32_t add_details(RlChromeFile *file, const RlChromeEvent *event) {
    const size_t start = file->details.length;
    if (event->cat->len > 0) {
        RlChromeDetails cat;
        cat.is_cut = FALSE;
        rl_chrome_details_reset(&cat);
        rl_chrome_details_append(&cat, "cat=", strlen("cat="));
        rl_chrome_details_append(&cat, event->cat->str, event->cat->len);
        append_valid(&file->details, cat.text, cat.length);
        append_valid(&file->details, ", ", event->details.length > 0 ? 2 : 0);
    }
    append_valid(&file->details, event->details.text, event->details.length);
    if (file->details.length > start)
        *RL_COLUMN_PUSH(&file->details, char) = '\0';
    return (uint32_t)(file->details.length - start);
}

/* Most ids are integers that no other flow has, and need no place among the strings. */
static void set_id(RlChromeFile *file, const RlChromeEvent *event, RlChromeRecord *record) {
    record->cat = intern_after(file, event->cat, &file->last_cat);
    record->id_is_string =
        !rl_chrome_id_is_integer(event->id->str) ||
        rl_chrome_number_parse(event->id->str, event->id->len, 0, &record->id) != RL_CHROME_NUMBER;
    if (record->id_is_string)
        record->id = intern(file, event->id);
}

static void add_record(RlChromeFile *file, const RlChromeEvent *event) {
    const guint n_strings = file->strings->len;
    const uint32_t name = intern_after(file, event->name, &file->last_name);
    file->n_names += file->strings->len - n_strings;
    RlChromeRecord record = {.time_ns = event->ts_ns,
                             .name = name,
                             .lane = find_lane(file, event),
                             .phase = event->phase};
    const char phase = event->phase;
    const gboolean is_point = phase == 's' || phase == 't' || phase == 'f';
    if (phase == 'X') {
        record.role = event->has_dur && event->dur_ns >= 0 ? RL_CHROME_STATE : RL_CHROME_OPEN_STATE;
        record.end_ns = event->ts_ns + event->dur_ns;
    } else if (is_point || phase == 'b' || phase == 'e') {
        set_id(file, event, &record);
    } else if (phase != 'B' && phase != 'E') {
        record.role = RL_CHROME_INSTANT;
    }
    record.text = is_point ? 0 : add_details(file, event);
    *RL_COLUMN_PUSH(is_point ? &file->points : &file->records, RlChromeRecord) = record;
}

static gboolean is_past_limit(const RlChromeEvent *event) {
    return event->has_ts == RL_CHROME_PAST_LIMIT ||
           (event->phase == 'X' && event->has_dur && event->dur_ns > 0 &&
            (event->has_dur == RL_CHROME_PAST_LIMIT ||
             event->ts_ns + event->dur_ns > RL_TIME_LIMIT_NS));
}

void rl_chrome_file_add(RlChromeFile *file, const RlChromeEvent *event) {
    if (event->phase == 'M')
        add_metadata(file, event);
    else if (!event->has_ts)
        file->n_untimed++;
    else if (!event->phase || !strchr("XBEbeiIRnstf", event->phase))
        file->n_undrawn[(size_t)event->phase]++;
    else if (is_past_limit(event))
        file->n_past_limit++;
    else if (file->census)
        count(file->census, event);
    else
        add_record(file, event);
}

static const char *find_by_pid(const RlChromeFile *file, GHashTable *table, uint32_t pid) {
    return rl_chrome_file_get_string(
        file, GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(pid))));
}

/* PyTorch gives a GPU the name of the process that drives it, and says "GPU 0" in its labels.
 * Those come first, because a label that is too long loses its middle. */
char *rl_chrome_file_dup_label(const RlChromeFile *file, const RlChromeLane *lane) {
    const char *process = find_by_pid(file, file->process_names, lane->pid);
    const char *labels = find_by_pid(file, file->process_labels, lane->pid);
    const char *thread = rl_chrome_file_get_string(file, lane->name ? lane->name : lane->tid);
    process = *process ? process : rl_chrome_file_get_string(file, lane->pid);
    GString *label = g_string_new(*labels ? labels : process);
    if (*labels && *process)
        g_string_append_printf(label, " (%s)", process);
    if (label->len > 0 && *thread)
        g_string_append(label, " / ");
    return g_string_free(g_string_append(label, thread), FALSE);
}
