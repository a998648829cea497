export const TASK_LIMITS = {
  titleLength: 500,
  textLength: 200_000,
  criteria: 100,
  criterionLength: 2_000,
  images: 20,
  prerequisites: 200,
  comments: 500,
  running: 64,
  review: 10_000,
  checkRetries: 10,
  importBytes: 100 * 1024 * 1024,
} as const

/** The board's columns, from left to right. */
export const TASK_STATUSES = ['initialized', 'running', 'review', 'completed', 'failed'] as const

export const TASK_IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'] as const
