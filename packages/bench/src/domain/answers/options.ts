export const letterAt = (index: number): string => String.fromCharCode(65 + index)
