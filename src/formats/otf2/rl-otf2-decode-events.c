#include "formats/otf2/rl-otf2-decode.h"
#include "formats/otf2/rl-otf2-extent.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

enum { STEP = 1 << 15 };

#define EVENT                                                                                      \
    OTF2_LocationRef location G_GNUC_UNUSED, OTF2_TimeStamp time G_GNUC_UNUSED,                    \
        uint64_t position G_GNUC_UNUSED, void *data G_GNUC_UNUSED,                                 \
        OTF2_AttributeList *attributes G_GNUC_UNUSED

/* Defines the callback that sends an event's id, its time and any more words. */
#define FORWARD(name, parameters, id, ...)                                                         \
    static OTF2_CallbackCode on_##name parameters {                                                \
        RL_OTF2_SEND(RL_OTF2_##name, id, __VA_ARGS__);                                             \
        return OTF2_CALLBACK_SUCCESS;                                                              \
    }

#define MESSAGE EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes

/* clang-format off */
FORWARD(Enter, (EVENT, OTF2_RegionRef region), region, time)
FORWARD(Leave, (EVENT, OTF2_RegionRef region), region, time)
FORWARD(BufferFlush, (EVENT, OTF2_TimeStamp stop), 0, time, stop)
FORWARD(MeasurementOnOff, (EVENT, OTF2_MeasurementMode mode), mode, time)
FORWARD(ProgramBegin, (EVENT, OTF2_StringRef name, uint32_t n_args G_GNUC_UNUSED,
                       const OTF2_StringRef *args G_GNUC_UNUSED), name, time)
FORWARD(ProgramEnd, (EVENT, int64_t status G_GNUC_UNUSED), 0, time)
FORWARD(MpiSend, (MESSAGE), comm, time, peer, tag, bytes)
FORWARD(MpiRecv, (MESSAGE), comm, time, peer, tag, bytes)
FORWARD(MpiIsend, (MESSAGE, uint64_t request), comm, time, peer, tag, bytes, request)
FORWARD(MpiIrecv, (MESSAGE, uint64_t request), comm, time, peer, tag, bytes, request)
FORWARD(MpiIsendComplete, (EVENT, uint64_t request), 0, time, request)
FORWARD(MpiIrecvRequest, (EVENT, uint64_t request), 0, time, request)
FORWARD(MpiRequestCancelled, (EVENT, uint64_t request), 0, time, request)
FORWARD(MpiCollectiveBegin, (EVENT), 0, time)
FORWARD(MpiCollectiveEnd, (EVENT, OTF2_CollectiveOp operation, OTF2_CommRef comm, uint32_t root,
                           uint64_t sent, uint64_t received),
        comm, time, operation, root, sent, received)

#define FIELDS_0(type)
#define FIELDS_1(type) , type a G_GNUC_UNUSED
#define FIELDS_2(type, ...) , type b G_GNUC_UNUSED FIELDS_1(__VA_ARGS__)
#define FIELDS_3(type, ...) , type c G_GNUC_UNUSED FIELDS_2(__VA_ARGS__)
#define FIELDS_4(type, ...) , type d G_GNUC_UNUSED FIELDS_3(__VA_ARGS__)
#define FIELDS_5(type, ...) , type e G_GNUC_UNUSED FIELDS_4(__VA_ARGS__)
#define FIELDS_6(type, ...) , type f G_GNUC_UNUSED FIELDS_5(__VA_ARGS__)
/* clang-format on */

#define COUNT(name, n_fields, ...)                                                                 \
    static OTF2_CallbackCode on_##name(EVENT FIELDS_##n_fields(__VA_ARGS__)) {                     \
        rl_otf2_send_short(RL_OTF2_##name, 0, NULL, 0);                                            \
        return OTF2_CALLBACK_SUCCESS;                                                              \
    }
RL_OTF2_COUNTED_EVENTS(COUNT)

#define SET_DRAWN(name) OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, on_##name);
#define SET_COUNTED(name, ...) SET_DRAWN(name)

static RlOtf2Extent measure(OTF2_Reader *reader, const char *stem, uint64_t location,
                            bool has_events) {
    char path[PATH_MAX];
    uint64_t event_chunk_size, chunk_size;
    if (OTF2_Reader_GetChunkSize(reader, &event_chunk_size, &chunk_size) != OTF2_SUCCESS ||
        snprintf(path, sizeof path, "%s/%" PRIu64 ".%s", stem, location,
                 has_events ? "evt" : "def") >= PATH_MAX)
        return (RlOtf2Extent){RL_OTF2_DAMAGED, 0};
    return rl_otf2_measure(path, has_events ? event_chunk_size : chunk_size, has_events);
}

/* The library keeps the id tables and clock offsets that it finds here, and applies them. */
static RlOtf2Outcome read_mapping(OTF2_Reader *reader, const char *stem, uint64_t location) {
    const RlOtf2Extent extent = measure(reader, stem, location, false);
    if (extent.outcome != RL_OTF2_WHOLE)
        return extent.outcome == RL_OTF2_MISSING ? RL_OTF2_NO_MAPPING : RL_OTF2_BAD_MAPPING;
    if (extent.n_records == 0)
        return RL_OTF2_WHOLE;
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(reader, location);
    if (!definitions)
        return RL_OTF2_BAD_MAPPING;
    uint64_t n;
    const OTF2_ErrorCode code = OTF2_Reader_ReadAllLocalDefinitions(reader, definitions, &n);
    OTF2_Reader_CloseDefReader(reader, definitions);
    return code == OTF2_SUCCESS ? RL_OTF2_MAPPED : RL_OTF2_BAD_MAPPING;
}

static RlOtf2Outcome read_location(OTF2_Reader *reader, const char *stem, uint64_t location,
                                   const OTF2_EvtReaderCallbacks *callbacks) {
    RlOtf2Extent extent = measure(reader, stem, location, true);
    if (extent.n_records == 0)
        return extent.outcome;
    const RlOtf2Outcome mapping = read_mapping(reader, stem, location);
    if (mapping == RL_OTF2_BAD_MAPPING)
        return mapping;
    OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(reader, location);
    if (!events)
        return RL_OTF2_DAMAGED;
    OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks, NULL);
    for (uint64_t done = 0, n; done < extent.n_records; done += n) {
        rl_otf2_show_life();
        RL_OTF2_SEND(RL_OTF2_PROGRESS, (uint32_t)(done * 1000 / extent.n_records), 0);
        if (OTF2_Reader_ReadLocalEvents(reader, events, MIN(STEP, extent.n_records - done), &n) !=
                OTF2_SUCCESS ||
            n == 0) {
            extent.outcome = RL_OTF2_DAMAGED;
            break;
        }
    }
    OTF2_Reader_CloseEvtReader(reader, events);
    return extent.outcome == RL_OTF2_WHOLE ? mapping : extent.outcome;
}

/* One location at a time: the library's global reader holds a file and a buffer for each. */
void rl_otf2_send_events(gconstpointer data) {
    const RlOtf2Task *task = data;
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    RL_OTF2_DRAWN_EVENTS(SET_DRAWN)
    RL_OTF2_COUNTED_EVENTS(SET_COUNTED)
    OTF2_Reader *reader = rl_otf2_open(task);
    if (!reader)
        return;
    /* From these the library learns the region of each calling context. */
    rl_otf2_read_definitions(reader, task, NULL);
    for (size_t i = 0; i < task->n_locations; i++) {
        rl_otf2_show_life();
        OTF2_Reader_SelectLocation(reader, task->locations[i]);
    }
    OTF2_Reader_OpenDefFiles(reader);
    OTF2_Reader_OpenEvtFiles(reader);
    for (size_t i = 0; i < task->n_locations; i++) {
        rl_otf2_show_life();
        RL_OTF2_SEND(RL_OTF2_LOCATION_END,
                     read_location(reader, task->stem, task->locations[i], callbacks), 0);
    }
}
