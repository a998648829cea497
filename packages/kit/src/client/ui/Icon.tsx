/** Line icons on a grid of 16. DSH renames its own between versions, so plugins bring theirs. */
const RING = 'M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0Z'

const PATHS = {
  back: 'M10 3.5 5.5 8l4.5 4.5',
  check: 'm3.25 8.5 3.25 3.25 6.25-7',
  close: 'm4 4 8 8M12 4l-8 8',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3.25V2.5h-8v8h.75',
  down: 'm4.5 6.5 3.5 3.5 3.5-3.5',
  download: 'M8 2.5v7.5M5 7.25l3 3 3-3M2.75 11v2.5h10.5V11',
  info: `${RING}M8 7.5V11M8 5.1v.1`,
  list: 'M6 4h7.5M6 8h7.5M6 12h7.5M2.75 4h.1M2.75 8h.1M2.75 12h.1',
  play: 'M4.75 3v10l8-5z',
  plus: 'M8 3v10M3 8h10',
  retry: 'M13.25 8a5.25 5.25 0 1 1-1.7-3.87L13 5.5M13 2.5v3h-3',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.4 10.4l3.1 3.1',
  sliders:
    'M2.5 5h6M11.5 5h2M2.5 11h2M7.5 11h6M11.5 5a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0ZM7.5 11a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Z',
  stop: 'M4 4h8v8H4z',
  trash: 'M2.75 4.5h10.5M6.25 4.25V2.5h3.5v1.75M4 4.5l.6 9h6.8l.6-9M6.75 7.25v3.5M9.25 7.25v3.5',
  upload: 'M8 10.25v-7.5M5 5.5l3-3 3 3M2.75 11v2.5h10.5V11',
  warning: 'M8 2.25 14.25 13.25H1.75zM8 6.5v3M8 11.3v.1',
}

export type IconName = keyof typeof PATHS

export function Icon({ size = 16, ...shape }: ({ name: IconName } | { path: string }) & { size?: number }) {
  return (
    <svg className="dw-icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={'name' in shape ? PATHS[shape.name] : shape.path} />
    </svg>
  )
}
