#include "analysis/rl-wait-report.h"
#include "analysis/rl-wait-tour.h"
#include "rl-test-run.h"

#include <inttypes.h>

static const RlSelection all = {NULL, {-RL_TIME_LIMIT_NS, RL_TIME_LIMIT_NS}};

static void add_collective(RlBuilder *builder, int32_t rank, const char *name, RlRange range,
                           int32_t comm, int32_t root) {
    const uint32_t lane = rl_builder_lane(builder, rank, 0);
    rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane),
                         rl_builder_category(builder, name), range.from_ns, range.to_ns,
                         &(RlStateExtra){.is_collective = TRUE, .comm = comm, .root = root});
}

static void add_open_state(RlBuilder *builder, int32_t rank, const char *name, int64_t time_ns) {
    rl_builder_set_cut(builder);
    rl_builder_add_leftover(builder, rl_builder_lane(builder, rank, 0),
                            &(RlLeftover){.time_ns = time_ns,
                                          .kind = RL_LEFTOVER_OPEN_STATE,
                                          .category = rl_builder_category(builder, name)});
}

/* Rows end in ";": "RANK NAME BEGIN [END [COMM ROOT]]" is a state, and "> FROM TO SEND RECV" a
 * message. */
static RlRun *make_run(const char *script) {
    RlBuilder *builder = rl_builder_new();
    g_auto(GStrv) rows = g_strsplit(script, ";", -1);
    for (GStrv row = rows; **row; row++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(*row), " ", -1);
        g_assert(words[0]);
        int32_t n[6] = {0};
        for (size_t i = 0; words[i]; i++)
            n[i] = (int32_t)g_ascii_strtoll(words[i], NULL, 10);
        if (**words == '>')
            rl_test_add_arrow(builder, n[1], n[2], n[3], n[4]);
        else if (g_strv_length(words) == 3)
            add_open_state(builder, n[0], words[1], n[2]);
        else if (g_strv_length(words) == 6)
            add_collective(builder, n[0], words[1], (RlRange){n[2], n[3]}, n[4], n[5]);
        else
            rl_test_add_state(builder, n[0], words[1], n[2], n[3]);
    }
    return rl_test_finish(builder);
}

/* Each list is spelt as in `cases`. */
static char *dup_waits(const RlWaits *waits) {
    GString *text = g_string_new(NULL);
    for (const RlWait *wait = waits->waits; wait < waits->waits + waits->n_waits; wait++)
        g_string_append_printf(text, "%s %u for %u %" PRId64 "-%" PRId64 ";",
                               rl_wait_kind_get_name(wait->kind), wait->lane, wait->partner_lane,
                               wait->from_ns, wait->to_ns);
    return g_string_free(text, FALSE);
}

static char *dup_causes(const RlRun *run, const GArray *causes) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < causes->len; i++) {
        const RlBlame *cause = &g_array_index(causes, RlBlame, i);
        g_string_append_printf(text, "%s on %u %" PRId64 ";",
                               rl_blame_get_name(run, cause->category, FALSE), cause->lane,
                               cause->cost_ns);
    }
    return g_string_free(text, FALSE);
}

static char *dup_path(const RlWaits *waits) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < waits->path->len; i++) {
        const RlPathStep *step = &g_array_index(waits->path, RlPathStep, i);
        g_string_append_printf(text, "%u %" PRId64 "-%" PRId64 ";", step->lane, step->from_ns,
                               step->to_ns);
    }
    return g_string_free(text, FALSE);
}

#define CHAIN                                                                                      \
    "0 solve 0 100; 0 MPI_Send 100 100; 1 MPI_Recv 0 100; 1 MPI_Send 100 100;"                     \
    "2 MPI_Recv 0 100; 2 MPI_Send 100 100; 3 MPI_Recv 0 100; 3 write 100 120;"                     \
    "> 0 1 100 100; > 1 2 100 100; > 2 3 100 100;"

typedef struct {
    const char *name, *script;
    const char *waits, *causes, *path; /* The last two are not checked where they are NULL. */
    const char *remark;                /* NULL for none. */
} Case;

static const Case cases[] = {
    {"late-sender", "0 work 0 50; 0 MPI_Send 50 52; 1 work 0 10; 1 MPI_Recv 10 60; > 0 1 51 59;",
     "late-sender 1 for 0 10-50;", "work on 0 40;", "0 0-50;1 50-60;", NULL},
    {"late-receiver", "0 MPI_Ssend 0 45; 1 work 0 40; 1 MPI_Recv 40 44; > 0 1 0 44;",
     "late-receiver 0 for 1 0-40;", "work on 1 40;", "1 0-40;0 40-45;", NULL},
    {"eager-send", "0 MPI_Send 0 2; 1 work 0 40; 1 MPI_Recv 40 44; > 0 1 0 44;", "", "", "1 0-44;",
     NULL},
    {"buffered-send", "0 MPI_Bsend 0 45; 1 MPI_Recv 40 44; > 0 1 0 44;", "", "", NULL, NULL},
    {"several-messages",
     "0 MPI_Waitall 0 80; 1 a 0 30; 1 MPI_Isend 30 31; 2 b 0 70; 2 MPI_Isend 70 71;"
     "> 1 0 30 80; > 2 0 70 80;",
     "late-sender 0 for 2 0-70;", "b on 2 70;", "2 0-70;0 70-80;", NULL},
    {"probe", "0 a 0 30; 0 MPI_Send 30 31; 1 MPI_Probe 0 32; 1 MPI_Recv 33 35; > 0 1 30 35;",
     "late-sender 1 for 0 0-30;", "a on 0 30;", NULL, NULL},
    {"exchange", "0 MPI_Sendrecv 0 25; 1 a 0 20; 1 MPI_Sendrecv 20 25; > 0 1 0 25; > 1 0 20 25;",
     "late-sender 0 for 1 0-20;", "a on 1 20;", NULL, NULL},
    {"fortran-names", "0 a 0 9; 0 mpi_send_ 9 10; 1 mpi_recv_ 0 10; > 0 1 9 10;",
     "late-sender 1 for 0 0-9;", NULL, NULL, NULL},
    {"no-state", "0 MPI_Init 0 1; 0 MPI_Send 30 31; 1 MPI_Init 0 1; 1 MPI_Recv 1 31; > 0 1 30 31;",
     "late-sender 1 for 0 1-30;", "(outside MPI) on 0 29;", NULL, NULL},
    {"chain", CHAIN,
     "late-sender 1 for 0 0-100;late-sender 2 for 1 0-100;late-sender 3 for 2 0-100;",
     "solve on 0 300;", "0 0-100;3 100-120;", NULL},
    {"chain-with-work",
     "0 a 0 60; 0 MPI_Send 60 60; 1 MPI_Recv 0 60; 1 b 60 100; 1 MPI_Send 100 100;"
     "2 MPI_Recv 0 101; > 0 1 60 60; > 1 2 100 101;",
     "late-sender 1 for 0 0-60;late-sender 2 for 1 0-100;", "a on 0 120;b on 1 40;",
     "0 0-60;1 60-100;2 100-101;", NULL},
    {"only-the-excess",
     "0 same 0 500; 0 more 500 540; 0 MPI_Barrier 540 541;"
     "1 same 0 500; 1 more 500 510; 1 MPI_Barrier 510 541;",
     "collective 1 for 0 510-540;", "more on 0 30;", NULL, "no MPI messages"},
    {"kth-collective",
     "0 MPI_Allreduce 0 11; 0 a 11 40; 0 MPI_Allreduce 40 41;"
     "1 b 0 10; 1 MPI_Allreduce 10 11; 1 MPI_Allreduce 11 41;",
     "collective 0 for 1 0-10;collective 1 for 0 11-40;", "a on 0 29;b on 1 10;", NULL,
     "no MPI messages"},
    {"communicators",
     "0 MPI_Barrier 0 11 1 -1; 1 MPI_Barrier 10 11 1 -1;"
     "2 MPI_Barrier 0 51 2 -1; 3 MPI_Barrier 50 51 2 -1;",
     "collective 0 for 1 0-10;collective 2 for 3 0-50;", NULL, NULL, "no MPI messages"},
    {"one-to-all", "0 MPI_Bcast 0 22 0 1; 1 MPI_Bcast 20 21 0 1; 2 MPI_Bcast 50 51 0 1;",
     "collective 0 for 1 0-20;", NULL, NULL, "no MPI messages"},
    {"all-to-one", "0 MPI_Reduce 0 30 0 1; 1 MPI_Reduce 20 52 0 1; 2 MPI_Reduce 50 51 0 1;",
     "collective 1 for 2 20-50;", NULL, NULL, "no MPI messages"},
    {"no-root", "0 MPI_Bcast 0 22; 1 MPI_Bcast 20 21;", "", "", NULL,
     "2 rooted collective calls are left out"},
    {"missing-member", "0 MPI_Barrier 0 5; 0 MPI_Barrier 5 90; 1 MPI_Barrier 4 5;",
     "collective 0 for 1 0-4;", NULL, NULL, "1 collective call is left out"},
    {"mpe-markers",
     "0 a 0 30; 0 MPI_Send 30 31; 1 MPI_Wait 0 33; 1 MPE_Irecv_waited 31 32; > 0 1 30 32;",
     "late-sender 1 for 0 0-30;", NULL, NULL, NULL},
    {"markers-are-communication",
     "0 MPI_Wait 0 9; 0 MPE_Irecv_waited 0 9; 0 MPI_Send 9 10; 1 MPI_Recv 0 10; > 0 1 9 10;",
     "late-sender 1 for 0 0-9;", "(communication) on 0 9;", NULL, "9 ns in MPI_Wait"},
    {"backward", "0 a 0 90; 0 MPI_Send 90 91; 1 MPI_Recv 10 50; 1 b 50 95; > 0 1 90 50;",
     "late-sender 1 for 0 10-50;", "a on 0 40;", "0 0-50;1 50-95;", "1 message runs backward"},
    {"circle",
     "0 MPI_Recv 0 10; 0 MPI_Send 20 21; 1 MPI_Recv 0 10; 1 MPI_Send 20 21;"
     "> 0 1 20 10; > 1 0 20 10;",
     "late-sender 0 for 1 0-10;late-sender 1 for 0 0-10;", NULL, NULL, "2 messages run backward"},
    {"polling",
     "0 a 0 50; 0 MPI_Send 50 51; 1 MPI_Test 0 20; 1 MPI_Test 25 48; 1 MPI_Test 52 53; > 0 1 50 "
     "53;",
     "late-sender 1 for 0 0-20;late-sender 1 for 0 25-48;", "a on 0 43;", "0 0-48;1 48-53;", NULL},
    {"polling-by-probe",
     "0 a 0 50; 0 MPI_Send 50 51; 1 MPI_Iprobe 0 49; 1 MPI_Iprobe 51 52; 1 MPI_Recv 52 53; > 0 1 "
     "50 53;",
     "late-sender 1 for 0 0-49;", NULL, NULL, NULL},
    {"polling-between-work",
     "0 a 0 50; 0 MPI_Send 50 51; 1 MPI_Test 0 1; 1 b 1 52; 1 MPI_Test 52 53; > 0 1 50 53;", "", "",
     "1 0-53;", "1 late message is polled for"},
    {"wait-for-a-send", "0 MPI_Issend 0 1; 0 MPI_Wait 1 51; 1 MPI_Recv 50 51; > 0 1 0 51;", "", "",
     NULL, "50 ns in MPI_Wait"},
    {"making-a-communicator", "0 MPI_Comm_dup 0 51 0 -1; 1 a 0 50; 1 MPI_Comm_dup 50 51 0 -1;",
     "collective 0 for 1 0-50;", "a on 1 50;", NULL, "no MPI messages"},
    {"dead", "0 a 0 10; 0 MPI_Recv 90; 1 MPI_Init 0 5; 1 b 5; 2 MPI_Init 0 100; 2 MPI_Recv 100;",
     "", "", NULL, "breaks off"},
    {"no-mpi", "0 a 0 10; 1 a 0 20;", "", "", "", "no MPI calls"},
};

static void check_sums(const RlRun *run, const RlSelection *selection) {
    const RlWaits *waits = rl_waits_get(run);
    g_autoptr(RlWaitReport) report = rl_wait_report_new(waits, selection);
    int64_t blamed_ns = 0, path_ns = 0;
    for (guint i = 0; i < report->causes->len; i++) {
        g_assert_cmpint(g_array_index(report->causes, RlBlame, i).cost_ns, >, 0);
        blamed_ns += g_array_index(report->causes, RlBlame, i).cost_ns;
    }
    for (guint i = 0; i < report->path->len; i++)
        path_ns += g_array_index(report->path, RlPathRow, i).time_ns;
    g_assert_cmpint(blamed_ns, ==, report->waited_ns);
    g_assert_cmpint(path_ns, ==, waits->has_mpi ? report->length_ns : 0);
    for (uint32_t i = 0; i < waits->n_waits; i++) {
        g_assert_cmpint(rl_wait_get_length(&waits->waits[i]), >, 0);
        g_auto(RlChain) chain = rl_chain_follow(waits, i);
        g_assert_cmpuint(chain.waits->len, <=, waits->n_waits);
        g_assert_cmpint(chain.work.from_ns, <=, chain.work.to_ns);
    }
}

/* Of the chain from a wait back to another; 0 if it does not get there. */
static int64_t sum_chain(const RlWaits *waits, uint32_t from, uint32_t to) {
    g_auto(RlChain) chain = rl_chain_follow(waits, from);
    int64_t sum_ns = 0;
    for (guint i = 0; i < chain.waits->len; i++) {
        sum_ns += rl_wait_get_length(&waits->waits[g_array_index(chain.waits, uint32_t, i)]);
        if (g_array_index(chain.waits, uint32_t, i) == to)
            return sum_ns;
    }
    return 0;
}

static void check_costliest_chain(const RlWaits *waits, uint32_t wait) {
    int64_t most_ns = 0;
    for (uint32_t i = 0; i < waits->n_waits; i++) {
        const int64_t sum_ns = sum_chain(waits, i, wait);
        most_ns = MAX(most_ns, sum_ns);
    }
    g_assert_cmpint(sum_chain(waits, rl_chain_find_end(waits, wait, &all), wait), ==, most_ns);
}

static void test_case(gconstpointer data) {
    const Case *self = data;
    g_autoptr(RlRun) run = make_run(self->script);
    g_autoptr(RlWaitReport) report = rl_wait_report_new(rl_waits_get(run), &all);
    g_autofree char *waits = dup_waits(report->waits), *causes = dup_causes(run, report->causes),
                    *path = dup_path(report->waits);
    g_assert_cmpstr(waits, ==, self->waits);
    if (self->causes)
        g_assert_cmpstr(causes, ==, self->causes);
    if (self->path)
        g_assert_cmpstr(path, ==, self->path);
    g_auto(GStrv) remarks = rl_waits_dup_remarks(report->waits);
    g_autofree char *said = g_strjoinv(" ", remarks);
    if (self->remark)
        rl_test_assert_contains(said, self->remark);
    else
        g_assert_cmpstr(said, ==, "");
    check_sums(run, &all);
}

static void test_why(void) {
    g_autoptr(RlRun) run = make_run(CHAIN);
    const RlWaits *waits = rl_waits_get(run);
    g_assert_cmpuint(rl_waits_find_in_call(waits, 3, 110), ==, RL_NO_WAIT);
    g_auto(RlChain) chain = rl_chain_follow(waits, rl_waits_find_in_call(waits, 3, 50));
    g_assert_cmpuint(chain.waits->len, ==, 3);
    g_assert_cmpint(chain.work.to_ns - chain.work.from_ns, ==, 100);
    g_autofree char *story = rl_chain_dup_story(&chain, waits);
    rl_test_assert_contains(story, "chain of 3 waits starts with solve on rank 0.");
}

static void test_end_of_chain(void) {
    g_autoptr(RlRun) run = make_run(CHAIN);
    const RlWaits *waits = rl_waits_get(run);
    const uint32_t first = rl_waits_find_in_call(waits, 1, 50);
    g_assert_cmpuint(waits->waits[rl_chain_find_end(waits, first, &all)].lane, ==, 3);
    g_autoptr(RlFilter) filter = rl_filter_parse("0:2", NULL, NULL);
    g_assert_cmpuint(
        waits->waits[rl_chain_find_end(waits, first, &(RlSelection){filter, all.range})].lane, ==,
        2);
    g_assert_cmpuint(rl_chain_find_end(waits, first, &(RlSelection){NULL, {-9, -1}}), ==, first);
}

/* The selection picks the waits; their cause lies on a lane that it hides. */
static void test_selection(void) {
    g_autoptr(RlRun) run = make_run(CHAIN);
    g_autoptr(RlFilter) filter = rl_filter_parse("2:3", NULL, NULL);
    g_autoptr(GArray) rows = rl_blame_compute(rl_waits_get(run), &(RlSelection){filter, {70, 110}});
    g_autofree char *causes = dup_causes(run, rows);
    g_assert_cmpstr(causes, ==, "solve on 0 60;");
}

static void test_flows(void) {
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "MPI_Send", 50, 52);
    rl_test_add_state(builder, 1, "MPI_Recv", 10, 60);
    rl_builder_add_arrow(builder, &(RlArrow){51, 59, 0, rl_builder_lane(builder, 0, 0),
                                             rl_builder_lane(builder, 1, 0), 0, 0});
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_assert_cmpuint(rl_waits_get(run)->n_waits, ==, 0);
    g_assert_cmpuint(rl_waits_get(run)->counts.n_flows, ==, 1);
}

static void assert_efficiency(const RlRun *run, RlRange range, double balance,
                              double communication) {
    const RlEfficiency found = rl_efficiency_compute(run, &(RlSelection){NULL, range});
    g_assert_true(found.is_known);
    g_assert_cmpfloat_with_epsilon(found.factors[RL_FACTOR_BALANCE], balance, 1e-12);
    g_assert_cmpfloat_with_epsilon(found.factors[RL_FACTOR_COMMUNICATION], communication, 1e-12);
    g_assert_cmpfloat_with_epsilon(found.factors[RL_FACTOR_PARALLEL], balance * communication,
                                   1e-12);
}

/* What MPI calls back is no useful time. */
static void test_efficiency(void) {
    g_autoptr(RlRun) run = make_run("0 a 0 80; 0 MPI_Allreduce 80 100;"
                                    "1 a 0 40; 1 MPI_Allreduce 40 100; 1 my_sum 90 95;");
    assert_efficiency(run, all.range, 60.0 / 80, 0.8);
    assert_efficiency(run, (RlRange){0, 40}, 1, 1);
    assert_efficiency(run, (RlRange){50, 100}, 0.5, 0.6);
    g_autoptr(RlRun) serial = make_run("0 a 0 10;");
    g_assert_false(rl_efficiency_compute(serial, &all).is_known);
}

/* Ranks 0 and 1 hang from 10 and 20 on, until an instant on rank 0 marks the end. */
static void test_deadlock(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 2; rank++) {
        rl_test_add_state(builder, rank, "MPI_Recv", 0, 2);
        add_open_state(builder, rank, "MPI_Recv", 10 + 10 * rank);
    }
    rl_builder_add_event(
        builder, rl_builder_lane(builder, 0, 0),
        (RlEvent){.time_ns = 100, .category = rl_builder_category(builder, "job ended")});
    g_autoptr(RlRun) run = rl_test_finish(builder);
    assert_efficiency(run, all.range, 13.0 / 18, 0.18);
    g_autoptr(GArray) path = rl_critical_path_sum(rl_waits_get(run), &all);
    g_assert_cmpuint(path->len, ==, 2);
    const RlPathRow *hang = &g_array_index(path, RlPathRow, 0);
    g_assert_cmpuint(hang->lane, ==, 1);
    g_assert_cmpuint(hang->category, ==, rl_run_find_category(run, "MPI_Recv"));
    g_assert_cmpint(hang->time_ns, ==, 82);
}

/* On both ranks, the first thread only starts and joins a second one. */
static void test_threads(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 2; rank++) {
        rl_test_add_state(builder, rank, "MPI_Init", 0, 5);
        rl_test_add_state(builder, rank, "MPI_Finalize", 100 + 5 * rank, 110);
        const uint32_t lane = rl_builder_lane(builder, rank, 1);
        rl_builder_add_state(builder, lane, 0,
                             rl_builder_category(builder, rank ? "MPI_Recv" : "MPI_Send"),
                             rank ? 10 : 90, rank ? 100 : 91, NULL);
    }
    rl_builder_add_arrow(builder, &(RlArrow){90, 100, 0, rl_builder_lane(builder, 0, 1),
                                             rl_builder_lane(builder, 1, 1), 0, RL_ARROW_MESSAGE});
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autofree char *path = dup_path(rl_waits_get(run));
    g_assert_cmpstr(path, ==, "0 0-5;1 5-90;3 90-100;2 100-105;0 105-110;");
}

enum { N_RANKS = 6 };

/* Plays a random program, and so knows how long each rank waits. */
typedef struct {
    RlBuilder *builder;
    int64_t now_ns[N_RANKS], skew_ns[N_RANKS], waited_ns[N_RANKS];
} Play;

static void spend(Play *play, int32_t rank, const char *name, int64_t ready_ns, int64_t cost_ns) {
    const int64_t begin_ns = play->now_ns[rank];
    play->waited_ns[rank] += MAX(ready_ns - begin_ns, 0);
    play->now_ns[rank] = MAX(begin_ns, ready_ns) + cost_ns;
    rl_test_add_state(play->builder, rank, name, begin_ns + play->skew_ns[rank],
                      play->now_ns[rank] + play->skew_ns[rank]);
}

static void play_step(Play *play, GRand *rand) {
    const int32_t one = g_rand_int_range(rand, 0, N_RANKS),
                  other = (one + g_rand_int_range(rand, 1, N_RANKS)) % N_RANKS,
                  kind = g_rand_int_range(rand, 0, 20);
    const int64_t sent_ns = play->now_ns[one], posted_ns = play->now_ns[other];
    if (kind == 0) {
        int64_t last_ns = 0;
        for (int32_t rank = 0; rank < N_RANKS; rank++)
            last_ns = MAX(last_ns, play->now_ns[rank]);
        for (int32_t rank = 0; rank < N_RANKS; rank++)
            spend(play, rank, "MPI_Barrier", last_ns, 3);
    } else if (kind < 10) {
        spend(play, one, kind % 2 ? "odd" : "even", 0, g_rand_int_range(rand, 1, 100));
    } else {
        spend(play, one, kind < 15 ? "MPI_Isend" : "MPI_Ssend", kind < 15 ? 0 : posted_ns, 2);
        spend(play, other, "MPI_Recv", sent_ns, 4);
        rl_test_add_arrow(play->builder, one, other, sent_ns + play->skew_ns[one],
                          play->now_ns[other] + play->skew_ns[other]);
    }
}

static RlRun *play_program(Play *play, GRand *rand, int n_steps, gboolean is_skewed) {
    *play = (Play){.builder = rl_builder_new()};
    for (int32_t rank = 0; rank < N_RANKS; rank++) {
        play->skew_ns[rank] = is_skewed ? g_rand_int_range(rand, 0, 300) : 0;
        spend(play, rank, "MPI_Init", 0, 1);
    }
    for (int step = 0; step < n_steps; step++)
        play_step(play, rand);
    return rl_test_finish(play->builder);
}

static void test_random_programs(void) {
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        const gboolean is_skewed = seed % 2 == 1;
        Play play;
        g_autoptr(RlRun) run = play_program(&play, rand, 300, is_skewed);
        const RlWaits *waits = rl_waits_get(run);
        for (uint32_t lane = 0; lane < N_RANKS && !is_skewed; lane++)
            g_assert_cmpint(rl_waits_sum_until(waits, lane, run->span.to_ns, 0), ==,
                            play.waited_ns[lane]);
        for (guint i = 0; i < waits->path->len && !is_skewed; i++) {
            const RlPathStep *step = &g_array_index(waits->path, RlPathStep, i);
            g_assert_cmpint(rl_waits_sum_until(waits, step->lane, step->from_ns, 0), ==,
                            rl_waits_sum_until(waits, step->lane, step->to_ns, 0));
        }
        for (uint32_t i = 0; i < waits->n_waits; i += 20)
            check_costliest_chain(waits, i);
        check_sums(run, &all);
        check_sums(run, &(RlSelection){NULL, {g_rand_int_range(rand, 0, 900), 1000}});
    }
}

/* A stored run is mapped unchecked, so its bins may be in any order. */
static void reverse_arrows(RlRun *run) {
    for (size_t b = 0; b < run->n_arrow_bins; b++) {
        RlArrow *arrows = (RlArrow *)run->arrow_bins[b].arrows;
        for (size_t i = 0, n = run->arrow_bins[b].n_arrows; i < n / 2; i++) {
            const RlArrow held = arrows[i];
            arrows[i] = arrows[n - 1 - i];
            arrows[n - 1 - i] = held;
        }
    }
}

/* Long enough for several batches of arrows, several slices of waits, and threads. */
static void test_long_program(gconstpointer is_reversed) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    Play play;
    g_autoptr(RlRun) run = play_program(&play, rand, 60000, FALSE);
    if (is_reversed)
        reverse_arrows(run);
    const RlWaits *waits = rl_waits_get(run);
    g_assert_cmpuint(waits->counts.n_messages, ==, run->n_arrows);
    for (uint32_t lane = 0; lane < N_RANKS; lane++)
        g_assert_cmpint(rl_waits_sum_until(waits, lane, run->span.to_ns, 0), ==,
                        play.waited_ns[lane]);
    g_autofree guint8 *n_visits = g_new0(guint8, waits->n_waits);
    for (size_t share = 0; share < RL_N_WAIT_SHARES; share++) {
        RlWaitTour tour = rl_wait_tour_start(waits, share);
        g_assert_cmpuint(tour.n_slices, >, 2);
        for (uint32_t i; rl_wait_tour_next(&tour, &i);)
            n_visits[i]++;
    }
    for (uint32_t i = 0; i < waits->n_waits; i++) {
        const RlWait *wait = &waits->waits[i];
        g_assert_cmpuint(n_visits[i], ==, 1);
        g_assert_cmpuint(wait->partner_end, ==,
                         rl_waits_find_after(waits, wait->partner_lane, wait->partner_ns));
    }
    check_sums(run, &all);
}

/* No walk may recurse along it. */
static void test_long_chain(void) {
    enum { N_HOPS = 100000 };
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "solve", 0, 1000);
    for (int32_t rank = 0; rank < N_HOPS; rank++) {
        rl_test_add_state(builder, rank, "MPI_Isend", 1000, 1001);
        rl_test_add_state(builder, rank + 1, "MPI_Recv", 0, 1000);
        rl_test_add_arrow(builder, rank, rank + 1, 1000, 1000);
    }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(GArray) rows = rl_blame_compute(rl_waits_get(run), &all);
    g_autofree char *causes = dup_causes(run, rows);
    g_assert_cmpstr(causes, ==, "solve on 0 100000000;");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/waits/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/waits/why", test_why);
    g_test_add_func("/waits/end-of-chain", test_end_of_chain);
    g_test_add_func("/waits/selection", test_selection);
    g_test_add_func("/waits/flows", test_flows);
    g_test_add_func("/waits/efficiency", test_efficiency);
    g_test_add_func("/waits/deadlock", test_deadlock);
    g_test_add_func("/waits/threads", test_threads);
    g_test_add_func("/waits/random-programs", test_random_programs);
    g_test_add_data_func("/waits/long-program", NULL, test_long_program);
    g_test_add_data_func("/waits/arrows-out-of-order", "reversed", test_long_program);
    g_test_add_func("/waits/long-chain", test_long_chain);
    return g_test_run();
}
