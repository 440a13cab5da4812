/* A file is a row of chunks of one size, the last of them shorter. A chunk is a mark, the byte
 * order, the numbers of its first and last event, and records: a type, a length and the fields. */
#include "formats/otf2/rl-otf2-extent.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_SIZE = 18, WORD_SIZE = 8, BIG_ENDIAN_MARK = '#', LONG_LENGTH = 0xff };
enum { END_OF_CHUNK = 0, END_OF_FILE = 2, CHUNK_MARK = 3, TIMESTAMP = 5, ATTRIBUTE_LIST = 6 };

static uint64_t get_word(const uint8_t *chunk, size_t at) {
    uint64_t word = 0;
    for (size_t i = 0; i < WORD_SIZE; i++)
        word = word << 8 | chunk[at + (chunk[1] == BIG_ENDIAN_MARK ? i : WORD_SIZE - 1 - i)];
    return word;
}

/* The oldest events of one number, such as Enter, have no length. The number's own size stands in
 * its place, and there 0xff means "undefined". */
static bool is_bare_number(uint8_t type) {
    return type == 12 || type == 13 || type == 16 || type == 17 || type == 20 || type == 21 ||
           type == 24 || (type >= 28 && type <= 30);
}

/* Adds the chunk's whole records. Returns whether the file's end mark follows them. */
static bool walk(const uint8_t *chunk, size_t size, bool has_events, uint64_t *n_records) {
    size_t at = HEADER_SIZE;
    while (at + 1 < size && chunk[at] != END_OF_CHUNK && chunk[at] != END_OF_FILE) {
        const uint8_t type = chunk[at++];
        if (has_events && type == TIMESTAMP) {
            at += WORD_SIZE;
            continue;
        }
        uint64_t length = chunk[at++];
        if (length == LONG_LENGTH && has_events && is_bare_number(type)) {
            length = 0;
        } else if (length == LONG_LENGTH) {
            if (size - at < WORD_SIZE)
                return false;
            length = get_word(chunk, at);
            at += WORD_SIZE;
        }
        if (length > size - at)
            return false;
        at += length;
        *n_records += !has_events || type != ATTRIBUTE_LIST;
    }
    return at < size && chunk[at] == END_OF_FILE;
}

static RlOtf2Extent measure(int fd, uint64_t size, uint64_t chunk_size, bool has_events) {
    RlOtf2Extent extent = {RL_OTF2_CUT, 0};
    if (size < HEADER_SIZE)
        return extent;
    const size_t capacity = size < chunk_size ? size : chunk_size;
    uint8_t *chunk = malloc(capacity);
    /* Events are numbered, so their last chunk tells all. */
    uint64_t offset = has_events ? (size - HEADER_SIZE) / chunk_size * chunk_size : 0;
    for (; offset + HEADER_SIZE <= size && extent.outcome == RL_OTF2_CUT; offset += chunk_size) {
        const ssize_t n = chunk ? pread(fd, chunk, capacity, (off_t)offset) : 0;
        if (n < HEADER_SIZE || chunk[0] != CHUNK_MARK ||
            (has_events && get_word(chunk, 2) - 1 > offset / 2)) {
            /* The library stops at such a chunk, and no record has less than two bytes. */
            extent = (RlOtf2Extent){RL_OTF2_DAMAGED, offset / 2};
            break;
        }
        if (has_events)
            extent.n_records = get_word(chunk, 2) - 1;
        if (walk(chunk, (size_t)n, has_events, &extent.n_records))
            extent.outcome = RL_OTF2_WHOLE;
    }
    /* A damaged byte can look like the end mark. */
    if (extent.outcome == RL_OTF2_WHOLE && has_events &&
        extent.n_records < get_word(chunk, 2 + WORD_SIZE))
        extent.outcome = RL_OTF2_DAMAGED;
    free(chunk);
    return extent;
}

RlOtf2Extent rl_otf2_measure(const char *path, uint64_t chunk_size, bool has_events) {
    const int fd = open(path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return (RlOtf2Extent){errno == ENOENT ? RL_OTF2_MISSING : RL_OTF2_DAMAGED, 0};
    struct stat status;
    RlOtf2Extent extent = {RL_OTF2_DAMAGED, 0};
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && chunk_size > HEADER_SIZE)
        extent = measure(fd, (uint64_t)status.st_size, chunk_size, has_events);
    close(fd);
    return extent;
}
