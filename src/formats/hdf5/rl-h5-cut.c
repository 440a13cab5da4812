#include "formats/hdf5/rl-h5-cut.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The superblock, from the HDF5 file format specification. From version 2 on it has a checksum. */
enum { VERSION_AT = 8, N_VERSIONS = 4, FIRST_CHECKED = 2, N_CHECKED_WORDS = 11, MAX_READ = 52 };
static const struct {
    uint8_t address_size_at, end_at;
} superblocks[N_VERSIONS] = {{13, 40}, {13, 44}, {9, 28}, {9, 28}};

static uint32_t rotate(uint32_t word, int bits) { return word << bits | word >> (32 - bits); }

/* The format's checksum is Jenkins's lookup3, which libhdf5 does not export. */
static void renew_checksum(uint8_t *bytes) {
    static const int mixing[] = {4, 6, 8, 16, 19, 4}, closing[] = {14, 11, 25, 16, 4, 14, 24};
    uint32_t words[N_CHECKED_WORDS];
    memcpy(words, bytes, sizeof words);
    const uint32_t seed = 0xdeadbeef + sizeof words;
    uint32_t state[] = {seed, seed, seed};
    for (size_t w = 0; w < N_CHECKED_WORDS; w++) {
        for (size_t i = 0; w > 0 && w % 3 == 0 && i < G_N_ELEMENTS(mixing); i++) {
            uint32_t *own = &state[i % 3], *before = &state[(i + 2) % 3];
            *own = (*own - *before) ^ rotate(*before, mixing[i]);
            *before += state[(i + 1) % 3];
        }
        state[w % 3] += GUINT32_FROM_LE(words[w]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(closing); i++) {
        const uint32_t before = state[(i + 1) % 3];
        state[(i + 2) % 3] = (state[(i + 2) % 3] ^ before) - rotate(before, closing[i]);
    }
    const uint32_t sum = GUINT32_TO_LE(state[2]);
    memcpy(bytes + sizeof words, &sum, sizeof sum);
}

static gboolean shorten(uint8_t *bytes, size_t size) {
    uint64_t end;
    if (size < MAX_READ || bytes[VERSION_AT] >= N_VERSIONS ||
        bytes[superblocks[bytes[VERSION_AT]].address_size_at] != sizeof end)
        return FALSE;
    uint8_t *field = bytes + superblocks[bytes[VERSION_AT]].end_at;
    memcpy(&end, field, sizeof end);
    if (GUINT64_FROM_LE(end) <= size)
        return FALSE;
    end = GUINT64_TO_LE(size);
    memcpy(field, &end, sizeof end);
    if (bytes[VERSION_AT] >= FIRST_CHECKED)
        renew_checksum(bytes);
    return TRUE;
}

/* With these the library uses the view itself wherever it would make a copy. */
static void *lend(size_t size G_GNUC_UNUSED, H5FD_file_image_op_t step G_GNUC_UNUSED, void *view) {
    return view;
}

static void *skip_copy(void *to, const void *from G_GNUC_UNUSED, size_t size G_GNUC_UNUSED,
                       H5FD_file_image_op_t step G_GNUC_UNUSED, void *view G_GNUC_UNUSED) {
    return to;
}

static herr_t skip_free(void *bytes G_GNUC_UNUSED, H5FD_file_image_op_t step G_GNUC_UNUSED,
                        void *view G_GNUC_UNUSED) {
    return 0;
}

static void *share_view(void *view) { return view; }

static herr_t keep_view(void *view G_GNUC_UNUSED) { return 0; }

hid_t rl_h5_cut_open(const char *path) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return H5I_INVALID_HID;
    GMappedFile *mapped = g_mapped_file_new_from_fd(fd, TRUE, NULL); /* Changes stay in memory. */
    close(fd);
    uint8_t *view = mapped ? (uint8_t *)g_mapped_file_get_contents(mapped) : NULL;
    if (!view || !shorten(view, g_mapped_file_get_length(mapped)))
        return H5I_INVALID_HID;
    H5FD_file_image_callbacks_t callbacks = {.image_malloc = lend,
                                             .image_memcpy = skip_copy,
                                             .image_free = skip_free,
                                             .udata_copy = share_view,
                                             .udata_free = keep_view,
                                             .udata = view};
    g_auto(RlH5Id) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 1, false);
    H5Pset_file_image_callbacks(access, &callbacks);
    H5Pset_file_image(access, view, g_mapped_file_get_length(mapped));
    /* An image must have a name that no file has. */
    return H5Fopen("/dev/null/cut", H5F_ACC_RDONLY, access);
}
