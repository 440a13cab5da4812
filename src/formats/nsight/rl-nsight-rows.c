/* What is sent: the rows of each table in turn, the texts, and a Summary. */
#include "formats/nsight/rl-nsight-rows.h"

#include "base/rl-error.h"
#include "base/rl-spill.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/hdf5/rl-table-dataset.h"
#include "formats/nsight/rl-nsight-census.h"
#include "formats/nsight/rl-nsight-table.h"
#include "model/rl-census.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NUMBER(name)                                                                               \
    { name, RL_NSIGHT_NUMBER }
#define OPTIONAL(name)                                                                             \
    { name, RL_NSIGHT_OPTIONAL }
#define CALL(id, name) NUMBER("start"), NUMBER("end"), NUMBER(id), NUMBER(name)
#define MPI_CALL CALL("globalTid", "textId")

/* The columns are in the order of the fields in rl-nsight-rows.h. */
static const RlNsightSchema schemas[RL_NSIGHT_UNDRAWN] = {
    [RL_NSIGHT_NVTX] = {"NVTX_EVENTS",
                        {NUMBER("start"),
                         NUMBER("end"),
                         NUMBER("globalTid"),
                         OPTIONAL("textId"),
                         NUMBER("eventType"),
                         OPTIONAL("color"),
                         {"text", RL_NSIGHT_TEXT | RL_NSIGHT_OPTIONAL}}},
    [RL_NSIGHT_P2P] = {"MPI_P2P_EVENTS",
                       {MPI_CALL, OPTIONAL("commHandle"), NUMBER("tag"), NUMBER("remoteRank"),
                        OPTIONAL("size"), OPTIONAL("requestHandle")}},
    [RL_NSIGHT_COLLECTIVES] = {"MPI_COLLECTIVES_EVENTS",
                               {MPI_CALL, OPTIONAL("commHandle"), NUMBER("rootRank"),
                                OPTIONAL("requestHandle")}},
    [RL_NSIGHT_WAITS] = {"MPI_START_WAIT_EVENTS", {MPI_CALL, OPTIONAL("requestHandle")}},
    [RL_NSIGHT_OTHER_MPI] = {"MPI_OTHER_EVENTS", {MPI_CALL}},
    [RL_NSIGHT_CUDA_CALLS] = {"CUPTI_ACTIVITY_KIND_RUNTIME", {CALL("globalTid", "nameId")}},
    [RL_NSIGHT_OS_CALLS] = {"OSRT_API", {CALL("globalTid", "nameId")}},
    [RL_NSIGHT_KERNELS] = {"CUPTI_ACTIVITY_KIND_KERNEL",
                           {CALL("globalPid", "shortName"), NUMBER("deviceId"),
                            NUMBER("streamId")}},
    [RL_NSIGHT_COPIES] = {"CUPTI_ACTIVITY_KIND_MEMCPY",
                          {CALL("globalPid", "copyKind"), NUMBER("deviceId"), NUMBER("streamId"),
                           OPTIONAL("bytes")}},
    [RL_NSIGHT_STRINGS] = {"StringIds", {NUMBER("id"), {"value", RL_NSIGHT_TEXT}}},
    [RL_NSIGHT_EVENT_TYPES] = {"ENUM_NSYS_EVENT_TYPE", {NUMBER("id"), {"name", RL_NSIGHT_TEXT}}},
    [RL_NSIGHT_THREAD_NAMES] = {"ThreadNames", {NUMBER("globalTid"), NUMBER("nameId")}},
    [RL_NSIGHT_RANKS] = {"MPI_RANKS", {NUMBER("globalTid"), NUMBER("rank")}},
    [RL_NSIGHT_COMMS] = {"MPI_COMMUNICATORS",
                         {NUMBER("rank"), NUMBER("timestamp"), NUMBER("commHandle"),
                          NUMBER("parentHandle"), NUMBER("localRank"), NUMBER("size"),
                          OPTIONAL("groupRoot"), OPTIONAL("groupRootUid"), OPTIONAL("commUid")}},
    [RL_NSIGHT_SESSION] = {"TARGET_INFO_SESSION_START_TIME", {NUMBER("utcEpochNs")}},
};

typedef struct {
    uint64_t n_rows[RL_NSIGHT_N_TABLES];
    uint64_t n_text_bytes;
    uint64_t is_cut;
} Summary;

typedef struct {
    FILE *stream;
    RlJob *job;
    Summary summary;
    RlNsightTable table; /* The one being read. */
    GString *texts;
    GHashTable *offsets;               /* By text. */
    GArray *undrawn, *problems;        /* RlNsightPair */
    double lengths[RL_NSIGHT_UNDRAWN]; /* As claimed, so no fewer than are read. */
    RlNsightCensus *census;            /* NULL if there are too few rows to pass a limit. */
} Sender;

static int64_t append_text(Sender *sender, const char *text) {
    const size_t offset = sender->texts->len;
    g_string_append_len(sender->texts, text, (gssize)strlen(text) + 1);
    return (int64_t)offset;
}

/* Repeats of recent texts share a place. The table of strings has no repeats. */
static int64_t add_text(Sender *sender, const char *text) {
    gpointer offset;
    if (!*text)
        return 0;
    if (sender->table == RL_NSIGHT_STRINGS)
        return append_text(sender, text);
    if (g_hash_table_lookup_extended(sender->offsets, text, NULL, &offset))
        return (int64_t)GPOINTER_TO_SIZE(offset);
    if (g_hash_table_size(sender->offsets) == RL_CROWD)
        g_hash_table_remove_all(sender->offsets);
    g_hash_table_insert(sender->offsets, g_strdup(text), GSIZE_TO_POINTER(sender->texts->len));
    return append_text(sender, text);
}

static void add_problem(Sender *sender, const char *table, const GError *error) {
    const RlNsightPair problem = {add_text(sender, table), add_text(sender, error->message)};
    g_array_append_val(sender->problems, problem);
}

static void send_row(const RlNsightCell *cells, gpointer data) {
    Sender *sender = data;
    const RlNsightColumn *columns = schemas[sender->table].columns;
    union {
        int64_t cells[RL_NSIGHT_MAX_COLUMNS];
        RlNsightNvtx nvtx;
        RlNsightGpuWork work;
        RlNsightCall call;
    } row;
    size_t n = 0;
    for (; columns[n].name; n++)
        row.cells[n] =
            columns[n].flags & RL_NSIGHT_TEXT ? add_text(sender, cells[n].text) : cells[n].number;
    (void)fwrite_unlocked(row.cells, sizeof *row.cells, n, sender->stream);
    if (sender->census && sender->table < RL_NSIGHT_N_EVENT_TABLES)
        rl_nsight_census_add(sender->census, sender->table, &row.call, sender->texts->str);
    sender->summary.n_rows[sender->table]++;
}

static gboolean is_past_limit(gconstpointer data) {
    const Sender *sender = data;
    return sender->census && !rl_nsight_census_check(sender->census, NULL);
}

static herr_t survey_table(hid_t file, const char *name, const H5L_info_t *link, void *data) {
    Sender *sender = data;
    rl_job_report(sender->job, rl_job_get_fraction(sender->job), NULL);
    if (link->type != H5L_TYPE_HARD)
        return 0;
    size_t known = 0;
    while (known < G_N_ELEMENTS(schemas) && !g_str_equal(schemas[known].name, name))
        known++;
    g_autoptr(GError) error = NULL;
    RlTableDataset *dataset = rl_table_dataset_open(file, name, &error);
    if (!dataset) {
        /* A known table has its turn later, and a group that someone added is no damage. */
        g_auto(RlH5Id) object = rl_table_open_object(file, name);
        if (known == G_N_ELEMENTS(schemas) && object < 0)
            add_problem(sender, name, error);
        return 0;
    }
    const hid_t row = rl_table_dataset_get_type(dataset);
    const uint64_t length = rl_table_dataset_get_length(dataset);
    if (known < G_N_ELEMENTS(schemas))
        sender->lengths[known] = (double)length;
    else if (H5Tget_member_index(row, "start") >= 0 || H5Tget_member_index(row, "timestamp") >= 0)
        g_array_append_vals(sender->undrawn,
                            &(RlNsightPair){add_text(sender, name), (int64_t)length}, 1);
    rl_table_dataset_free(dataset);
    return 0;
}

static void send_pairs(Sender *sender, RlNsightTable table, const GArray *pairs) {
    if (pairs->len > 0)
        (void)fwrite(pairs->data, sizeof(RlNsightPair), pairs->len, sender->stream);
    sender->summary.n_rows[table] = pairs->len;
}

static gboolean send_tables(Sender *sender, hid_t file, double to, GError **excess) {
    if (H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, survey_table, sender) < 0) {
        g_autoptr(GError) error = NULL;
        rl_h5_fail(&error, NULL);
        add_problem(sender, "/", error);
    }
    double total = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(schemas); i++)
        total += sender->lengths[i];
    g_autoptr(RlNsightCensus) census = sender->census =
        total > MIN(RL_MAX_LANES, RL_MAX_CATEGORIES) ? rl_nsight_census_new() : NULL;
    const double from = rl_job_get_fraction(sender->job);
    RlNsightScan scan = {send_row, sender, sender->job, from, from, is_past_limit};
    for (sender->table = 0; sender->table < G_N_ELEMENTS(schemas); sender->table++) {
        g_autoptr(GError) error = NULL;
        scan.from = scan.to;
        scan.to += (to - from) * sender->lengths[sender->table] / total;
        if (!rl_nsight_table_scan(file, &schemas[sender->table], &scan, &error))
            add_problem(sender, schemas[sender->table].name, error);
    }
    sender->census = NULL;
    if (census && !rl_nsight_census_check(census, excess))
        return FALSE;
    send_pairs(sender, RL_NSIGHT_UNDRAWN, sender->undrawn);
    send_pairs(sender, RL_NSIGHT_PROBLEMS, sender->problems);
    sender->summary.n_text_bytes = sender->texts->len;
    (void)fwrite(sender->texts->str, 1, sender->texts->len, sender->stream);
    (void)fwrite(&sender->summary, sizeof sender->summary, 1, sender->stream);
    return TRUE;
}

gboolean rl_nsight_rows_send(hid_t file, int fd, RlJob *job, double to, GError **error) {
    /* An earlier attempt may have left some rows. */
    FILE *stream =
        ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0 ? fdopen(dup(fd), "w") : NULL;
    if (!stream)
        return rl_error_from_errno(error);
    g_autoptr(GString) texts = g_string_new(NULL);
    g_autoptr(GHashTable) offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) undrawn = g_array_new(FALSE, FALSE, sizeof(RlNsightPair));
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(RlNsightPair));
    Sender sender = {.stream = stream,
                     .job = job,
                     .summary.is_cut = (uint64_t)rl_h5_guard_is_file_cut(),
                     .texts = texts,
                     .offsets = offsets,
                     .undrawn = undrawn,
                     .problems = problems};
    append_text(&sender, "");
    if (!send_tables(&sender, file, to, error)) {
        (void)fclose(stream);
        return FALSE;
    }
    const gboolean has_failed = ferror(stream);
    if (fclose(stream) != 0 || has_failed)
        return rl_error_from_errno(error) || rl_spill_prefix_error(error);
    uint64_t n_events = 0;
    for (RlNsightTable table = 0; table < RL_NSIGHT_N_EVENT_TABLES; table++)
        n_events += sender.summary.n_rows[table];
    return n_events > 0 || !sender.summary.is_cut || rl_h5_fail_as_cut(error);
}

static gboolean lay_out(RlNsightRows *rows, const char *bytes, size_t size) {
    Summary summary;
    if (size < sizeof summary)
        return FALSE;
    size -= sizeof summary;
    memcpy(&summary, bytes + size, sizeof summary);
    size_t offset = 0;
    for (size_t i = 0; i < RL_NSIGHT_N_TABLES; i++) {
        rows->n_columns[i] =
            i < G_N_ELEMENTS(schemas) ? rl_nsight_schema_count_columns(&schemas[i]) : 2;
        const size_t row_size = rows->n_columns[i] * sizeof(int64_t);
        if (summary.n_rows[i] > (size - offset) / row_size)
            return FALSE;
        rows->cells[i] = (gconstpointer)(bytes + offset);
        rows->n_rows[i] = summary.n_rows[i];
        offset += rows->n_rows[i] * row_size;
    }
    rows->is_cut = summary.is_cut != 0;
    rows->texts = bytes + offset;
    rows->n_text_bytes = size - offset;
    return summary.n_text_bytes == size - offset && size > offset && bytes[size - 1] == '\0';
}

gboolean rl_nsight_rows_receive(RlNsightRows *rows, int fd, GError **error) {
    rows->mapped = g_mapped_file_new_from_fd(fd, FALSE, error);
    if (!rows->mapped)
        return FALSE;
    if (lay_out(rows, g_mapped_file_get_contents(rows->mapped),
                g_mapped_file_get_length(rows->mapped)))
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED, _("the file is damaged"));
    return FALSE;
}

void rl_nsight_rows_clear(RlNsightRows *rows) {
    g_clear_pointer(&rows->mapped, g_mapped_file_unref);
    *rows = (RlNsightRows){0};
}
