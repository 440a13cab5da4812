#include "analysis/rl-attribute-layout.h"

const RlDatatype *rl_layout_find_compound(const RlDatatype *type) {
    while (type && type->type_class != RL_CLASS_COMPOUND)
        type = type->base;
    return type;
}

static int compare_offsets(gconstpointer line_a, gconstpointer line_b) {
    const RlLayoutLine *a = line_a, *b = line_b;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static GArray *list_lines(const RlDatatype *compound) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(RlLayoutLine));
    guint n_members = compound->members->len;
    for (guint i = 0; i < n_members; i++) {
        const RlMember *member = rl_datatype_get_member(compound, i);
        RlLayoutLine line = {member, member->offset, member->size, false};
        g_array_append_val(lines, line);
    }
    g_array_sort(lines, compare_offsets);
    size_t end = 0;
    for (guint i = 0; i <= n_members; i++) {
        RlLayoutLine next = i < n_members ? g_array_index(lines, RlLayoutLine, i)
                                          : (RlLayoutLine){.offset = compound->size};
        if (next.offset > end) {
            RlLayoutLine gap = {NULL, end, next.offset - end, false};
            g_array_append_val(lines, gap);
        }
        end = MAX(end, next.offset + next.size);
    }
    g_array_sort(lines, compare_offsets);
    return lines;
}

static const char *get_name(const RlLayoutLine *line) {
    return line->member ? line->member->name : NULL;
}

GArray *rl_layout_list_lines(const RlDatatype *compound, const RlDatatype *other) {
    GArray *lines = list_lines(compound);
    if (!other)
        return lines;
    g_autoptr(GArray) others = list_lines(other);
    for (guint i = 0; i < lines->len; i++) {
        RlLayoutLine *line = &g_array_index(lines, RlLayoutLine, i);
        guint at;
        const RlLayoutLine *twin = g_array_binary_search(others, line, compare_offsets, &at)
                                       ? &g_array_index(others, RlLayoutLine, at)
                                       : NULL;
        line->is_changed =
            !twin || twin->size != line->size || g_strcmp0(get_name(twin), get_name(line)) != 0;
    }
    return lines;
}
