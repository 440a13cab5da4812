#include "formats/otf2/rl-otf2-attributes.h"

#include "formats/rl-metadata.h"
#include "formats/rl-source.h"

#include <glib/gi18n.h>
#include <otf2/otf2.h>
#include <string.h>

enum { NODE_NAME, NODE_CLASS, NODE_PARENT };
enum { MAX_DEPTH = 32, MAX_CLASS_SIZE = 64, MAX_CONFIG_SIZE = 1 << 20 };

typedef struct {
    const RlOtf2Definitions *definitions;
    GHashTable *paths;  /* By node. */
    GHashTable *counts; /* The nodes so far with one parent and class. */
} Tree;

/* By class and position, so that the same job on other hosts differs in values and not in shape. */
static const char *get_path(const Tree *tree, uint64_t id, int depth) {
    const RlOtf2Record *node = rl_otf2_find(tree->definitions, RL_OTF2_NODE, id);
    if (!node || depth == MAX_DEPTH)
        return "/system";
    if (g_hash_table_contains(tree->paths, node))
        return g_hash_table_lookup(tree->paths, node);
    const char *class_name = rl_otf2_get_string(tree->definitions, node->words[NODE_CLASS]);
    g_autofree char *part =
        g_strdelimit(g_strndup(class_name ? class_name : "node", MAX_CLASS_SIZE), "/", '_');
    const char *parent = get_path(tree, node->words[NODE_PARENT], depth + 1);
    char *stem = g_strconcat(strlen(parent) < MAX_DEPTH * MAX_CLASS_SIZE ? parent : "/system", "/",
                             part, NULL);
    const guint position = GPOINTER_TO_UINT(g_hash_table_lookup(tree->counts, stem));
    char *path = g_strdup_printf("%s %u", stem, position);
    g_hash_table_insert(tree->counts, stem, GUINT_TO_POINTER(position + 1));
    g_hash_table_insert(tree->paths, (gpointer)node, path);
    return path;
}

static void add_unsigned(RlAttributes *attributes, const char *object, const char *name,
                         uint64_t value) {
    if (value <= INT64_MAX) {
        rl_attributes_add_int(attributes, object, name, (int64_t)value);
        return;
    }
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, value);
    rl_attributes_add_text(attributes, object, name, text);
}

static void add_property(const Tree *tree, RlAttributes *attributes, const RlOtf2Record *record) {
    const char *name = rl_otf2_get_string(tree->definitions, record->words[0]);
    if (!name || !*name)
        return;
    const char *path = get_path(tree, record->id, 0);
    const OTF2_AttributeValue value = {.uint64 = record->words[2]};
    const char *text = rl_otf2_get_string(tree->definitions, value.stringRef);
    const uint64_t type = record->words[1];
    if (type == OTF2_TYPE_STRING && text)
        rl_attributes_add_text(attributes, path, name, text);
    else if (type == OTF2_TYPE_FLOAT || type == OTF2_TYPE_DOUBLE)
        rl_attributes_add_double(attributes, path, name,
                                 type == OTF2_TYPE_FLOAT ? value.float32 : value.float64);
    else if (type >= OTF2_TYPE_UINT8 && type <= OTF2_TYPE_UINT64)
        add_unsigned(attributes, path, name,
                     (const uint64_t[]){value.uint8, value.uint16, value.uint32,
                                        value.uint64}[type - OTF2_TYPE_UINT8]);
    else if (type >= OTF2_TYPE_INT8 && type <= OTF2_TYPE_INT64)
        rl_attributes_add_int(attributes, path, name,
                              (const int64_t[]){value.int8, value.int16, value.int32,
                                                value.int64}[type - OTF2_TYPE_INT8]);
    else
        rl_attributes_add_unreadable(attributes, path, name, _("it is neither number nor text"));
}

static void add_records(const RlOtf2Definitions *definitions, RlAttributes *attributes) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Tree tree = {definitions, paths, counts};
    for (guint i = 0; i < definitions->records->len; i++) {
        const RlOtf2Record *record = definitions->records->pdata[i];
        if (record->kind == RL_OTF2_SETTING) {
            g_auto(GStrv) sides = g_strsplit((const char *)record->words, "=", 2);
            if (sides[0] && *sides[0] && sides[1])
                rl_attributes_add_text(attributes, record->id ? "/properties" : "/", sides[0],
                                       sides[1]);
        } else if (record->kind == RL_OTF2_NODE) {
            const char *name = rl_otf2_get_string(definitions, record->words[NODE_NAME]);
            rl_attributes_add_text(attributes, get_path(&tree, record->id, 0), "name",
                                   name ? name : "");
        } else if (record->kind == RL_OTF2_NODE_PROPERTY) {
            add_property(&tree, attributes, record);
        }
    }
}

static void add_config_line(RlAttributes *attributes, char *line) {
    char *value = line + strspn(line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    if (value == line || *value != '=')
        return;
    *value++ = '\0';
    g_autofree char *unquoted = *value == '\'' ? g_shell_unquote(value, NULL) : NULL;
    if (unquoted) {
        rl_attributes_add_text(attributes, "/scorep.cfg", line, unquoted);
        return;
    }
    g_autofree char *setting = g_strconcat("scorep.cfg/", line, "=", value, NULL);
    rl_metadata_add_setting(attributes, setting, NULL);
}

static gboolean add_config(RlAttributes *attributes, const char *path, GError **error) {
    g_autoptr(RlSource) source = rl_source_open(path, error);
    if (!source)
        return FALSE;
    if (source->size > MAX_CONFIG_SIZE) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, _("is larger than 1 MiB"));
        return FALSE;
    }
    g_autofree char *text = g_malloc0((size_t)source->size + 1);
    if (rl_source_read(source, 0, text, (size_t)source->size, error) < 0)
        return FALSE;
    g_auto(GStrv) lines =
        g_strsplit_set(text + (g_str_has_prefix(text, "\ufeff") ? 3 : 0), "\n", -1);
    for (char **line = lines; *line; line++)
        add_config_line(attributes, g_strstrip(*line));
    return TRUE;
}

void rl_otf2_add_attributes(const RlOtf2Definitions *definitions, const char *anchor,
                            RlBuilder *builder) {
    RlAttributes *attributes = rl_builder_get_attributes(builder);
    add_records(definitions, attributes);
    add_unsigned(attributes, "/clock", "ticks_per_second", definitions->ticks_per_second);
    g_autofree char *folder = g_path_get_dirname(anchor);
    g_autofree char *path = g_build_filename(folder, "scorep.cfg", NULL);
    g_autoptr(GError) error = NULL;
    if (!add_config(attributes, path, &error) &&
        !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        rl_builder_warn(builder, _("scorep.cfg is left out: %s"), error->message);
}

gboolean rl_otf2_is_from_scorep(const RlOtf2Definitions *definitions) {
    const RlOtf2Record *first =
        definitions->records->len > 0 ? definitions->records->pdata[0] : NULL;
    return first && first->kind == RL_OTF2_SETTING &&
           g_str_has_prefix((const char *)first->words, "creator=Score-P");
}
