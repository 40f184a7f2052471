#include "contract/name.h"

bool name_fits(text name, size_t limit) {
    size_t units = 0;
    while (name.length > 0 && units <= limit) {
        size_t before = name.length;
        int32_t character = text_take_character(&name);
        if (character == 0xFFFD && before - name.length == 1)
            return false;
        units += character > 0xFFFF ? 2 : 1;
    }
    return units >= 1 && units <= limit;
}
