/* What the person really typed, and what the agent did lately, from a host's transcript. */
#ifndef SAYSO_APPROVAL_HOOKS_TRANSCRIPT_H
#define SAYSO_APPROVAL_HOOKS_TRANSCRIPT_H

#include "approval/call.h"

typedef struct transcript_format transcript_format;
extern const transcript_format claude_transcript, codex_transcript, gemini_transcript,
    cursor_transcript;

/* All of the person's messages, the agent's from the end of the file, and no tool's output. */
int transcript_read(conversation *out, arena *memory, const char *path,
                    const transcript_format *format);

#endif
