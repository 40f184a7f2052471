#include "input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report.h"

static int unreadable(const input *source) {
    return fail(SAYSO_INVALID, "Cannot read %s: %s.", source->name, strerror(errno));
}

int input_open(input *source, const char *path) {
    bool standard = !path || strcmp(path, "-") == 0;
    /* Pages that are never written cost nothing. */
    *source = (input){.name = standard ? "standard input" : path, .bytes = malloc(INPUT_CAPACITY)};
    if (!source->bytes)
        return fail(SAYSO_FAILED, "Out of memory.");
    source->stream = standard ? stdin : fopen(path, "rb");
    if (!source->stream)
        return unreadable(source);
    if (isatty(fileno(source->stream)))
        report_message("Reading from the terminal; Ctrl-D ends the input.");
    return SAYSO_OK;
}

int input_read_all(input *source) {
    source->length = fread(source->bytes, 1, INPUT_CAPACITY, source->stream);
    return ferror(source->stream) ? unreadable(source) : SAYSO_OK;
}

int input_read_line(input *source) {
    bool blank = true;
    source->length = 0;
    source->line++;
    for (int byte; (byte = getc_unlocked(source->stream)) != EOF;) {
        if (byte == '\n' && !blank)
            break;
        if (byte == '\n') {
            source->length = 0;
            source->line++;
        } else if (source->length < INPUT_CAPACITY) {
            source->bytes[source->length++] = (char)byte;
        }
        blank &= byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
    }
    if (blank)
        source->length = 0;
    return ferror(source->stream) ? unreadable(source) : SAYSO_OK;
}

void input_close(input *source) {
    if (source->stream && source->stream != stdin)
        fclose(source->stream);
    free(source->bytes);
}
