#include "formats/chrome/rl-chrome-members.h"

#include "formats/chrome/rl-chrome-details.h"

#include <math.h>

enum {
    MAX_DEPTH = 32,
    MAX_KEY_BYTES = 1024,
    MAX_TEXT_BYTES = 1 << 16,
    MAX_MEMBER_VALUES = 20000,
    MAX_VALUES = 100000,
    MAX_BYTES = 16 << 20,
};

/* A list takes the last kind that any of its items has. */
typedef enum { KIND_INTEGER, KIND_REAL, KIND_TEXT, KIND_ARRAY, KIND_OBJECT } Kind;

typedef struct Node {
    Kind kind;
    char *key; /* The index, in an array. */
    char *text;
    size_t path_size;
    struct Node *parent;
    GPtrArray *children;
} Node;

struct RlChromeMembers {
    Node *root;
    Node *open;
    size_t depth;
    size_t n_skipped_levels;
    char *key;
    char *member; /* The top-level key. */
    char *shortened;
    size_t n_member_values, n_values, n_bytes;
};

static void free_node(gpointer data) {
    Node *node = data;
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_free(node->key);
    g_free(node->text);
    g_free(node);
}

RlChromeMembers *rl_chrome_members_new(void) {
    RlChromeMembers *members = g_new0(RlChromeMembers, 1);
    members->root = members->open = g_new0(Node, 1);
    members->root->kind = KIND_OBJECT;
    members->root->children = g_ptr_array_new_with_free_func(free_node);
    return members;
}

void rl_chrome_members_free(RlChromeMembers *members) {
    free_node(members->root);
    g_free(members->key);
    g_free(members->member);
    g_free(members->shortened);
    g_free(members);
}

static void note_loss(RlChromeMembers *members) {
    if (!members->shortened)
        members->shortened = g_strdup(members->member);
}

static char *dup_bounded(const char *text, size_t length, size_t max_bytes) {
    g_autofree char *valid =
        g_utf8_make_valid(text, (gssize)rl_chrome_fit_text(text, length, max_bytes));
    return length > max_bytes ? g_strconcat(valid, "…", NULL) : g_steal_pointer(&valid);
}

void rl_chrome_members_set_key(RlChromeMembers *members, const char *key, size_t length) {
    if (members->n_skipped_levels > 0)
        return;
    g_free(members->key);
    members->key = dup_bounded(key, length, MAX_KEY_BYTES);
    if (members->open == members->root) {
        g_free(members->member);
        members->member = g_strdup(members->key);
        members->n_member_values = 0;
    }
}

/* NULL past a bound. */
static Node *add_node(RlChromeMembers *members, Kind kind) {
    if (members->n_skipped_levels > 0 || members->n_member_values == MAX_MEMBER_VALUES ||
        members->n_values == MAX_VALUES || members->n_bytes > MAX_BYTES ||
        members->depth == MAX_DEPTH) {
        note_loss(members);
        return NULL;
    }
    Node *parent = members->open, *node = g_new0(Node, 1);
    node->kind = kind;
    node->parent = parent;
    node->key = parent->kind == KIND_ARRAY ? g_strdup_printf("%u", parent->children->len)
                                           : g_strdup(members->key);
    node->path_size = parent->path_size + 1 + strlen(node->key);
    g_ptr_array_add(parent->children, node);
    members->n_member_values++;
    members->n_values++;
    members->n_bytes += node->path_size;
    return node;
}

/* A number that neither type holds stays text. */
static Kind classify_number(const char *text) {
    if (strpbrk(text, ".eE"))
        return isfinite(g_ascii_strtod(text, NULL)) ? KIND_REAL : KIND_TEXT;
    return g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, NULL, NULL) ? KIND_INTEGER
                                                                                : KIND_TEXT;
}

void rl_chrome_members_add(RlChromeMembers *members, const char *text, size_t length,
                           gboolean is_number) {
    Node *node = add_node(members, KIND_TEXT);
    if (!node)
        return;
    node->text = dup_bounded(text, length, MAX_TEXT_BYTES);
    members->n_bytes += strlen(node->text);
    if (length > MAX_TEXT_BYTES)
        note_loss(members);
    else if (is_number)
        node->kind = classify_number(node->text);
}

void rl_chrome_members_open(RlChromeMembers *members, gboolean is_array) {
    Node *node = add_node(members, is_array ? KIND_ARRAY : KIND_OBJECT);
    if (!node) {
        members->n_skipped_levels++;
        return;
    }
    node->children = g_ptr_array_new_with_free_func(free_node);
    members->open = node;
    members->depth++;
}

void rl_chrome_members_close(RlChromeMembers *members) {
    if (members->n_skipped_levels > 0) {
        members->n_skipped_levels--;
    } else {
        members->open = members->open->parent;
        members->depth--;
    }
}

const char *rl_chrome_members_get_shortened(const RlChromeMembers *members) {
    return members->shortened;
}

/* That of a scalar, or of a list of scalars. Anything else is a group, KIND_ARRAY or above. */
static Kind get_item_kind(const Node *node) {
    if (node->kind != KIND_ARRAY)
        return node->kind;
    Kind kind = KIND_INTEGER;
    for (guint i = 0; i < node->children->len; i++)
        kind = MAX(kind, ((const Node *)node->children->pdata[i])->kind);
    return kind;
}

static void add_attribute(RlAttributes *attributes, const char *object, const char *name,
                          const Node *node, Kind kind) {
    g_autoptr(RlDatatype) type =
        kind == KIND_INTEGER ? rl_datatype_new_integer(sizeof(int64_t), true, RL_ORDER_NATIVE)
        : kind == KIND_REAL
            ? rl_datatype_new_float(RL_FLOAT_DOUBLE, sizeof(double), RL_ORDER_NATIVE)
            : rl_datatype_new_string(0, RL_PAD_NULL_TERMINATED, true);
    const uint64_t n_items = node->children ? node->children->len : 1;
    g_autoptr(GString) block = g_string_new(NULL);
    rl_block_append_slots(block, type, n_items);
    for (size_t i = 0; i < n_items; i++) {
        const char *text = (node->children ? (const Node *)node->children->pdata[i] : node)->text;
        const size_t slot = i * type->slot_size;
        if (kind == KIND_INTEGER)
            memcpy(block->str + slot, &(int64_t){g_ascii_strtoll(text, NULL, 10)}, sizeof(int64_t));
        else if (kind == KIND_REAL)
            memcpy(block->str + slot, &(double){g_ascii_strtod(text, NULL)}, sizeof(double));
        else
            rl_block_set_text(block, slot, text, strlen(text));
    }
    rl_attributes_add(attributes, object, name, type,
                      node->children ? (RlShape){.rank = 1, .dims = &n_items} : RL_SHAPE_SCALAR,
                      block->str, block->len);
}

/* A name that HDF5 can store too. A key that comes again gets a number. */
static char *dup_name(const char *key, gboolean is_group, GHashTable *counts) {
    g_autoptr(GString) name = g_string_new(key);
    if (is_group)
        g_string_replace(name, "/", "∕", 0);
    if (!*key || (is_group && g_str_equal(key, ".")))
        g_string_printf(name, "\"%s\"", key);
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, (gpointer)key, GUINT_TO_POINTER(count));
    if (count > 1)
        g_string_append_printf(name, " #%u", count);
    return g_strdup(name->str);
}

static void add_group(RlAttributes *attributes, const char *path, const Node *group) {
    g_autoptr(GHashTable) group_counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) value_counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < group->children->len; i++) {
        const Node *node = group->children->pdata[i];
        const Kind kind = get_item_kind(node);
        const gboolean is_group = kind >= KIND_ARRAY;
        g_autofree char *name =
            dup_name(node->key, is_group, is_group ? group_counts : value_counts);
        g_autofree char *inner = is_group ? g_strconcat(path, "/", name, NULL) : NULL;
        if (is_group)
            add_group(attributes, inner, node);
        else
            add_attribute(attributes, *path ? path : "/", name, node, kind);
    }
}

RlAttributes *rl_chrome_members_dup_attributes(const RlChromeMembers *members) {
    RlAttributes *attributes = rl_attributes_new();
    add_group(attributes, "", members->root);
    rl_attributes_seal(attributes);
    return attributes;
}
