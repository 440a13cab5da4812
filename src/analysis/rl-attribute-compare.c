#include "analysis/rl-attribute-compare.h"

#include "analysis/rl-attribute-spelling.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define ITEMS_PER_CANCEL_CHECK 4096

static bool is_number(const RlDatatype *type) {
    return type->type_class == RL_CLASS_INTEGER || type->type_class == RL_CLASS_FLOAT;
}

static bool dims_equal(const uint64_t *a, size_t rank_a, const uint64_t *b, size_t rank_b) {
    return rank_a == rank_b && memcmp(a, b, rank_a * sizeof *a) == 0;
}

static bool types_match(const RlDatatype *a, const RlDatatype *b, GString *reason);

static const char *find_unshared_member(const RlDatatype *type, const RlDatatype *other) {
    for (guint i = 0; i < type->members->len; i++) {
        const char *name = rl_datatype_get_member(type, i)->name;
        if (!rl_datatype_find_member(other, name))
            return name;
    }
    return NULL;
}

static bool compounds_match(const RlDatatype *a, const RlDatatype *b, GString *reason) {
    const char *only_a = find_unshared_member(a, b), *only_b = find_unshared_member(b, a);
    if (reason && only_a)
        g_string_append_printf(reason, _("The member “%s” is only in A."), only_a);
    else if (reason && only_b)
        g_string_append_printf(reason, _("The member “%s” is only in B."), only_b);
    if (only_a || only_b)
        return false;
    for (guint i = 0; i < a->members->len; i++) {
        const RlMember *member = rl_datatype_get_member(a, i);
        g_autoptr(GString) inner = reason ? g_string_new(NULL) : NULL;
        if (types_match(member->type, rl_datatype_find_member(b, member->name)->type, inner))
            continue;
        if (reason)
            g_string_append_printf(reason, _("Member “%s”: %s"), member->name, inner->str);
        return false;
    }
    return true;
}

static bool types_match(const RlDatatype *a, const RlDatatype *b, GString *reason) {
    if (is_number(a) && is_number(b))
        return true;
    if (a->type_class == b->type_class) {
        switch (a->type_class) {
        case RL_CLASS_COMPOUND:
            return compounds_match(a, b, reason);
        case RL_CLASS_SEQUENCE:
            return types_match(a->base, b->base, reason);
        case RL_CLASS_ARRAY:
            if (dims_equal(a->dims, a->rank, b->dims, b->rank))
                return types_match(a->base, b->base, reason);
            break;
        case RL_CLASS_OPAQUE:
        case RL_CLASS_TIME:
            if (a->size == b->size)
                return true;
            break;
        default:
            return true;
        }
    }
    if (reason) {
        g_autoptr(GString) in_a = g_string_new(NULL);
        g_autoptr(GString) in_b = g_string_new(NULL);
        rl_spelling_append_type(in_a, a, RL_SPELLING_OURS);
        rl_spelling_append_type(in_b, b, RL_SPELLING_OURS);
        g_string_append_printf(reason, _("The type is %s in A and %s in B."), in_a->str, in_b->str);
    }
    return false;
}

static bool shapes_match(RlShape a, RlShape b) {
    size_t count = rl_shape_count_items(a);
    return count == rl_shape_count_items(b) &&
           (count <= 1 || dims_equal(a.dims, a.rank, b.dims, b.rank));
}

bool rl_attribute_is_comparable(const RlAttribute *a, const RlAttribute *b, GString *reason) {
    if (!types_match(a->type, b->type, reason))
        return false;
    if (shapes_match(a->shape, b->shape))
        return true;
    if (reason) {
        g_autoptr(GString) in_a = g_string_new(NULL);
        g_autoptr(GString) in_b = g_string_new(NULL);
        rl_spelling_append_shape(in_a, a->shape, RL_SPELLING_OURS);
        rl_spelling_append_shape(in_b, b->shape, RL_SPELLING_OURS);
        g_string_append_printf(reason, _("The shape is %s in A and %s in B."), in_a->str,
                               in_b->str);
    }
    return false;
}

static bool texts_differ(RlValue a, RlValue b) {
    size_t length_a, length_b;
    const char *text_a = rl_value_get_text(a, &length_a), *text_b = rl_value_get_text(b, &length_b);
    return length_a != length_b || memcmp(text_a, text_b, length_a) != 0;
}

static bool enums_differ(RlValue a, RlValue b) {
    const char *name_a = rl_value_get_enum_name(a), *name_b = rl_value_get_enum_name(b);
    if (name_a || name_b)
        return g_strcmp0(name_a, name_b) != 0;
    return rl_number_differs(rl_number_from_value(a), rl_number_from_value(b), (RlTolerance){0});
}

static bool bitfields_differ(RlValue a, RlValue b) {
    for (size_t i = 0; i < MAX(a.type->size, b.type->size); i++) {
        if (rl_value_get_byte(a, i) != rl_value_get_byte(b, i))
            return true;
    }
    return false;
}

static bool references_differ(RlReference a, RlReference b) {
    if (a.target != RL_TARGET_OBJECT || b.target != RL_TARGET_OBJECT)
        return a.target != b.target;
    return strcmp(a.path, b.path) != 0 || a.selection != b.selection ||
           a.n_coordinates != b.n_coordinates || (a.n_coordinates > 0 && a.rank != b.rank) ||
           memcmp(a.coordinates, b.coordinates, a.n_coordinates * sizeof(uint64_t)) != 0;
}

static bool numbers_differ(RlValue a, RlValue b, RlTolerance tolerance) {
    const RlDatatype *x = a.type, *y = b.type;
    /* Most numbers are stored alike and unchanged, and need no decoding. */
    if (x->type_class == y->type_class && x->size == y->size && x->order == y->order &&
        x->is_signed == y->is_signed && x->format == y->format &&
        memcmp(a.slot, b.slot, x->size) == 0)
        return false;
    return rl_number_differs(rl_number_from_value(a), rl_number_from_value(b), tolerance);
}

static bool leaves_differ(RlValue a, RlValue b, RlTolerance tolerance) {
    switch (a.type->type_class) {
    case RL_CLASS_INTEGER:
    case RL_CLASS_FLOAT:
        return numbers_differ(a, b, tolerance);
    case RL_CLASS_STRING:
        return texts_differ(a, b);
    case RL_CLASS_ENUM:
        return enums_differ(a, b);
    case RL_CLASS_BITFIELD:
        return bitfields_differ(a, b);
    case RL_CLASS_REFERENCE:
    case RL_CLASS_REGION:
        return references_differ(rl_value_get_reference(a), rl_value_get_reference(b));
    default:
        return memcmp(a.slot, b.slot, a.type->size) != 0;
    }
}

/* The way to the value in hand. It lives on the stack and is spelled only for a listed pair. */
typedef struct Step {
    const struct Step *parent;
    const char *member;
    RlShape shape;
    size_t index;
} Step;

typedef struct {
    RlTolerance tolerance;
    GCancellable *cancellable;
    GArray *pairs; /* NULL when only counting. */
    uint64_t count;
    uint64_t max_count;
    bool is_over;
} Walk;

static void append_steps(GString *out, const Step *step) {
    if (step->parent)
        append_steps(out, step->parent);
    if (step->member) {
        g_string_append_printf(out, "%s%s", out->len > 0 ? "." : "", step->member);
        return;
    }
    size_t stride = rl_shape_count_items(step->shape);
    for (size_t axis = 0; axis < step->shape.rank; axis++) {
        stride /= step->shape.dims[axis];
        g_string_append_printf(out, "%c%" PRIu64, axis == 0 ? '[' : ',',
                               step->index / stride % step->shape.dims[axis]);
    }
    if (step->shape.rank > 0)
        g_string_append_c(out, ']');
}

static void note_difference(Walk *walk, RlValue a, RlValue b, const Step *step) {
    walk->is_over = ++walk->count >= walk->max_count;
    if (!walk->pairs)
        return;
    GString *index = g_string_new(NULL);
    append_steps(index, step);
    RlElementPair pair = {g_string_free(index, FALSE), a, b};
    g_array_append_val(walk->pairs, pair);
}

static void walk_values(Walk *walk, RlValue a, RlValue b, const Step *step);

/* a and b are the first items. */
static void walk_items(Walk *walk, RlValue a, RlValue b, RlShape shape, const Step *parent) {
    size_t count = rl_shape_count_items(shape);
    for (Step step = {parent, NULL, shape, 0}; step.index < count && !walk->is_over; step.index++) {
        walk_values(walk, a, b, &step);
        a.slot += a.type->slot_size;
        b.slot += b.type->slot_size;
        if (step.index % ITEMS_PER_CANCEL_CHECK == 0)
            walk->is_over |= g_cancellable_is_cancelled(walk->cancellable);
    }
}

static void walk_values(Walk *walk, RlValue a, RlValue b, const Step *step) {
    const RlDatatype *type = a.type;
    if (type->type_class == RL_CLASS_COMPOUND) {
        for (guint i = 0; i < type->members->len && !walk->is_over; i++) {
            const RlMember *member = rl_datatype_get_member(type, i);
            walk_values(walk, rl_value_get_member(a, member),
                        rl_value_get_member(b, rl_datatype_find_member(b.type, member->name)),
                        &(Step){.parent = step, .member = member->name});
        }
    } else if (type->type_class == RL_CLASS_ARRAY) {
        walk_items(walk, rl_value_get_item(a, 0), rl_value_get_item(b, 0),
                   (RlShape){false, type->rank, type->dims}, step);
    } else if (type->type_class == RL_CLASS_SEQUENCE) {
        uint64_t length = rl_value_get_n_items(a);
        if (length != rl_value_get_n_items(b))
            note_difference(walk, a, b, step);
        else
            walk_items(walk, rl_value_get_item(a, 0), rl_value_get_item(b, 0),
                       (RlShape){false, 1, &length}, step);
    } else if (leaves_differ(a, b, walk->tolerance)) {
        note_difference(walk, a, b, step);
    }
}

uint64_t rl_attribute_count_differences(const RlAttribute *a, const RlAttribute *b,
                                        RlTolerance tolerance, GCancellable *cancellable) {
    Walk walk = {tolerance, cancellable, NULL, 0, UINT64_MAX, false};
    walk_items(&walk, rl_attribute_get_item(a, 0), rl_attribute_get_item(b, 0), a->shape, NULL);
    return walk.count;
}

static void clear_pair(gpointer data) { g_free(((RlElementPair *)data)->index); }

GArray *rl_attribute_list_differences(const RlAttribute *a, const RlAttribute *b,
                                      RlTolerance tolerance, size_t max_pairs,
                                      GCancellable *cancellable) {
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(RlElementPair));
    g_array_set_clear_func(pairs, clear_pair);
    Walk walk = {tolerance, cancellable, pairs, 0, max_pairs, max_pairs == 0};
    walk_items(&walk, rl_attribute_get_item(a, 0), rl_attribute_get_item(b, 0), a->shape, NULL);
    return pairs;
}

char *rl_element_pair_dup_change(const RlElementPair *pair) {
    if (pair->a.type->type_class == RL_CLASS_SEQUENCE)
        return g_strdup_printf(_("length %zu → %zu"), rl_value_get_n_items(pair->a),
                               rl_value_get_n_items(pair->b));
    if (!is_number(pair->a.type))
        return NULL;
    RlNumber a = rl_number_from_value(pair->a), b = rl_number_from_value(pair->b);
    if (!isfinite(a.nearest) || !isfinite(b.nearest))
        return NULL;
    GString *out = g_string_new(NULL);
    rl_number_append_change(out, a, b);
    return g_string_free(out, FALSE);
}

static bool is_inside_character(const char *text, size_t length, size_t at) {
    return at < length && (text[at] & 0xc0) == 0x80;
}

void rl_attribute_find_shared_ends(const char *a, size_t length_a, const char *b, size_t length_b,
                                   size_t *n_prefix, size_t *n_suffix) {
    size_t shorter = MIN(length_a, length_b), prefix = 0, suffix = 0;
    while (prefix < shorter && a[prefix] == b[prefix])
        prefix++;
    while (prefix > 0 &&
           (is_inside_character(a, length_a, prefix) || is_inside_character(b, length_b, prefix)))
        prefix--;
    while (prefix + suffix < shorter && a[length_a - 1 - suffix] == b[length_b - 1 - suffix])
        suffix++;
    while (is_inside_character(a, length_a, length_a - suffix))
        suffix--;
    *n_prefix = prefix;
    *n_suffix = suffix;
}
