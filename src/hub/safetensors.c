#include "hub/safetensors.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

enum { MAX_HEADER_BYTES = 16 << 20, PIECE_VALUES = 8192 };

static const struct {
    const char *name;
    size_t size;
} dtypes[] = {
    [DTYPE_F32] = {"F32", 4},
    [DTYPE_F16] = {"F16", 2},
    [DTYPE_BF16] = {"BF16", 2},
};

static bool read_at(int descriptor, void *out, size_t size, uint64_t offset) {
    return pread(descriptor, out, size, (off_t)offset) == (ssize_t)size;
}

static int malformed(const safetensors *file, const char *subject, const char *fault) {
    return error_unavailable(REASON_TRANSPORT, "Cannot use %s: %s %s. Download the model again.",
                             file->path, subject, fault);
}

int safetensors_open(safetensors *file, const char *path) {
    *file = (safetensors){.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC)};
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return files_error("read", path);
    file->size = (uint64_t)status.st_size;

    uint64_t header_size;
    if (read_at(file->descriptor, &header_size, sizeof header_size, 0) &&
        header_size <= MAX_HEADER_BYTES) {
        arena memory = {0};
        char *header = arena_new(&memory, char, header_size);
        if (read_at(file->descriptor, header, header_size, sizeof header_size))
            file->header = json_loadb(header, header_size, JSON_REJECT_DUPLICATES, NULL);
        file->data_offset = sizeof header_size + header_size;
        arena_free(&memory);
    }
    return json_is_object(file->header) ? SAYSO_OK
                                        : malformed(file, "its header", "is not safetensors");
}

void safetensors_close(safetensors *file) {
    json_decref(file->header);
    if (file->descriptor >= 0)
        close(file->descriptor);
}

static bool has_shape(json_t *shape, size_t rows, size_t columns) {
    json_int_t found_rows = 1, found_columns;
    return (json_unpack(shape, "[I!]", &found_columns) == 0 ||
            json_unpack(shape, "[II!]", &found_rows, &found_columns) == 0) &&
           (size_t)found_rows == rows && (size_t)found_columns == columns;
}

int safetensors_find(tensor_place *place, const safetensors *file, const char *name, size_t rows,
                     size_t columns) {
    const char *dtype;
    json_t *shape;
    json_int_t begin, end;
    if (json_unpack(json_object_get(file->header, name), "{s:s, s:o, s:[II!]}", "dtype", &dtype,
                    "shape", &shape, "data_offsets", &begin, &end) != 0)
        return malformed(file, name, "is missing");
    if (!has_shape(shape, rows, columns))
        return malformed(file, name, "has another shape than config.json gives");
    size_t kind = 0;
    while (kind < COUNT_OF(dtypes) && strcmp(dtypes[kind].name, dtype) != 0)
        kind++;
    if (kind == COUNT_OF(dtypes))
        return malformed(file, name, "is not F32, F16 or BF16");
    if (begin < 0 || end < begin || (uint64_t)end > file->size - file->data_offset ||
        (uint64_t)(end - begin) != rows * columns * dtypes[kind].size)
        return malformed(file, name, "is cut short");
    *place = (tensor_place){(tensor_dtype)kind, file->data_offset + (uint64_t)begin, rows, columns};
    return SAYSO_OK;
}

static float from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float from_half(uint32_t half) {
    /* Multiplying moves the exponent to f32's bias, and takes care of subnormals. */
    float value = from_bits((half & 0x8000) << 16 | (half & 0x7FFF) << 13) * 0x1p112F;
    return (half & 0x7C00) == 0x7C00 ? NAN : value;
}

bool tensor_read_rows(float *out, int descriptor, const tensor_place *place, size_t first,
                      size_t count) {
    size_t size = dtypes[place->dtype].size, total = count * place->columns;
    uint64_t offset = place->offset + first * place->columns * size;
    for (size_t done = 0, values; done < total; done += values) {
        uint16_t halves[PIECE_VALUES];
        values = total - done < PIECE_VALUES ? total - done : PIECE_VALUES;
        void *piece = place->dtype == DTYPE_F32 ? (void *)(out + done) : halves;
        if (!read_at(descriptor, piece, values * size, offset + done * size))
            return false;
        for (size_t i = 0; place->dtype != DTYPE_F32 && i < values; i++)
            out[done + i] = place->dtype == DTYPE_F16 ? from_half(halves[i])
                                                      : from_bits((uint32_t)halves[i] << 16);
    }
    return true;
}

int safetensors_read(float *out, const safetensors *file, const char *name, size_t rows,
                     size_t columns) {
    tensor_place place;
    TRY(safetensors_find(&place, file, name, rows, columns));
    if (!tensor_read_rows(out, file->descriptor, &place, 0, rows))
        return malformed(file, name, "cannot be read");
    for (size_t i = 0; i < rows * columns; i++)
        if (!isfinite(out[i]))
            return malformed(file, name, "holds a value that is not finite");
    return SAYSO_OK;
}
