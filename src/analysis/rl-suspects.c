#include "analysis/rl-suspects.h"

#include "analysis/rl-trends.h"
#include "base/rl-column.h"
#include "base/rl-sort.h"

/* Less than this share of a run is not worth a word, however sure it is. */
#define MIN_SHARE 0.01
/* More is never called noise: waits scatter widely when a lane elsewhere is slow. */
#define MAX_NOISE_SHARE 0.1
/* For a normal distribution: the standard deviation over the median absolute deviation, and the
 * error of a median over that of a mean. */
#define DEVIATION_PER_MAD 1.4826
#define MEDIAN_ERROR 1.2533

enum { MIN_DEVIATIONS = 4, MIN_INSTANCES_FOR_SPREAD = 4, MIN_LANES_FOR_SPREAD = 3 };

typedef struct {
    const RlRun *run;
    gboolean is_clipped; /* Then the counts tell only how much fitted into the range. */
    double min_ns;
    double n_trends;
    double relative_variance; /* Of one instance, over all work. */
    GArray *suspects;
} Judge;

typedef struct {
    double median, deviation;
} Spread;

/* Overwrites the values. With the lower median, half of the lanes can be slow and stand out. */
static Spread find_spread(double *values, size_t n) {
    qsort(values, n, sizeof *values, rl_compare_doubles);
    const double median = values[(n - 1) / 2];
    for (size_t i = 0; i < n; i++)
        values[i] = fabs(values[i] - median);
    qsort(values, n, sizeof *values, rl_compare_doubles);
    return (Spread){median,
                    n >= MIN_LANES_FOR_SPREAD ? DEVIATION_PER_MAD * values[(n - 1) / 2] : 0};
}

static gboolean is_work(const RlRun *run, const RlTrend *trend) {
    return trend->category == RL_NO_CATEGORY ||
           run->categories[trend->category].family == RL_FAMILY_USER;
}

static size_t count_pairs(const RlTrend *trend) { return MIN(trend->counts[0], trend->counts[1]); }

/* `otherwise` if no trend has instances enough to tell. */
static double pool_variance(const RlRun *run, const RlTrend *trends, size_t n, double otherwise) {
    double variance = 0, squares = 0;
    for (size_t i = 0; i < n; i++)
        if (is_work(run, &trends[i]) && count_pairs(&trends[i]) >= MIN_INSTANCES_FOR_SPREAD) {
            variance += trends[i].fit.variance;
            squares += trends[i].fit.squares;
        }
    return squares > 0 ? variance / squares : otherwise;
}

static double get_variance(const RlTrend *trend, double relative_variance) {
    return MAX(trend->fit.variance, relative_variance * trend->fit.squares);
}

static double get_change(const Judge *judge, const RlTrend *trend) {
    return trend->fit.change_ns + (judge->is_clipped ? 0 : trend->extra_ns);
}

static void add_suspect(const Judge *judge, const RlTrend *trend) {
    const RlLane *lane = &judge->run->lanes[trend->lane];
    const gboolean is_extra = !judge->is_clipped && trend->extra_edge != RL_NO_EDGE &&
                              trend->extra_ns > trend->fit.change_ns;
    const gboolean recovers = !is_extra && trend->recovered_edge != RL_NO_EDGE;
    const uint32_t edge = is_extra ? trend->extra_edge : trend->slow_edge;
    const RlSuspect suspect = {
        .kind = trend->counts[0] == 0 ? RL_SUSPECT_NEW
                : is_extra            ? RL_SUSPECT_MORE_OFTEN
                                      : RL_SUSPECT_SLOWER,
        .lane = trend->lane,
        .category = trend->category,
        .change_ns = rl_time_round(get_change(judge, trend)),
        .counts = {trend->counts[0], trend->counts[1]},
        .edge = edge,
        .stretch = {lane->time_ns[edge],
                    lane->time_ns[recovers ? trend->recovered_edge : lane->n_edges - 1]},
        .is_from_start = !is_extra && trend->fit.first == 0,
        .recovers = recovers,
        .base_ns = trend->fit.base_ns,
        .excess_ns = is_extra ? trend->extra_ns : trend->fit.excess_ns,
    };
    g_array_append_val(judge->suspects, suspect);
}

/* Judges one state on all the lanes that have it. */
static void judge_state(const Judge *judge, const RlTrend *trends, size_t n) {
    const double relative = pool_variance(judge->run, trends, n, judge->relative_variance);
    g_autofree double *changes = g_new(double, n);
    double variance = 0;
    for (size_t i = 0; i < n; i++) {
        changes[i] = get_change(judge, &trends[i]);
        variance += get_variance(&trends[i], relative) / (double)n;
    }
    const Spread lanes = find_spread(changes, n);
    /* Lanes differ between runs by more than their instances explain, as when cores do. */
    const double lane_variance = MAX(lanes.deviation * lanes.deviation - variance, 0);
    /* Together, lanes can show a growth that is lost in the noise of each. */
    const gboolean is_general =
        lanes.median >= judge->min_ns &&
        lanes.median > MIN_DEVIATIONS * MEDIAN_ERROR * sqrt((variance + lane_variance) / (double)n);
    for (size_t i = 0; i < n; i++) {
        const RlTrend *trend = &trends[i];
        const double change_ns = get_change(judge, trend), own = get_variance(trend, relative);
        /* The more stretches are tried, the further the largest of them strays by chance. */
        const double n_tries = judge->n_trends * (double)MAX(count_pairs(trend), 1);
        const double limit = MIN_DEVIATIONS / 2.0 + sqrt(2 * log(MAX(n_tries, 8)));
        const double share = trend->fit.share;
        const gboolean has_slow_stretch =
            trend->fit.excess_ns > limit * sqrt(share * (own + share * lane_variance)) &&
            change_ns > trend->fit.excess_ns / 2;
        const gboolean stands_out = change_ns > limit * sqrt(own + lane_variance);
        if ((is_general && change_ns > lanes.median / 3) ||
            (change_ns >= judge->min_ns && (has_slow_stretch || stands_out)))
            add_suspect(judge, trend);
    }
}

/* A run is as unsteady as its least steady lane. The trends come lane after lane. */
static double find_length_deviation(const Judge *judge, const RlTrend *trends, size_t n) {
    double most = 0, variance = 0;
    for (size_t i = 0; i < n; i++) {
        if (i > 0 && trends[i].lane != trends[i - 1].lane)
            variance = 0;
        variance += count_pairs(&trends[i]) >= MIN_INSTANCES_FOR_SPREAD
                        ? trends[i].fit.variance
                        : get_variance(&trends[i], judge->relative_variance);
        most = MAX(most, variance);
    }
    return sqrt(most);
}

static int64_t get_trend_key(gconstpointer trend, gpointer data G_GNUC_UNUSED) {
    return ((const RlTrend *)trend)->key;
}

static int64_t get_suspect_key(gconstpointer suspect, gpointer data G_GNUC_UNUSED) {
    return ~((const RlSuspect *)suspect)->change_ns;
}

static GArray *judge_trends(GArray *array, const RlRun *second, gboolean is_clipped, double min_ns,
                            int64_t *noise_ns) {
    const RlTrend *trends = (const RlTrend *)array->data;
    const size_t n = array->len;
    const Judge judge = {.run = second,
                         .is_clipped = is_clipped,
                         .min_ns = min_ns,
                         .n_trends = (double)n,
                         .relative_variance = pool_variance(second, trends, n, 0),
                         .suspects = g_array_new(FALSE, FALSE, sizeof(RlSuspect))};
    const double chance_ns = MIN_DEVIATIONS * find_length_deviation(&judge, trends, n);
    *noise_ns = rl_time_round(CLAMP(chance_ns, min_ns, min_ns / MIN_SHARE * MAX_NOISE_SHARE));
    rl_sort_array(array, get_trend_key, NULL, NULL);
    for (size_t start = 0, end = 0; start < n; start = end) {
        while (end < n && trends[end].key == trends[start].key)
            end++;
        if (is_work(second, &trends[start]))
            judge_state(&judge, trends + start, end - start);
    }
    rl_sort_array(judge.suspects, get_suspect_key, NULL, NULL);
    return judge.suspects;
}

int64_t rl_suspects_find(const RlRun *const *runs, const RlSelection *selection,
                         const int64_t *lengths_ns, guint n_ways, GArray **suspects) {
    g_assert(n_ways <= 2);
    const double min_ns[2] = {MAX(MIN_SHARE * (double)lengths_ns[0], 1),
                              MAX(MIN_SHARE * (double)lengths_ns[1], 1)};
    const gboolean is_clipped = rl_trends_are_clipped(runs[0], runs[1], selection->range);
    GArray *trends[2];
    rl_trends_compute(runs, selection, min_ns, n_ways, trends);
    int64_t least_noise_ns = INT64_MAX;
    for (guint way = 0; way < n_ways; way++) {
        int64_t noise_ns;
        suspects[way] = judge_trends(trends[way], runs[!way], is_clipped, min_ns[way], &noise_ns);
        least_noise_ns = MIN(least_noise_ns, noise_ns);
        g_array_unref(trends[way]);
    }
    return least_noise_ns;
}
