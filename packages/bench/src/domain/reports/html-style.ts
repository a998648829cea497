export const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#e5e7eb, #35363a); --soft: light-dark(#f5f6f7, #232427); --dim: light-dark(#61666b, #adb2b8) }
body { max-width: 1100px; margin: 40px auto; padding: 0 24px; font: 14px/1.55 system-ui, sans-serif; background: light-dark(#fff, #151517) }
h1 { margin: 0; font-size: 24px } h2 { margin-top: 36px; font-size: 16px } h4 { margin: 16px 0 6px; font-size: 13px }
p, li, th, label, .head, .legend { color: var(--dim) } ul { margin: 8px 0; padding-left: 20px } li { white-space: pre-wrap }
.scroll { overflow-x: auto } table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 8px 12px 8px 0; border-bottom: 1px solid var(--line); text-align: left } th { font-weight: 500 }
pre { margin: 6px 0; padding: 10px 12px; border-radius: 8px; background: var(--soft); white-space: pre-wrap; overflow-wrap: anywhere }
.chart { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 8px 16px; align-items: center; margin-bottom: 16px }
.bar { display: flex; height: 16px; overflow: hidden; border-radius: 4px; background: var(--soft) }
.legend { display: flex; gap: 16px } .legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px }
.objective { background: #4176e6 } .judge { background: #8fb0f5 } .safety { background: #22a06b } .stability { background: #e8a23b }
.row { display: grid; grid-template-columns: minmax(0, 3fr) repeat(var(--targets), minmax(0, 1fr)); gap: 12px; padding: 8px 0 }
.head { margin-top: 8px; overflow-wrap: anywhere } .case { border-top: 1px solid var(--line) } .case[open] { padding-bottom: 12px }
summary { cursor: pointer } summary.row:hover { background: var(--soft) }
summary > span:first-child { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.pass { color: light-dark(#137a4b, #4ed19a) } .fail, .unreadable { color: light-dark(#c62828, #ff8a80) }
.error { color: light-dark(#9a5b00, #f2b661) } .skipped { color: var(--dim) }
body:has(#hide-passed:checked) .passed { display: none }
`
