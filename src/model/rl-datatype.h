/* The type of an attribute's items, in enough detail to write it back as it was stored.
 *
 * A type is built with a constructor and the _add functions. It never changes once another type or
 * an attribute refers to it, and any thread may read it from then on. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* In bytes. A reader reports an attribute with anything wider as unreadable. */
#define RL_DATATYPE_MAX_NUMBER_SIZE 16
#define RL_DATATYPE_MAX_ENUM_SIZE 8

typedef enum {
    RL_CLASS_INTEGER,
    RL_CLASS_FLOAT,
    RL_CLASS_STRING,
    RL_CLASS_ENUM,
    RL_CLASS_BITFIELD,
    RL_CLASS_OPAQUE,
    RL_CLASS_TIME,
    RL_CLASS_COMPOUND,
    RL_CLASS_ARRAY,
    RL_CLASS_SEQUENCE,
    RL_CLASS_REFERENCE,
    RL_CLASS_REGION,
} RlTypeClass;

typedef enum { RL_ORDER_LITTLE, RL_ORDER_BIG } RlByteOrder;
#define RL_ORDER_NATIVE (G_BYTE_ORDER == G_BIG_ENDIAN ? RL_ORDER_BIG : RL_ORDER_LITTLE)

typedef enum {
    RL_FLOAT_HALF,
    RL_FLOAT_SINGLE,
    RL_FLOAT_DOUBLE,
    RL_FLOAT_EXTENDED, /* The x87's 80 bits, which the stored size may pad. */
    RL_FLOAT_QUAD,
} RlFloatFormat;

typedef enum { RL_PAD_NULL_TERMINATED, RL_PAD_NULLS, RL_PAD_SPACES } RlPadding;

typedef struct RlDatatype RlDatatype;

typedef struct {
    char *name;
    RlDatatype *type;
    size_t offset;      /* In the stored compound. */
    size_t size;        /* In the stored compound. */
    size_t slot_offset; /* In the compound's slot, which has no gaps. */
} RlMember;

typedef struct {
    char *name;
    uint64_t bits; /* The stored value, zero-extended. */
} RlEnumerator;

struct RlDatatype {
    RlTypeClass type_class;
    size_t size;       /* As stored; 0 for a variable string, and where that depends on the file. */
    size_t slot_size;  /* What one item takes in memory: see rl-value.h. */
    RlByteOrder order; /* Integer, float, bitfield, time. */
    bool is_signed;    /* Integer. */
    RlFloatFormat format;
    RlPadding padding; /* String. */
    bool is_utf8;      /* String. */
    char *tag;         /* Opaque. */
    RlDatatype *base;  /* Enum, array, sequence. */
    uint64_t *dims;    /* Array. */
    size_t rank;
    size_t n_items;
    GArray *members;     /* Compound: RlMember, as declared. */
    GArray *enumerators; /* Enum: RlEnumerator, as declared. */
    GHashTable *lookup;  /* Private. */
};

RlDatatype *rl_datatype_new_integer(size_t size, bool is_signed, RlByteOrder order);
RlDatatype *rl_datatype_new_float(RlFloatFormat format, size_t size, RlByteOrder order);
/* A size of 0 makes a variable string. */
RlDatatype *rl_datatype_new_string(size_t size, RlPadding padding, bool is_utf8);
RlDatatype *rl_datatype_new_bitfield(size_t size, RlByteOrder order);
RlDatatype *rl_datatype_new_opaque(size_t size, const char *tag);
RlDatatype *rl_datatype_new_time(size_t size, RlByteOrder order);
RlDatatype *rl_datatype_new_reference(void);
RlDatatype *rl_datatype_new_region(void);

/* These take a reference of their own to the types they are given. */
RlDatatype *rl_datatype_new_array(RlDatatype *base, const uint64_t *dims, size_t rank);
RlDatatype *rl_datatype_new_sequence(RlDatatype *base);
RlDatatype *rl_datatype_new_enum(RlDatatype *integer);
/* A negative value is given converted to uint64_t. */
void rl_datatype_add_enumerator(RlDatatype *type, const char *name, uint64_t value);
RlDatatype *rl_datatype_new_compound(size_t size);
/* Names are unique within a compound. */
void rl_datatype_add_member(RlDatatype *type, const char *name, RlDatatype *member, size_t offset,
                            size_t size);

RlDatatype *rl_datatype_ref(RlDatatype *type);
void rl_datatype_unref(RlDatatype *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlDatatype, rl_datatype_unref)

static inline const RlMember *rl_datatype_get_member(const RlDatatype *type, size_t index) {
    return &g_array_index(type->members, RlMember, index);
}
/* Both return NULL if there is none. */
const RlMember *rl_datatype_find_member(const RlDatatype *type, const char *name);
const char *rl_datatype_find_enumerator(const RlDatatype *type, uint64_t bits);

/* Of either kind, at any depth. */
bool rl_datatype_has_references(const RlDatatype *type);

/* Whether two types are stored alike in every detail. They suit a GHashTable. */
gboolean rl_datatype_equal(gconstpointer type_a, gconstpointer type_b);
guint rl_datatype_hash(gconstpointer data);
