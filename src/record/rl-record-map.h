/* A hash table from numbers to values of one size. The recorder lives in other people's programs,
 * so it brings no GLib, and the C library's tables allocate for each entry. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Each place is a key, 0 if it is free, and then the value. It starts zeroed but for the size. */
typedef struct {
    size_t place_words;
    uint64_t *places;
    size_t n_places, n_used;
} RlMap;

#define RL_MAP_OF(Type)                                                                            \
    { .place_words = 1 + (sizeof(Type) + 7) / 8 }

/* Also makes the names of communicators, so it is part of what the ranks must agree on. */
static inline uint64_t rl_record_mix(uint64_t seed, uint64_t value) {
    uint64_t bits = (seed + value + 1) * UINT64_C(0x9e3779b97f4a7c15) ^ (seed << 23 | seed >> 41);
    bits = (bits ^ bits >> 29) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

static inline size_t rl_map_get_home(const RlMap *map, uint64_t key) {
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (map->n_places - 1);
}

static inline uint64_t *rl_map_probe(const RlMap *map, uint64_t key) {
    for (size_t at = rl_map_get_home(map, key);; at = (at + 1) & (map->n_places - 1)) {
        uint64_t *place = map->places + at * map->place_words;
        if (*place == key || *place == 0)
            return place;
    }
}

/* A value stays in its place until the next addition or removal. */
static inline void *rl_map_find(const RlMap *map, uint64_t key) {
    uint64_t *place = map->n_used > 0 ? rl_map_probe(map, key) : NULL;
    return place && *place != 0 ? place + 1 : NULL;
}

/* The key's value, zeroed if it is new. NULL without memory, and for the key 0. */
void *rl_map_add(RlMap *map, uint64_t key);
void rl_map_remove(RlMap *map, void *value);
