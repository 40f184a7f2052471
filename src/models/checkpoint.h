/* Pinned weights, and their loaded form. */
#ifndef SAYSO_MODELS_CHECKPOINT_H
#define SAYSO_MODELS_CHECKPOINT_H

#include "hub/hub.h"
#include "models/memo.h"
#include "nn/encoder.h"
#include "nn/weights.h"

enum { FILE_CONFIG, FILE_TOKENIZER, FILE_WEIGHTS, CHECKPOINT_FILES };

/* What reads the encoder's output. */
typedef struct {
    bool reads_pairs; /* whether a sequence is two texts */
    bool first_only;
    /* Appends the head's own records, which follow the encoder's. May be NULL. */
    int (*pack)(pack_writer *writer, const weight_source *source, size_t width);
} head_kind;

typedef struct {
    const char *id; /* `sayso pull local/ID` fetches it */
    hub_snapshot snapshot;
    hub_file files[CHECKPOINT_FILES];
    const char *prefix; /* of the encoder's tensors */
    const head_kind *head;
} checkpoint;

typedef struct {
    const checkpoint *source;
    arena memory;
    pack records; /* positioned at the head's */
    tokenizer *tokenizer;
    encoder encoder;
    engine *runner;
    memo *rubric_results; /* what the head gave for texts that came from questions */
} network;

/* Maps the packed form, after making it if need be, which takes seconds and leaves `runner` free
 * for other work. Close the network whether or not this succeeds. */
int network_open(network *out, const checkpoint *source, engine *runner, sayso_precision precision,
                 const stop_signal *stop);
void network_close(network *opened);

/* `encoder_run`, with the remedy added where the checkpoint's file has gone bad. */
int network_run(const network *self, const token_list *sequences, size_t count,
                encoder_reader *reader, void *context, const stop_signal *stop);

bool checkpoint_is_downloaded(const checkpoint *source);

/* Marks the latest failure as one that pulling `source` would cure. */
void checkpoint_suggest_pull(const checkpoint *source);

#endif
