/*
 * Adds to a game's recording. Several writers and readers may have it open at once, and any of them
 * may be killed. Nothing here prints.
 */
#ifndef SPVCACHE_TOOLS_RECORDINGS_WRITER_H
#define SPVCACHE_TOOLS_RECORDINGS_WRITER_H

#include "tools/recordings/library.h"

typedef struct KnownVisitor {
    void (*object)(void *context, ObjectId id);
    void (*use)(void *context, const Use *use);
    void *context;
} KnownVisitor;

/* Tells what a launch need not record again. Takes no lock, and unpacks nothing. */
void recording_visit_known(const Game *game, const KnownVisitor *visitor);

typedef struct RecordingWriter RecordingWriter;

typedef struct RecordingOutcome {
    uint64_t added;         /* uses that are new and on disk */
    RecordingLosses losses; /* by this writer */
    /* 0, EFBIG at the bound, EPROTONOSUPPORT if a newer spvcache made the file, or the system's. */
    int error;
} RecordingOutcome;

/* Words for an outcome's error. */
const char *recording_error_text(int error);

/*
 * Makes library_folder(game) if need be, so call it only once there is something to add. Never
 * NULL: after an error the writer only counts what it leaves out. It waits while another writer
 * closes. `most_bytes` is the setting SETTING_RECORDING_SIZE.
 */
RecordingWriter *recording_writer_open(const Game *game, uint64_t most_bytes);

/* The same for the folder of the game's imports. */
RecordingWriter *recording_writer_open_import(const Game *game, uint64_t most_bytes);

/*
 * What the recording has already is ignored. What needs an object that it lacks is left out, so
 * that nothing is known that could not be replayed.
 */
void recording_writer_add_object(RecordingWriter *writer, const Object *object);
void recording_writer_add_use(RecordingWriter *writer, const Use *use);

/* Writes what has been added, and gives the outcome so far. Frequent calls cost no room. */
RecordingOutcome recording_writer_flush(RecordingWriter *writer);

/*
 * Flushes and waits for the disk. The last writer to close also reads the file through, repairs it
 * and packs its small blocks together, which can take seconds.
 */
RecordingOutcome recording_writer_close(RecordingWriter *writer);

#endif
