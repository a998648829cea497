/** Limits and defaults, which the manual repeats. The browser reads them too, so this file imports nothing. */
const MB = 1024 * 1024

export const MAX_BODY_BYTES = 32 * MB
export const MAX_UPLOAD_BYTES = 100 * MB
export const MAX_INPUT_FILES = 100
export const MAX_METADATA_CHARS = 64 * 1024
export const MAX_NESTING = 64
export const MAX_RUNNING_TASKS = 64
export const MAX_CONNECTIONS = 1_024
/** A client that neither sends nor takes a byte for this long is dropped. Its task goes on. */
export const STALL_MS = 30_000
/** So is one that reads a feed so slowly that it keeps this many tasks in memory. */
export const MAX_FEED_TASKS = 2 * MAX_RUNNING_TASKS

export const DEFAULT_STEPS = 200
export const MAX_STEPS = 10_000
export const DEFAULT_SECONDS = 1_800
export const MAX_SECONDS = 86_400

/** Of one task. */
export const MAX_ARTIFACTS = 1_000
export const MAX_ARTIFACT_BYTES = 1024 * MB
export const MAX_WORKSPACE_FILES = 200_000
/** A zip file without its 64-bit extension ends at 4 GB and 65,535 entries. */
export const MAX_ARCHIVE_BYTES = 4_000 * MB
export const MAX_ARCHIVE_FILES = 65_000

/** Of a file that is being copied or sent. */
export const CHUNK_BYTES = MB / 2

export const MAX_HARNESSES = 1_000
export const MAX_SKILL_FILES = 1_000
/** The one file that a skill must have. */
export const MANIFEST = 'SKILL.md'
export const IDEMPOTENCY_MS = 24 * 60 * 60 * 1000
export const DEFAULT_PORT = 8_787
export const DEFAULT_HOST = '127.0.0.1'
