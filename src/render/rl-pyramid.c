#include "render/rl-pyramid.h"

enum {
    MIN_THRESHOLD = 512,
    EDGES_PER_LANE = 16,      /* With fewer, finding them costs more than scanning them. */
    STATES_PER_EDGE = 100000, /* Holds the tiles of any run to some hundreds of megabytes. */
    MAX_PROJECTED = 1 << 20,  /* Edges at a time. */
    N_LEVELS = RL_MAX_CELL_SHIFT + 1,
};

struct RlPyramid {
    RlColumn levels[N_LEVELS]; /* RlKeptTile. */
    size_t n_bytes;
};

typedef struct {
    const RlStrip *strip;
    size_t threshold;
    const gint *is_cancelled;
    RlPyramid *pyramid;
    RlScanner scanner;
    RlColumn projected;
} Builder;

/* One block on the way down from the top. */
typedef struct {
    RlGrid grid;
    RlStretch *stretches;
    size_t n_edges;
    size_t n_halves_done;
    gboolean is_projected;
    RlColumn segments;
    RlBlock block;
} Node;

size_t rl_pyramid_get_threshold(const RlStrip *strip) {
    const size_t least = MAX(MIN_THRESHOLD, EDGES_PER_LANE * strip->n_lanes);
    return MAX(least, strip->run->n_states / STATES_PER_EDGE);
}

/* A projection starts from a checkpoint, so it is made once for many blocks. */
static void project(Builder *builder, Node *node) {
    const RlStrip *strip = builder->strip;
    builder->projected.length = 0;
    uint16_t *tops = rl_column_grow(&builder->projected, node->n_edges + 1, sizeof *tops);
    for (size_t i = 0; i < strip->n_lanes; i++)
        if (rl_strip_needs_projection(strip, i)) {
            rl_projection_apply(&builder->scanner.projection, &node->stretches[i],
                                strip->lanes[i].depth, strip->slots, tops);
            tops += node->stretches[i].n_edges;
        }
    node->is_projected = TRUE;
}

static void keep(Builder *builder, const Node *node) {
    const size_t size = rl_tile_get_size(node->block.slots),
                 list_size = node->segments.length * sizeof(RlSegment);
    RlKeptTile *kept = RL_COLUMN_PUSH(&builder->pyramid->levels[node->grid.shift], RlKeptTile);
    *kept = (RlKeptTile){node->grid.first, g_malloc(size),
                         g_memdup2(node->segments.data, list_size), node->segments.length};
    rl_tile_fill(kept->tile, &node->block, node->grid.shift, builder->strip->n_lanes);
    builder->pyramid->n_bytes += sizeof *kept + size + list_size;
}

/* A node is scanned if it is small, and otherwise folded from its halves. */
static void enter(Builder *builder, Node *node, RlGrid grid, const Node *parent) {
    const RlStrip *strip = builder->strip;
    node->grid = grid;
    node->n_halves_done = node->segments.length = 0;
    node->is_projected = parent && parent->is_projected;
    if (parent) {
        memcpy(node->stretches, parent->stretches, strip->n_lanes * sizeof(RlStretch));
        node->n_edges = rl_stretches_cut(node->stretches, strip->n_lanes, rl_grid_get_time(grid, 0),
                                         rl_grid_get_end(grid));
    } else {
        node->n_edges = rl_strip_cut(strip, grid, node->stretches);
    }
    if (node->n_edges < 2 * builder->threshold || grid.shift == 0) {
        rl_strip_scan(strip, node->stretches, grid, &builder->scanner, &node->segments);
        rl_cells_take(builder->scanner.cells, &node->block);
        node->n_halves_done = 2;
    } else if (!node->is_projected && node->n_edges <= MAX_PROJECTED) {
        project(builder, node);
    }
}

static void build(Builder *builder, Node *nodes, RlGrid top) {
    enter(builder, &nodes[0], top, NULL);
    for (size_t depth = 0; !g_atomic_int_get(builder->is_cancelled);) {
        Node *node = &nodes[depth];
        if (node->n_halves_done < 2) {
            const RlGrid half = {node->grid.shift - 1,
                                 2 * node->grid.first + (int64_t)node->n_halves_done, 1};
            enter(builder, &nodes[++depth], half, node);
            continue;
        }
        if (node->n_edges >= builder->threshold)
            keep(builder, node);
        if (depth == 0)
            return;
        Node *parent = &nodes[--depth];
        rl_block_fold(&parent->block, parent->n_halves_done++, &node->block);
        for (size_t i = 0; i < node->segments.length; i++)
            rl_segments_append(&parent->segments, ((const RlSegment *)node->segments.data)[i],
                               parent->grid.shift);
    }
}

RlPyramid *rl_pyramid_new(const RlStrip *strip, size_t threshold, const gint *is_cancelled) {
    g_autoptr(RlPyramid) pyramid = g_new0(RlPyramid, 1);
    Builder builder = {strip, threshold, is_cancelled, pyramid,
                       .scanner = {.cells = rl_cells_new(1, strip->palette->n_slots)}};
    /* At the top, the whole run is one cell. */
    const RlGrid top =
        rl_grid_cover((RlRange){strip->run->span.from_ns,
                                MAX(strip->run->span.to_ns, strip->run->span.from_ns + 1)},
                      1);
    const size_t n_nodes = (size_t)top.shift + 1;
    g_autofree Node *nodes = g_new(Node, n_nodes);
    g_autofree RlStretch *stretches = g_new(RlStretch, n_nodes * strip->n_lanes);
    for (size_t i = 0; i < n_nodes; i++) {
        nodes[i].stretches = stretches + i * strip->n_lanes;
        nodes[i].segments = (RlColumn){0};
    }
    for (size_t i = 0; i < top.n_blocks; i++)
        build(&builder, nodes, (RlGrid){top.shift, top.first + (int64_t)i, 1});
    for (size_t i = 0; i < n_nodes; i++)
        rl_column_clear(&nodes[i].segments);
    rl_scanner_clear(&builder.scanner);
    rl_column_clear(&builder.projected);
    return g_atomic_int_get(is_cancelled) ? NULL : g_steal_pointer(&pyramid);
}

void rl_pyramid_free(RlPyramid *pyramid) {
    for (RlColumn *level = pyramid->levels; level < pyramid->levels + N_LEVELS; level++) {
        for (size_t i = 0; i < level->length; i++) {
            g_free(((RlKeptTile *)level->data)[i].tile);
            g_free(((RlKeptTile *)level->data)[i].segments);
        }
        rl_column_clear(level);
    }
    g_free(pyramid);
}

size_t rl_pyramid_get_n_bytes(const RlPyramid *pyramid) { return pyramid->n_bytes; }

const RlKeptTile *rl_pyramid_find(const RlPyramid *pyramid, RlGrid grid, size_t *n_found) {
    const RlColumn *level = &pyramid->levels[grid.shift];
    const size_t first =
        rl_times_before(level->data, level->length, sizeof(RlKeptTile), grid.first);
    *n_found = rl_times_before(level->data, level->length, sizeof(RlKeptTile),
                               grid.first + (int64_t)grid.n_blocks) -
               first;
    return *n_found > 0 ? (const RlKeptTile *)level->data + first : NULL;
}
