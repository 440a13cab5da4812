#include "formats/hdf5/rl-h5-values.h"

#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-h5-datatype.h"

#include <string.h>

G_STATIC_ASSERT(sizeof(hsize_t) == sizeof(uint64_t));

/* An address inside the file's signature, where no object can be. */
static const haddr_t nowhere = 1;

/* Whether a slot holds the very bytes of the library's buffer. */
static bool is_flat(const RlDatatype *type) {
    if (type->type_class == RL_CLASS_ARRAY)
        return is_flat(type->base);
    return type->size > 0 && type->type_class != RL_CLASS_COMPOUND;
}

typedef struct {
    hid_t file;
    const RlH5Objects *objects;
    GString *block;
} Import;

static bool has_room(const Import *import, size_t count, size_t size) {
    return import->block->len <= RL_H5_MAX_ATTRIBUTE_SIZE &&
           count <= (RL_H5_MAX_ATTRIBUTE_SIZE - import->block->len) / size;
}

static RlReference find_target(const Import *import, uint64_t address) {
    const RlH5Object *object = rl_h5_objects_find(import->objects, address);
    if (object)
        return (RlReference){.target = RL_TARGET_OBJECT, .path = object->least_path};
    return (RlReference){.target = address == 0 ? RL_TARGET_NULL : RL_TARGET_DANGLING};
}

static bool import_selection(const Import *import, hid_t space, RlReference reference,
                             size_t slot) {
    const H5S_sel_type kind = H5Sget_select_type(space);
    g_autofree hsize_t *coordinates = NULL;
    reference.rank = (uint32_t)MAX(0, H5Sget_simple_extent_ndims(space));
    reference.selection = kind == H5S_SEL_ALL ? RL_SELECT_ALL : RL_SELECT_NONE;
    if (reference.rank > 0 && (kind == H5S_SEL_POINTS || kind == H5S_SEL_HYPERSLABS)) {
        const bool is_points = kind == H5S_SEL_POINTS;
        const size_t n_each = is_points ? reference.rank : 2 * reference.rank;
        const size_t count = (size_t)(is_points ? H5Sget_select_elem_npoints(space)
                                                : H5Sget_select_hyper_nblocks(space));
        if (!has_room(import, count, n_each * sizeof *coordinates))
            return false;
        reference.selection = is_points ? RL_SELECT_POINTS : RL_SELECT_BLOCKS;
        reference.n_coordinates = count * n_each;
        reference.coordinates = coordinates = g_new0(hsize_t, reference.n_coordinates);
        if (count > 0 && (is_points ? H5Sget_select_elem_pointlist : H5Sget_select_hyper_blocklist)(
                             space, 0, count, coordinates) < 0)
            return false;
    }
    rl_block_set_reference(import->block, slot, &reference);
    return true;
}

static bool import_region(const Import *import, const uint8_t *item, size_t slot) {
    static const hdset_reg_ref_t null_region;
    if (memcmp(item, &null_region, sizeof null_region) == 0)
        return true;
    RlReference reference = {.target = RL_TARGET_DANGLING};
    g_auto(RlH5Id) dataset = H5Rdereference2(import->file, H5P_DEFAULT, H5R_DATASET_REGION, item);
    H5O_info_t info;
    if (dataset >= 0 && H5Oget_info2(dataset, &info, H5O_INFO_BASIC) >= 0)
        reference = find_target(import, info.addr);
    g_auto(RlH5Id) space = reference.target == RL_TARGET_OBJECT
                               ? H5Rget_region(import->file, H5R_DATASET_REGION, item)
                               : H5I_INVALID_HID;
    if (space >= 0)
        return import_selection(import, space, reference, slot);
    rl_block_set_reference(import->block, slot, &(RlReference){.target = RL_TARGET_DANGLING});
    return true;
}

static bool import_items(const Import *import, const RlDatatype *type, const uint8_t *items,
                         size_t count, size_t slot);

/* Members of a packed compound are unaligned, so pointers are copied out before use. */
static bool import_item(const Import *import, const RlDatatype *type, const uint8_t *item,
                        size_t slot) {
    switch (type->type_class) {
    case RL_CLASS_STRING: {
        const char *text;
        memcpy(&text, item, sizeof text);
        const size_t length = text ? strlen(text) : 0;
        if (!has_room(import, length, 1))
            return false;
        rl_block_set_text(import->block, slot, text ? text : "", length);
        return true;
    }
    case RL_CLASS_SEQUENCE: {
        hvl_t list;
        memcpy(&list, item, sizeof list);
        const size_t count = list.p ? list.len : 0;
        return has_room(import, count, type->base->slot_size) &&
               import_items(import, type->base, list.p, count,
                            rl_block_set_sequence(import->block, slot, type->base, count));
    }
    case RL_CLASS_COMPOUND:
        for (guint i = 0; i < type->members->len; i++) {
            const RlMember *member = rl_datatype_get_member(type, i);
            if (!import_items(import, member->type, item + member->offset, 1,
                              slot + member->slot_offset))
                return false;
        }
        return true;
    case RL_CLASS_ARRAY:
        return import_items(import, type->base, item, type->n_items, slot);
    case RL_CLASS_REFERENCE: {
        hobj_ref_t address;
        memcpy(&address, item, sizeof address);
        const RlReference reference = find_target(import, address);
        rl_block_set_reference(import->block, slot, &reference);
        return has_room(import, 0, 1);
    }
    default:
        return import_region(import, item, slot) && has_room(import, 0, 1);
    }
}

static bool import_items(const Import *import, const RlDatatype *type, const uint8_t *items,
                         size_t count, size_t slot) {
    const size_t size = rl_h5_datatype_get_buffer_size(type);
    if (count > 0 && is_flat(type)) {
        memcpy(import->block->str + slot, items, count * size);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        if (!import_item(import, type, items + i * size, slot + i * type->slot_size))
            return false;
    return true;
}

bool rl_h5_values_import(hid_t file, const RlH5Objects *objects, const RlDatatype *type,
                         const uint8_t *buffer, size_t count, GString *block) {
    const Import import = {file, objects, block};
    return has_room(&import, count, type->slot_size) &&
           import_items(&import, type, buffer, count, rl_block_append_slots(block, type, count));
}

static bool select_region(hid_t space, const RlReference *reference) {
    if (reference->selection == RL_SELECT_ALL)
        return H5Sselect_all(space) >= 0;
    const size_t rank = reference->rank, n_coordinates = reference->n_coordinates;
    if (n_coordinates == 0)
        return H5Sselect_none(space) >= 0;
    if (rank == 0 || H5Sget_simple_extent_ndims(space) != (int)rank)
        return false;
    g_autofree hsize_t *list = g_memdup2(reference->coordinates, n_coordinates * sizeof *list);
    if (reference->selection == RL_SELECT_POINTS)
        return H5Sselect_elements(space, H5S_SELECT_SET, n_coordinates / rank, list) >= 0;
    for (size_t at = 0; at + 2 * rank <= n_coordinates; at += 2 * rank) {
        hsize_t ones[H5S_MAX_RANK], sizes[H5S_MAX_RANK];
        for (size_t i = 0; i < rank; i++) {
            ones[i] = 1;
            sizes[i] = list[at + rank + i] - list[at + i] + 1;
        }
        if (H5Sselect_hyperslab(space, at == 0 ? H5S_SELECT_SET : H5S_SELECT_OR, list + at, NULL,
                                ones, sizes) < 0)
            return false;
    }
    return true;
}

static bool export_reference(hid_t file, RlValue value, uint8_t *item) {
    const RlReference reference = rl_value_get_reference(value);
    if (reference.target == RL_TARGET_DANGLING)
        memcpy(item, &nowhere, sizeof nowhere);
    if (reference.target != RL_TARGET_OBJECT)
        return true;
    if (value.type->type_class == RL_CLASS_REFERENCE) {
        hobj_ref_t address = 0;
        const bool is_made = H5Rcreate(&address, file, reference.path, H5R_OBJECT, -1) >= 0;
        memcpy(item, &address, sizeof address);
        return is_made;
    }
    g_auto(RlH5Id) dataset = H5Dopen2(file, reference.path, H5P_DEFAULT);
    g_auto(RlH5Id) space = H5Dget_space(dataset);
    return space >= 0 && select_region(space, &reference) &&
           H5Rcreate(item, file, reference.path, H5R_DATASET_REGION, space) >= 0;
}

/* Zeroed, so that gaps are the same in every file. */
static uint8_t *allocate(GPtrArray *memory, size_t count, size_t size) {
    uint8_t *bytes = g_malloc0_n(MAX(count, 1), size);
    g_ptr_array_add(memory, bytes);
    return bytes;
}

static bool export_item(hid_t file, RlValue value, uint8_t *item, GPtrArray *memory) {
    const RlDatatype *type = value.type;
    if (is_flat(type)) {
        memcpy(item, value.slot, type->size);
        return true;
    }
    switch (type->type_class) {
    case RL_CLASS_STRING: {
        size_t length;
        const char *text = rl_value_get_text(value, &length);
        const char *copy = memcpy(allocate(memory, length + 1, 1), text, length);
        memcpy(item, &copy, sizeof copy);
        return strlen(copy) == length;
    }
    case RL_CLASS_COMPOUND:
        for (guint i = 0; i < type->members->len; i++) {
            const RlMember *member = rl_datatype_get_member(type, i);
            if (!export_item(file, rl_value_get_member(value, member), item + member->offset,
                             memory))
                return false;
        }
        return true;
    case RL_CLASS_ARRAY:
    case RL_CLASS_SEQUENCE: {
        const size_t count = rl_value_get_n_items(value);
        const size_t size = rl_h5_datatype_get_buffer_size(type->base);
        if (type->type_class == RL_CLASS_SEQUENCE) {
            const hvl_t list = {count, allocate(memory, count, size)};
            memcpy(item, &list, sizeof list);
            item = list.p;
        }
        for (size_t i = 0; i < count; i++)
            if (!export_item(file, rl_value_get_item(value, i), item + i * size, memory))
                return false;
        return true;
    }
    default:
        return export_reference(file, value, item);
    }
}

const void *rl_h5_values_export(hid_t file, const RlAttribute *attribute, GPtrArray *memory) {
    const size_t count = rl_shape_count_items(attribute->shape);
    const size_t size = rl_h5_datatype_get_buffer_size(attribute->type);
    uint8_t *buffer = allocate(memory, count, size);
    for (size_t i = 0; i < count; i++)
        if (!export_item(file, rl_attribute_get_item(attribute, i), buffer + i * size, memory))
            return NULL;
    return buffer;
}
