#include "formats/otf2/rl-otf2-decode.h"
#include "formats/otf2/rl-otf2-extent.h"

#include <stdio.h>
#include <string.h>

#define UNUSED G_GNUC_UNUSED

enum { STEP = 256 };

static OTF2_ErrorCode keep_quiet(void *data UNUSED, const char *file UNUSED, uint64_t line UNUSED,
                                 const char *function UNUSED, OTF2_ErrorCode code,
                                 const char *format UNUSED, va_list args UNUSED) {
    return code;
}

static OTF2_CallbackCode on_clock(void *data UNUSED, uint64_t resolution, uint64_t offset,
                                  uint64_t length UNUSED, uint64_t date UNUSED) {
    RL_OTF2_SEND(RL_OTF2_CLOCK, 0, resolution, offset);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data UNUSED, OTF2_StringRef self, const char *text) {
    rl_otf2_send(RL_OTF2_STRING, self, NULL, 0, text, strlen(text));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_node(void *data UNUSED, OTF2_SystemTreeNodeRef self,
                                 OTF2_StringRef name, OTF2_StringRef class_name,
                                 OTF2_SystemTreeNodeRef parent) {
    RL_OTF2_SEND(RL_OTF2_NODE, self, name, class_name, parent);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_node_property(void *data UNUSED, OTF2_SystemTreeNodeRef node,
                                          OTF2_StringRef name, OTF2_Type type,
                                          OTF2_AttributeValue value) {
    RL_OTF2_SEND(RL_OTF2_NODE_PROPERTY, node, name, type, value.uint64);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location_group(void *data UNUSED, OTF2_LocationGroupRef self,
                                           OTF2_StringRef name UNUSED, OTF2_LocationGroupType type,
                                           OTF2_SystemTreeNodeRef node UNUSED,
                                           OTF2_LocationGroupRef creator) {
    RL_OTF2_SEND(RL_OTF2_LOCATION_GROUP, self, type, creator);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *data UNUSED, OTF2_LocationRef self, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t n_events,
                                     OTF2_LocationGroupRef group) {
    RL_OTF2_SEND(RL_OTF2_LOCATION, group, self, name, type, n_events);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *data UNUSED, OTF2_RegionRef self, OTF2_StringRef name,
                                   OTF2_StringRef canonical UNUSED, OTF2_StringRef about UNUSED,
                                   OTF2_RegionRole role UNUSED, OTF2_Paradigm paradigm UNUSED,
                                   OTF2_RegionFlag flags UNUSED, OTF2_StringRef file UNUSED,
                                   uint32_t first_line UNUSED, uint32_t last_line UNUSED) {
    RL_OTF2_SEND(RL_OTF2_REGION, self, name);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_group(void *data UNUSED, OTF2_GroupRef self, OTF2_StringRef name UNUSED,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t n_members, const uint64_t *members) {
    rl_otf2_send(RL_OTF2_GROUP, self, (const uint64_t[]){type, paradigm, flags}, 3, members,
                 n_members * sizeof *members);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_comm(void *data UNUSED, OTF2_CommRef self, OTF2_StringRef name,
                                 OTF2_GroupRef group, OTF2_CommRef parent UNUSED,
                                 OTF2_CommFlag flags UNUSED) {
    RL_OTF2_SEND(RL_OTF2_COMM, self, name, group, group, FALSE);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_inter_comm(void *data UNUSED, OTF2_CommRef self, OTF2_StringRef name,
                                       OTF2_GroupRef group_a, OTF2_GroupRef group_b,
                                       OTF2_CommRef common UNUSED, OTF2_CommFlag flags UNUSED) {
    RL_OTF2_SEND(RL_OTF2_COMM, self, name, group_a, group_b, TRUE);
    return OTF2_CALLBACK_SUCCESS;
}

static void send_setting(gboolean is_property, const char *name, const char *value) {
    char *setting;
    if (value && *value && asprintf(&setting, "%s=%s", name, value) >= 0)
        rl_otf2_send(RL_OTF2_SETTING, (uint32_t)is_property, NULL, 0, setting, strlen(setting));
}

static void send_anchor(OTF2_Reader *reader) {
    char *text, **names, version[16];
    uint8_t major, minor, bugfix;
    uint32_t n_names;
    if (OTF2_Reader_GetCreator(reader, &text) == OTF2_SUCCESS)
        send_setting(FALSE, "creator", text);
    if (OTF2_Reader_GetMachineName(reader, &text) == OTF2_SUCCESS)
        send_setting(FALSE, "machine", text);
    if (OTF2_Reader_GetDescription(reader, &text) == OTF2_SUCCESS)
        send_setting(FALSE, "description", text);
    if (OTF2_Reader_GetVersion(reader, &major, &minor, &bugfix) == OTF2_SUCCESS &&
        snprintf(version, sizeof version, "%d.%d.%d", major, minor, bugfix) > 0)
        send_setting(FALSE, "version", version);
    if (OTF2_Reader_GetPropertyNames(reader, &n_names, &names) == OTF2_SUCCESS)
        for (uint32_t i = 0; i < n_names; i++)
            if (OTF2_Reader_GetProperty(reader, names[i], &text) == OTF2_SUCCESS)
                send_setting(TRUE, names[i], text);
}

OTF2_Reader *rl_otf2_open(const RlOtf2Task *task) {
    OTF2_Error_RegisterCallback(keep_quiet, NULL);
    OTF2_Reader *reader = OTF2_Reader_Open(task->anchor);
    return reader && OTF2_Reader_SetSerialCollectiveCallbacks(reader) == OTF2_SUCCESS ? reader
                                                                                      : NULL;
}

RlOtf2Outcome rl_otf2_read_definitions(OTF2_Reader *reader, const RlOtf2Task *task,
                                       const OTF2_GlobalDefReaderCallbacks *callbacks) {
    OTF2_FileSubstrate substrate;
    OTF2_Compression compression;
    uint64_t event_chunk_size, chunk_size, n_expected, n_locations;
    char *path;
    if (OTF2_Reader_GetFileSubstrate(reader, &substrate) != OTF2_SUCCESS ||
        OTF2_Reader_GetCompression(reader, &compression) != OTF2_SUCCESS ||
        OTF2_Reader_GetChunkSize(reader, &event_chunk_size, &chunk_size) != OTF2_SUCCESS ||
        OTF2_Reader_GetNumberOfGlobalDefinitions(reader, &n_expected) != OTF2_SUCCESS ||
        OTF2_Reader_GetNumberOfLocations(reader, &n_locations) != OTF2_SUCCESS ||
        asprintf(&path, "%s.def", task->stem) < 0)
        return RL_OTF2_BAD_ANCHOR;
    if (substrate != OTF2_SUBSTRATE_POSIX || compression != OTF2_COMPRESSION_NONE)
        return RL_OTF2_PACKED;
    if (n_locations > RL_OTF2_MAX_LOCATIONS)
        return RL_OTF2_TOO_WIDE;
    const RlOtf2Extent extent = rl_otf2_measure(path, chunk_size, false);
    if (extent.n_records == 0)
        return extent.outcome;
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
    if (!definitions)
        return RL_OTF2_DAMAGED;
    if (callbacks)
        OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, NULL);
    for (uint64_t done = 0, n; done < extent.n_records; done += n) {
        rl_otf2_show_life();
        if (OTF2_Reader_ReadGlobalDefinitions(
                reader, definitions, MIN(STEP, extent.n_records - done), &n) != OTF2_SUCCESS ||
            n == 0)
            return RL_OTF2_DAMAGED;
    }
    return extent.outcome == RL_OTF2_WHOLE && extent.n_records < n_expected ? RL_OTF2_DAMAGED
                                                                            : extent.outcome;
}

void rl_otf2_send_definitions(gconstpointer task) {
    OTF2_GlobalDefReaderCallbacks *set = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(set, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(set, on_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(set, on_node);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodePropertyCallback(set, on_node_property);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(set, on_location_group);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(set, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(set, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(set, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(set, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(set, on_inter_comm);
    OTF2_Reader *reader = rl_otf2_open(task);
    if (reader)
        send_anchor(reader);
    RL_OTF2_SEND(RL_OTF2_DEFINITIONS_END,
                 reader ? rl_otf2_read_definitions(reader, task, set) : RL_OTF2_BAD_ANCHOR, 0);
}
