#include "record/rl-record-map.h"

#include <stdbool.h>

static bool grow(RlMap *map) {
    RlMap larger = *map;
    larger.n_places = map->n_places > 0 ? 2 * map->n_places : 64;
    larger.places = calloc(larger.n_places, map->place_words * sizeof(uint64_t));
    if (!larger.places)
        return false;
    for (size_t i = 0; i < map->n_places; i++) {
        const uint64_t *place = map->places + i * map->place_words;
        if (*place != 0)
            memcpy(rl_map_probe(&larger, *place), place, map->place_words * sizeof *place);
    }
    free(map->places);
    *map = larger;
    return true;
}

void *rl_map_add(RlMap *map, uint64_t key) {
    if (key == 0 || (2 * map->n_used >= map->n_places && !grow(map)))
        return NULL;
    uint64_t *place = rl_map_probe(map, key);
    if (*place == 0) {
        memset(place, 0, map->place_words * sizeof *place);
        *place = key;
        map->n_used++;
    }
    return place + 1;
}

/* Later entries move back into the gap, so that no probe has to step over removed ones. */
void rl_map_remove(RlMap *map, void *value) {
    const size_t mask = map->n_places - 1, words = map->place_words;
    size_t gap = (size_t)((uint64_t *)value - map->places) / words;
    for (size_t at = (gap + 1) & mask; map->places[at * words] != 0; at = (at + 1) & mask)
        if (((at - rl_map_get_home(map, map->places[at * words])) & mask) >= ((at - gap) & mask)) {
            memcpy(map->places + gap * words, map->places + at * words, words * sizeof(uint64_t));
            gap = at;
        }
    map->places[gap * words] = 0;
    map->n_used--;
}
