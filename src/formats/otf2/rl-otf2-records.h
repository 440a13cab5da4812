/* What the decoding process sends: libotf2's callbacks as plain records. */
#pragma once

#include <stdint.h>

/* clang-format off */

/* Events that give or serve a drawable. */
#define RL_OTF2_DRAWN_EVENTS(X) \
    X(BufferFlush) X(MeasurementOnOff) X(Enter) X(Leave) \
    X(MpiSend) X(MpiIsend) X(MpiIsendComplete) X(MpiIrecvRequest) \
    X(MpiRecv) X(MpiIrecv) X(MpiRequestCancelled) X(MpiCollectiveBegin) \
    X(MpiCollectiveEnd) X(ProgramBegin) X(ProgramEnd)

/* Events that are only counted, with the number and the types of their fields. CallingContextEnter
 * and CallingContextLeave are left out, so that the library delivers them as Enter and Leave. */
#define RL_OTF2_COUNTED_EVENTS(X) \
    X(Unknown, 0, void) \
    X(MpiRequestTest, 1, uint64_t) \
    X(OmpFork, 1, uint32_t) \
    X(OmpJoin, 0, void) \
    X(OmpAcquireLock, 2, uint32_t, uint32_t) \
    X(OmpReleaseLock, 2, uint32_t, uint32_t) \
    X(OmpTaskCreate, 1, uint64_t) \
    X(OmpTaskSwitch, 1, uint64_t) \
    X(OmpTaskComplete, 1, uint64_t) \
    X(Metric, 4, OTF2_MetricRef, uint8_t, const OTF2_Type *, const OTF2_MetricValue *) \
    X(ParameterString, 2, OTF2_ParameterRef, OTF2_StringRef) \
    X(ParameterInt, 2, OTF2_ParameterRef, int64_t) \
    X(ParameterUnsignedInt, 2, OTF2_ParameterRef, uint64_t) \
    X(RmaWinCreate, 1, OTF2_RmaWinRef) \
    X(RmaWinDestroy, 1, OTF2_RmaWinRef) \
    X(RmaCollectiveBegin, 0, void) \
    X(RmaCollectiveEnd, 6, OTF2_CollectiveOp, OTF2_RmaSyncLevel, OTF2_RmaWinRef, uint32_t, \
      uint64_t, uint64_t) \
    X(RmaGroupSync, 3, OTF2_RmaSyncLevel, OTF2_RmaWinRef, OTF2_GroupRef) \
    X(RmaRequestLock, 4, OTF2_RmaWinRef, uint32_t, uint64_t, OTF2_LockType) \
    X(RmaAcquireLock, 4, OTF2_RmaWinRef, uint32_t, uint64_t, OTF2_LockType) \
    X(RmaTryLock, 4, OTF2_RmaWinRef, uint32_t, uint64_t, OTF2_LockType) \
    X(RmaReleaseLock, 3, OTF2_RmaWinRef, uint32_t, uint64_t) \
    X(RmaSync, 3, OTF2_RmaWinRef, uint32_t, OTF2_RmaSyncType) \
    X(RmaWaitChange, 1, OTF2_RmaWinRef) \
    X(RmaPut, 4, OTF2_RmaWinRef, uint32_t, uint64_t, uint64_t) \
    X(RmaGet, 4, OTF2_RmaWinRef, uint32_t, uint64_t, uint64_t) \
    X(RmaAtomic, 6, OTF2_RmaWinRef, uint32_t, OTF2_RmaAtomicType, uint64_t, uint64_t, uint64_t) \
    X(RmaOpCompleteBlocking, 2, OTF2_RmaWinRef, uint64_t) \
    X(RmaOpCompleteNonBlocking, 2, OTF2_RmaWinRef, uint64_t) \
    X(RmaOpTest, 2, OTF2_RmaWinRef, uint64_t) \
    X(RmaOpCompleteRemote, 2, OTF2_RmaWinRef, uint64_t) \
    X(ThreadFork, 2, OTF2_Paradigm, uint32_t) \
    X(ThreadJoin, 1, OTF2_Paradigm) \
    X(ThreadTeamBegin, 1, OTF2_CommRef) \
    X(ThreadTeamEnd, 1, OTF2_CommRef) \
    X(ThreadAcquireLock, 3, OTF2_Paradigm, uint32_t, uint32_t) \
    X(ThreadReleaseLock, 3, OTF2_Paradigm, uint32_t, uint32_t) \
    X(ThreadTaskCreate, 3, OTF2_CommRef, uint32_t, uint32_t) \
    X(ThreadTaskSwitch, 3, OTF2_CommRef, uint32_t, uint32_t) \
    X(ThreadTaskComplete, 3, OTF2_CommRef, uint32_t, uint32_t) \
    X(ThreadCreate, 2, OTF2_CommRef, uint64_t) \
    X(ThreadBegin, 2, OTF2_CommRef, uint64_t) \
    X(ThreadWait, 2, OTF2_CommRef, uint64_t) \
    X(ThreadEnd, 2, OTF2_CommRef, uint64_t) \
    X(CallingContextSample, 3, OTF2_CallingContextRef, uint32_t, OTF2_InterruptGeneratorRef) \
    X(IoCreateHandle, 4, OTF2_IoHandleRef, OTF2_IoAccessMode, OTF2_IoCreationFlag, \
      OTF2_IoStatusFlag) \
    X(IoDestroyHandle, 1, OTF2_IoHandleRef) \
    X(IoDuplicateHandle, 3, OTF2_IoHandleRef, OTF2_IoHandleRef, OTF2_IoStatusFlag) \
    X(IoSeek, 4, OTF2_IoHandleRef, int64_t, OTF2_IoSeekOption, uint64_t) \
    X(IoChangeStatusFlags, 2, OTF2_IoHandleRef, OTF2_IoStatusFlag) \
    X(IoDeleteFile, 2, OTF2_IoParadigmRef, OTF2_IoFileRef) \
    X(IoOperationBegin, 5, OTF2_IoHandleRef, OTF2_IoOperationMode, OTF2_IoOperationFlag, \
      uint64_t, uint64_t) \
    X(IoOperationTest, 2, OTF2_IoHandleRef, uint64_t) \
    X(IoOperationIssued, 2, OTF2_IoHandleRef, uint64_t) \
    X(IoOperationComplete, 3, OTF2_IoHandleRef, uint64_t, uint64_t) \
    X(IoOperationCancelled, 2, OTF2_IoHandleRef, uint64_t) \
    X(IoAcquireLock, 2, OTF2_IoHandleRef, OTF2_LockType) \
    X(IoReleaseLock, 2, OTF2_IoHandleRef, OTF2_LockType) \
    X(IoTryLock, 2, OTF2_IoHandleRef, OTF2_LockType) \
    X(NonBlockingCollectiveRequest, 1, uint64_t) \
    X(NonBlockingCollectiveComplete, 6, OTF2_CollectiveOp, OTF2_CommRef, uint32_t, uint64_t, \
      uint64_t, uint64_t) \
    X(CommCreate, 1, OTF2_CommRef) \
    X(CommDestroy, 1, OTF2_CommRef)

#define RL_OTF2_DRAWN_KIND(name) RL_OTF2_##name,
#define RL_OTF2_COUNTED_KIND(name, ...) RL_OTF2_##name,

/* The first word of a drawn event is its time in ticks. For the rest, see the sender. */
typedef enum {
    RL_OTF2_DRAWN_EVENTS(RL_OTF2_DRAWN_KIND)
    RL_OTF2_COUNTED_EVENTS(RL_OTF2_COUNTED_KIND)
    RL_OTF2_N_EVENT_KINDS,
    RL_OTF2_PROGRESS,     /* The id is the permille of the location. */
    RL_OTF2_LOCATION_END, /* The id is an RlOtf2Outcome. */

    RL_OTF2_SETTING, /* Of the anchor: "NAME=VALUE". The id says whether it is a property. */
    RL_OTF2_CLOCK,
    RL_OTF2_STRING,
    RL_OTF2_NODE,
    RL_OTF2_NODE_PROPERTY,
    RL_OTF2_LOCATION_GROUP,
    RL_OTF2_LOCATION,
    RL_OTF2_REGION,
    RL_OTF2_GROUP,
    RL_OTF2_COMM,
    RL_OTF2_DEFINITIONS_END, /* The id is an RlOtf2Outcome. */
} RlOtf2Kind;

/* clang-format on */

typedef enum {
    RL_OTF2_WHOLE,
    RL_OTF2_MISSING,
    RL_OTF2_CUT,
    RL_OTF2_DAMAGED,
    RL_OTF2_BAD_MAPPING, /* A location's own definitions cannot be read. */
    RL_OTF2_NO_MAPPING,  /* Their file is absent, and the events are whole. */
    RL_OTF2_MAPPED,      /* Their file holds some, and the events are whole. */
    RL_OTF2_BAD_ANCHOR,
    RL_OTF2_PACKED,   /* Compressed, or in a SION container. */
    RL_OTF2_TOO_WIDE, /* The anchor counts more than RL_OTF2_MAX_LOCATIONS. */
} RlOtf2Outcome;

/* libotf2 looks each location up in a list of all, so its time grows with their square. */
enum { RL_OTF2_MAX_LOCATIONS = 1 << 18 };

/* A receiver may read this many words of any record. Those past n_words mean nothing. */
enum { RL_OTF2_SAFE_WORDS = 8, RL_OTF2_MAX_WORDS = (1 << 24) - 1 };

typedef struct {
    uint32_t kind : 8;
    uint32_t n_words : 24;
    uint32_t id;
    uint64_t words[];
} RlOtf2Record;
