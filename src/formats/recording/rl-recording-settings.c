#include "formats/recording/rl-recording-settings.h"

#include "formats/rl-metadata.h"
#include "formats/rl-source.h"

#include <sys/stat.h>

struct RlRecordingSettings {
    RlAttributes *attributes;
    int32_t first_rank;
    GHashTable *firsts; /* The lowest rank's values, by object and name. */
    GPtrArray *hosts;
    GHashTable *n_ranks;   /* By host. */
    GHashTable *checksums; /* By stamp and path; NULL where there is none. */
    char *program;
};

RlRecordingSettings *rl_recording_settings_new(RlAttributes *attributes) {
    RlRecordingSettings *settings = g_new0(RlRecordingSettings, 1);
    settings->attributes = attributes;
    settings->first_rank = -1;
    settings->firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    settings->hosts = g_ptr_array_new_with_free_func(g_free);
    settings->n_ranks = g_hash_table_new(g_str_hash, g_str_equal);
    settings->checksums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return settings;
}

void rl_recording_settings_free(RlRecordingSettings *settings) {
    g_hash_table_unref(settings->firsts);
    g_hash_table_unref(settings->n_ranks);
    g_ptr_array_unref(settings->hosts);
    g_hash_table_unref(settings->checksums);
    g_free(settings->program);
    g_free(settings);
}

/* NULL unless the file is still the one that ran. */
static char *dup_checksum(const char *path, const char *stamp, RlJob *job) {
    enum { BLOCK_SIZE = 1 << 20 };
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return NULL;
    g_autofree char *present = g_strdup_printf(RL_PART_STAMP_FORMAT, RL_PART_STAMP_OF(status));
    g_autoptr(RlSource) source = g_str_equal(present, stamp) ? rl_source_open(path, NULL) : NULL;
    if (!source)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree guchar *block = g_malloc(BLOCK_SIZE);
    for (int64_t at = 0; at < source->size; at += BLOCK_SIZE) {
        const gssize n = rl_source_read(source, at, block, BLOCK_SIZE, NULL);
        if (n < 0 || rl_job_is_cancelled(job))
            return NULL;
        g_checksum_update(checksum, block, n);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static void add(RlRecordingSettings *settings, const char *object, const char *name,
                const char *value) {
    if (g_str_has_suffix(object, "/environment"))
        rl_metadata_add_value(settings->attributes, object, name, value);
    else
        rl_attributes_add_text(settings->attributes, object, name, value);
}

/* Another rank's value is kept only where it differs from the lowest rank's. */
static void add_shared(RlRecordingSettings *settings, int32_t rank, const char *object,
                       const char *name, const char *value) {
    g_autofree char *key = g_strconcat(object, "\n", name, NULL);
    if (rank == settings->first_rank) {
        g_hash_table_insert(settings->firsts, g_steal_pointer(&key), g_strdup(value));
        add(settings, object, name, value);
    } else if (g_strcmp0(g_hash_table_lookup(settings->firsts, key), value) != 0) {
        g_autofree char *own = g_strdup_printf("/rank %d%s", rank, object);
        add(settings, own, name, value);
    }
}

static void add_checksum(RlRecordingSettings *settings, int32_t rank, const char *stamp,
                         RlJob *job) {
    g_autofree char *key = g_strconcat(stamp, "\n", settings->program, NULL);
    if (!g_hash_table_contains(settings->checksums, key))
        g_hash_table_insert(settings->checksums, g_strdup(key),
                            dup_checksum(settings->program, stamp, job));
    const char *checksum = g_hash_table_lookup(settings->checksums, key);
    if (checksum)
        add_shared(settings, rank, "/program", "sha256", checksum);
}

static void count_host(RlRecordingSettings *settings, const char *host) {
    gpointer kept = NULL, n = NULL;
    if (!g_hash_table_lookup_extended(settings->n_ranks, host, &kept, &n)) {
        kept = g_strdup(host);
        g_ptr_array_add(settings->hosts, kept);
    }
    g_hash_table_insert(settings->n_ranks, kept, GUINT_TO_POINTER(GPOINTER_TO_UINT(n) + 1));
}

static gboolean is_object(const char *text) {
    return text[0] == '/' && g_ascii_isalpha(text[1]) && !strchr(text + 1, '/');
}

void rl_recording_settings_add(RlRecordingSettings *settings, int32_t rank,
                               const char *const texts[3], RlJob *job) {
    const char *object = texts[0], *name = texts[1], *value = texts[2];
    const gboolean is_own = g_str_equal(object, RL_PART_PER_RANK);
    const gboolean is_of_program = g_str_equal(object, "/program");
    if (settings->first_rank < 0)
        settings->first_rank = rank;
    if (is_of_program && g_str_equal(name, "path")) {
        g_free(settings->program);
        settings->program = g_strdup(value);
    }
    if (is_own && g_str_equal(name, "host")) {
        count_host(settings, value);
    } else if (is_own && g_str_equal(name, "binding")) {
        g_autofree char *label = g_strdup_printf("rank %d", rank);
        rl_attributes_add_text(settings->attributes, "/binding", label, value);
    } else if (is_of_program && g_str_equal(name, RL_PART_STAMP)) {
        add_checksum(settings, rank, value, job);
    } else if (is_object(object) && *name) {
        add_shared(settings, rank, object, name, value);
    }
}

void rl_recording_settings_finish(RlRecordingSettings *settings, const RlPartHeader *header) {
    g_autoptr(GString) hosts = g_string_new(NULL), counts = g_string_new(NULL);
    for (guint i = 0; i < settings->hosts->len; i++) {
        const char *host = settings->hosts->pdata[i], *comma = i > 0 ? ", " : "";
        g_string_append_printf(hosts, "%s%s", comma, host);
        g_string_append_printf(counts, "%s%u", comma,
                               GPOINTER_TO_UINT(g_hash_table_lookup(settings->n_ranks, host)));
    }
    rl_attributes_add_text(settings->attributes, "/machine", "hosts", hosts->str);
    rl_attributes_add_text(settings->attributes, "/machine", "ranks_per_host", counts->str);
    rl_attributes_add_int(settings->attributes, "/", "ranks", header->n_ranks);
    g_autoptr(GDateTime) date =
        g_date_time_new_from_unix_utc(header->start_date_ns / G_GINT64_CONSTANT(1000000000));
    g_autofree char *text = g_date_time_format_iso8601(date);
    rl_attributes_add_text(settings->attributes, "/", "date", text);
}
