/* The file is a series of records, each a 64-byte block that holds its size, then its bytes, padded
 * to 64. It ends with the XXH3 of the recipe followed by everything before. */
#include "hub/pack.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/files.h"

enum { ALIGNMENT = 64 };

struct pack_writer {
    const char *path;
    int descriptor;
    XXH3_state_t *checksum;
};

static size_t padding_after(size_t size) {
    return -size % ALIGNMENT;
}

static XXH3_state_t *start_checksum(const char *recipe) {
    XXH3_state_t *checksum = XXH3_createState();
    XXH3_64bits_reset(checksum);
    XXH3_64bits_update(checksum, recipe, strlen(recipe));
    return checksum;
}

static bool is_sound(text file, const char *recipe) {
    XXH64_hash_t stored;
    size_t size = file.length - sizeof stored;
    memcpy(&stored, file.bytes + size, sizeof stored);
    XXH3_state_t *checksum = start_checksum(recipe);
    XXH3_64bits_update(checksum, file.bytes, size);
    bool sound = XXH3_64bits_digest(checksum) == stored;
    XXH3_freeState(checksum);
    return sound;
}

/* SAYSO_OK with nothing mapped means that the file needs building. */
static int try_mapping(pack *out, const pack_source *source) {
    *out = (pack){0};
    int descriptor = open(source->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return SAYSO_OK;
    struct stat file;
    int status = SAYSO_OK;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > ALIGNMENT) {
        void *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
        if (bytes == MAP_FAILED)
            status = files_error("map", source->path);
        else
            out->mapped = (text){bytes, (size_t)file.st_size};
    }
    close(descriptor);
    if (out->mapped.bytes && !is_sound(out->mapped, source->recipe))
        pack_close(out);
    return status;
}

static int write_counted(pack_writer *writer, const void *bytes, size_t size) {
    XXH3_64bits_update(writer->checksum, bytes, size);
    return files_write(writer->descriptor, writer->path, bytes, size);
}

int pack_append(pack_writer *writer, const void *bytes, size_t size) {
    static const char zeros[ALIGNMENT];
    const uint64_t header[ALIGNMENT / sizeof(uint64_t)] = {size};
    TRY(write_counted(writer, header, sizeof header));
    TRY(write_counted(writer, bytes, size));
    return write_counted(writer, zeros, padding_after(size));
}

static int write_records(pack_writer *writer, const pack_source *source) {
    TRY(source->build(writer, source->context));
    XXH64_hash_t checksum = XXH3_64bits_digest(writer->checksum);
    TRY(files_write(writer->descriptor, writer->path, &checksum, sizeof checksum));
    return files_publish(writer->descriptor, writer->path, source->path);
}

static int build(pack *out, const pack_source *source, const char *draft) {
    pack_writer writer = {draft, open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), NULL};
    if (writer.descriptor < 0)
        return files_error("create", draft);
    writer.checksum = start_checksum(source->recipe);
    int status = write_records(&writer, source);
    XXH3_freeState(writer.checksum);
    close(writer.descriptor);
    unlink(draft);
    TRY(status);
    TRY(try_mapping(out, source));
    if (!out->mapped.bytes)
        return error_unavailable(REASON_TRANSPORT,
                                 "%s did not read back as it was written. Check that disk.",
                                 source->path);
    return SAYSO_OK;
}

int pack_open(pack *out, const pack_source *source, const stop_signal *stop) {
    TRY(try_mapping(out, source));
    if (out->mapped.bytes)
        return SAYSO_OK;
    arena memory = {0};
    int lock;
    int status = files_lock(&lock, arena_format(&memory, "%s.lock", source->path), stop);
    if (status == SAYSO_OK) {
        status = try_mapping(out, source); /* the lock's last holder may have built it */
        if (status == SAYSO_OK && !out->mapped.bytes)
            status = build(out, source, arena_format(&memory, "%s.draft", source->path));
        close(lock);
    }
    arena_free(&memory);
    return status;
}

void pack_close(pack *opened) {
    if (opened->mapped.bytes)
        munmap((void *)opened->mapped.bytes, opened->mapped.length);
    *opened = (pack){0};
}

text pack_next(pack *opened) {
    const char *header = opened->mapped.bytes + opened->position;
    uint64_t size;
    memcpy(&size, header, sizeof size);
    opened->position += ALIGNMENT + size + padding_after(size);
    return (text){header + ALIGNMENT, size};
}
