#include "record/rl-record-settings.h"

#include "record/rl-record-file.h"
#include "record/rl-record-mpi.h"
#include "record/rl-record-variables.h"

#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { TEXT_SIZE = RL_PART_MAX_RECORD_SIZE, MAX_CPUS = 16384 };

static void put(const char *object, const char *name, const char *value) {
    rl_record_lock();
    rl_record_put_texts(RL_PART_SETTING, 0, object, name, value);
    rl_record_unlock();
}

/* From a line such as "LABEL \t: VALUE". Returns whether it has that label. */
static bool put_labelled(const char *object, const char *name, char *line, const char *label) {
    if (strncmp(line, label, strlen(label)) != 0)
        return false;
    char *value = line + strlen(label);
    value += strspn(value, " \t:");
    value[strcspn(value, "\n")] = '\0';
    put(object, name, value);
    return true;
}

/* The first object is the program. */
static int put_build_id(struct dl_phdr_info *info, size_t size __attribute__((unused)),
                        void *data __attribute__((unused))) {
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        const size_t pad = segment->p_align == 8 ? 7 : 3;
        const uint8_t *notes = (const uint8_t *)(info->dlpi_addr + segment->p_vaddr);
        for (size_t at = 0;
             segment->p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
            const ElfW(Nhdr) *note = (const void *)(notes + at);
            const size_t id_at = (at + sizeof *note + note->n_namesz + pad) & ~pad;
            at = (id_at + note->n_descsz + pad) & ~pad;
            if (note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof "GNU" ||
                id_at + note->n_descsz > segment->p_memsz ||
                memcmp(note + 1, "GNU", sizeof "GNU") != 0)
                continue;
            char text[129] = "";
            for (size_t i = 0; i < note->n_descsz && 2 * i + 2 < sizeof text; i++)
                (void)snprintf(text + 2 * i, 3, "%02x", notes[id_at + i]);
            put("/program", "build_id", text);
        }
    }
    return 1;
}

static void put_program(void) {
    char text[TEXT_SIZE] = "";
    if (readlink("/proc/self/exe", text, sizeof text - 1) > 0)
        put("/program", "path", text);
    /* The reader takes the checksum, if it finds the file as it is now. */
    struct stat status;
    if (stat("/proc/self/exe", &status) == 0) {
        (void)snprintf(text, sizeof text, RL_PART_STAMP_FORMAT, RL_PART_STAMP_OF(status));
        put("/program", RL_PART_STAMP, text);
    }
    dl_iterate_phdr(put_build_id, NULL);
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file)
        return;
    const size_t size = fread(text, 1, sizeof text - 1, file);
    (void)fclose(file);
    text[size] = '\0';
    const size_t first = strlen(text) + (strlen(text) < size);
    for (size_t i = first; i + 1 < size; i++)
        if (text[i] == '\0')
            text[i] = ' ';
    put("/program", "arguments", text + first);
}

static void put_mpi(void) {
    static const char *const levels[] = {[MPI_THREAD_SINGLE] = "single",
                                         [MPI_THREAD_FUNNELED] = "funneled",
                                         [MPI_THREAD_SERIALIZED] = "serialized",
                                         [MPI_THREAD_MULTIPLE] = "multiple"};
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "", *rest = NULL;
    int length, level = MPI_THREAD_SINGLE;
    RL_MPI(Query_thread)(&level);
    put("/mpi", "thread_level", levels[level & 3]);
    RL_MPI(Get_library_version)(version, &length);
    const char *first = strtok_r(version, "\n", &rest);
    for (char *line = version; first && line; line = strtok_r(NULL, "\n", &rest))
        put_labelled("/mpi", "device", line, "MPICH Device");
    /* MPICH aligns its lines with spaces and tabs. */
    size_t n = 0;
    for (const char *at = first; at && *at; at++)
        if (!strchr(" \t", *at) || (at[1] && !strchr(" \t", at[1])))
            version[n++] = (char)(*at == '\t' ? ' ' : *at);
    version[n] = '\0';
    put("/mpi", "library", version);
}

static void put_binding(void) {
    cpu_set_t cpus[MAX_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof cpus, cpus) != 0)
        return;
    char text[TEXT_SIZE] = "";
    for (size_t first = 0, end, n = 0; first < MAX_CPUS && n + 16 < sizeof text; first = end + 1) {
        for (end = first; CPU_ISSET_S(end, sizeof cpus, cpus);)
            end++;
        if (end > first)
            n += (size_t)snprintf(text + n, 8, "%s%u", n > 0 ? "," : "", (uint16_t)first);
        if (end > first + 1)
            n += (size_t)snprintf(text + n, 8, "-%u", (uint16_t)(end - 1));
    }
    put(RL_PART_PER_RANK, "binding", text);
}

static void put_machine(void) {
    char line[256] = "";
    gethostname(line, sizeof line - 1);
    put(RL_PART_PER_RANK, "host", line);
    put_binding();
    struct utsname system;
    if (uname(&system) == 0)
        put("/machine", "kernel", system.release);
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    /* As x86, POWER and Arm name it. */
    while (fgets(line, sizeof line, file) &&
           !put_labelled("/machine", "cpu_model", line, "model name") &&
           !put_labelled("/machine", "cpu_model", line, "cpu\t\t") &&
           !put_labelled("/machine", "cpu_model", line, "CPU part")) {
    }
    (void)fclose(file);
}

static void put_variables(void) {
    const char *own_patterns = getenv(RL_RECORD_ALLOW_VARIABLE);
    for (char **variable = environ; variable && *variable; variable++) {
        char name[256];
        const size_t length = strcspn(*variable, "=");
        if (length == 0 || length >= sizeof name || !(*variable)[length])
            continue;
        memcpy(name, *variable, length);
        name[length] = '\0';
        if (rl_record_allows_variable(name, own_patterns ? own_patterns : ""))
            put("/environment", name, *variable + length + 1);
    }
}

void rl_settings_record(void) {
    put_program();
    put_mpi();
    put_machine();
    put_variables();
}
