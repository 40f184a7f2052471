/* Judges a request that fetches an address. */
#ifndef SAYSO_APPROVAL_EFFECTS_WEB_H
#define SAYSO_APPROVAL_EFFECTS_WEB_H

#include "approval/effects/review.h"

/* An address can carry data out, and a server can do anything on a GET. So it is harmless only on
 * a known site, or when it asks a nearby server how it is. */
void web_fetch(const scope *s, argument address);

#endif
