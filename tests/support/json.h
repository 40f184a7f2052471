/* Building JSON in tests. Single quotes stand for double ones, to spare the backslashes. */
#ifndef SAYSO_TESTS_JSON_H
#define SAYSO_TESTS_JSON_H

#include "base/text.h"

PRINTF_LIKE(2) text json_text(arena *memory, const char *format, ...);

const char *repeated(arena *memory, const char *piece, size_t count);

#endif
