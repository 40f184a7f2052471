#include "hub/digest.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

enum { PIECE_BYTES = 1 << 18 };

static int hash_file(digest *result, const EVP_MD *algorithm, const void *prefix,
                     size_t prefix_size, int descriptor, const char *path,
                     const stop_signal *stop) {
    arena memory = {0};
    unsigned char *piece = arena_new(&memory, unsigned char, PIECE_BYTES);
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    bool working = state && EVP_DigestInit_ex(state, algorithm, NULL) &&
                   EVP_DigestUpdate(state, prefix, prefix_size);
    int status = SAYSO_OK;
    ssize_t count;
    for (off_t offset = 0; working && status == SAYSO_OK &&
                           (count = pread(descriptor, piece, PIECE_BYTES, offset)) != 0;
         offset += count) {
        status = count < 0 ? files_error("read", path) : stop_check(stop);
        working = count < 0 || EVP_DigestUpdate(state, piece, (size_t)count);
    }
    unsigned size = 0;
    if (!working || !EVP_DigestFinal_ex(state, piece, &size))
        status =
            error_unavailable(REASON_TRANSPORT, "Cannot hash %s. Check OpenSSL's set-up.", path);
    *result = (digest){0};
    for (size_t i = 0; i < size; i++)
        snprintf(result->hex + 2 * i, 3, "%02x", piece[i]);
    EVP_MD_CTX_free(state);
    arena_free(&memory);
    return status;
}

int digest_matches(bool *matches, int descriptor, const char *path, const hub_file *file,
                   const stop_signal *stop) {
    *matches = false;
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return files_error("read", path);
    if (!S_ISREG(facts.st_mode) || (uint64_t)facts.st_size != file->size)
        return SAYSO_OK;
    digest found;
    TRY(hash_file(&found, EVP_sha256(), "", 0, descriptor, path, stop));
    *matches = strcmp(found.hex, file->sha256) == 0;
    return SAYSO_OK;
}

int digest_git_id(digest *id, int descriptor, const char *path, uint64_t size,
                  const stop_signal *stop) {
    char header[32];
    snprintf(header, sizeof header, "blob %" PRIu64, size);
    return hash_file(id, EVP_sha1(), header, strlen(header) + 1, descriptor, path, stop);
}
