#include "contract/bounds.h"

enum { MAX_DEPTH = 32, MAX_NODES = 20000, MAX_BYTES = 1024 * 1024 };

static const char too_deep[] = "is nested more than 32 levels deep";
static const char too_many[] = "holds more than 20,000 values";
static const char too_long[] = "is over 1 MiB (1,048,576 bytes) as compact JSON";

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

bounds bounds_scan(text json) {
    long depth = 0, nodes = 0, characters = 0;
    bool in_string = false, member_may_start = true;
    for (size_t at = 0; at < json.length; at++) {
        char byte = json.bytes[at];
        if (in_string) {
            if (++characters > MAX_BYTES)
                return (bounds){too_long, at};
            if (byte == '\\')
                at += at + 1 < json.length && json.bytes[at + 1] == 'u' ? 5 : 1;
            in_string = byte != '"';
        } else if (!is_space(byte)) {
            bool opens = byte == '[' || byte == '{', closes = byte == ']' || byte == '}';
            if (member_may_start && !closes && (++nodes > MAX_NODES || depth > MAX_DEPTH))
                return (bounds){depth > MAX_DEPTH ? too_deep : too_many, at};
            depth += opens - closes;
            member_may_start = opens || byte == ',';
            in_string = byte == '"';
        }
    }
    return (bounds){NULL, json.length};
}

const char *bounds_excess(text compact) {
    return compact.length > MAX_BYTES ? too_long : bounds_scan(compact).excess;
}
