#include "render/rl-strip.h"

enum { N_SAMPLED_EDGES = 128 };

size_t rl_strip_cut(const RlStrip *strip, RlGrid grid, RlStretch *stretches) {
    for (size_t i = 0; i < strip->n_lanes; i++)
        stretches[i] = rl_stretch_whole(&strip->run->lanes[strip->lanes[i].lane]);
    return rl_stretches_cut(stretches, strip->n_lanes, rl_grid_get_time(grid, 0),
                            rl_grid_get_end(grid));
}

void rl_scanner_clear(RlScanner *scanner) {
    g_clear_pointer(&scanner->cells, rl_cells_free);
    rl_projection_clear(&scanner->projection);
    rl_column_clear(&scanner->tops);
}

/* Valid until the next call. */
static RlStretch project(const RlStrip *strip, size_t lane, RlStretch stretch, RlScanner *scanner) {
    if (!stretch.is_projected && rl_strip_needs_projection(strip, lane)) {
        scanner->tops.length = 0;
        rl_projection_apply(&scanner->projection, &stretch, strip->lanes[lane].depth, strip->slots,
                            rl_column_grow(&scanner->tops, stretch.n_edges + 1, sizeof(uint16_t)));
    }
    return stretch;
}

void rl_strip_scan(const RlStrip *strip, const RlStretch *stretches, RlGrid grid,
                   RlScanner *scanner, RlColumn *segments) {
    rl_cells_start(scanner->cells, grid);
    for (size_t i = 0; i < strip->n_lanes; i++) {
        const RlStretch stretch = project(strip, i, stretches[i], scanner);
        rl_cells_add(scanner->cells, &stretch, strip->slots);
        if (strip->n_lanes == 1)
            rl_segments_find(segments, &stretch, strip->slots, grid);
    }
}

void rl_strip_sample(const RlStrip *strip, RlGrid block_grid, RlScanner *scanner, RlBlock *block) {
    const size_t lane = rl_mix((uint64_t)block_grid.first) % strip->n_lanes;
    const int64_t start_ns = rl_grid_get_time(block_grid, 0);
    int64_t end_ns = rl_grid_get_end(block_grid);
    RlStretch stretch = rl_stretch_whole(&strip->run->lanes[strip->lanes[lane].lane]);
    if (rl_stretches_cut(&stretch, 1, start_ns, end_ns) > N_SAMPLED_EDGES) {
        stretch.n_edges = N_SAMPLED_EDGES;
        end_ns =
            CLAMP(stretch.lane->time_ns[stretch.first + N_SAMPLED_EDGES], start_ns + 1, end_ns);
    }
    stretch = project(strip, lane, stretch, scanner);
    double shares[RL_MAX_SLOTS] = {0};
    int64_t from_ns = start_ns;
    for (size_t i = 0; i <= stretch.n_edges; i++) {
        const int64_t to_ns = i < stretch.n_edges
                                  ? CLAMP(stretch.lane->time_ns[stretch.first + i], from_ns, end_ns)
                                  : end_ns;
        const uint32_t category =
            rl_stretch_get_category(&stretch, i > 0 ? stretch.tops[i - 1] : stretch.top_before);
        shares[category != RL_NO_CATEGORY ? strip->slots[category] : RL_SLOT_IDLE] +=
            (double)(to_ns - from_ns) / (double)(end_ns - start_ns);
        from_ns = to_ns;
    }
    block->slots = 0;
    memset(block->begun, 0, sizeof block->begun);
    for (size_t slot = RL_SLOT_IDLE + 1; slot < RL_MAX_SLOTS; slot++) {
        block->slots |= (uint64_t)(shares[slot] > 0) << slot;
        for (size_t i = 0; i < RL_BLOCK_CELLS && shares[slot] > 0; i++)
            block->times_ns[slot][i] =
                (uint64_t)ldexp(shares[slot], block_grid.shift) * strip->n_lanes;
    }
}
